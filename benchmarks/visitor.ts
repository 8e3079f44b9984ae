// A visitor that talks to a server as the page does, and runs the page's player, but paints nothing.
import { type Channel, Connection } from "../explorer/frontend/connection/connection.js";
import { Player } from "../explorer/frontend/player/player.js";

export const pause = (seconds: number) => new Promise((done) => setTimeout(done, 1000 * seconds));

// Loads the page with its scripts, and gives a way to send to the component of this name.
async function connect(address: string, name: string, receive: (message: ArrayBuffer) => void) {
  const page = await (await fetch(address)).text();
  const load = async (path: string) => (await fetch(`${address}/${path}`)).arrayBuffer();
  await Promise.all([...page.matchAll(/<script[^>]* src="([^"]+)"/g)].map(([, path]) => load(path)));
  const socket = new WebSocket(`ws${address.slice(4)}/ws`, ["bokeh", page.match(/"token":"([^"]+)"/)?.[1] ?? ""]);
  socket.binaryType = "arraybuffer";
  const write = (msgtype: string, content: object) => {
    for (const part of [{ msgid: `${Math.random()}`, msgtype }, {}, content]) socket.send(JSON.stringify(part));
  };
  const event = (name: string, entries: unknown[]) => {
    const msg_data = { type: "event", name, values: { type: "map", entries } };
    write("PATCH-DOC", { events: [{ kind: "MessageSent", msg_type: "bokeh_event", msg_data }] });
  };
  const document = await new Promise<string>((found) => {
    socket.onmessage = ({ data }) => {
      if (typeof data !== "string") receive(data);
      else if (data.includes('"ACK"')) write("PULL-DOC-REQ", {});
      else if (data.includes('"roots"')) found(data);
    };
  });
  const bundle = document.match(/"esm":"([^"]*\/explorer\.js[^"]*)"/)?.[1];
  if (bundle) await load(bundle);
  const id = document.match(new RegExp(`"id":"(\\w+)","attributes":{"name":"${name}"`))?.[1];
  event("document_ready", []);
  return { socket, send: (json: string) => event("data_event", Object.entries({ model: { id }, data: json })) };
}

export class Visitor {
  socket?: WebSocket;
  connection = new Connection();
  round = -1; // on screen
  moving = false;
  steps: number[] = []; // when each one came on screen
  #waiting = () => {};
  #channel: Channel = this.connection.channel("explore", (reply, cause) => this.#player.receive(reply, cause));
  #player: Player = new Player(this.#channel, () => this.#shown(this.#player.place[0], this.#player.playing));

  async open(address: string) {
    const { socket, send } = await connect(address, "Host", (message) => this.connection.receive(message));
    this.socket = socket;
    this.connection.carry = send;
    this.#channel.send({ type: "OpenView" });
  }

  command(name: string, value?: number) {
    this.#player.command(name, value);
  }

  setAndPlay(changes: Record<string, number>) {
    this.#channel.send({ type: "ChangeSettings", changes, play: true });
  }

  until(holds: () => boolean) {
    return new Promise<void>((done) => {
      this.#waiting = () => holds() && done();
      this.#waiting();
    });
  }

  #shown(round: number, moving: boolean) {
    if (round !== this.round) this.steps.push(performance.now() / 1000);
    this.round = round;
    this.moving = moving;
    this.#waiting();
  }
}
