// The picture of one step, on three canvases: cells, points, and the marks that move.
import { Camera } from "./camera.js";
import { regions } from "./cells.js";
import { cleared, grouped, h, icon, setText } from "./dom.js";
import { Dots } from "./dots.js";
import { bow, bowPath, drawArrow, drawCentroid, drawRing, drawTrails, fill, nameRings, stroke, trace } from "./marks.js";
import { css, palette } from "./palette.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

function pairs(values) {
  return Array.from({ length: values.length / 2 }, (_, i) => [values[2 * i], values[2 * i + 1]]);
}

const places = (buffer) => pairs(new Float64Array(buffer));

export class Stage {
  constructor(takesWheel) {
    this.camera = new Camera(() => this.repaint());
    this.canvases = ["cells", "points", "marks"].map((name) => h(`canvas.${name}`));
    this.dots = new Dots(this.canvases[1]);
    [this.verdict, this.note, this.hint] = [h(".verdict"), h(".stage-note"), h(".hint", { hidden: "" })];
    const tool = (name, path, onclick) => h("button", { "aria-label": name, title: name, onclick }, icon(path));
    const tools = h(".zoom", {},
      tool("Zoom in", "M8 3v10M3 8h10", () => this.camera.magnify(1.6)),
      tool("Zoom out", "M3 8h10", () => this.camera.magnify(1 / 1.6)),
      tool("Show all", "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3", () => this.camera.reset()),
    );
    this.element = h(".stage", {}, this.canvases, this.verdict, this.note, tools, this.hint);
    const top = this.canvases[2];
    top.setAttribute("role", "img");
    top.setAttribute("aria-label", "The points, coloured by cluster, and their centroids");
    this.camera.listen(top, takesWheel);
    top.addEventListener("pointermove", (event) => this.point(event.buttons ? null : [event.offsetX, event.offsetY]));
    top.addEventListener("pointerleave", () => this.point(null));
    new ResizeObserver(([{ contentRect: { width, height } }]) => this.camera.look({ width, height })).observe(this.element);
  }

  // Takes any of scene, cast, frame, layers and theme.
  show(parts) {
    if (parts.scene) {
      this.points = new Float32Array(parts.scene.points);
      [this.shown, this.frame] = [null, null];
      setText(this.note, parts.scene.note);
      this.camera.frame(this.points);
    }
    if (parts.frame) this.glideTo(places(parts.frame.partition.centroids), parts.frame);
    Object.assign(this, parts);
    this.verdict.dataset.kind = this.frame?.verdict ?? "";
    setText(this.verdict, this.frame?.verdict ?? "");
    this.repaint();
  }

  glideTo(targets, frame) {
    const now = performance.now();
    const duration = stillness.matches ? 0 : Math.min(450, 1.05 * (now - (this.glide?.began ?? 0)));
    const from = targets.map((target, j) => this.shown?.[j] ?? target);
    this.glide = { from, targets, began: now, duration, flyer: frame.phase === "swap" ? frame.swap.centroid : -1 };
  }

  repaint() {
    this.stale = true;
    this.animate();
  }

  animate() {
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      if (!this.points || !this.theme || !this.layers || this.camera.width < 2) return;
      if (this.stale) this.paintPartition();
      this.stale = false;
      if (this.paintMarks() < 1) this.animate();
    });
  }

  paintPartition() {
    const { camera, frame, scene, theme } = this;
    if (this.located !== camera.version) this.dots.locate(this.points, camera);
    this.located = camera.version;
    const context = cleared(this.canvases[0], camera.width, camera.height);
    if (!frame) return this.dots.paint({ colours: [[140, 148, 160]] });
    const areasOf = ({ sites, centroids, released }) => {
      const onScreen = (buffer) => places(buffer).map((place) => camera.place(place));
      return regions({ sites: onScreen(sites), centroids: onScreen(centroids), released }, camera.width, camera.height);
    };
    this.colours = palette(this.glide.targets.length, theme.dark);
    const areas = scene.flat && (scene.binned || this.layers.borders) ? areasOf(frame.partition) : [];
    for (const { owner, polygon } of this.layers.borders ? areas : []) {
      const lit = owner === frame.swap?.centroid && !frame.verdict;
      trace(context, polygon);
      context.closePath();
      fill(context, css(this.colours[owner], lit ? 0.18 : 0.055));
      stroke(context, theme.colour("border"), 1);
    }
    const bold = this.layers.changes;
    const moved = scene.binned && bold && !["update", "swap", "reject"].includes(frame.phase);
    const labelling = scene.binned ? { areas, before: moved && areasOf(frame.before) } : { labels: new Uint16Array(frame.labels) };
    this.dots.paint({ ...labelling, bold, colours: this.colours });
    this.rings = this.layers.rings && frame.claims ? this.findRings() : [];
    this.point(this.pointer);
  }

  findRings() {
    const { camera, frame } = this;
    const centroids = this.glide.targets.map((target) => camera.place(target));
    const rings = frame.claims.flatMap((claims, i) => {
      const [x, y, spread] = this.cast.truth[i];
      const radius = Math.max(1.65 * spread * camera.scale, 13);
      return claims === 1 ? [] : { name: claims ? "crowded" : "missed", place: camera.place([x, y]), radius };
    });
    rings.push(...frame.spare.map((j) => ({ name: "spare", place: centroids[j], radius: 12 })));
    const arrow = frame.swap ? bowPath(camera.place(frame.swap.origin), camera.place(frame.swap.position)) : [];
    return nameRings(rings, [...centroids, ...arrow], camera.width, camera.height);
  }

  // Returns how far the glide has come.
  paintMarks() {
    const { camera, frame, glide } = this;
    const context = cleared(this.canvases[2], camera.width, camera.height);
    if (!frame) return 1;
    const { colour } = this.theme;
    const [ink, paper] = [colour("ink"), colour("paper")];
    const share = glide.duration ? Math.min((performance.now() - glide.began) / glide.duration, 1) : 1;
    const t = share * share * (3 - 2 * share);
    this.shown = glide.targets.map(([x, y], j) => [x + (1 - t) * (glide.from[j][0] - x), y + (1 - t) * (glide.from[j][1] - y)]);
    const centroids = this.shown.map((place, j) =>
      j === glide.flyer ? bow(camera.place(glide.from[j]), camera.place(glide.targets[j]), t) : camera.place(place),
    );
    const room = Math.sqrt((camera.width * camera.height * camera.zoom) / centroids.length);
    const radius = Math.min(Math.max(room / 16, 2.6), 6.5);
    for (const ring of this.rings) drawRing(context, ring, colour(ring.name === "missed" ? "missed" : "crowded"), paper);
    if (this.layers.trails && frame.trails.length) {
      const trails = frame.trails.map((buffer) => pairs(new Float32Array(buffer)).map((place) => camera.place(place)));
      drawTrails(context, trails, centroids, this.colours, ink);
    }
    if (frame.swap) {
      const ends = [frame.swap.origin, frame.swap.position].map((place) => camera.place(place));
      drawArrow(context, ...ends, radius + 3, frame.verdict ? colour(frame.verdict) : ink, paper);
    }
    centroids.forEach((place, j) => {
      const lit = j === this.hovered || (j === frame.swap?.centroid && frame.verdict !== "rejected");
      drawCentroid(context, place, radius + (lit ? 2 : 0), css(this.colours[j]), ink, paper);
    });
    return share;
  }

  // Tells of the cluster under the pointer: that of a centroid or a dot there, or else of the cell.
  point(pointer) {
    const { camera, frame } = this;
    [this.pointer, this.hovered] = [pointer, null];
    if (pointer && frame && this.colours) {
      const nearest = (list) => {
        const gaps = list.map((place) => camera.place(place)).map(([x, y]) => Math.hypot(x - pointer[0], y - pointer[1]));
        return [gaps.indexOf(Math.min(...gaps)), Math.min(...gaps)];
      };
      const [[centroid, gap], [site]] = [nearest(this.glide.targets), nearest(places(frame.partition.sites))];
      const cell = !this.scene.flat ? null : site === frame.partition.released ? centroid : site;
      this.hovered = gap < 10 ? centroid : (this.dots.clusterAt(pointer) ?? cell);
    }
    this.hint.hidden = this.hovered == null;
    if (!this.hint.hidden) this.describe(this.hovered, pointer);
    this.animate();
  }

  describe(j, [x, y]) {
    const { frame, scene, cast, camera } = this;
    const [weight, errors] = [new Float64Array(frame.weights)[j], new Float64Array(frame.errors)];
    const mse = errors[j] / (weight * scene.dimensions) / 10 ** cast.exponent;
    const share = errors[j] / (errors.reduce((sum, error) => sum + error) || 1);
    const size = scene.weighted ? `weight ${grouped(weight, 2)}` : `${grouped(weight)} point${weight === 1 ? "" : "s"}`;
    const error = `MSE ${mse.toLocaleString("en-US", { maximumSignificantDigits: 4 })}${cast.unit}`;
    this.hint.replaceChildren(
      h("b", {}, `Cluster ${j}`), ` · ${size}`,
      ...(weight ? [h("br"), `${error} · ${grouped(100 * share, 1)}% of all error`] : []),
    );
    const [across, down] = [x > camera.width - 270 ? "calc(-100% - 12px)" : "14px", y > camera.height - 70 ? "-110%" : "16px"];
    Object.assign(this.hint.style, { left: `${x}px`, top: `${y}px`, translate: `${across} ${down}` });
  }
}
