// The Theory view: a list of questions, and the chosen one's claim, sentence and figures.
import { dispatch, type Send } from "../common/commands.js";
import { h, setText } from "../common/dom.js";
import { save } from "../common/files.js";
import formStyles from "../common/form.css";
import { Form } from "../common/form.js";
import { Notice, said } from "../common/notice.js";
import { turnOf } from "../common/present.js";
import type { Context, Theme, View } from "../common/view.js";
import compareStyles from "../compare/compare.css";
import type { Experiment, ExperimentFindings, Reply } from "../messages.js";
import { unbatch } from "../player/recording.js";
import stageStyles from "../stage/stage.css";
import { Figure } from "./figure.js";
import { Neighbours } from "./neighbours.js";
import styles from "./theory.css";

export function theory({ channel }: Context): View {
  const send: Send = (name, value) => dispatch(channel, undefined, name, value);
  const form = new Form(send);
  const notice = new Notice(channel, send);
  const neighbours = new Neighbours();
  const figures = [] as Figure[];
  const list = h("ol");
  const question = h("h2");
  const claim = h("p.claim");
  const grid = h(".figures");
  const sentence = h("p.finding", { "data-value": "finding" });
  const status = h("span");
  const bar = h("progress", { "aria-label": "Work done", hidden: true });
  const action = h("button.primary", { onclick: () => channel.send({ type: bar.hidden ? "Start" : "Stop" }) }, "Run");
  const download = h("button.download", { onclick: () => channel.send({ type: "TableWanted" }) }, "Download CSV");
  const empty = h(".card.empty", {}, "Press Run. The measurement fills in here, with the prediction drawn over it.");
  const asking = h(".card.asking", {}, question, claim, h(".status", {}, action, bar, status, download), sentence);
  const experiment = h(".experiment", {}, asking, h(".evidence", {}, empty, neighbours.element, grid), notice.element);
  const side = h(".side", {}, h("nav", { "aria-label": "Experiments" }, list), form.element);
  let findings: ExperimentFindings | undefined;
  let theme: Theme;
  let chosen = 0;

  function showExperiment({ name, questions, claim: text }: Experiment) {
    const item = ([experiment, words]: string[]) =>
      h("li", {}, h("button", { onclick: () => send("set", { experiment }) }, words));
    if (!list.children.length) list.append(...questions.map(item));
    chosen = questions.findIndex(([other]) => other === name);
    for (const [i, button] of list.querySelectorAll("button").entries()) button.ariaCurrent = `${i === chosen}`;
    setText(question, questions[chosen][1]);
    setText(claim, text);
    showFindings(undefined);
  }

  function showFindings(latest?: ExperimentFindings) {
    findings = latest;
    const { figures: contents = [], stage, sentence: words = "" } = findings ?? {};
    for (const i of contents.keys()) figures[i] ??= new Figure(i);
    for (const [i, figure] of figures.entries()) {
      if (!figure.element.parentNode) grid.append(figure.element);
      figure.show(contents[i], theme);
    }
    neighbours.show(stage && { ...stage, frame: unbatch([stage.frame])[0].picture }, theme);
    grid.dataset.count = `${contents.length}`;
    setText(sentence, words.replace(/ (?=[=±]|[mµ]?s\b)|(?<=[=±]) /g, "\u00a0"));
    empty.hidden = Boolean(findings);
    download.hidden = !findings;
    grid.hidden = !findings;
  }

  function receive(reply: Reply, cause: number) {
    if (reply.type === "Form") form.show(reply.sections);
    else if (reply.type === "Notice") notice.show(said(reply, cause));
    else if (reply.type === "Experiment") showExperiment(reply);
    else if (reply.type === "ExperimentFindings") showFindings(reply);
    else if (reply.type === "Download") save(reply.name, reply.content);
    else if (reply.type === "Status") {
      setText(status, reply.text);
      setText(action, reply.busy ? "Stop" : "Run");
      bar.hidden = !reply.busy;
      bar.value = reply.share ?? 0;
      sentence.ariaLive = reply.busy ? "off" : "polite";
    }
  }

  return {
    root: h(".root.compare.theory", { tabindex: -1 }, h(".layout", {}, side, experiment)),
    styles: [formStyles, stageStyles, compareStyles, styles],
    receive,
    setTheme(latest) {
      theme = latest;
      showFindings(findings);
    },
    // A clicker runs the experiment, and then goes on to the next.
    onKey(event) {
      const by = turnOf(event);
      if (by) event.preventDefault();
      if (by) (by > 0 && !findings && bar.hidden ? action : list.querySelectorAll("button")[chosen + by])?.click();
    },
  };
}
