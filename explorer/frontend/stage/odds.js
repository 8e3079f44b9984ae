// Where dropping a centroid would help. Each mark is a trial that the core ran: see probing.py.
import { cleared, grouped, h } from "../common/dom.js";
import { circle, fill, trace } from "./marks.js";

const KINDS = [null, "rejected", "accepted", "successful"];

export class Odds {
  constructor(stage) {
    Object.assign(this, { stage, canvas: h("canvas.odds"), element: h("span.odds-key", { "data-value": "odds" }), probes: [], serial: 0 });
  }

  // Clears the map, and returns what to ask for.
  begin(centroid) {
    const { camera } = this.stage;
    this.probes = [];
    this.element.replaceChildren("Trying it everywhere…");
    this.paint();
    const view = [...camera.unplace([0, camera.height]), ...camera.unplace([camera.width, 0])];
    return (++this.serial, centroid == null ? null : { centroid, view, serial: this.serial });
  }

  add({ serial, gap, total, places, kinds }) {
    if (serial !== this.serial) return;
    this.gap = gap;
    places.forEach((place, i) => this.probes.push({ place, kind: KINDS[kinds[i]], index: this.probes.length }));
    const count = (kind) => h("span", { "data-kind": kind }, `${grouped(this.probes.filter((probe) => probe.kind === kind).length)} ${kind}`);
    const tried = `${grouped(this.probes.length)}${this.probes.length < total ? ` of ${grouped(total)}` : ""} real trials:`;
    this.element.replaceChildren(tried, ...KINDS.slice(1).toReversed().map(count));
    this.paint();
  }

  // A drop near a trial's place is made at that place, so that it comes out as marked.
  nearest([x, y]) {
    let [best, least] = [null, 0.75 * this.gap];
    for (const probe of this.probes) {
      const gap = Math.hypot(probe.place[0] - x, probe.place[1] - y);
      if (gap < least) [best, least] = [probe, gap];
    }
    return best;
  }

  paint() {
    const { camera, theme } = this.stage;
    if (!this.probes.length && !this.inked) return;
    this.inked = this.probes.length;
    const [context, side] = [cleared(this.canvas, camera.width, camera.height), this.gap * camera.scale];
    for (const kind of KINDS.slice(1)) {
      const [spots, size] = [this.probes.filter((probe) => probe.kind === kind).map(({ place }) => camera.place(place)), Math.min(side / 4, 5)];
      context.beginPath();
      for (const [x, y] of kind === "rejected" ? [] : spots) context.rect(x - side / 2 - 0.1, y - side / 2 - 0.1, side + 0.2, side + 0.2);
      context.globalAlpha = kind === "successful" ? 0.24 : 0.11;
      fill(context, theme.colour(kind));
      context.globalAlpha = kind === "successful" ? 0.85 : 0.55;
      for (const [x, y] of spots) {
        if (kind === "successful") trace(context, [[x, y - size], [x + 0.75 * size, y], [x, y + size], [x - 0.75 * size, y]]);
        else circle(context, [x, y], kind === "accepted" ? size / 1.8 : 0.9);
        fill(context, theme.colour(kind));
      }
    }
    context.globalAlpha = 1;
  }
}
