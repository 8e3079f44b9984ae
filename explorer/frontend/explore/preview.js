// What was understood of a table, and the choice of its columns: see preview.py.
import { Dialog } from "../common/dialog.js";
import { h, setText } from "../common/dom.js";

const ROLES = { feature: "Feature", label: "Label", weight: "Weight", none: "Leave out" };

export class Preview extends Dialog {
  constructor(send, pickTruth) {
    const body = h(".body");
    super("preview", "Your data", body);
    Object.assign(this, { send, pickTruth, body });
    this.element.addEventListener("close", () => this.element.open || send("dismiss"));
  }

  show(preview) {
    if (!preview) return this.element.close();
    const [focused, scrolled] = [this.element.getRootNode().activeElement?.ariaLabel, this.body.querySelector(".grid")?.scrollLeft];
    setText(this.heading, preview.title);
    this.body.replaceChildren(...(preview.question ? this.question(preview) : this.table(preview)).filter(Boolean));
    this.open();
    this.body.querySelector(".grid")?.scrollTo(scrolled ?? 0, 0);
    [...this.body.querySelectorAll("[aria-label]")].find((control) => control.ariaLabel === focused)?.focus({ preventScroll: true });
  }

  question({ question }) {
    const answer = (decimal, name) => h("button", { onclick: () => this.send("revise", { decimal }) }, name);
    return [
      h("p", {}, `${question[0].toUpperCase()}${question.slice(1)}. Which is the decimal mark?`),
      h("footer", {}, answer(".", "The point, as in 3.14"), answer(",", "The comma, as in 3,14")),
    ];
  }

  table({ summary, problem, notes, line, lines, used, columns, standardise, advice, sheets, truth }) {
    const revise = (change) => this.send("revise", change);
    const menu = (name, options, chosen, choose) => h("select", { "aria-label": name, onchange: (event) => choose(event.target.value) },
      options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
    );
    const head = ({ name, role, numeric }) => h(`th.${role}`, { scope: "col" }, h("span", { title: name }, name),
      menu(`Role of ${name}`, Object.entries(ROLES).filter(([key]) => numeric || key === "label" || key === "none"), role, (role) => revise({ column: name, role })),
    );
    const row = (number, i) => h(used[i] === false ? "tr.skipped" : "tr", {},
      h("th", { scope: "row" }, number), columns.map(({ role, cells }) => h(`td.${role}`, {}, cells[i])),
    );
    const box = h("input", { type: "checkbox", "aria-label": "Standardise", checked: standardise, onchange: () => revise({ standardise: box.checked }) });
    return [
      h(problem ? "p.fault" : "p.summary", { "data-value": "summary" }, summary ?? `${problem[0].toUpperCase()}${problem.slice(1)}.`),
      h(".grid", { tabindex: 0 }, h("table", {}, h("thead", {}, h("tr", {}, h("th", {}, line), columns.map(head))), h("tbody", {}, lines.map(row)))),
      notes.length && h("ul", {}, notes.map((note) => h("li", {}, note))),
      h("label.choice", {}, box, h("span", {}, "Standardise ", h("span.note", {}, advice || "Give every feature mean 0 and deviation 1."))),
      h("footer", {},
        sheets.length > 1 && menu("Sheet", sheets.toSorted().map((name) => [name, name]), sheets[0], (sheet) => revise({ sheet })),
        truth
          ? h("button", { onclick: () => revise({ truth: null }) }, `Remove the truth of ${truth}`)
          : h("button", { onclick: this.pickTruth, title: "True centroids, or a label for each row" }, "Add a truth file"),
        h("button.primary", { disabled: Boolean(problem), onclick: () => this.send("use") }, "Use these data"),
      ),
    ];
  }
}
