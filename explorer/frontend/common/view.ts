// What every view has: its own styles, a channel to the session, and a place to come back to.
import type { Channel, Connection, ViewName } from "../connection/connection.js";
import type { Bookmark, OpenView, Reply } from "../messages.js";
import type { Player } from "../player/player.js";
import base from "./base.css";
import { h, kept } from "./dom.js";
import { followTheme } from "./theme.js";

export interface Theme {
  dark: boolean;
  colour(name: string): string;
}

export interface View {
  root: HTMLElement;
  styles: string[];
  player?: Player;
  receive(reply: Reply, cause: number): void;
  setTheme(theme: Theme): void;
  onKey(event: KeyboardEvent): unknown;
  opening?(wish: Partial<OpenView>): void;
  reconnected?(): void;
}

export interface Context {
  channel: Channel;
  embedded: boolean; // in a notebook
  signal: AbortSignal;
  moved(): void; // to be called when the step on screen has changed
  reopen(wish: Partial<OpenView>): void;
}

export const styled = (...styles: string[]) => h("style", {}, [base, ...styles].join(""));

export class Slot {
  readonly element = h("div");
  readonly channel: Channel;
  answered = false;
  #view: View;
  #fresh = true;
  #store: Record<string, string | undefined>;
  #pinned = false; // whether the bookmark has a step of its own

  constructor(
    connection: Connection,
    readonly name: ViewName,
    make: (context: Context) => View,
    { embedded = false, signal = new AbortController().signal, heard = (_: Reply) => {} },
  ) {
    this.channel = connection.channel(name, (reply, cause) => {
      this.answered = true;
      if (reply.type === "Bookmark") this.mark(reply);
      heard(reply);
      view.player?.receive(reply, cause);
      view.receive(reply, cause);
    });
    const view = make({
      channel: this.channel,
      embedded,
      signal,
      moved: () => this.#moved(),
      reopen: (wish) => this.open(wish),
    });
    this.#view = view;
    this.#store = view.player && !embedded ? kept.inTab : {}; // only runs survive a reload
    this.element.attachShadow({ mode: "open" }).append(styled(...view.styles), view.root);
    // On a page of its own a view takes keys from anywhere; in a notebook only while it has the focus, and then all.
    const onKey = (event: Event) => {
      if (embedded) event.stopPropagation();
      if (view.root.checkVisibility()) view.onKey(event as KeyboardEvent);
    };
    (embedded ? view.root : document).addEventListener("keydown", onKey, { signal });
    whenConnected(view.root, signal, () => followTheme(view.root, signal, view.setTheme as () => void));
  }

  mark({ state, at }: Omit<Bookmark, "type">) {
    this.#pinned = Boolean(at);
    this.#store[`randomswap-${this.name}-state`] = JSON.stringify(state);
    this.#store[`randomswap-${this.name}-at`] = JSON.stringify(at ?? null);
  }

  #moved() {
    const { place, frames } = this.#view.player ?? {};
    if (place && frames && !this.#pinned)
      this.#store[`randomswap-${this.name}-at`] = JSON.stringify([...place, frames[0].nmse]);
  }

  open(more: Partial<OpenView> = {}, fresh = this.#fresh) {
    const [bookmark, at] = ["state", "at"].map((part) =>
      JSON.parse(this.#store[`randomswap-${this.name}-${part}`] ?? "null"),
    );
    this.#fresh = false;
    this.#view.opening?.(more);
    this.channel.send({ type: "OpenView", fresh, ...(fresh && { bookmark, at }), ...more });
  }

  leave() {
    this.#view.player ? this.#view.player.command("pause") : this.channel.send({ type: "Stop" });
  }

  halt() {
    this.#view.player ? this.#view.player.command("cancel") : this.channel.send({ type: "Stop" });
  }

  // The session is a new one. A view that is on screen opens at once.
  reconnected(open?: Partial<OpenView>) {
    this.#fresh = true;
    this.#view.reconnected?.();
    if (!open) return;
    this.open(open);
    this.#view.player?.reconnected();
  }
}

export function whenConnected(element: Element, signal: AbortSignal, act: () => void) {
  if (element.isConnected) act();
  else if (!signal.aborted) setTimeout(() => whenConnected(element, signal, act), 4);
}
