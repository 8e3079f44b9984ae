// The race: a stage for each algorithm, over shared charts and one transport.
import { Chart } from "./chart.js";
import { connect, sender, takeKeys } from "./connect.js";
import { badge, grouped, h, pick, setText } from "./dom.js";
import { Form } from "./form.js";
import { Notice, Wait } from "./notice.js";
import { PLOTS } from "./plots.js";
import { Stage } from "./stage.js";
import { term } from "./terms.js";
import { warp } from "./timeline.js";
import { Transport } from "./transport.js";

function makeLane(cast) {
  const stage = new Stage(() => true);
  const [mse, ci] = ["mse", "ci"].map((name) => h("b", { "data-value": name }));
  const [caption, which] = [h("p", { "data-value": "caption" }), h("span")];
  const score = h("span.score", {}, h("span", {}, which, mse, cast.unit), h("span", {}, cast.stand_in ? term("standIn", "CI*") : "CI", " ", ci));
  const element = h("section.lane", { "aria-label": cast.title },
    h("header", {}, h("h2", {}, badge(cast.series), cast.title), score), h(".scene", {}, stage.element), caption,
  );
  const showStep = (step) => {
    stage.show({ frame: step });
    setText(which, step.trial_mse ? "kept MSE " : "MSE ");
    setText(mse, step.mse);
    setText(ci, grouped(step.ci ?? 0));
    caption.replaceChildren(h("b", {}, `${step.caption[0]}.`), " ", step.caption[1]);
  };
  return { stage, element, showStep };
}

export function render({ model }) {
  const send = sender(model);
  const [form, notice, wait, transport] = [new Form(send), new Notice(send), new Wait(send), new Transport(send)];
  const [charts, track, unit] = [PLOTS.race.map((plot) => new Chart(plot)), h(".lanes"), h("span")];
  const headings = [[term("race", "MSE ", unit, " by round")], [term("ci", "Centroid index (CI) by round"), term("standIn", "*CI against guided swap's best, by round")]];
  const figures = charts.map((chart, i) => h("figure.card", {}, h("figcaption", {}, headings[i]), chart.element));
  const root = h(".root.compare", { tabindex: -1 },
    h(".layout", {},
      form.element,
      h(".contest", {}, h(".card.field-of-play", {}, track, transport.element, wait.element, notice.element), h(".pair", {}, figures)),
    ),
  );
  const shared = {};
  let lanes = [];

  function lineUp(casts) {
    lanes = casts.map(makeLane);
    lanes.forEach(({ stage }, i) => {
      stage.show({ ...shared, cast: casts[i] });
      stage.camera.followers = lanes.filter((other) => other.stage !== stage).map((other) => other.stage.camera);
    });
    track.replaceChildren(...lanes.map(({ element }) => element));
    track.dataset.count = lanes.length;
    setText(unit, casts[0].unit);
    headings[1].forEach((name, i) => (name.hidden = i !== Number(casts[0].stand_in)));
  }

  const signal = connect(model, root, (parts) => {
    if (parts.form) form.show(parts.form);
    if ("notice" in parts) notice.show(parts.notice);
    if (parts.theme) for (const chart of charts) chart.show({ theme: parts.theme });
    Object.assign(shared, pick(parts, "scene", "theme"), { layers: form.values });
    if (parts.cast) lineUp(parts.cast);
    else if (parts.theme || parts.form) for (const { stage } of lanes) stage.show(pick(shared, "theme", "layers"));
    if (parts.frame) {
      parts.frame.lanes.forEach((step, i) => lanes[i].showStep(step));
      wait.show(parts.frame.wait);
    }
    for (const chart of parts.history && parts.frame ? charts : []) {
      chart.show({ content: parts.history[chart.name], cursor: warp(Math.min(parts.frame.place, parts.frame.length - 1)) });
    }
    transport.show(pick(parts, "frame", "marks", "theme"));
  }, "race");
  takeKeys(model, root, signal, (event) => transport.onKey(event));
  return root;
}
