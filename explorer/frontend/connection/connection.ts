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

export class Connection {
  carry?: (json: string) => void; // none while the connection is lost
  #id = 0;
  #listeners = new Map<ViewName, (reply: Reply, cause: number) => void>();

  channel(view: ViewName, listener: (reply: Reply, cause: number) => void): Channel {
    this.#listeners.set(view, listener);
    const send = (request: Request) => {
      channel.latest = ++this.#id;
      this.carry?.(JSON.stringify({ id: this.#id, view, request, at: channel.at } satisfies Envelope));
    };
    const channel: Channel = { send, latest: 0, at: null };
    return channel;
  }

  receive(message: ArrayBuffer) {
    const replies = decode(message) as [number, ViewName, Reply][];
    for (const [cause, view, reply] of replies) this.#listeners.get(view)?.(reply, cause);
  }
}
