// The arithmetic of a step, for a few points: see worksheet.py.
import { h, letter } from "../common/dom.js";
import { css } from "../stage/palette.js";

export class Worksheet {
  constructor() {
    this.element = h("section.worksheet", { "aria-label": "Calculation", tabindex: 0, hidden: "" });
  }

  show(sheet, colourOf) {
    this.element.hidden = !sheet;
    if (!sheet) return;
    const { columns, weights, points, squares, labels, nearest, changed, clusters, sum } = sheet;
    const head = (...names) => h("tr", {}, names.flat().filter(Boolean).map((name) => h("th", { scope: "col" }, name)));
    const cluster = (j) => h("span.cluster", { style: `--cluster: ${css(colourOf(j))}` }, j);
    const cell = (i) => (square, j) => h(`td${j === nearest[i] ? ".nearest" : ""}`, j === labels[i] ? { style: `background: ${css(colourOf(j), 0.2)}` } : {}, square);
    const row = (point, i) => h("tr", {},
      h("th", { scope: "row" }, letter(i)), h("td", {}, point), weights && h("td", {}, weights[i]), squares[i].map(cell(i)),
      h("td", {}, changed[i] ? "→ " : "", cluster(labels[i])),
    );
    this.element.replaceChildren(
      h("table", {}, h("caption", {}, "Squared distances. The least is bold, and a point's own is tinted."),
        h("thead", {}, head("Point", columns, weights && "Weight", clusters.map((_, j) => h("span", {}, "to ", cluster(j))), "Label")), h("tbody", {}, points.map(row)),
      ),
      h("table", {},
        h("thead", {}, head("Cluster", "Centroid", "Mean of its points", "SSE")),
        h("tbody", {}, clusters.map((cells, j) => h("tr", {}, h("th", { scope: "row" }, cluster(j)), cells.map((text) => h("td", {}, text))))),
      ),
      h("p", {}, sum),
    );
  }
}
