// Explore's other face. The session writes its document: see results/document.py.
import { h } from "../common/dom.js";
import type { Theme } from "../common/view.js";
import type { Channel } from "../connection/connection.js";
import type { Reply, Request } from "../messages.js";
import { css, palette } from "../stage/palette.js";
import { patch } from "./patch.js";

function requestOf({ k, take, command, option, on, algorithm }: DOMStringMap): Request {
  if (k) return { type: "OpenSolution", k: Number(k) };
  if (algorithm) return { type: "ChangeSettings", changes: { algorithm } };
  if (option) return { type: "SwitchPreparation", option: option as "fill", on: on === "true" };
  if (take === "report") return { type: "ReportWanted" };
  if (take) return { type: "FileWanted", what: take as "labels" };
  return command === "finish" ? { type: "FinishRun" } : { type: "ChangeSettings", changes: { standardise: true } };
}

export class ResultsFace {
  #sheet = h(".paper", { inert: true });
  #again = h("button.again", { hidden: true, onclick: () => this.reopen() }, "Work out the results");
  readonly element = h(".face", { hidden: true }, this.#sheet, this.#again);
  #colours = 0;
  #dark = false;

  constructor(
    channel: Channel,
    readonly reopen: () => void,
  ) {
    this.#sheet.addEventListener("click", ({ target, detail }) => {
      const control = (target as Element).closest<HTMLElement>(
        "[data-k], [data-take], [data-command], [data-option], [data-algorithm]",
      );
      if (control && detail < 2) channel.send(requestOf(control.dataset));
    });
    this.#sheet.addEventListener("change", ({ target }) => {
      const { dataset, value } = target as HTMLInputElement;
      channel.send({ type: "NameCluster", cluster: Number(dataset.cluster), name: value });
    });
  }

  // What it shows may be of another step.
  outdate() {
    this.#sheet.inert = true;
    this.#again.hidden = true;
  }

  receive(reply: Reply) {
    if (reply.type === "Notice") this.#again.hidden = Boolean(reply.busy || reply.asks) || !this.#sheet.inert;
    if (reply.type !== "Results") return;
    this.#sheet.inert = !reply.document;
    this.#again.hidden = true;
    if (!reply.document) return;
    patch(this.#sheet, [reply.document]);
    this.#colours = reply.colours ?? 0;
    this.#colour();
  }

  setTheme({ dark }: Theme) {
    this.#dark = dark;
    this.#colour();
  }

  #colour() {
    const colours = palette(this.#colours, this.#dark);
    for (let j = 0; j < this.#colours; j++) this.#sheet.style.setProperty(`--c${j}`, css(colours[j]));
  }
}
