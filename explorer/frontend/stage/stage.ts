// The picture of one step, on four canvases: cells, points, guides, and the marks that move.
import { cleared, h, icon, letter, setText } from "../common/dom.js";
import type { Theme } from "../common/view.js";
import { pairs } from "../connection/decode.js";
import type { DrawnPartition, Scene } from "../messages.js";
import type { Picture, Run } from "../player/recording.js";
import { Camera, type Point } from "./camera.js";
import { Dots } from "./dots.js";
import { clusterAt, describe } from "./hover.js";
import * as marks from "./marks.js";
import { between, blended, drawEllipse } from "./mixture.js";
import { type Colour, css, palette } from "./palette.js";
import type { Rulers } from "./rulers.js";
import { drawThumbnails, thumbnailObstacles } from "./thumbnails.js";
import { regions } from "./voronoi.js";

const GREY: Colour = [140, 148, 160];
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export type Parts = Partial<
  Pick<Stage, "scene" | "run" | "frame" | "layers" | "theme" | "tip" | "numbered" | "bare" | "handled">
>;

function gapToNearest(own: Point, places: Point[]) {
  let least = Infinity;
  for (const other of places)
    if (other !== own) least = Math.min(least, (other[0] - own[0]) ** 2 + (other[1] - own[1]) ** 2);
  return Math.sqrt(least);
}

export class Stage {
  scene!: Scene; // nothing is painted before these three are there
  theme!: Theme;
  layers!: Record<string, unknown>;
  run?: Run;
  frame?: Picture;
  tip = "";
  numbered = false; // whether points and centroids are
  bare = false; // of its frame
  handled = false; // so that the last swap makes way
  rulers?: Rulers;
  onPaint?: () => void;
  colours: Colour[] = [];
  radius = 0;
  glide = { from: [] as Point[], targets: [] as Point[], newSwap: false, began: 0, duration: 0 };
  readonly camera = new Camera(() => this.show({}));
  readonly canvases = ["cells", "points", "guides", "marks"].map((name) => h(`canvas.${name}`));
  readonly dots = new Dots(this.canvases[1]);
  readonly element: HTMLElement;
  #words = [h(".verdict"), h(".gesture"), h("div")];
  #hint = h(".hint", { hidden: true });
  #key = h(".class-key");
  #shown: Point[] = []; // where the centroids are in their glide
  #ellipses: { from?: Float32Array; shown?: Float32Array } = {}; // and their covariances
  #gaps?: number[];
  #pointer?: Point;
  #hovered?: number;
  #located = "";
  #painted: unknown[] = [];
  #stale = true;
  #request = 0;

  constructor(takesWheel: (event: WheelEvent) => boolean) {
    const { camera } = this;
    const top = this.canvases[3];
    const [verdict, ...notes] = this.#words;
    const tool = (name: string, path: string, onclick: () => void) =>
      h("button", { "aria-label": name, title: `${name}; arrows then pan`, onclick }, icon(path));
    const tools = h(".zoom", { onkeydown: camera.takeKey.bind(camera), onmousedown: () => false }, [
      tool("Zoom in", "M8 3v10M3 8h10", () => camera.move(1.6)),
      tool("Zoom out", "M3 8h10", () => camera.move(1 / 1.6)),
      tool("Show all", "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3", () => camera.reset()),
    ]);
    this.element = h(".stage", {}, this.canvases, verdict, h(".stage-note", {}, notes), this.#key, tools, this.#hint);
    Object.assign(top, { role: "img", ariaLabel: "The points, coloured by cluster, and their centroids" });
    camera.listen(top, takesWheel);
    top.addEventListener("pointermove", (event) =>
      this.#point(event.buttons ? undefined : [event.offsetX, event.offsetY]),
    );
    top.addEventListener("pointerleave", () => this.#point(undefined));
    new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => camera.look({ width, height }),
    ).observe(this.element);
  }

  show(parts: Parts) {
    if (parts.scene) [this.frame, this.#shown] = [undefined, []];
    if (parts.frame) this.#glideTo(parts.frame);
    const old = this.scene?.points; // the same ones come again after a lost connection, and keep their zoom
    const same = old?.length === parts.scene?.points.length && parts.scene?.points.every((x, i) => x === old?.[i]);
    Object.assign(this, parts);
    if (parts.scene && !same) this.camera.frame(parts.scene.points);
    const [verdict, gesture, note] = this.#words;
    verdict.dataset.kind = this.frame?.verdict ?? "";
    setText(verdict, this.frame?.badge ?? "");
    setText(gesture, this.tip);
    setText(
      note,
      [!this.rulers && this.scene?.naming, this.scene?.note, this.frame?.legend].filter(Boolean).join(". "),
    );
    this.#stale = true;
    this.animate();
  }

  // Where centroids come and go, those that will last get the first colours, which differ most.
  coloursOf({ colours, ids }: Picture): Colour[] {
    const all = palette(3000, this.theme.dark);
    const lasting = this.run?.lasting;
    const k = this.run?.k ?? 0;
    const tint = (id: number) => (lasting?.includes(id) ? lasting.indexOf(id) : k + (id % 997));
    return colours ?? (ids ? Array.from(ids, (id) => all[tint(id)]) : all);
  }

  #glideTo({ partition: { centroids: targets, sites }, ids, jumps, swap }: Picture) {
    const began = performance.now();
    const duration = stillness.matches ? 0 : Math.min(450, 1.05 * (began - this.glide.began));
    const was = new Map(this.#shown.map((place, j) => [this.frame?.ids?.[j] ?? j, place]));
    this.#shown = targets.map((target, j) => (jumps ? target : (was.get(ids?.[j] ?? j) ?? target)));
    this.#ellipses.from = this.frame?.ellipses && !jumps ? this.#ellipses.shown : undefined;
    this.#gaps = sites && sites.length > 40 ? targets.map((own) => gapToNearest(own, targets)) : undefined;
    const newSwap = JSON.stringify(swap) !== JSON.stringify(this.frame?.swap);
    this.glide = { from: this.#shown, targets, newSwap, began, duration };
  }

  animate() {
    this.#request ||= requestAnimationFrame(() => {
      this.#request = 0;
      if (!this.scene || !this.theme || !this.layers || this.camera.width < 2) return;
      const { began, duration } = this.glide;
      const share = duration ? Math.min((performance.now() - began) / duration, 1) : 1;
      this.paint(share);
      if (share < 1) this.animate();
    });
  }

  // `share` is how far the glide has come.
  paint(share: number) {
    const frame = this.bare ? undefined : this.frame;
    const stale = this.#stale;
    this.#stale = false;
    if (stale) {
      this.rulers?.show(this.scene, this.camera);
      this.#paintPartition(frame);
      this.#paintGuides(frame);
      this.#point(this.#pointer);
    }
    this.#paintMarks(frame, share);
    if (stale) this.onPaint?.();
  }

  #cleared(layer: number) {
    return cleared(this.canvases[layer], this.camera.width, this.camera.height);
  }

  #paintPartition(frame?: Picture) {
    const { camera, theme, layers, dots } = this;
    const view = `${camera.version} ${frame?.stride ?? 1}`;
    if (this.#located !== view) dots.locate(this.scene.points, frame?.stride ?? 1, camera);
    this.#located = view;
    // Most trials are rejected, and leave all of this as it was.
    const focus = frame?.verdict ? null : frame?.focus;
    const key = [view, theme, layers, frame?.partition, focus, this.run?.lasting];
    if (key.every((part, i) => part === this.#painted[i])) return;
    this.#painted = key;
    const context = this.#cleared(0);
    if (!frame) return dots.paint({ colours: [GREY] } as never);
    const areasOf = ({ sites, centroids, released }: DrawnPartition) =>
      sites ? regions(sites.map(camera.place), centroids.map(camera.place), released, camera.width, camera.height) : [];
    const { labels, looks } = frame;
    const areas = !labels || layers.borders ? areasOf(frame.partition) : [];
    const classes = layers.classes ? this.scene.classes : null;
    this.colours = classes ? this.coloursOf(frame).map(() => GREY) : this.coloursOf(frame);
    for (const { owner, polygon } of layers.borders ? areas : []) {
      marks.trace(context, polygon);
      context.closePath();
      marks.fill(context, css(this.colours[owner], owner === focus ? 0.18 : 0.055));
      marks.stroke(context, theme.colour("border"), 1);
    }
    const names = classes ? (this.scene.class_names ?? []) : [];
    const tints = palette(names.length, theme.dark);
    const entry = (name: string, i: number) =>
      h("span", {}, h("i", { style: `background: ${css(tints[i])}` }), name.slice(0, 30));
    this.#key.replaceChildren(...(names.length > 20 ? [] : names.map(entry)));
    const bold = layers.changes;
    const before = layers.changes && frame.before && areasOf(frame.before);
    const mixed = blended(frame, this.colours);
    const ofClass = classes && ((row: number) => tints[classes[row]] ?? GREY);
    dots.paint({
      labels,
      areas: labels ? null : areas,
      before,
      bold,
      looks,
      sizes: this.scene.sizes,
      colours: this.colours,
      tint: ofClass ?? (mixed.size ? (row: number) => mixed.get(row / (frame.stride ?? 1)) : undefined),
    });
  }

  #paintGuides(frame?: Picture) {
    const { camera, layers } = this;
    const { colour } = this.theme;
    const context = this.#cleared(2);
    if (!frame) return;
    const ink = colour("ink");
    const paper = colour("paper");
    const truth = this.run?.truth ?? [];
    for (const ring of layers.rings && frame.claims ? this.#rings(frame, truth) : []) {
      marks.drawRing(context, ring, colour(ring.missed ? "missed" : "crowded"), paper);
    }
    for (const centre of layers.centres ? truth : []) {
      if (centre[2] * camera.scale > 4) marks.drawCross(context, camera.place(centre), ink, paper); // else it hides it
    }
    for (const [i, [x, y]] of (this.numbered ? pairs(this.scene.points).map(camera.place) : []).entries()) {
      marks.drawText(context, letter(i), [x - 11, y - 11], colour("muted"), paper);
    }
    for (const [path, j, reach, ends] of frame.shapes ?? []) {
      marks.drawShape(
        context,
        path.map(camera.place),
        reach * camera.scale,
        ends,
        j === null ? ink : css(this.colours[j]),
        paper,
      );
    }
  }

  #rings({ claims, spare = [], swap, pictures, ellipses }: Picture, truth: number[][]) {
    const { place, scale, width, height } = this.camera;
    const centroids = this.glide.targets.map(place);
    const [none, many] = this.run?.stand_in ? ["fewer", "more"] : ["missed", "crowded"];
    const rings = truth.flatMap((centre, i) => {
      const radius = ellipses ? 15 : Math.max(2.2 * centre[2] * scale, 13); // a wide one would pass for an ellipse
      const name = claims?.[i] ? many : none;
      const missed = !claims?.[i];
      return claims?.[i] === 1 ? [] : { name, missed, place: place(centre), radius };
    });
    rings.push(
      ...spare.map((j) => ({
        name: this.run?.stand_in ? many : "spare",
        missed: false,
        place: centroids[j],
        radius: 12,
      })),
    );
    const arrow = swap ? marks.bowPath(place(swap.origin), place(swap.position)) : [];
    const thumbnails = pictures ? thumbnailObstacles(centroids) : [];
    const numbers = this.numbered ? centroids.map(([x, y]) => [x + 14, y + 12]) : [];
    const letters = this.numbered ? pairs(this.scene.points).map(place) : [];
    const obstacles = [...centroids, ...arrow, ...thumbnails, ...numbers, ...letters.map(([x, y]) => [x - 11, y - 11])];
    return marks.nameRings(rings, obstacles, width, height);
  }

  #paintMarks(frame: Picture | undefined, share: number) {
    const { camera, glide, scene } = this;
    const { colour } = this.theme;
    const context = this.#cleared(3);
    if (!frame) return;
    const ink = colour("ink");
    const paper = colour("paper");
    const t = share * share * (3 - 2 * share);
    const { place } = camera;
    this.#shown = glide.targets.map((to, j) => to.map((end, i) => end + (1 - t) * (glide.from[j][i] - end)) as Point);
    const centroids = this.#shown.map((at, j) =>
      j === frame.flyer ? marks.bow(place(glide.from[j]), place(glide.targets[j]), t) : place(at),
    );
    const room = Math.sqrt((camera.width * camera.height * camera.zoom) / centroids.length);
    const radius = Math.min(Math.max(room / 15, 2.4), 6.5);
    this.radius = radius;
    if (frame.ellipses) {
      const covariances = between(this.#ellipses.from, frame.ellipses, t);
      this.#ellipses.shown = covariances;
      for (const [j, centre] of centroids.entries()) {
        const lit = j === this.#hovered || j === frame.focus;
        drawEllipse(
          context,
          centre as Point,
          covariances.subarray(3 * j, 3 * j + 3),
          camera.scale,
          this.colours[j],
          paper,
          lit,
        );
      }
    }
    if (this.layers.trails && !this.handled && frame.trails?.length) {
      marks.drawTrails(
        context,
        frame.trails.map((trail) => trail.map(place)),
        centroids,
        this.colours,
        ink,
      );
    }
    if (frame.swap && !this.handled) {
      const from = place(frame.swap.origin);
      const to = place(frame.swap.position);
      const tint = colour(frame.verdict ?? "ink");
      marks.drawArrow(context, from, to, glide.newSwap ? t : 1, radius + 3, tint, paper);
    }
    if (frame.pictures)
      drawThumbnails(
        context,
        frame.pictures,
        centroids,
        centroids.map((_, j) => css(this.colours[j])),
      );
    centroids.forEach(([x, y], j) => {
      const lit = j === this.#hovered || j === frame.focus;
      const size = this.#gaps ? Math.min(radius, Math.max(0.2 * this.#gaps[j] * camera.scale, 1.6)) : radius; // no piles
      const variance = (2 * Number(frame.errors?.[j])) / Number(frame.sizes?.[j]) / scene.dimensions;
      const open = !lit && !this.numbered && (Math.sqrt(variance) / scene.scale) * camera.scale < 0.8 * size;
      marks.drawCentroid(context, [x, y], lit ? radius + 2 : size, css(this.colours[j]), ink, paper, open);
      if (this.numbered) marks.drawText(context, j, [x + 14, y + 12], ink, paper);
    });
  }

  #point(pointer?: Point) {
    const { frame } = this;
    this.#pointer = pointer;
    this.#hovered = pointer && frame?.errors ? clusterAt(this, frame.partition, pointer) : undefined;
    this.#hint.hidden = this.#hovered === undefined;
    if (frame && pointer && this.#hovered !== undefined) describe(this.#hint, this, frame, this.#hovered, pointer);
    this.animate();
  }
}
