// The Explore view: settings, the stage with its caption and transport, and the numbers.
import { Chart } from "./chart.js";
import { connect, pick, sender, takeKeys } from "./connect.js";
import { grouped, h, setText } from "./dom.js";
import { Form } from "./form.js";
import { Notice, Wait } from "./notice.js";
import { PLOTS } from "./plots.js";
import { Show } from "./show.js";
import { term } from "./terms.js";
import { warp } from "./timeline.js";
import { Transport } from "./transport.js";
import { Workbench } from "./workbench.js";

export function render({ model }) {
  const send = (name, value) => bench.command(name, value);
  const [form, notice, wait, transport] = [new Form(send), new Notice(send), new Wait(send), new Transport(send)];
  const stage = new Show((event) => !model.embedded || event.ctrlKey || root.matches(":focus-within"));
  const bench = new Workbench(sender(model), stage.stage, notice, model.embedded);
  stage.element.append(bench.worksheet.element);
  const charts = PLOTS.explore.map((plot) => new Chart(plot));
  const value = Object.fromEntries(
    ["trials", "accepted", "successful", "mse", "ci"].map((name) => [name, h("b", { "data-value": name })]),
  );
  const suffix = h("small");
  const [lead, sentence, unit, trialMse, code] = [h("b"), h("span"), h("span"), h("small"), h("ol.code.card")];
  const onward = () => ({ algorithm: "random_swap", kmeans_first: true, ...(form.values.init ? {} : { init: "k-means++" }) });
  const rescue = h("button.primary", { hidden: "", onclick: () => send("set-and-play", onward()) }, "Continue with Random Swap");
  const counter = (name, label) => h(`.counter.${name}`, {}, value[name], term(name, label));
  const counters = [counter("trials", "Trials"), counter("accepted", "Accepted"), counter("successful", "Successful")];
  const plain = h(".others", { hidden: "" });
  const ciNames = [term("ci", "Centroid index (CI)"), term("standIn", "CI against guided swap's best")];
  const headings = [
    [term("mse", "MSE ", unit), trialMse, h("span", {}, value.mse, suffix)],
    [...ciNames, value.ci],
    [term("swaps", "Accepted and successful swaps")],
  ];
  const figures = charts.map((chart, i) => h("figure", {}, h("figcaption", {}, headings[i]), chart.element));
  const axisName = h(".axis-name");
  const root = h(`.root.explore${model.embedded ? ".embedded" : ""}`, { tabindex: -1 },
    h(".layout", {},
      form.element,
      h("section.theatre.card", { "aria-label": "Stage" },
        h(".scene", {}, stage.element, bench.quantised.elements, wait.element, notice.element),
        h(".caption", {}, bench.hand.element, h("p", { "data-value": "caption" }, lead, " ", sentence), rescue),
        transport.element,
      ),
      h("aside.numbers", { "aria-label": "Numbers" }, h(".counters.card", {}, counters, plain), code, h(".charts.card", {}, figures, axisName)),
    ),
    bench.overlays,
  );

  function showCast(cast) {
    stage.show({ cast });
    code.replaceChildren(...cast.code.map((line) => h("li", {}, line)));
    for (const element of [unit, suffix]) setText(element, cast.unit);
    ciNames.forEach((name, i) => (name.hidden = i !== Number(cast.stand_in)));
    setText(axisName, cast.rounds);
    for (const element of [...counters, figures[2]]) element.hidden = !cast.swaps;
    plain.hidden = cast.swaps;
    charts.forEach((chart, i) => chart.show({ labelled: i === figures.findLastIndex((figure) => !figure.hidden) }));
  }

  function showStep(step, { moving, wait: waiting }) {
    wait.show(waiting);
    plain.replaceChildren(...step.counters.map(([name, count]) => h(".counter", {}, h("b", {}, grouped(count)), h("span", {}, name))));
    stage.show({ frame: step });
    for (const [name, element] of Object.entries(value)) {
      setText(element, typeof step[name] === "number" ? grouped(step[name]) : (step[name] ?? "–"));
    }
    sentence.parentNode.setAttribute("aria-live", moving ? "off" : "polite");
    setText(lead, `${step.caption[0]}.`);
    setText(sentence, step.caption[1]);
    setText(trialMse, step.trial_mse ? `now ${step.trial_mse}, kept` : "");
    [...code.children].forEach((line, i) => line.setAttribute("aria-current", i === step.line ? "step" : "false"));
    rescue.hidden = !step.stuck;
  }

  const signal = connect(model, root, (parts) => {
    if (parts.form) form.show(parts.form);
    if (parts.theme) for (const chart of charts) chart.show({ theme: parts.theme });
    if (parts.scene || parts.theme || parts.form) stage.show({ ...pick(parts, "scene", "theme"), layers: form.values });
    if (parts.cast) showCast(parts.cast[0]);
    if (parts.frame) showStep(parts.frame.lanes[0], parts.frame);
    for (const chart of parts.history && parts.frame ? charts : []) {
      chart.show({ content: parts.history[chart.name], cursor: warp(Math.min(parts.frame.place, parts.frame.length - 1)) });
    }
    transport.show(pick(parts, "frame", "marks", "theme"));
    bench.show(parts);
  });
  bench.listen(root, signal);
  takeKeys(model, root, signal, (event) => bench.onKey(event) || transport.onKey(event));
  return root;
}
