// One run as it is shown: the stage with its caption and transport, and the numbers beside it.
import { Chart } from "../charts/chart.js";
import { explorePlots } from "../charts/history.js";
import { PLOTS } from "../charts/plots.js";
import type { Send } from "../common/commands.js";
import { grouped, h, setText } from "../common/dom.js";
import { Mistake } from "../common/notice.js";
import { capitalised, markOf, termFor } from "../common/objectives.js";
import { term } from "../common/terms.js";
import type { Theme } from "../common/view.js";
import type { Channel } from "../connection/connection.js";
import type { Form, ObjectiveInfo, Reply } from "../messages.js";
import { Controls, type Screen } from "../player/controls.js";
import type { Player } from "../player/player.js";
import type { Run, WholeFrame } from "../player/recording.js";
import transportStyles from "../player/transport.css";
import handStyles from "../stage/hands.css";
import { Insets } from "../stage/insets.js";
import { Rulers } from "../stage/rulers.js";
import stageStyles from "../stage/stage.css";
import { Stage } from "../stage/stage.js";
import styles from "./explore.css";
import { Quantised } from "./quantised.js";
import { Worksheet } from "./worksheet.js";

export const STYLES = [stageStyles, transportStyles, styles, handStyles];

export const valuesOf = ({ sections }: Form) =>
  Object.fromEntries(sections.flatMap(({ fields }) => fields).map(({ name, value }) => [name, value]));

const SWAPS = ["Trials", "Accepted", "Successful"];
const NUMBERS = ["trials", "accepted", "successful", "objective", "ci"] as const;

export class RunScreen implements Screen {
  readonly charts = PLOTS.explore.map((plot) => new Chart(plot));
  readonly plots = explorePlots;
  readonly stage: Stage;
  readonly controls: Controls;
  readonly scene: HTMLElement;
  readonly elements: HTMLElement[];
  #words = h("p", { "data-value": "caption", "aria-atomic": "true" }, h("b"), " ", h("span"));
  readonly caption = h(".caption", {}, this.#words);
  #insets = new Insets();
  #worksheet = new Worksheet();
  #quantised = new Quantised();
  #values = NUMBERS.map((name) => h("b", { "data-value": name === "objective" ? "mse" : name }));
  #counters = SWAPS.map((label, i) => h(`.counter.${NUMBERS[i]}`, {}, this.#values[i], term(NUMBERS[i], label)));
  #others = h(".others", { hidden: true });
  #objectiveName = term("mse", "MSE ") as HTMLElement;
  #unit = h("small");
  #trialObjective = h("small");
  #trialCi = h("small");
  #ciNames = [term("ci", "Centroid index (CI)"), term("standIn", "CI* from the best known")];
  #code = h("ol.code.card");
  #mistake = new Mistake();
  #axisName = h(".axis-name");
  #frame?: WholeFrame;

  constructor(
    channel: Channel,
    send: Send,
    readonly onChange: (player: Player) => void,
    takesWheel = (_: WheelEvent) => true,
    whole = false,
  ) {
    this.stage = new Stage(takesWheel);
    this.controls = new Controls(channel, send, this, whole);
    const headings = [
      [this.#objectiveName, this.#trialObjective, h("span", {}, this.#values[3], this.#unit)],
      [this.#ciNames, this.#trialCi, this.#values[4]],
      term("swaps", "Accepted and successful swaps"),
    ];
    const figures = this.charts.map((chart, i) => h("figure", {}, h("figcaption", {}, headings[i]), chart.element));
    this.stage.rulers = new Rulers();
    const main = h(".main", {}, h(".ruled", {}, this.stage.element), this.stage.rulers.elements);
    const stages = h(".show", {}, main, this.#insets.element, this.#worksheet.element);
    this.scene = h(".scene", {}, stages, this.#quantised.elements, this.controls.wait.element);
    const counters = h(".counters.card", {}, this.#counters, this.#others);
    this.elements = [
      h(
        "section.theatre.card",
        { "aria-label": "Stage" },
        this.#mistake.element,
        this.scene,
        this.caption,
        this.controls.transport.element,
      ),
      h(
        "section.numbers",
        { "aria-label": "Numbers" },
        counters,
        this.#code,
        h(".charts.card", {}, figures, this.#axisName),
      ),
    ];
  }

  receive(reply: Reply) {
    if (reply.type === "Scene") {
      this.#frame = undefined;
      this.stage.show({ scene: reply });
      this.elements[0].classList.toggle("pictured", Boolean(reply.original));
      this.#quantised.show({ original: reply.original, rebuilt: null });
    } else if (reply.type === "Rebuilt")
      this.#quantised.show({ original: null, rebuilt: { ...reply, ...reply.picture } });
    else if (reply.type === "Form") {
      this.stage.show({ layers: valuesOf(reply) });
      this.#showBeside();
    }
  }

  setTheme(theme: Theme) {
    this.controls.setTheme(theme);
    this.stage.show({ theme });
    this.#showBeside();
  }

  show([frame]: WholeFrame[], player: Player) {
    const { numbers, caption, line } = frame;
    const { run } = player.rounds.recordings[0];
    if (run !== this.stage.run) this.#showRun(run);
    this.#frame = frame;
    this.stage.show({ run, frame: frame.picture });
    const counter = ([name, count]: [string, number]) =>
      h(".counter", {}, h("b", {}, grouped(count)), h("span", {}, name));
    this.#others.replaceChildren(...Object.entries(numbers.counters ?? {}).map(counter));
    for (const [i, value] of NUMBERS.map((name) => numbers[name] ?? "–").entries()) {
      setText(this.#values[i], typeof value === "number" ? grouped(value) : value);
    }
    this.#words.ariaLive = player.moving && player.speed ? "off" : "polite"; // no voice keeps up with the faster speeds
    setText(this.#words.children[0], `${caption[0]}.`);
    setText(this.#words.children[1], caption[1]);
    setText(this.#trialObjective, numbers.trial_objective ? `now ${numbers.trial_objective}, kept` : "");
    setText(this.#trialCi, numbers.trial_ci == null ? "" : `now ${numbers.trial_ci}, kept`);
    setText(this.#counters[0].children[1], numbers.trials === 1 ? "Trial" : "Trials");
    for (const [i, item] of [...this.#code.children].entries()) item.ariaCurrent = i === line ? "step" : "false";
    if (run.source) this.#reveal(this.#code.children[line ?? -1]);
    this.#showBeside();
  }

  changed(player: Player) {
    const [recording] = player.rounds.recordings;
    const { mistake, run } = recording;
    const wasHidden = this.#mistake.element.hidden;
    this.#mistake.show(recording);
    const wrong = mistake && run.source && mistake[2] - run.source[0] < run.source[1] ? mistake[2] - run.source[0] : -1;
    for (const [i, item] of [...this.#code.children].entries()) item.classList.toggle("wrong", i === wrong);
    if (wasHidden || player.rounds.isEnd(player.place)) this.#reveal(this.#code.children[wrong]);
    this.onChange(player);
  }

  // A user's own code may be longer than its card.
  #reveal(line?: Element) {
    if (!(line instanceof HTMLElement)) return;
    const top = line.offsetTop;
    const { scrollTop, clientHeight } = this.#code;
    if (top < scrollTop || top + line.offsetHeight > scrollTop + clientHeight)
      this.#code.scrollTop = top - (clientHeight - line.offsetHeight) / 2;
  }

  #showRun({ code, objective, stand_in, tells_ci, rounds, swaps, source }: Run) {
    const [first, count] = source ?? [0, 0];
    const item = (line: string, i: number) =>
      i < count
        ? h("li.source", { "data-number": first + i, style: `--depth: ${line.search(/\S|$/)}` }, line.trim())
        : h("li", {}, line);
    this.#code.replaceChildren(...code.map(item));
    this.#code.classList.toggle("own", count > 0);
    count ? this.#code.setAttribute("tabindex", "0") : this.#code.removeAttribute("tabindex");
    this.#showObjective(objective);
    for (const [i, name] of this.#ciNames.entries()) name.hidden = i !== Number(stand_in);
    setText(this.#axisName, rounds);
    for (const element of [...this.#counters, this.charts[2].element.parentElement as HTMLElement])
      element.hidden = !swaps;
    (this.charts[1].element.parentElement as HTMLElement).hidden = !tells_ci;
    this.#others.hidden = swaps;
    for (const [i, chart] of this.charts.entries()) chart.show({ labelled: i === (swaps ? 2 : Number(tells_ci)) });
  }

  #showObjective(objective: ObjectiveInfo) {
    const { name, unit } = objective;
    const heading = termFor(name, "mse", `${capitalised(name)} `, h("span", {}, unit));
    this.#objectiveName.replaceWith(heading);
    this.#objectiveName = heading;
    setText(this.#unit, unit);
    this.#values[3].dataset.value = markOf(objective);
    for (const [i, counter] of this.#counters.entries())
      counter.children[1].replaceWith(termFor(name, NUMBERS[i], SWAPS[i]));
  }

  #showBeside() {
    const { stage } = this;
    const frame = this.#frame;
    const sheet = stage.layers?.worksheet && stage.theme && frame?.worksheet;
    this.#worksheet.show(sheet, (j: number) => frame && stage.coloursOf(frame.picture)[j]);
    this.#insets.show(frame?.insets ?? {}, stage);
    stage.show({ numbered: Boolean(sheet) });
  }
}
