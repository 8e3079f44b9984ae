// The way to a session, whatever carries it.
import type { Envelope, Reply, Request } from "../messages.js";
import { decode } from "./decode.js";

export type ViewName = Envelope["view"];

// One view's share of the connection.
export interface Channel {
  send(request: Request): void;
  latest: number; // the id of the last request sent, which its replies name as their cause
  at: Envelope["at"]; // the step on screen
}

// What the page sends by itself, or what needs no answer. Nobody misses one of these.
const ROUTINE: Request["type"][] = [
  "FramesWanted",
  "RoundsWanted",
  "StepsShown",
  "OpenView",
  "MapSwaps",
  "FilePiece",
  "ClosePreview",
  "CloseModel",
  "Stop",
  "Cancel",
];

export class Connection {
  onDropped?: () => void; // is told when something that the visitor asked for will not be done
  #unanswered = 0; // the id of their latest request, until a reply to it comes
  carry?: (json: string) => void; // none while the connection is lost
  #id = 0;
  #listeners = new Map<ViewName, (reply: Reply, cause: number) => void>();

  channel(view: ViewName, listener: (reply: Reply, cause: number) => void): Channel {
    this.#listeners.set(view, listener);
    const send = (request: Request) => {
      channel.latest = ++this.#id;
      if (!ROUTINE.includes(request.type)) {
        this.#unanswered = this.#id;
        if (!this.carry) this.lose();
      }
      this.carry?.(JSON.stringify({ id: this.#id, view, request, at: channel.at } satisfies Envelope));
    };
    const channel: Channel = { send, latest: 0, at: null };
    return channel;
  }

  receive(message: ArrayBuffer) {
    const replies = decode(message) as [number, ViewName, Reply][];
    for (const [cause, view, reply] of replies) {
      if (cause >= this.#unanswered) this.#unanswered = 0;
      this.#listeners.get(view)?.(reply, cause);
    }
  }

  lose() {
    this.carry = undefined;
    if (this.#unanswered) this.onDropped?.();
    this.#unanswered = 0;
  }
}
