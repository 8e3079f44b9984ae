// The race: a stage for each algorithm, over shared charts and one transport.
import { Chart } from "../charts/chart.js";
import { racePlots } from "../charts/history.js";
import { PLOTS } from "../charts/plots.js";
import { dispatch, type Send } from "../common/commands.js";
import { badge, grouped, h, setText } from "../common/dom.js";
import formStyles from "../common/form.css";
import { Form } from "../common/form.js";
import { Mistake, Notice, said } from "../common/notice.js";
import { capitalised, distinct, forEachObjective, MOST_OBJECTIVES, markOf, termFor } from "../common/objectives.js";
import { term } from "../common/terms.js";
import type { Context, View } from "../common/view.js";
import styles from "../compare/compare.css";
import { valuesOf } from "../explore/screen.js";
import type { ObjectiveInfo, Reply } from "../messages.js";
import { Controls } from "../player/controls.js";
import type { Player } from "../player/player.js";
import type { Run, WholeFrame } from "../player/recording.js";
import transportStyles from "../player/transport.css";
import stageStyles from "../stage/stage.css";
import { type Parts, Stage } from "../stage/stage.js";

function rival(run: Run, takesWheel: (event: WheelEvent) => boolean) {
  const stage = new Stage(takesWheel);
  const mistake = new Mistake();
  const { objective } = run;
  const [value, ci] = [markOf(objective), "ci"].map((name) => h("b", { "data-value": name }));
  const words = h("p", { "data-value": "caption" });
  const which = h("span");
  const now = h("span");
  const index = h("span", {}, run.stand_in ? term("standIn", "CI*") : "CI", " ", now, ci);
  const header = h(
    "header",
    {},
    h("h2", {}, badge(run.series), run.title),
    h("span.score", {}, h("span", {}, which, value, objective.unit), index),
  );
  const show = ({ picture, numbers, caption }: WholeFrame) => {
    stage.show({ run, frame: picture });
    setText(which, `${numbers.trial_objective ? "kept " : ""}${objective.name} `);
    setText(now, numbers.trial_ci == null ? "" : `now ${numbers.trial_ci}, kept `);
    setText(value, numbers.objective);
    setText(ci, grouped(numbers.ci ?? 0));
    words.replaceChildren(h("b", {}, `${caption[0]}.`), " ", caption[1]);
  };
  return {
    stage,
    show,
    mistake,
    element: h(
      "section.lane",
      { "aria-label": run.title },
      header,
      h(".scene", {}, stage.element, mistake.element),
      words,
    ),
  };
}

export function race({ channel, moved, embedded }: Context): View {
  let rivals: ReturnType<typeof rival>[] = [];
  const send: Send = (name, value) => dispatch(channel, controls.player, name, value);
  const form = new Form(send);
  const notice = new Notice(channel, send);
  const [objectivePlot, ciPlot] = PLOTS.race;
  const charts = [...forEachObjective(objectivePlot), ciPlot].map((plot) => new Chart(plot));
  const show = (frames: WholeFrame[]) => {
    for (const [i, frame] of frames.entries()) if (frame.picture !== rivals[i].stage.frame) rivals[i].show(frame);
  };
  const changed = ({ rounds }: Player) => {
    for (const [i, recording] of rounds.recordings.entries()) rivals[i]?.mistake.show(recording);
    moved();
  };
  const controls = new Controls(channel, send, { charts, plots: racePlots, show, changed });
  const track = h(".lanes");
  const shared = {} as Parts;
  const indices = [
    term("ci", "Centroid index (CI) by round"),
    term("standIn", "*CI from the best known solution, by round"),
  ];
  const captions = charts.map((_, i) => h("figcaption", {}, i === MOST_OBJECTIVES ? indices : []));
  const figures = charts.map((chart, i) => h("figure.card", {}, captions[i], chart.element));
  showObjectives([]);

  function showObjectives(objectives: ObjectiveInfo[]) {
    for (let i = 0; i < MOST_OBJECTIVES; i++) figures[i].hidden = i >= Math.max(objectives.length, 1);
    for (const [i, { name, unit }] of objectives.entries()) {
      captions[i].replaceChildren(termFor(name, "race", `${capitalised(name)} ${unit} by round`));
    }
  }

  const field = h(".card.field-of-play", {}, track, controls.transport.element, controls.wait.element, notice.element);

  function showAll(parts: Parts) {
    Object.assign(shared, parts);
    for (const { stage } of rivals) stage.show(parts);
  }

  function lineUp(runs: Run[]) {
    rivals = runs.map((run) => rival(run, (event) => !embedded || event.ctrlKey));
    const cameras = rivals.map(({ stage }) => stage.camera);
    for (const camera of cameras) camera.followers = cameras.filter((other) => other !== camera);
    showAll(shared);
    track.replaceChildren(...rivals.map(({ element }) => element));
    track.dataset.count = `${runs.length}`;
    showObjectives(distinct(runs.map((run) => run.objective)));
    for (const [i, name] of indices.entries()) name.hidden = i !== Number(runs[0].stand_in);
  }

  function receive(reply: Reply, cause: number) {
    if (reply.type === "Notice") notice.show(said(reply, cause));
    else if (reply.type === "Scene") shared.scene = reply;
    else if (reply.type === "RunsReady") lineUp(reply.runs);
    else if (reply.type === "Form") {
      form.show(reply.sections);
      showAll({ layers: valuesOf(reply) });
    }
  }

  return {
    root: h(
      embedded ? ".root.compare.embedded" : ".root.compare",
      { tabindex: -1 },
      h(".layout", {}, form.element, h(".contest", {}, field, h(".pair", {}, figures))),
    ),
    styles: [formStyles, stageStyles, transportStyles, styles],
    player: controls.player,
    receive,
    setTheme(theme) {
      controls.setTheme(theme);
      showAll({ theme });
    },
    onKey: (event) => controls.transport.onKey(event),
  };
}
