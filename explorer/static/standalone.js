// A recorded run with no server behind it: see standalone.py.
import { h } from "./dom.js";
import { unpack } from "./packing.js";
import { presentButton } from "./present.js";
import { RunScreen } from "./screen.js";
import { followTheme } from "./theme.js";

const zipped = Uint8Array.from(atob(document.getElementById("run").textContent), (letter) => letter.charCodeAt(0));
const run = unpack(await new Response(new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
const { frames, programmes, history: plots, state, title, ...constant } = run;
frames.forEach(([frame], i) => {
  for (const [name, value] of Object.entries(frame)) {
    const before = frames[i - 1]?.[0][name];
    if (!(value instanceof ArrayBuffer) || before?.byteLength !== value.byteLength) continue;
    const [own, other] = [new Uint8Array(value), new Uint8Array(before)];
    for (let j = 0; j < own.length; j++) own[j] ^= other[j];
  }
});

const end = frames.length - 1;
let [at, speed, timer] = [0, state.speed, null];
const following = (...verdicts) => frames.findIndex(([frame], i) => i > at && verdicts.includes(frame.verdict));

function showFrame() {
  const [lane, place, worksheet] = frames[at];
  const can = { back: at > 0, step: at < end, accepted: following("accepted", "successful") > 0, successful: following("successful") > 0 };
  runScreen.show({ frame: { ...state, lanes: [lane], place, can, speed, moving: timer != null }, history: plots, worksheet });
}

function playOn() {
  const [next, pause] = programmes[speed].find(([number]) => number > at) ?? [end];
  [at, timer] = [next, next < end ? setTimeout(playOn, 1000 * pause) : null];
  showFrame();
}

function obey(name, value) {
  const playing = name === "play" || (name === "speed" && timer != null);
  clearTimeout(timer);
  if (name === "speed") speed = Math.min(Math.max(value, 0), programmes.length - 1);
  const target = {
    restart: 0, back: at - 1, step: at + 1, finish: end, play: at === end ? 0 : at,
    accepted: following("accepted", "successful"), successful: following("successful"),
    seek: value > frames[end][1] ? end : frames.findIndex(([, place]) => place >= value - 1e-9),
  }[name];
  if (frames[target]) at = target;
  timer = playing ? setTimeout(playOn, 100) : null;
  showFrame();
}

const runScreen = new RunScreen(obey, (event) => window === top || event.ctrlKey); // in a course page, the wheel scrolls
const [frameRoot, viewRoot] = [h(".root.frame.standalone"), h(".root.explore", { tabindex: -1 }, h(".layout", {}, runScreen.elements))];
frameRoot.append(h("header", {}, h("h1", {}, title), presentButton(frameRoot)), h("main", {}, viewRoot));
document.body.append(frameRoot);
document.addEventListener("keydown", (event) => runScreen.transport.onKey(event));
followTheme(frameRoot, new AbortController().signal);
followTheme(viewRoot, new AbortController().signal, (theme) => runScreen.show({ theme }));
runScreen.show(constant);
showFrame();
