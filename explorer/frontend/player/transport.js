// The buttons, keys, speed and timeline that move the playhead.
import { grouped, h, handBack, icon, setText } from "../common/dom.js";
import { Timeline } from "./timeline.js";

const [PLAY, PAUSE] = ["M4 2.5v11l9.5-5.5z", "M4 3h2.5v10H4zM9.5 3H12v10H9.5z"];

// A command, its name, its keys, and what must be possible for it.
const BUTTONS = [
  ["restart", "Restart", ["Home", "R"], "back"],
  ["back", "Back", ["ArrowLeft", "PageUp"], "back"],
  ["play", "Play", ["Space", ".", "B"]], // the last two are a clicker's third button
  ["step", "Step", ["ArrowRight", "PageDown"], "step"],
  ["accepted", "Next accepted", ["A"], "accepted"],
  ["successful", "Next successful", ["S"], "successful"],
  ["finish", "Finish", ["End", "F"], "step"],
];

export class Transport {
  constructor(send) {
    this.send = send;
    this.timeline = new Timeline((place) => send("seek", place));
    this.buttons = BUTTONS.map(([command, name, keys]) => {
      const title = `Key: ${keys.join(" or ").replace("ArrowLeft", "←").replace("ArrowRight", "→")}`;
      // A click leaves the focus on the view, so that Space goes on meaning Play.
      const onmousedown = (event) => (event.preventDefault(), this.element.closest(".root").focus({ preventScroll: true }));
      const properties = { title, "aria-keyshortcuts": keys.join(" "), onmousedown, onclick: () => this.press(command) };
      return h(`button.${command}`, properties, name);
    });
    this.speed = h("input", { type: "range", min: 0, "aria-label": "Speed", title: "Keys: − and +" });
    this.speed.addEventListener("input", () => send("speed", this.speed.valueAsNumber));
    this.round = h("input", { type: "number", min: 0 });
    this.round.addEventListener("input", () => (this.typing = true));
    this.round.addEventListener("change", () => {
      this.typing = false;
      send(this.round.value ? "seek" : "pause", Math.round(this.round.valueAsNumber) || 0);
    });
    [this.pace, this.noun, this.total] = [h("span"), h("span.noun"), h("span.total")];
    this.element = h(".transport", {},
      h(".track", {}, this.timeline.element, h("label.goto", {}, this.noun, this.round, this.total)),
      h(".buttons", {}, this.buttons),
      h(".speed", {}, this.pace, this.speed),
    );
    [this.round, this.speed].forEach(handBack);
  }

  press(command) {
    const [, , , need] = BUTTONS.find(([name]) => name === command);
    if (command === "play") this.send(this.frame?.moving ? "pause" : "play");
    else if (this.frame?.can[need] ?? true) this.send(command);
    else if (need === "back" || need === "step") this.send(command); // the frame on screen may be out of date
  }

  onKey(event) {
    const [target] = event.composedPath();
    const key = event.key === " " ? "Space" : event.key?.length === 1 ? event.key.toUpperCase() : event.key;
    const typing = target.matches?.("select, textarea, input[type=number]") || (target === this.speed && key !== "Space" && key?.length > 1);
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Space" && target !== this.speed && target.matches?.("button, summary, input")) return;
    const [command] = BUTTONS.find(([, , keys]) => keys.includes(key)) ?? [];
    const faster = { "+": 1, "=": 1, "-": -1 }[key];
    if (command) this.press(command);
    else if (faster) this.send("speed", this.speed.valueAsNumber + faster);
    else return;
    event.preventDefault();
  }

  show(parts) {
    this.timeline.show(parts);
    if (!parts.frame) return;
    const { moving, can, speed, speeds, noun, place, length, open } = (this.frame = parts.frame);
    BUTTONS.forEach(([command, , , need], i) => {
      const [button, name] = [this.buttons[i], moving ? "Pause" : "Play"];
      if (need) button.setAttribute("aria-disabled", !can[need]);
      if (command === "play" && (button.textContent !== name || !button.firstElementChild)) {
        button.replaceChildren(icon(moving ? PAUSE : PLAY), name);
      }
    });
    this.speed.max = speeds.length - 1;
    if (!this.speed.matches(":active")) this.speed.value = speed;
    this.speed.setAttribute("aria-valuetext", speeds[speed]);
    setText(this.pace, speeds[speed]);
    setText(this.noun, noun);
    setText(this.total, `of ${grouped(length - 1)}${open ? "+" : ""}`);
    this.round.setAttribute("aria-label", `Go to ${noun}`);
    const round = `${Math.min(Math.ceil(place), length - 1)}`;
    if (this.typing || this.round.value === round) return;
    this.round.value = round;
    if (this.round.matches(":focus")) this.round.select(); // so that typing replaces it, and adds no digits to it
  }
}
