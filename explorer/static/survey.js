// Many seeds of many algorithms: four charts, or a table.
import { Chart } from "./chart.js";
import { connect, sender, takeKeys } from "./connect.js";
import { h, setText } from "./dom.js";
import { Form } from "./form.js";
import { Notice } from "./notice.js";
import { PLOTS } from "./plots.js";
import { turnOf } from "./present.js";
import { Table } from "./table.js";
import { term } from "./terms.js";

export function render({ model }) {
  const send = sender(model);
  const [form, notice, table] = [new Form(send), new Notice(send), new Table((run) => send("open", run))];
  const [charts, unit, reference] = [PLOTS.survey.map((plot) => new Chart(plot)), h("span"), h("small")];
  const headings = [
    [term("descent", "MSE ", unit, " against processor time"), h("small", {}, "median, and the middle 80% of the seeds")],
    [term("ci", "CI against processor time"), h("small", {}, "a disc is where half the runs have ended")],
    [term("spread", "Final MSE of each seed"), reference],
    [term("ci", "Final CI of each seed"), h("small", {}, "a stroke is the median")],
  ];
  const figures = charts.map((chart, i) => h("figure.card", {}, h("figcaption", {}, headings[i]), chart.element));
  const [status, bar, grid] = [h("span", { role: "status" }), h("progress", { "aria-label": "Runs done", hidden: "" }), h(".quartet", {}, figures)];
  const action = h("button", { hidden: "", onclick: () => send(action.classList.contains("primary") ? "resume" : "cancel") });
  const root = h(".root.compare", { tabindex: -1 },
    h(".layout", {},
      form.element,
      h(".findings", {}, h(".status", {}, status, bar, action, table.download), grid, table.element, notice.element),
    ),
  );

  const signal = connect(model, root, (parts) => {
    if (parts.form) form.show(parts.form);
    if ("notice" in parts) notice.show(parts.notice);
    if (parts.theme) for (const chart of charts) chart.show({ theme: parts.theme });
    if ("table" in parts) [grid.hidden, table.element.hidden, table.download.hidden] = [parts.table, !parts.table, !parts.table];
    if (parts.rows) table.show(parts.rows);
    if (parts.progress) {
      const { text, share, busy, resume } = parts.progress;
      setText(status, text);
      setText(action, resume ?? "Cancel");
      action.classList.toggle("primary", Boolean(resume));
      [bar.hidden, action.hidden, bar.value] = [!busy, !busy && !resume, share ?? 0];
    }
    if ("charts" in parts) grid.classList.toggle("waiting", !parts.charts);
    if (parts.charts) {
      setText(unit, parts.charts.unit);
      setText(reference, `reference: ${parts.charts.reference}`);
      charts.forEach((chart, i) => {
        const content = parts.charts.plots[chart.name];
        figures[i].hidden = !content;
        if (content) chart.show({ content });
      });
    }
  });
  takeKeys(model, root, signal, (event) => table.element.scrollBy(0, 0.8 * (turnOf(event) ?? 0) * table.element.clientHeight));
  return root;
}
