// Many seeds of many algorithms: four charts, or a table.
import { Chart } from "../charts/chart.js";
import { comparisonPlots } from "../charts/comparison.js";
import { PLOTS } from "../charts/plots.js";
import { dispatch, type Send } from "../common/commands.js";
import { h, setText } from "../common/dom.js";
import formStyles from "../common/form.css";
import { Form } from "../common/form.js";
import { Notice, said } from "../common/notice.js";
import { turnOf } from "../common/present.js";
import { term } from "../common/terms.js";
import type { Context, View } from "../common/view.js";
import type { Comparison, Reply } from "../messages.js";
import stageStyles from "../stage/stage.css";
import styles from "./compare.css";
import { Table } from "./table.js";

export function compare({ channel }: Context): View {
  const send: Send = (name, value) => dispatch(channel, undefined, name, value);
  const open = ({ data, algorithm, seed }: { data: string; algorithm: string; seed: number }) =>
    channel.send({ type: "OpenInExplore", run: [data, algorithm, seed] });
  const form = new Form(send);
  const notice = new Notice(channel, send);
  const table = new Table(open);
  const charts = PLOTS.survey.map((plot) => new Chart(plot));
  const unit = h("span");
  const reference = h("small");
  const headings = [
    [
      term("descent", "MSE ", unit, " against processor time"),
      h("small", {}, "median, and the middle 80% of the seeds"),
    ],
    [term("ci", "CI against processor time"), h("small", {}, "a disc is where half the runs have ended")],
    [term("spread", "Final MSE of each seed"), reference],
    [term("ci", "Final CI of each seed"), h("small", {}, "a stroke is the median")],
  ];
  const figures = charts.map((chart, i) => h("figure.card", {}, h("figcaption", {}, headings[i]), chart.element));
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
    if (grid.classList.toggle("waiting", !comparison.rivals.some(({ mse }) => mse))) return;
    setText(unit, comparison.unit);
    setText(reference, `reference: ${comparison.reference[0]}`);
    const plots = comparisonPlots(comparison);
    for (const [i, chart] of charts.entries()) {
      const content = plots[chart.name];
      figures[i].hidden = !content;
      if (content) chart.show({ content });
    }
  }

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
