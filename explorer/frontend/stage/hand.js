// Taking hold of centroids, by pointer or by keyboard: see hands.py. Places are the stage's, and spots are on screen.
import { ARROWS } from "./camera.js";
import { cleared, grouped, h } from "../common/dom.js";
import { circle, drawArrow, drawCentroid, drawCross, stroke } from "./marks.js";
import { Odds } from "./odds.js";
import { css } from "./palette.js";

const TOUCH = matchMedia("(pointer: coarse)").matches;
const CLICK = TOUCH ? "Tap" : "Click";
const GESTURES = TOUCH ? "Drag a centroid to swap it, or tap it for hints" : "Drag a centroid to swap it, or click it to see where that would help (keyboard: C)";

export class Hand {
  constructor(stage, send) {
    Object.assign(this, { stage, send, canvas: h("canvas.hand"), odds: new Odds(stage), element: h(".instructions", { hidden: "" }) });
    stage.canvases[1].after(this.odds.canvas);
    stage.canvases[3].after(this.canvas);
    stage.onPaint = () => (this.odds.paint(), this.paint());
    this.listen(stage.canvases[3]);
  }

  get spots() {
    const { stage } = this;
    return this.grips && !this.afresh && stage.run !== this.clearedRun && stage.frame ? stage.glide.targets.map((place) => stage.camera.place(place)) : [];
  }

  centroidAt([x, y], slack = 5) {
    const gaps = this.spots.map((spot) => Math.hypot(spot[0] - x, spot[1] - y));
    return Math.min(...gaps) <= this.stage.radius + slack ? gaps.indexOf(Math.min(...gaps)) : null;
  }

  listen(surface) {
    const spot = (event) => [event.offsetX, event.offsetY];
    let press = null;
    this.stage.element.addEventListener("pointerdown", (event) => {
      if (event.target !== surface || event.button) return;
      if (!event.isPrimary) return (press = null), this.update({ carried: null }); // two fingers zoom
      press = { spot: spot(event), centroid: this.centroidAt(spot(event), event.pointerType === "touch" ? 16 : 5) };
      if (press.centroid == null) return;
      event.stopPropagation(); // or the camera would pan
      surface.setPointerCapture(event.pointerId);
      if (!this.placing) this.send("grab");
    }, true);
    surface.addEventListener("pointermove", (event) => {
      if (press) press.moved ||= Math.hypot(event.offsetX - press.spot[0], event.offsetY - press.spot[1]) > 5;
      if (press?.moved && press.centroid != null && press.centroid !== this.picked) this.update({ picked: null, carried: press.centroid });
      surface.classList.toggle("holds", this.carried != null || this.centroidAt(spot(event)) != null);
      if (this.busy || this.keyboard) this.update({ at: spot(event), keyboard: false });
    });
    surface.addEventListener("pointerup", (event) => {
      const [done, [x, y], { width, height }] = [press, spot(event), this.stage.camera];
      press = null;
      if (!done || (done.moved && done.centroid == null)) return;
      if (x < 0 || y < 0 || x > width || y > height || (done.moved && this.held == null)) this.update({ carried: null });
      else this.act([x, y], done.moved ? null : done.centroid);
    });
    surface.addEventListener("pointercancel", () => ((press = null), this.update({ carried: null })));
    surface.addEventListener("pointerleave", () => this.keyboard || this.update({ at: null }));
    this.cancelPress = () => (press = null);
  }

  get held() {
    return this.carried ?? this.picked;
  }

  get busy() {
    return this.placing || this.held != null;
  }

  // A click on a centroid, or else a click or a drop at a spot.
  act(spot, centroid) {
    const [place, held] = [this.stage.camera.unplace(spot), this.held];
    if (this.placing) {
      const was = this.stage.glide.targets[centroid ?? held];
      this.send("place", centroid != null ? { centroid, was } : { centroid: held, was, place, afresh: this.afresh });
      if (this.afresh) this.clearedRun = this.stage.run;
      this.update({ carried: null, afresh: false });
    } else if (centroid != null) this.update({ picked: centroid === this.picked ? null : centroid });
    else if (held != null) {
      this.send("swap", { centroid: held, place, probe: this.odds.nearest(place)?.index });
      this.release();
    }
  }

  show({ scene, map, frame, grips = this.grips }) {
    this.grips = grips;
    if (scene) this.release();
    if (map) this.odds.add(map);
    if (frame) this.stage.show({ tip: grips && !frame.moving ? GESTURES : "" });
  }

  // Returns whether the key was for the hand.
  takeKey(event) {
    const [[target], command] = [event.composedPath(), event.ctrlKey || event.metaKey];
    if (target.matches?.("select, input:not([type=checkbox])") || event.altKey || (event.key === "Enter" && target.matches?.("button, summary"))) return false;
    if (command && event.key === "z") (this.placing || this.release(), this.send("undo"));
    else if (command || !this.onKey(event)) return false;
    event.preventDefault();
    this.element.closest(".root").focus({ preventScroll: true });
    return true;
  }

  onKey({ key, shiftKey }) {
    const [step, { spots }] = [ARROWS[key], this];
    const { width, height } = this.stage.camera;
    const at = (this.keyboard && this.at) || spots[this.held] || [width / 2, height / 2];
    if (key === "Escape" && (this.busy || this.keyboard)) this.carried != null && this.placing ? this.update({ carried: null }) : this.release();
    else if (key.toLowerCase() === "c" && spots.length) {
      this.turn = ((this.turn ?? (shiftKey ? 0 : -1)) + (shiftKey ? spots.length - 1 : 1)) % spots.length;
      this.update({ keyboard: true, at: spots[this.turn], carried: null, picked: this.placing ? null : this.turn });
    } else if (!this.busy) return false;
    else if (step) this.update({ keyboard: true, at: at.map((value, i) => Math.min(Math.max(value + step[i] * (shiftKey ? 3 : 20), 0), i ? height : width)) });
    else if (key === "Enter" && this.keyboard && this.placing && this.carried == null && this.centroidAt(at) != null) this.update({ carried: this.centroidAt(at) });
    else if (key === "Enter" && this.keyboard) this.act(at, null);
    else if ((key === "Delete" || key === "Backspace") && this.placing && this.keyboard && this.centroidAt(at) != null) this.act(at, this.centroidAt(at));
    else return false;
    return true;
  }

  release() {
    this.cancelPress();
    this.update({ picked: null, carried: null, placing: false, afresh: false, clearedRun: null, keyboard: false, at: null });
  }

  update(changes) {
    const before = { ...this };
    Object.assign(this, changes);
    if (this.picked != before.picked) this.send("probe", this.odds.begin(this.picked));
    if (this.placing && !before.placing) this.send("begin");
    this.stage.element.classList.toggle("mapped", this.picked != null);
    this.stage.element.classList.toggle("handled", Boolean(this.busy));
    const [bare, handled] = [Boolean(this.afresh), Boolean(this.busy)];
    if (bare !== this.stage.bare || handled !== this.stage.handled) this.stage.show({ bare, handled });
    if (["picked", "placing", "afresh", "keyboard"].some((name) => this[name] != before[name])) this.instruct();
    this.paint();
  }

  instruct() {
    const button = (name, onclick, kind = "button") => h(kind, { onclick }, name);
    const placing = this.keyboard
      ? "Arrows move the cross, and C jumps to a centroid. Enter adds, lifts or drops one; Delete removes it."
      : `${CLICK} to add a centroid, drag one to move it, or ${CLICK.toLowerCase()} one to remove it.`;
    const dropping = this.keyboard ? "Arrows move it, Enter drops it, and C takes the next." : `${CLICK} a place to drop it there.`;
    const parts = this.placing
      ? [h("p", {}, h("b", {}, "Your start."), ` ${this.afresh ? `${CLICK} to place the first centroid.` : placing}`),
        !this.afresh && button("Clear", () => this.update({ afresh: true })), button("Done", () => this.release(), "button.primary")]
      : [h("p", {}, h("b", {}, `Centroid ${grouped(this.picked ?? 0)}.`), ` ${dropping}`, this.odds.element), button("Cancel", () => this.release())];
    const focused = this.element.matches(":focus-within");
    this.element.hidden = !this.placing && this.picked == null;
    this.element.replaceChildren(...(this.element.hidden ? [] : parts.filter(Boolean)));
    if (focused) this.element.closest(".root").focus({ preventScroll: true });
  }

  paint() {
    const { camera, theme, colours, radius } = this.stage;
    if (!theme || (!this.inked && !this.busy)) return;
    const [context, ink, paper, from] = [cleared(this.canvas, camera.width, camera.height), theme.colour("ink"), theme.colour("paper"), this.spots[this.held]];
    this.inked = this.busy;
    const probe = this.at && this.odds.nearest(camera.unplace(this.at));
    const to = probe ? camera.place(probe.place) : this.at;
    if (from) (circle(context, from, radius + 7), stroke(context, ink, 2));
    if (from && to && Math.hypot(to[0] - from[0], to[1] - from[1]) > radius + 7) {
      drawArrow(context, from, to, 1, radius + 3, probe ? theme.colour(probe.kind) : ink, paper);
      drawCentroid(context, to, radius + 2, css(colours[this.held]), ink, paper, false);
    } else if (this.keyboard && this.placing) (circle(context, this.at, 12), stroke(context, ink, 1.5), drawCross(context, this.at, ink, paper));
  }
}
