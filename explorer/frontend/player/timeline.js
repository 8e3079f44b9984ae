// The whole run on one line, marked with what each round came to. It stretches the start, where most happens.
import { cleared, grouped, h } from "../common/dom.js";
import { circle, fill, stroke, trace } from "../stage/marks.js";

export const warp = (round) => Math.log1p(round / 4); // as in axes.py
const unwarp = (x) => 4 * Math.expm1(x);
const EDGE = 13;

export class Timeline {
  constructor(seek) {
    this.element = h("canvas.timeline", { role: "slider", tabindex: 0, "aria-label": "Timeline", "aria-valuemin": 0 });
    let sent = 0;
    const scrub = (event, always) => {
      if (!this.frame || !(always || this.element.hasPointerCapture(event.pointerId))) return;
      if (!always && event.timeStamp < sent + 50) return;
      sent = event.timeStamp;
      seek(this.placeAt(event.offsetX, event.type !== "pointermove" && !this.dragged));
    };
    this.element.addEventListener("pointerdown", (event) => {
      this.element.setPointerCapture(event.pointerId);
      this.dragged = false;
      scrub(event, true);
    });
    this.element.addEventListener("pointermove", (event) => {
      this.dragged ||= this.element.hasPointerCapture(event.pointerId);
      scrub(event);
    });
    this.element.addEventListener("pointerup", (event) => this.dragged && scrub(event, true));
    new ResizeObserver(([{ contentRect }]) => this.show({ box: contentRect })).observe(this.element);
  }

  x(place) {
    return EDGE + ((this.box.width - 2 * EDGE) * warp(place)) / warp(this.frame.length);
  }

  // A click that is close to a swap's mark means that swap.
  placeAt(x, snaps) {
    const gap = (round) => Math.abs(this.x(round) - x);
    for (const rounds of snaps ? [this.marks[4], this.marks[3], this.marks[2]] : []) {
      const [nearest] = rounds.filter((round) => gap(round) < 5).sort((a, b) => gap(a) - gap(b));
      if (nearest) return nearest;
    }
    const share = Math.min(Math.max((x - EDGE) / (this.box.width - 2 * EDGE), 0), 1);
    return Math.min(unwarp(share * warp(this.frame.length)), this.frame.length);
  }

  show(parts) {
    const { frame, marks, theme, box } = Object.assign(this, parts);
    if (!frame || !marks || !theme || !box) return;
    const round = Math.min(Math.ceil(frame.place), frame.length - 1);
    this.element.setAttribute("aria-valuemax", frame.length - 1);
    this.element.setAttribute("aria-valuenow", round);
    this.element.setAttribute("aria-valuetext", `${frame.noun} ${grouped(round)}${marks[4].includes(round) ? ", yours" : ""}`);
    this.element.title = marks[4].length ? "A ring marks a swap of yours" : "";
    const [context, y, { colour }] = [cleared(this.element, box.width, box.height), box.height / 2, theme];
    trace(context, [[EDGE, y], [box.width - EDGE, y]]);
    stroke(context, colour("line"), 2);
    marks.slice(0, 4).forEach((rounds, kind) => {
      let free = -Infinity;
      for (const round of rounds) {
        const x = this.x(round);
        if (x < free) continue;
        free = x + [6, 6, 5, 0][kind];
        context.globalAlpha = round <= frame.place ? 1 : 0.3;
        if (kind === 3) trace(context, [[x, y - 9], [x + 6.5, y], [x, y + 9], [x - 6.5, y], [x, y - 9]]);
        else if (kind) circle(context, [x, y], kind === 2 ? 3.6 : 1.8);
        else trace(context, [[x - 0.75, y - 4], [x + 0.75, y - 4], [x + 0.75, y + 4], [x - 0.75, y + 4]]);
        if (kind === 3) stroke(context, colour("paper"), 2);
        fill(context, colour(["rejected", "rejected", "accepted", "successful"][kind]));
      }
    });
    context.globalAlpha = 1;
    for (const x of marks[4].map((round) => this.x(round))) { // the visitor's own
      circle(context, [x, y], 11.5);
      stroke(context, colour("ink"), 1.25);
    }
    trace(context, [[this.x(frame.place), 3], [this.x(frame.place), box.height - 3]]);
    stroke(context, colour("paper"), 6);
    stroke(context, colour("ink"), 3);
  }
}
