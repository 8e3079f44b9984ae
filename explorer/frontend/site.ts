// The page of a static site. Recorded replies open it, and a Web Worker carries the connection from then on.
import { h, kept, partOf, setText } from "./common/dom.js";
import { Connection } from "./connection/connection.js";
import { Uploads } from "./explore/uploads.js";
import type { Envelope } from "./messages.js";
import { page } from "./page/page.js";
import { Desk } from "./site/desk.js";
import { address, fetched, reloadIfRebuilt } from "./site/files.js";
import { decoded } from "./site/pictures.js";
import { Python, type State } from "./site/python.js";
import styles from "./site/site.css";

const VIEWS = { results: "Results", race: "Race", compare: "Time and variation", table: "Table", theory: "Theory" };
const wishes = new URLSearchParams(location.search);
const home = new URL(".", import.meta.url).pathname;
kept.always = partOf(kept.always, home, true);
kept.inTab = partOf(kept.inTab, home, false);
reloadIfRebuilt();
if (wishes.has("embed") || window !== top) kept.inTab = {}; // the frames of one page would share it
const wanted = VIEWS[wishes.get("view") as keyof typeof VIEWS];
if (wanted) kept.inTab.randomswapTab ??= wanted;
Uploads.prepare = decoded;

const words = h("span");
const bar = h("progress", { "aria-label": "Python" });
const restart = h("button", { onclick: () => desk.stop() });
const status = h(".python", { role: "status" }, words, bar, restart);
let settled = false;

function showState({ is, share, cause }: State) {
  const texts = {
    loading: "Loading Python into your browser…",
    starting: "Starting Python…",
    busy: "Python has not answered for a while.",
    failed: `Python has failed: ${cause?.trim().split("\n").at(-1)}`,
    ready: "",
  };
  setText(words, texts[is]);
  setText(restart, is === "busy" ? "Stop it" : "Try again");
  status.hidden = is === "ready";
  status.dataset.state = is;
  restart.hidden = is !== "busy" && is !== "failed";
  bar.hidden = !restart.hidden;
  share === undefined ? bar.removeAttribute("value") : bar.setAttribute("value", `${share}`);
  if (is !== "ready" || settled) return;
  settled = true;
  navigator.serviceWorker?.register("offline.js").catch(() => {}); // a private window may have none
}

const connection = new Connection();
const python = new Python(showState);
const shell = page(connection);
const desk = new Desk(python, {
  show(algorithm, race, link) {
    const changes = race ? { rivals: [algorithm, "random_swap"] } : { algorithm };
    shell.ask(
      race ? "Race" : "Explore",
      link ? { type: "OpenLink", text: link } : { type: "ChangeSettings", changes, play: true },
    );
  },
  async stop() {
    shell.halt();
    if (python.state.is === "loading") return false;
    if (await python.answers()) return false;
    python.start();
    shell.connected(true);
    return true;
  },
});
python.listeners.push((message) => {
  if ("replies" in message) connection.receive(message.replies);
});

// Code in an address is taken out of it before the page looks, and with it the run that needs it.
function takeCode() {
  const [found, run, code] = location.hash.match(/^#(?:run=([^&]*)&)?code=(.*)$/) ?? [];
  if (!found) return;
  history.replaceState(null, "", location.pathname + location.search);
  desk.offer(code, run);
}

// The first picture has the network to itself.
let opening: Promise<unknown> = Promise.resolve();
connection.carry = (json) => {
  const { id, view, request } = JSON.parse(json) as Envelope;
  if (id > 1 || view !== "explore" || request.type !== "OpenView" || request.bookmark || request.results)
    return python.send({ request: json });
  python.send({ opened: true });
  opening = fetched("opening.bin").then((replies) => connection.receive(replies));
};

const frame = shell.element.querySelector(".frame") as HTMLElement;
frame.classList.toggle("framed", wishes.has("embed"));
frame.querySelector("header .present")?.after(desk.button);
frame.querySelector("main")?.before(desk.element);
frame.append(status);
showState(python.state);
document.body.append(shell.element, h("style", {}, styles));
addEventListener("hashchange", takeCode);
takeCode();
shell.begin();
const painted = opening.catch(() => {}).then(() => new Promise((done) => setTimeout(done, 50)));
const load = (onload: unknown) => document.head.append(h("script", { src: address("bokeh.js"), onload }));
Object.assign(globalThis, { bokehLoading: painted.then(() => new Promise(load)) }); // see chart.js
painted.then(() => python.start());
