// A chart of an experiment, with its title and legend: see figure.py.
import { Chart } from "../charts/chart.js";
import { h, icon, setText } from "../common/dom.js";
import { FIGURE } from "../charts/plots.js";

const KEYS = {
  circle: "M4 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0", square: "M4.5 4.5h7v7h-7z", triangle: "M8 3.5l4.5 8h-9z", diamond: "M8 3l3.7 5L8 13L4.3 8z",
  inverted_triangle: "M8 12.5l4.5-8h-9z", box: "M2 3h12v10H2z", dashed: "M0 7.2h6.5v1.6H0zM9.5 7.2H16v1.6H9.5z",
};

export class Figure {
  constructor(number) {
    [this.title, this.legend, this.across] = [h("span"), h("small.legend"), h(".across")];
    this.chart = new Chart({ name: `figure-${number}`, glyphs: FIGURE, right: 22 });
    this.element = h("figure.card", {}, h("figcaption", {}, this.title, this.legend), this.chart.element, this.across);
  }

  show(content, theme) {
    this.element.hidden = !content;
    if (!content) return;
    setText(this.title, content.title);
    setText(this.across, content.across);
    this.legend.replaceChildren(...content.legend.map(([name, series, key]) =>
      h("span", { style: `--key: var(--series-${series})` }, icon(KEYS[key]), name),
    ));
    this.chart.show({ content, ...(theme !== this.chart.theme && { theme }) });
  }
}
