// The table of algorithms by data set. Rows change in place, so a click or the focus survives an update.
import { h, setText } from "../common/dom.js";
import { save } from "../common/files.js";
import { termFor } from "../common/objectives.js";
import { term } from "../common/terms.js";
import type { ComparisonTable, Group, Row } from "../messages.js";

type Choice = { data: string; algorithm: string; seed: number };

const COLUMNS = 7;

function head([objective = "MSE"]: string[]) {
  const columns = [
    "Algorithm",
    term("time", "Median time"),
    termFor(objective, "median", `Median ${objective}`),
    term("excess", "Above reference"),
    term("ci", "Mean CI"),
    term("success", "Success"),
    term("runs", "Open a run"),
  ];
  const cells = columns.map((name) => h("th", { scope: "col" }, name));
  return h("thead", {}, h("tr", {}, cells));
}

function emptyLine({ title, cells }: Row) {
  const empty = cells.map(() => h("td"));
  return h("tr", {}, h("th", { scope: "row" }, title), empty, h("td.runs"));
}

const emptyBody = ({ title, rows }: Group) =>
  h("tbody", {}, h("tr", {}, h("th", { scope: "rowgroup", colspan: COLUMNS }, title)), rows.map(emptyLine));

export class Table {
  #table = h("table", {}, head([])) as HTMLTableElement;
  #csv = "";
  #shape = "";
  readonly element = h(".card.sheet", { hidden: true }, this.#table);
  readonly download = h(
    "button.download",
    { hidden: true, onclick: () => save("randomswap-comparison.csv", this.#csv) },
    "Download CSV",
  );

  constructor(readonly open: (choice: Choice) => void) {}

  show({ groups, objectives, csv }: ComparisonTable) {
    this.#csv = csv;
    const shape = JSON.stringify(groups.map(({ data, rows }) => [data, rows.map((row) => row.algorithm)]));
    if (shape !== this.#shape) this.#table.replaceChildren(head(objectives), ...groups.map(emptyBody));
    this.#shape = shape;
    for (const [g, group] of groups.entries()) {
      for (const [r, row] of group.rows.entries()) this.#fill(this.#table.tBodies[g].rows[r + 1], group, row);
    }
  }

  #fill(line: HTMLTableRowElement, group: Group, row: Row) {
    for (const [i, text] of [row.title, ...row.cells].entries()) setText(line.cells[i], text);
    const buttons = line.cells[COLUMNS - 1];
    while (buttons.children.length > row.runs.length) buttons.lastChild?.remove();
    while (buttons.children.length < row.runs.length) {
      buttons.append(this.#button(group, row, buttons.children.length + 1));
    }
  }

  #button({ data, title }: Group, row: Row, seed: number) {
    const [result, ci] = row.runs[seed - 1];
    const known = ci !== null;
    const shortCi = known && ci > 99 ? "99+" : ci;
    const properties = {
      "aria-label": `Open ${row.title} on ${title}, seed ${seed}${known ? `: CI ${shortCi}` : ""}`,
      title: `Seed ${seed}: ${result}${known ? `, CI ${ci}` : ""}`,
      onclick: () => this.open({ data, algorithm: row.algorithm, seed }),
    };
    return h(ci === 0 ? "button.solved" : "button", properties, shortCi ?? "·");
  }
}
