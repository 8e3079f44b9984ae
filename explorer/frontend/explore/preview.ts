// What was understood of a table, with a control for each guess: see files/preview.py.
import type { Send } from "../common/commands.js";
import { Dialog } from "../common/dialog.js";
import { grouped, h, setText } from "../common/dom.js";
import type { DecimalQuestion, PreviewColumn, PreviewDecision, Reading, Preview as Shown } from "../messages.js";

type Option = [value: string | number, text: string];

const ROLES = Object.entries({ feature: "Feature", label: "Label", weight: "Weight", none: "Leave out" });
const TYPES = Object.entries({ number: "Numbers", text: "Text" });
const SEPARATORS = Object.entries({
  ",": "Comma",
  ";": "Semicolon",
  "\t": "Tab",
  " ": "Spaces",
  "|": "Bar",
  ":": "Colon",
});
const MARKS = Object.entries({ ".": "Point: 3.14", ",": "Comma: 3,14" });
const ENCODINGS = Object.entries({
  "Windows-1252": "Western",
  MacRoman: "Western, Mac",
  CP850: "Western, DOS",
  "Windows-1250": "Central European",
  "Windows-1257": "Baltic",
  "Windows-1251": "Cyrillic",
  "Windows-1253": "Greek",
  "Windows-1254": "Turkish",
  "Windows-1255": "Hebrew",
  "Windows-1256": "Arabic",
  CP874: "Thai",
  CP932: "Japanese",
  CP949: "Korean",
  GB18030: "Chinese, simplified",
  Big5: "Chinese, traditional",
});

function encodingsWith(found: string): Option[] {
  return ENCODINGS.some(([name]) => name === found) ? ENCODINGS : [[found, found], ...ENCODINGS];
}

const sentence = (text: string) => `${text[0].toUpperCase()}${text.slice(1)}.`;

function menu(name: string, options: Option[], chosen: Option[0], choose: (value: string) => void) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  const select = h("select", { "aria-label": name, onchange: () => choose(select.value) }, items);
  return select;
}

export class Preview extends Dialog {
  #body: HTMLElement;

  constructor(
    readonly send: Send,
    readonly pickTruth: () => void,
  ) {
    const body = h(".body");
    super("preview", "Your data", body);
    this.#body = body;
    this.element.addEventListener("close", () => this.element.open || send("dismiss"));
  }

  show(preview: Shown | DecimalQuestion | null) {
    if (!preview) return (this.element as HTMLDialogElement).close();
    const body = this.#body;
    const focused = (this.element.getRootNode() as ShadowRoot).activeElement?.ariaLabel;
    const scrolled = body.querySelector(".grid")?.scrollLeft;
    const open = body.querySelector("details")?.open;
    setText(this.heading, preview.title);
    const parts = preview.type === "Preview" ? this.#table(preview, open) : this.#question(preview);
    body.replaceChildren(...parts.filter((part) => part instanceof Node));
    this.open();
    body.querySelector(".grid")?.scrollTo(scrolled ?? 0, 0);
    const controls = [...body.querySelectorAll<HTMLElement>("[aria-label]")];
    controls.find((control) => control.ariaLabel === focused)?.focus({ preventScroll: true });
  }

  #revise(change: object) {
    this.send("revise", change);
  }

  #question({ question }: DecimalQuestion) {
    const answer = (decimal: string, name: string) => h("button", { onclick: () => this.#revise({ decimal }) }, name);
    return [
      h("p", {}, `${sentence(question)} Which is the decimal mark?`),
      h("footer", {}, answer(".", "The point, as in 3.14"), answer(",", "The comma, as in 3,14")),
    ];
  }

  #reading({ sheets, sheet, lines, header, separator, decimal, encoding }: Reading) {
    const field = (name: string, options: Option[], chosen: Option[0], change: (value: string) => object) =>
      h(
        "div",
        {},
        h("span.note", { "aria-hidden": "true" }, name),
        menu(name, options, chosen, (value) => this.#revise(change(value))),
      );
    const headers: Option[] = [[0, "None"], ...lines.map(([line, text]): Option => [line, `Line ${line}: ${text}`])];
    if (header === null) headers.unshift([-1, "Not found"]);
    const named = sheets.map((name): Option => [name, name]);
    return h(
      ".reading",
      {},
      sheets.length > 1 && field("Sheet", named, sheet ?? "", (sheet) => ({ sheet })),
      lines.length > 0 && field("Header", headers, header ?? -1, (line) => ({ header: Math.max(Number(line), 0) })),
      separator !== "" && field("Separator", SEPARATORS, separator, (separator) => ({ separator })),
      field("Decimal mark", MARKS, decimal, (decimal) => ({ decimal })),
      encoding !== null && field("Encoding", encodingsWith(encoding), encoding, (encoding) => ({ encoding })),
    );
  }

  #heading({ name: column, role, numeric }: PreviewColumn, typed: boolean) {
    const roles = ROLES.filter(([key]) => numeric || key !== "weight");
    return h(
      `th.${role}`,
      { scope: "col" },
      h("span", { title: column }, column),
      typed && menu(`Type of ${column}`, TYPES, numeric ? "number" : "text", (kind) => this.#revise({ column, kind })),
      menu(`Role of ${column}`, roles, role, (role) => this.#revise({ column, role })),
    );
  }

  #grid({ line, lines, reasons, columns, reading }: Shown) {
    const row = (number: number, i: number, cells: HTMLElement[]) =>
      h(reasons[i] ? "tr.skipped" : "tr", { title: reasons[i] || null }, h("th", { scope: "row" }, number), cells);
    const cells = (i: number) => columns.map(({ role, cells }) => h(`td.${role}`, {}, cells[i]));
    const headings = columns.map((column) => this.#heading(column, reading !== null));
    const rows = columns.length
      ? lines.map((number, i) => row(number, i, cells(i)))
      : reading?.lines.slice(0, 8).map(([number, text], i) => row(number, i, [h("td.raw", {}, text)]));
    const head = columns.length > 0 && h("thead", {}, h("tr", {}, h("th", {}, line), headings));
    return rows?.length && h(".grid", { tabindex: 0 }, h("table", {}, head, h("tbody", {}, rows)));
  }

  #aside({ line, aside, aside_count: count }: Shown, open = false) {
    const items = aside.map(([first, last, reason]) =>
      h("li", {}, h("b", {}, first === last ? `${line} ${first}` : `${line}s ${first}–${last}`), ` ${reason}`),
    );
    const more = count - aside.reduce((sum, [first, last]) => sum + last - first + 1, 0);
    const whole = h("button", { onclick: () => this.send("aside") }, "Download the whole list");
    return h(
      "details",
      { open },
      h("summary", {}, `${grouped(count)} ${line}${count > 1 ? "s are" : " is"} set aside`),
      h(
        "ul",
        { tabindex: 0, "data-value": "aside" },
        items,
        more > 0 && h("li", {}, `and ${grouped(more)} more `, whole),
      ),
    );
  }

  #decision({ text, option, label, on }: PreviewDecision) {
    if (!option) return h("p.choice.note.fixed", {}, text);
    const onchange = () => this.send("prepare", { option, on: box.checked });
    const box = h("input", { type: "checkbox", "aria-label": label, checked: on, onchange });
    return h("label.choice", {}, box, h("span", {}, `${label} `, h("span.note", {}, text)));
  }

  #table(shown: Shown, open?: boolean) {
    const { summary, problem, notes, decisions, truth, reading, columns } = shown;
    const truthButton = truth
      ? h("button", { onclick: () => this.#revise({ truth: null }) }, `Remove the truth of ${truth}`)
      : h("button", { onclick: this.pickTruth, title: "True centroids, or a label for each row" }, "Add a truth file");
    const use = h("button.primary", { disabled: Boolean(problem), onclick: () => this.send("use") }, "Use these data");
    const remarks = notes.map((note) => h("li", {}, note));
    return [
      h(problem ? "p.fault" : "p.summary", { "data-value": "summary" }, summary ?? sentence(problem ?? "")),
      reading && this.#reading(reading),
      this.#grid(shown),
      remarks.length && h("ul", {}, remarks),
      shown.aside_count && this.#aside(shown, open),
      ...decisions.map((decision) => this.#decision(decision)),
      h("footer", {}, columns.length > 0 && truthButton, use),
    ];
  }
}
