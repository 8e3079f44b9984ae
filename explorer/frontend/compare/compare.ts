// Many seeds of many algorithms: four charts, or a table.
import { Chart } from "../charts/chart.js";
import { comparisonPlots } from "../charts/comparison.js";
import { PLOTS } from "../charts/plots.js";
import { dispatch, type Send } from "../common/commands.js";
import { h, setText } from "../common/dom.js";
import formStyles from "../common/form.css";
import { Form } from "../common/form.js";
import { Notice, said } from "../common/notice.js";
import { capitalised, chartName, forEachObjective, termFor } from "../common/objectives.js";
import { turnOf } from "../common/present.js";
import { term } from "../common/terms.js";
import type { Context, View } from "../common/view.js";
import type { Comparison, ObjectiveInfo, Reply } from "../messages.js";
import stageStyles from "../stage/stage.css";
import styles from "./compare.css";
import { Table } from "./table.js";

// The heading of each chart, by its name.
function headings(objectives: ObjectiveInfo[]) {
  const words: Record<string, HTMLElement[]> = {
    "time-ci": [term("ci", "CI against processor time"), h("small", {}, "a disc is where half the runs have ended")],
    "spread-ci": [term("ci", "Final CI of each seed"), h("small", {}, "a stroke is the median")],
  };
  for (const [i, { name, unit, reference }] of objectives.entries()) {
    words[chartName("time-mse", i)] = [
      termFor(name, "descent", `${capitalised(name)} ${unit} against processor time`),
      h("small", {}, "median, and the middle 80% of the seeds"),
    ];
    words[chartName("spread-mse", i)] = [
      termFor(name, "spread", `Final ${name} of each seed`),
      h("small", {}, `reference: ${reference?.[0]}`),
    ];
  }
  return words;
}

export function compare({ channel }: Context): View {
  const send: Send = (name, value) => dispatch(channel, undefined, name, value);
  const open = ({ data, algorithm, seed }: { data: string; algorithm: string; seed: number }) =>
    channel.send({ type: "OpenInExplore", run: [data, algorithm, seed] });
  const form = new Form(send);
  const notice = new Notice(channel, send);
  const table = new Table(open);
  const [descent, falling, spread, lastCi] = PLOTS.survey;
  const layouts = [...forEachObjective(descent), falling, ...forEachObjective(spread), lastCi];
  const charts = layouts.map((layout) => new Chart(layout));
  const captions = charts.map(() => h("figcaption"));
  const figures = charts.map((chart, i) => h("figure.card", {}, captions[i], chart.element));
  let captioned = "";
  const status = h("span", { role: "status" });
  const bar = h("progress", { "aria-label": "Runs done", hidden: true });
  const action = h("button", { hidden: true, onclick: () => channel.send({ type: bar.hidden ? "Start" : "Stop" }) });
  const grid = h(".quartet", {}, figures);
  const findings = h(
    ".findings",
    {},
    h(".status", {}, status, bar, action, table.download),
    grid,
    table.element,
    notice.element,
  );

  function showCharts(comparison: Comparison) {
    if (grid.classList.toggle("waiting", !comparison.rivals.some(({ value }) => value))) return;
    showCaptions(comparison.objectives);
    const plots = comparisonPlots(comparison);
    grid.style.setProperty("--columns", `${Object.keys(plots).length / 2}`);
    for (const [i, chart] of charts.entries()) {
      const content = plots[chart.name];
      figures[i].hidden = !content;
      if (content) chart.show({ content });
    }
  }

  function showCaptions(objectives: ObjectiveInfo[]) {
    const key = JSON.stringify(objectives.map(({ name, unit, reference }) => [name, unit, reference?.[0]]));
    if (key === captioned) return; // or a term would lose the focus
    captioned = key;
    const words = headings(objectives);
    for (const [i, { name }] of charts.entries()) captions[i].replaceChildren(...(words[name] ?? []));
  }

  showCaptions([]);
  for (const [i, { name }] of charts.entries()) figures[i].hidden = !PLOTS.survey.some((plot) => plot.name === name);

  function receive(reply: Reply, cause: number) {
    if (reply.type === "Notice") notice.show(said(reply, cause));
    else if (reply.type === "Comparison") showCharts(reply);
    else if (reply.type === "ComparisonTable") table.show(reply);
    else if (reply.type === "Form") {
      form.show(reply.sections);
      const tabled = reply.sections[0].fields[0].name === "sets";
      grid.hidden = tabled;
      table.element.hidden = !tabled;
      table.download.hidden = !tabled;
    } else if (reply.type === "Status") {
      const { text, share, busy, resume } = reply;
      setText(status, text);
      setText(action, resume ?? "Cancel");
      action.classList.toggle("primary", Boolean(resume));
      bar.hidden = !busy;
      action.hidden = !busy && !resume;
      bar.value = share ?? 0;
    }
  }

  return {
    root: h(".root.compare", { tabindex: -1 }, h(".layout", {}, form.element, findings)),
    styles: [formStyles, stageStyles, styles],
    receive,
    setTheme(theme) {
      for (const chart of charts) chart.show({ theme });
    },
    onKey: (event) => table.element.scrollBy(0, 0.8 * (turnOf(event) ?? 0) * table.element.clientHeight),
  };
}
