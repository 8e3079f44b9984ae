// One run as it is shown: the stage with its caption and transport, and the numbers beside it.
import { Chart } from "./chart.js";
import { grouped, h, pick, setText } from "./dom.js";
import { palette } from "./palette.js";
import { PLOTS } from "./plots.js";
import { Quantised } from "./quantised.js";
import { Show } from "./show.js";
import { term } from "./terms.js";
import { warp } from "./timeline.js";
import { Transport } from "./transport.js";
import { Worksheet } from "./worksheet.js";

export class RunScreen {
  constructor(send, takesWheel = () => true) {
    [this.stages, this.transport, this.worksheet, this.quantised] = [new Show(takesWheel), new Transport(send), new Worksheet(), new Quantised()];
    [this.stage, this.charts] = [this.stages.stage, PLOTS.explore.map((plot) => new Chart(plot))];
    this.stages.element.append(this.worksheet.element);
    const value = (this.value = Object.fromEntries(["trials", "accepted", "successful", "mse", "ci"].map((name) => [name, h("b", { "data-value": name })])));
    [this.units, this.trialMse, this.code, this.axisName] = [[h("span"), h("small")], h("small"), h("ol.code.card"), h(".axis-name")];
    this.counters = ["Trials", "Accepted", "Successful"].map((label) => [label.toLowerCase(), label]).map(([name, label]) => h(`.counter.${name}`, {}, value[name], term(name, label)));
    [this.others, this.ciNames] = [h(".others", { hidden: "" }), [term("ci", "Centroid index (CI)"), term("standIn", "CI against guided swap's best")]];
    const headings = [
      [term("mse", "MSE ", this.units[0]), this.trialMse, h("span", {}, value.mse, this.units[1])],
      [...this.ciNames, value.ci],
      [term("swaps", "Accepted and successful swaps")],
    ];
    this.figures = this.charts.map((chart, i) => h("figure", {}, h("figcaption", {}, headings[i]), chart.element));
    this.words = h("p", { "data-value": "caption", "aria-atomic": "true" }, h("b"), " ", h("span"));
    [this.scene, this.caption] = [h(".scene", {}, this.stages.element, this.quantised.elements), h(".caption", {}, this.words)];
    this.elements = [
      h("section.theatre.card", { "aria-label": "Stage" }, this.scene, this.caption, this.transport.element),
      h("section.numbers", { "aria-label": "Numbers" }, h(".counters.card", {}, this.counters, this.others), this.code, h(".charts.card", {}, this.figures, this.axisName)),
    ];
  }

  // Takes the parts of a message, and `layers` if they have changed.
  show(parts) {
    const { stage, charts } = this;
    if (parts.theme) for (const chart of charts) chart.show({ theme: parts.theme });
    if (parts.scene || parts.theme || parts.layers) this.stages.show(pick(parts, "scene", "theme", "layers"));
    if (parts.cast) this.showCast(parts.cast[0]);
    if (parts.frame) this.showStep(parts.frame.lanes[0], parts.frame);
    for (const chart of parts.history && parts.frame ? charts : []) {
      chart.show({ content: parts.history[chart.name], cursor: warp(Math.min(parts.frame.place, parts.frame.length - 1)) });
    }
    this.transport.show(pick(parts, "frame", "marks", "theme"));
    if ("original" in parts) this.elements[0].classList.toggle("pictured", Boolean(parts.original));
    if (parts.original || parts.rebuilt) this.quantised.show(parts);
    if ("worksheet" in parts) this.sheet = parts.worksheet;
    if (!parts.frame && !parts.layers && !parts.theme) return;
    const sheet = stage.layers?.worksheet && stage.theme ? this.sheet : null;
    this.worksheet.show(sheet, (j) => palette(3000, stage.theme.dark)[stage.frame?.tints?.[j] ?? j]);
    stage.show({ numbered: Boolean(sheet) });
  }

  showCast(cast) {
    this.stages.show({ cast });
    this.code.replaceChildren(...cast.code.map((line) => h("li", {}, line)));
    for (const element of this.units) setText(element, cast.unit);
    this.ciNames.forEach((name, i) => (name.hidden = i !== Number(cast.stand_in)));
    setText(this.axisName, cast.rounds);
    for (const element of [...this.counters, this.figures[2]]) element.hidden = !cast.swaps;
    this.others.hidden = cast.swaps;
    this.charts.forEach((chart, i) => chart.show({ labelled: i === (cast.swaps ? 2 : 1) }));
  }

  showStep(step, { moving, speed }) {
    this.others.replaceChildren(...step.counters.map(([name, count]) => h(".counter", {}, h("b", {}, grouped(count)), h("span", {}, name))));
    this.stages.show({ frame: step });
    for (const [name, element] of Object.entries(this.value)) {
      setText(element, typeof step[name] === "number" ? grouped(step[name]) : (step[name] ?? "–"));
    }
    this.words.setAttribute("aria-live", moving && speed ? "off" : "polite"); // no voice keeps up with the faster speeds
    setText(this.words.firstChild, `${step.caption[0]}.`);
    setText(this.words.lastChild, step.caption[1]);
    setText(this.trialMse, step.trial_mse ? `now ${step.trial_mse}, kept` : "");
    [...this.code.children].forEach((line, i) => line.setAttribute("aria-current", i === step.line ? "step" : "false"));
  }
}
