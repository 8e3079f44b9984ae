// A message over the stage: work under way, or what went wrong and a way on.
import type { Channel } from "../connection/connection.js";
import type { Notice as Reply } from "../messages.js";
import type { Recording } from "../player/recording.js";
import type { Send } from "./commands.js";
import { CROSS, grouped, h, icon, setText } from "./dom.js";

// As a notice or a dialog shows it. Work that has a `cause` can be cancelled.
export type Said = Omit<Reply, "type"> & { cause?: number; good?: boolean };

export const said = (reply: Reply, cause: number): Said | null => (reply.text ? { ...reply, cause } : null);

export class Notice {
  #said: Said | null = null;
  #parts = { text: h("p"), bar: h("progress"), detail: h("p.note") };
  #close = h("button.close", { "aria-label": "Dismiss", onclick: () => this.show(null) }, icon(CROSS));
  #action = h("button", { onclick: () => this.#act() });
  readonly element = h(".notice", {}, this.#parts.text, this.#parts.bar, this.#close, this.#action, this.#parts.detail);

  constructor(
    readonly channel: Channel,
    readonly send: Send,
  ) {
    this.show({ text: "Waiting for Python", busy: true });
  }

  #act() {
    const { busy, cause = 0, asks, settings } = this.#said ?? {};
    if (busy) this.channel.send({ type: "Cancel", id: cause });
    else this.send(asks ? "pick" : "set", settings);
  }

  show(said: Said | null) {
    const { element } = this;
    const { text: words, bar, detail: more } = this.#parts;
    const { text = "", busy = false, share, detail = "", offer = "", cause } = said ?? {};
    this.#said = said;
    element.hidden = !said;
    element.role = busy ? "status" : "alert";
    bar.hidden = !busy;
    this.#close.hidden = busy;
    element.classList.toggle("busy", busy);
    setText(words, busy ? `${text}…` : text);
    setText(more, detail);
    setText(this.#action, busy && cause ? "Cancel" : offer);
    this.#action.hidden = !this.#action.textContent;
    this.#action.className = busy ? "" : "primary";
    bar.ariaLabel = text;
    share == null ? bar.removeAttribute("value") : bar.setAttribute("value", `${share}`);
  }
}

// Says beforehand that a run will take long, and lets the visitor stop waiting for it.
export class Wait {
  #text = h("span");
  #bar = h("progress", { "aria-label": "Work done" });
  #cancel = h("button", { onclick: () => this.send("cancel") }, "Cancel");
  readonly element = h(".wait", { hidden: true }, this.#text, this.#bar, this.#cancel);

  constructor(readonly send: Send) {}

  show(wait: false | { left?: string; share: number; working: boolean }) {
    this.element.hidden = !wait;
    if (!wait) return;
    const { left, share, working } = wait;
    const known = working ? `Working; the whole run needs ${left} more` : `Running this to the end will take ${left}`;
    setText(this.#text, left ? known : "Working; this run does not say when it will end");
    this.#bar.value = share;
    this.#bar.hidden = !working || !left;
    this.#cancel.hidden = !working;
  }

  showStalled() {
    this.element.hidden = false;
    setText(this.#text, "Working on the next step");
    this.#bar.removeAttribute("value");
    this.#bar.hidden = false;
    this.#cancel.hidden = false;
  }
}

// What went wrong in a user's own code. The steps before it can still be played.
export class Mistake {
  #parts = [h("b"), h("code"), h("span.note")];
  readonly element = h(".mistake", { role: "alert", hidden: true }, this.#parts);

  show({ mistake, length, run }: Recording) {
    this.element.hidden = !mistake;
    const rounds = `${grouped(length - 1)} ${length === 2 ? run.round : run.rounds}`;
    const when = length > 1 ? `after ${rounds}. Those can still be played` : `before its first ${run.round}`;
    const texts = [mistake?.[0], mistake?.[1], `${run.title} ends here, ${when}.`];
    for (const [i, part] of this.#parts.entries()) setText(part, texts[i] ?? "");
  }
}
