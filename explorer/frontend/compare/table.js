// The table of algorithms by data set. Rows change in place, so a click or the focus survives an update.
import { h, setText } from "../common/dom.js";
import { save } from "../common/files.js";
import { term } from "../common/terms.js";

export class Table {
  constructor(open) {
    const columns = ["Algorithm", term("time", "Median time"), term("median", "Median MSE"), term("excess", "Above reference"),
      term("ci", "Mean CI"), term("success", "Success"), term("runs", "Open a run")];
    this.head = h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name))));
    this.table = h("table", {}, this.head);
    this.element = h(".card.sheet", { hidden: "" }, this.table);
    this.download = h("button.download", { hidden: "", onclick: () => save("randomswap-comparison.csv", this.csv) }, "Download CSV");
    this.open = open;
  }

  show({ groups, csv }) {
    this.csv = csv;
    const shape = JSON.stringify(groups.map(({ data, rows }) => [data, rows.map((row) => row.algorithm)]));
    if (shape !== this.shape) {
      const line = (row) => h("tr", {}, h("th", { scope: "row" }, row.title), row.cells.map(() => h("td")), h("td.runs"));
      const body = ({ title, rows }) => h("tbody", {}, h("tr", {}, h("th", { scope: "rowgroup", colspan: 7 }, title)), rows.map(line));
      this.table.replaceChildren(this.head, ...groups.map(body));
    }
    this.shape = shape;
    groups.forEach((group, g) => group.rows.forEach((row, r) => this.fill(this.table.tBodies[g].rows[r + 1], group, row)));
  }

  fill(line, { data, title }, { algorithm, title: name, cells, runs }) {
    [name, ...cells].forEach((text, i) => setText(line.cells[i], text));
    const buttons = line.lastChild;
    while (buttons.children.length > runs.length) buttons.lastChild.remove();
    for (let seed = buttons.children.length + 1; seed <= runs.length; seed++) {
      const [mse, ci] = runs[seed - 1];
      const properties = {
        "aria-label": `Open ${name} on ${title}, seed ${seed}${ci == null ? "" : `: CI ${ci > 99 ? "99+" : ci}`}`,
        title: `Seed ${seed}: MSE ${mse}${ci == null ? "" : `, CI ${ci}`}`,
        onclick: () => this.open({ data, algorithm, seed }),
      };
      buttons.append(h(ci === 0 ? "button.solved" : "button", properties, ci == null ? "·" : ci > 99 ? "99+" : ci));
    }
  }
}
