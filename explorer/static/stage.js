// The picture of one step, on four canvases: cells, points, guides, and the marks that move.
import { Camera } from "./camera.js";
import { regions } from "./cells.js";
import { cleared, grouped, h, icon, letter, setText } from "./dom.js";
import { Dots } from "./dots.js";
import { bow, bowPath, drawArrow, drawCentroid, drawCross, drawRing, drawShape, drawText, drawTrails, fill, nameRings, stroke, trace } from "./marks.js";
import { css, palette } from "./palette.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

function pairs(values) {
  return Array.from({ length: values.length / 2 }, (_, i) => [values[2 * i], values[2 * i + 1]]);
}

function gapToNearest(own, places) {
  let least = Infinity;
  for (const other of places) if (other !== own) least = Math.min(least, (other[0] - own[0]) ** 2 + (other[1] - own[1]) ** 2);
  return Math.sqrt(least);
}

export class Stage {
  constructor(takesWheel) {
    this.camera = new Camera(() => this.repaint());
    this.canvases = ["cells", "points", "guides", "marks"].map((name) => h(`canvas.${name}`));
    this.dots = new Dots(this.canvases[1]);
    [this.verdict, this.gesture, this.note, this.hint] = [h(".verdict"), h(".gesture"), h("div"), h(".hint", { hidden: "" })];
    const tool = (name, path, onclick) => h("button", { "aria-label": name, title: `${name}; arrows then pan`, onclick }, icon(path));
    const tools = h(".zoom", { onkeydown: (event) => this.camera.takeKey(event), onmousedown: (event) => event.preventDefault() },
      tool("Zoom in", "M8 3v10M3 8h10", () => this.camera.magnify(1.6)),
      tool("Zoom out", "M3 8h10", () => this.camera.magnify(1 / 1.6)),
      tool("Show all", "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3", () => this.camera.reset()),
    );
    this.element = h(".stage", {}, this.canvases, this.verdict, h(".stage-note", {}, this.gesture, this.note), tools, this.hint);
    const top = this.canvases[3];
    top.setAttribute("role", "img");
    top.setAttribute("aria-label", "The points, coloured by cluster, and their centroids");
    this.camera.listen(top, takesWheel);
    top.addEventListener("pointermove", (event) => this.point(event.buttons ? null : [event.offsetX, event.offsetY]));
    top.addEventListener("pointerleave", () => this.point(null));
    new ResizeObserver(([{ contentRect: { width, height } }]) => this.camera.look({ width, height })).observe(this.element);
  }

  // Takes any of scene, cast, frame, layers, theme, tip, numbered (points and centroids are), bare (of its frame)
  // and handled (so that the last swap makes way).
  show(parts) {
    if (parts.scene) {
      this.points = new Float32Array(parts.scene.points);
      this.sizes = parts.scene.sizes && new Float32Array(parts.scene.sizes);
      this.shown = this.frame = this.glide = this.painted = null;
      this.camera.frame(this.points);
    }
    if (parts.frame) this.glideTo(parts.frame);
    Object.assign(this, parts);
    this.verdict.dataset.kind = this.frame?.verdict ?? "";
    setText(this.verdict, this.frame?.badge ?? "");
    setText(this.note, [this.scene?.note, this.frame?.legend].filter(Boolean).join(". "));
    setText(this.gesture, this.tip ?? "");
    this.repaint();
  }

  glideTo({ partition: { centroids: targets, sites }, ids, phase, swap }) {
    const now = performance.now();
    const duration = stillness.matches ? 0 : Math.min(450, 1.05 * (now - (this.glide?.began ?? 0)));
    const newSwap = JSON.stringify(swap) !== JSON.stringify(this.frame?.swap);
    const was = new Map(this.shown?.map((place, j) => [this.glide.ids?.[j] ?? j, place]));
    const from = targets.map((target, j) => (phase === "pool" ? target : (was.get(ids?.[j] ?? j) ?? target)));
    this.shown = from;
    this.gaps = sites?.length > 40 ? targets.map((own) => gapToNearest(own, targets)) : null; // many must not pile up
    this.glide = { from, targets, ids, newSwap, began: now, duration, flyer: phase === "swap" ? swap.centroid : -1 };
  }

  repaint() {
    this.stale = true;
    this.animate();
  }

  animate() {
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      if (!this.points || !this.theme || !this.layers || this.camera.width < 2) return;
      const { began, duration } = this.glide ?? {};
      const share = duration ? Math.min((performance.now() - began) / duration, 1) : 1;
      this.paint(share);
      if (share < 1) this.animate();
    });
  }

  // `share` is how far the glide has come.
  paint(share) {
    const [frame, { stale }] = [this.bare ? null : this.frame, this];
    if (stale) (this.paintPartition(frame), this.paintGuides(frame), this.point(this.pointer));
    this.stale = false;
    this.paintMarks(frame, share);
    if (stale) this.onPaint?.();
  }

  paintPartition(frame) {
    const { camera, theme } = this;
    const view = `${camera.version} ${frame?.stride ?? 1}`;
    if (this.located !== view) this.dots.locate(this.points, frame?.stride ?? 1, camera);
    this.located = view;
    // Most trials are rejected, and leave all of this as it was.
    const cells = frame && !frame.looks && JSON.stringify([view, theme.dark, this.layers, frame.partition, frame.before, frame.focus, frame.verdict, frame.tints, frame.colours]);
    const [labels, was] = [new Uint16Array(frame?.labels ?? 0), this.painted];
    if (cells && cells === was?.cells && labels.length === was.labels.length && labels.every((label, i) => label === was.labels[i])) return;
    this.painted = { cells, labels };
    const context = cleared(this.canvases[0], camera.width, camera.height);
    if (!frame) return this.dots.paint({ colours: [[140, 148, 160]] });
    const areasOf = ({ sites, centroids, released }) => {
      const onScreen = (places) => places.map((place) => camera.place(place));
      return regions({ sites: onScreen(sites), centroids: onScreen(centroids), released }, camera.width, camera.height);
    };
    const colours = palette(3000, theme.dark);
    this.colours = frame.colours ?? frame.tints?.map((tint) => colours[tint]) ?? colours;
    const areas = frame.partition.sites && (!frame.labels || this.layers.borders) ? areasOf(frame.partition) : [];
    for (const { owner, polygon } of this.layers.borders ? areas : []) {
      trace(context, polygon);
      context.closePath();
      fill(context, css(this.colours[owner], owner === frame.focus && !frame.verdict ? 0.18 : 0.055));
      stroke(context, theme.colour("border"), 1);
    }
    const [bold, looks] = [this.layers.changes, frame.looks && new Uint8Array(frame.looks)];
    const labelling = frame.labels ? { labels } : { areas, before: bold && frame.before && areasOf(frame.before) };
    this.dots.paint({ ...labelling, bold, looks, sizes: this.sizes, colours: this.colours });
  }

  paintGuides(frame) {
    const { camera, theme: { colour } } = this;
    const context = cleared(this.canvases[2], camera.width, camera.height);
    if (!frame) return;
    const [ink, paper] = [colour("ink"), colour("paper")];
    for (const ring of this.layers.rings && frame.claims ? this.findRings() : []) {
      drawRing(context, ring, colour(ring.name === "missed" ? "missed" : "crowded"), paper);
    }
    for (const [x, y, size] of (this.layers.centres && this.cast.truth) || []) {
      if (size * camera.scale > 4) drawCross(context, camera.place([x, y]), ink, paper); // else it would hide the cluster
    }
    (this.numbered ? pairs(this.points) : []).forEach((point, i) => {
      const [x, y] = camera.place(point);
      drawText(context, letter(i), [x - 11, y - 11], colour("muted"), paper);
    });
    for (const [path, j, reach, ends] of frame.shapes ?? []) {
      const places = path.map((place) => camera.place(place));
      drawShape(context, places, reach * camera.scale, ends, j == null ? ink : css(this.colours[j]), paper);
    }
  }

  findRings() {
    const { camera, frame } = this;
    const centroids = this.glide.targets.map((target) => camera.place(target));
    const rings = frame.claims.flatMap((claims, i) => {
      const [x, y, spread] = this.cast.truth[i];
      const radius = Math.max(2.2 * spread * camera.scale, 13);
      return claims === 1 ? [] : { name: claims ? "crowded" : "missed", place: camera.place([x, y]), radius };
    });
    rings.push(...frame.spare.map((j) => ({ name: "spare", place: centroids[j], radius: 12 })));
    const arrow = frame.swap ? bowPath(camera.place(frame.swap.origin), camera.place(frame.swap.position)) : [];
    return nameRings(rings, [...centroids, ...arrow], camera.width, camera.height);
  }

  paintMarks(frame, share) {
    const { camera, glide } = this;
    const context = cleared(this.canvases[3], camera.width, camera.height);
    if (!frame) return;
    const { colour } = this.theme;
    const [ink, paper] = [colour("ink"), colour("paper")];
    const t = share * share * (3 - 2 * share);
    this.shown = glide.targets.map(([x, y], j) => [x + (1 - t) * (glide.from[j][0] - x), y + (1 - t) * (glide.from[j][1] - y)]);
    const centroids = this.shown.map((place, j) =>
      j === glide.flyer ? bow(camera.place(glide.from[j]), camera.place(glide.targets[j]), t) : camera.place(place),
    );
    const room = Math.sqrt((camera.width * camera.height * camera.zoom) / centroids.length);
    const radius = (this.radius = Math.min(Math.max(room / 15, 2.4), 6.5));
    if (this.layers.trails && !this.handled && frame.trails?.length) {
      const trails = frame.trails.map((buffer) => pairs(new Float32Array(buffer)).map((place) => camera.place(place)));
      drawTrails(context, trails, centroids, this.colours, ink);
    }
    if (frame.swap && !this.handled) {
      const ends = [frame.swap.origin, frame.swap.position].map((place) => camera.place(place));
      drawArrow(context, ...ends, glide.newSwap ? t : 1, radius + 3, frame.verdict ? colour(frame.verdict) : ink, paper);
    }
    const [errors, sizes] = [frame.errors, frame.sizes].map((buffer) => new Float64Array(buffer ?? 0));
    const spread = (j) => (Math.sqrt((2 * errors[j]) / sizes[j] / this.scene.dimensions) / this.scene.scale) * camera.scale;
    centroids.forEach((place, j) => {
      const lit = j === this.hovered || j === frame.focus;
      const size = this.gaps ? Math.min(radius, Math.max(0.2 * this.gaps[j] * camera.scale, 1.6)) : radius;
      drawCentroid(context, place, lit ? radius + 2 : size, css(this.colours[j]), ink, paper, !lit && spread(j) < 0.8 * size && !this.numbered);
      if (this.numbered) drawText(context, j, [place[0] + 14, place[1] + 12], ink, paper);
    });
  }

  // Tells of the cluster under the pointer: that of a centroid or a dot there, or else of the cell.
  point(pointer) {
    const { camera, frame } = this;
    [this.pointer, this.hovered] = [pointer, null];
    if (pointer && frame?.errors && this.colours) {
      const nearest = (list) => {
        const gaps = list.map((place) => camera.place(place)).map(([x, y]) => Math.hypot(x - pointer[0], y - pointer[1]));
        return [gaps.indexOf(Math.min(...gaps)), Math.min(...gaps)];
      };
      const { centroids, sites, released } = frame.partition;
      const [[centroid, gap], [site]] = [nearest(centroids), nearest(sites ?? [])];
      const cell = !sites ? null : site === released ? centroid : site;
      this.hovered = gap < 10 ? centroid : (this.dots.clusterAt(pointer) ?? cell);
    }
    this.hint.hidden = this.hovered == null;
    if (!this.hint.hidden) this.describe(this.hovered, pointer);
    this.animate();
  }

  describe(j, [x, y]) {
    const { frame, scene, cast, camera } = this;
    const [weight, errors] = [new Float64Array(frame.sizes)[j], new Float64Array(frame.errors)];
    const mse = errors[j] / (weight * scene.dimensions) / 10 ** cast.exponent;
    const share = errors[j] / (errors.reduce((sum, error) => sum + error) || 1);
    const size = scene.sizes ? `weight ${grouped(weight, 2)}` : `${grouped(weight)} point${weight === 1 ? "" : "s"}`;
    const error = `MSE ${mse.toLocaleString("en-US", { maximumSignificantDigits: 4 })}${cast.unit}`;
    this.hint.replaceChildren(
      h("b", {}, `Cluster ${j}`), ` · ${size}${frame.weights ? `, ${grouped(frame.weights[j], 2)} in its ball` : ""}`,
      ...(weight ? [h("br"), `${error} · ${grouped(100 * share, 1)}% of all error`] : []),
    );
    const [across, down] = [x > camera.width - 270 ? "calc(-100% - 12px)" : "14px", y > camera.height - 70 ? "-110%" : "16px"];
    Object.assign(this.hint.style, { left: `${x}px`, top: `${y}px`, translate: `${across} ${down}` });
  }
}
