// A Panel component as the connection's carrier: see views/component.py.
import { h } from "../common/dom.js";
import type { Connection } from "./connection.js";

export interface Model {
  embedded: boolean;
  race: boolean;
  document: { on_event(name: "connection_lost", listener: () => void): void };
  send_msg(json: string): void;
  on(name: "msg:custom" | "remove", listener: (message: ArrayBuffer) => void): void;
}

type Relay = HTMLIFrameElement & { adopt?: (model: Model) => void };

export function attach(connection: Connection, model: Model) {
  connection.carry = (json) => model.send_msg(json);
  model.on("msg:custom", (message) => connection.receive(message));
}

// Bokeh's own reconnection builds the page anew, and fails once its token is old. So after a loss the page stays as it
// is, and loads itself again in an unseen frame, whose component carries the messages from then on.
export function stayConnected(
  connection: Connection,
  model: Model,
  changed: (connected: boolean) => void,
  relay?: Relay,
) {
  attach(connection, model);
  model.document.on_event("connection_lost", async () => {
    connection.lose();
    relay?.remove();
    changed(false);
    const [next, frame] = await newModel();
    stayConnected(connection, next, changed, frame);
    changed(true);
  });
}

// In such a frame, hand the component over.
export function handedOver(model: Model) {
  const adopt = (window.frameElement as Relay | null)?.adopt;
  adopt?.(model);
  return Boolean(adopt);
}

const pause = (seconds: number) => new Promise((done) => setTimeout(done, 1000 * seconds));

async function newModel(): Promise<[Model, Relay]> {
  const script = document.querySelector<HTMLScriptElement>("script[src]")?.src ?? ""; // a page would cost a session
  for (let patience = 5; ; patience *= 2) {
    while (
      !(await fetch(script, { method: "HEAD", cache: "no-store" }).then(
        ({ ok }) => ok,
        () => false,
      ))
    ) {
      await pause(0.5 + Math.random());
    }
    const style = "position: fixed; top: 0; width: 1px; height: 1px; border: 0; opacity: 0";
    const relay: Relay = document.body.appendChild(h("iframe", { src: location.pathname, inert: true, style }));
    const model = await new Promise<Model | null>((adopt) => {
      relay.adopt = adopt;
      relay.onload = () => pause(patience).then(() => adopt(null)); // the room may be full
    });
    if (model) return [model, relay];
    relay.remove();
  }
}
