// Which part of the scene is on screen, with one scale for both axes, and the gestures that change it.

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Camera {
  constructor(changed) {
    Object.assign(this, { changed, width: 1, height: 1, version: 0, box: [-1, -1, 1, 1], followers: [] });
    this.reset();
  }

  frame(points) {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = 0; i < points.length; i++) {
      if (points[i] < box[i & 1]) box[i & 1] = points[i];
      if (points[i] > box[2 + (i & 1)]) box[2 + (i & 1)] = points[i];
    }
    this.box = box;
    this.reset();
  }

  reset() {
    const [left, bottom, right, top] = this.box;
    this.look({ zoom: 1, x: (left + right) / 2, y: (bottom + top) / 2 });
  }

  look(changes, leads = true) {
    Object.assign(this, changes);
    for (const other of leads ? this.followers : []) other.look({ zoom: this.zoom, x: this.x, y: this.y }, false);
    const [left, bottom, right, top] = this.box;
    const margin = Math.min(64, 0.12 * this.height);
    const fit = Math.min((this.width - margin) / (right - left), (this.height - margin) / (top - bottom));
    this.scale = this.zoom * (Number.isFinite(fit) && fit > 0 ? fit : 1);
    this.version++;
    this.changed();
  }

  place([x, y]) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }

  unplace([x, y]) {
    return [this.x + (x - this.width / 2) / this.scale, this.y - (y - this.height / 2) / this.scale];
  }

  // Zooms about a place on screen, which stays where it is.
  magnify(factor, [x, y] = [this.width / 2, this.height / 2]) {
    const zoom = Math.min(Math.max(this.zoom * factor, 0.5), 1e5);
    const shift = (1 - this.zoom / zoom) / this.scale;
    this.look({ zoom, x: this.x + (x - this.width / 2) * shift, y: this.y - (y - this.height / 2) * shift });
  }

  takeKey(event) {
    const [across, down] = ARROWS[event.key] ?? [];
    if (across == null) return;
    this.look({ x: this.x + (60 * across) / this.scale, y: this.y - (60 * down) / this.scale });
    event.preventDefault();
    event.stopPropagation();
  }

  // Drag pans, and the wheel or two fingers zoom. `takesWheel` may leave the wheel to the page.
  listen(element, takesWheel) {
    const pointers = new Map();
    const at = (event) => [event.offsetX, event.offsetY];
    const wheel = (event) => {
      if (!takesWheel(event)) return;
      event.preventDefault();
      this.magnify(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), at(event));
    };
    element.addEventListener("wheel", wheel, { passive: false });
    element.addEventListener("dblclick", () => this.reset());
    element.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      element.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, at(event));
    });
    element.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    element.addEventListener("pointermove", (event) => {
      const [was, now] = [pointers.get(event.pointerId), at(event)];
      if (!was) return;
      pointers.set(event.pointerId, now);
      const other = [...pointers.values()].find((place) => place !== now);
      const gap = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
      if (other) this.magnify(gap(now) / gap(was), other);
      else this.look({ x: this.x - (now[0] - was[0]) / this.scale, y: this.y + (now[1] - was[1]) / this.scale });
    });
  }
}
