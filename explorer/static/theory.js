// The Theory view: a list of questions, and the chosen one's claim, sentence and figures.
import { connect, sender, takeKeys } from "./connect.js";
import { h, setText } from "./dom.js";
import { Figure } from "./figure.js";
import { save } from "./files.js";
import { Form } from "./form.js";
import { Neighbours } from "./neighbours.js";
import { Notice } from "./notice.js";
import { turnOf } from "./present.js";

export function render({ model }) {
  const send = sender(model);
  const [form, notice, neighbours] = [new Form(send), new Notice(send), new Neighbours()];
  const [list, question, claim, grid] = [h("ol"), h("h2"), h("p.claim"), h(".figures")];
  const [sentence, status, bar] = [h("p.finding", { "data-value": "finding" }), h("span"), h("progress", { "aria-label": "Work done" })];
  const action = h("button.primary", { onclick: () => send(bar.hidden ? "run" : "cancel") });
  const download = h("button.download", { onclick: () => send("download") }, "Download CSV");
  const empty = h(".card.empty", {}, "Press Run. The measurement fills in here, with the prediction drawn over it.");
  const root = h(".root.compare.theory", { tabindex: -1 },
    h(".layout", {},
      h(".side", {}, h("nav", { "aria-label": "Experiments" }, list), form.element),
      h(".experiment", {},
        h(".card.asking", {}, question, claim, h(".status", {}, action, bar, status, download), sentence),
        h(".evidence", {}, empty, neighbours.element, grid), notice.element,
      ),
    ),
  );
  const [figures, state] = [[], {}];

  function showExperiment({ name, questions, claim: text }) {
    if (!list.children.length) {
      list.append(...questions.map(([experiment, words]) => h("li", {}, h("button", { onclick: () => send("set", { experiment }) }, words))));
    }
    questions.forEach(([other], i) => list.children[i].firstChild.setAttribute("aria-current", other === name));
    setText(question, questions.find(([other]) => other === name)[1]);
    setText(claim, text);
  }

  function showResults({ results, theme }) {
    const contents = results?.figures ?? [];
    while (figures.length < contents.length) figures.push(new Figure(figures.length)), grid.append(figures.at(-1).element);
    figures.forEach((figure, i) => figure.show(contents[i], theme));
    neighbours.show(results?.stage, theme);
    grid.dataset.count = contents.length;
    setText(sentence, results?.sentence.replace(/ (?=[=±]|[mµ]?s\b)|(?<=[=±]) /g, "\u00a0") ?? "");
    [empty.hidden, download.hidden, grid.hidden] = [Boolean(results), !results, !results];
  }

  // A clicker runs the experiment, and then goes on to the next.
  function onKey(event) {
    const by = turnOf(event);
    if (!by) return;
    event.preventDefault();
    if (by > 0 && !state.results && bar.hidden) return send("run");
    list.children[state.experiment.questions.findIndex(([name]) => name === state.experiment.name) + by]?.firstChild.click();
  }

  const signal = connect(model, root, (parts) => {
    Object.assign(state, parts);
    if (parts.form) form.show(parts.form);
    if ("notice" in parts) notice.show(parts.notice);
    if (parts.experiment) showExperiment(parts.experiment);
    if (parts.download) save(parts.download.name, parts.download.content);
    if ("results" in parts || parts.theme) showResults(state);
    const { text = "", share, busy } = state.progress ?? {};
    setText(status, text);
    setText(action, busy ? "Stop" : "Run");
    [bar.hidden, bar.value] = [!busy, share ?? 0];
    sentence.setAttribute("aria-live", busy ? "off" : "polite");
  });
  takeKeys(model, root, signal, onKey);
  return root;
}
