// Which part of the scene is on screen, with one scale for both axes. d3-zoom reads the gestures that change it.
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { magnification } from "../common/dom.js";

export type Point = [number, number];
type View = Pick<Camera, "zoom" | "x" | "y" | "width" | "height">;

export const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Camera {
  width = 1;
  height = 1;
  zoom = 1;
  x = 0;
  y = 0;
  scale = 1;
  version = 0;
  followers: Camera[] = [];
  #box = [-1, -1, 1, 1];

  constructor(readonly changed: () => void) {}

  frame(points: Float32Array) {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = 0; i < points.length; i++) {
      if (points[i] < box[i & 1]) box[i & 1] = points[i];
      if (points[i] > box[2 + (i & 1)]) box[2 + (i & 1)] = points[i];
    }
    this.#box = box;
    this.reset();
  }

  reset() {
    const [left, bottom, right, top] = this.#box;
    this.look({ zoom: 1, x: (left + right) / 2, y: (bottom + top) / 2 });
  }

  look(changes: Partial<View>, leads = true) {
    Object.assign(this, changes);
    for (const other of leads ? this.followers : []) other.look({ zoom: this.zoom, x: this.x, y: this.y }, false);
    const [left, bottom, right, top] = this.#box;
    const margin = Math.min(64, 0.12 * this.height);
    const fit = Math.min((this.width - margin) / (right - left), (this.height - margin) / (top - bottom));
    this.scale = this.zoom * (Number.isFinite(fit) && fit > 0 ? fit : 1);
    this.version++;
    this.changed();
  }

  place = ([x, y]: number[]): Point => [
    this.width / 2 + (x - this.x) * this.scale,
    this.height / 2 - (y - this.y) * this.scale,
  ];

  unplace = ([x, y]: Point): Point => [
    this.x + (x - this.width / 2) / this.scale,
    this.y - (y - this.height / 2) / this.scale,
  ];

  // Magnifies about the middle, within limits, and then shifts by so many pixels.
  move(factor: number, across = 0, down = 0) {
    const zoom = Math.min(Math.max(this.zoom * factor, 0.5), 1e5);
    if (zoom === this.zoom && factor !== 1) return;
    const scale = (this.scale * zoom) / this.zoom;
    this.look({ zoom, x: this.x - across / scale, y: this.y + down / scale });
  }

  takeKey(event: KeyboardEvent) {
    if (!(event.key in ARROWS)) return;
    this.move(1, ...ARROWS[event.key].map((step) => -60 * step));
    event.preventDefault();
    event.stopPropagation();
  }

  // `takesWheel` may leave the wheel to the page. A hand that takes a centroid keeps its press from the element.
  listen(element: Element, takesWheel: (event: WheelEvent) => boolean) {
    let last = zoomIdentity;
    let pressed = false;
    element.addEventListener("pointerdown", () => (pressed = true));
    const filter = (event: MouseEvent) => {
      const wanted = event instanceof WheelEvent ? takesWheel(event) : pressed && !event.button;
      pressed = false;
      return wanted;
    };
    const follow = ({ transform }: D3ZoomEvent<Element, unknown>) => {
      const middle: Point = [(this.width * magnification()) / 2, (this.height * magnification()) / 2];
      const shift = transform.apply(last.invert(middle)).map((value, i) => (value - middle[i]) / magnification());
      this.move(transform.k / last.k, ...shift);
      last = transform;
    };
    const doublings = ({ deltaY, deltaMode }: WheelEvent) => (-deltaY * (deltaMode ? 0.05 : 0.002)) / Math.LN2;
    select(element)
      .call(zoom().filter(filter).wheelDelta(doublings).on("zoom", follow))
      .on("dblclick.zoom", () => this.reset());
  }
}
