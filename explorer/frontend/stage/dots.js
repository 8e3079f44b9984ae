// Painting the points straight into pixels: as dots while they can be told apart, and as density beyond that.
import { ownerMap } from "./cells.js";
import { density } from "../common/dom.js";

const MOST_DOTS = 20000; // as in projection.py

export class Dots {
  constructor(canvas) {
    this.canvas = canvas;
  }

  // Finds the pixel of each point. This is done once for each position of the camera.
  locate(points, stride, camera) {
    const ratio = (this.ratio = Math.min(density(), 2));
    const [columns, rows] = [camera.width, camera.height].map((size) => Math.max(1, Math.round(size * ratio)));
    if (this.image?.width !== columns || this.image.height !== rows) {
      [this.canvas.width, this.canvas.height, this.image] = [columns, rows, new ImageData(columns, rows)];
    }
    const [left, top] = camera.place([0, 0]).map((value) => value * ratio);
    const [scale, counts, spots] = [camera.scale * ratio, new Uint32Array(columns * rows), []];
    let seen = 0;
    for (let i = 0; i < points.length; i += 2 * stride) {
      const x = left + points[i] * scale;
      const y = top - points[i + 1] * scale;
      if (x < 0 || y < 0 || x >= columns || y >= rows) continue;
      counts[(y | 0) * columns + (x | 0)]++;
      if (++seen <= MOST_DOTS) spots.push({ row: i / 2, dot: i / 2 / stride, x, y });
    }
    this.spots = seen <= MOST_DOTS ? spots : null;
    this.density = this.spots ? null : opacities(counts, seen, columns);
    const room = Math.sqrt((camera.width * camera.height) / Math.max(seen, 1));
    this.radius = ratio * Math.min(Math.max(0.62 * Math.sqrt(room), 0.8), 5);
  }

  // A label has twice its cluster's number, plus 1 if it has just changed. Big data has `areas` and `before` instead.
  paint({ labels, areas, before, colours, bold, looks, sizes, tint }) {
    const { width: columns, height: rows } = this.image;
    const pixels = new Uint32Array(this.image.data.buffer).fill(0);
    const [owners, old] = [areas, bold && before].map((list) => list && ownerMap(list, columns, rows, this.ratio));
    if (this.density) {
      const packed = Uint32Array.from(colours, ([red, green, blue]) => red | (green << 8) | (blue << 16));
      const { places, alphas } = this.density;
      for (let i = 0; i < places.length; i++) {
        const owner = owners ? owners[places[i]] : 0;
        pixels[places[i]] = packed[owner] | ((old && old[places[i]] !== owner ? 255 : alphas[i]) << 24);
      }
    } else {
      const changed = [];
      for (const spot of this.spots) {
        const place = (spot.y | 0) * columns + (spot.x | 0);
        spot.cluster = labels ? labels[spot.dot] >> 1 : (owners?.[place] ?? 0);
        const look = looks?.[spot.dot] ?? 80; // see stage.py
        const [opacity, hollow] = [(look & 127) / 80, look > 127];
        const size = (sizes?.[spot.row] ?? 1) * (hollow ? 1.5 : 1);
        const dot = [spot, tint?.(spot.row) ?? colours[spot.cluster], hollow];
        if (bold && opacity >= 1 && (labels ? labels[spot.dot] & 1 : old && old[place] !== spot.cluster)) changed.push([dot, size]);
        else this.disc(...dot, this.radius * size, 0.68 * opacity);
      }
      for (const [dot, size] of changed) this.disc(...dot, this.radius * size * 1.45, 1);
    }
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
  }

  disc({ x, y }, [red, green, blue], hollow, radius, opacity) {
    const { data, width, height } = this.image;
    const [right, bottom] = [Math.min(x + radius + 0.5, width), Math.min(y + radius + 0.5, height)];
    for (let row = Math.max(y - radius, 0) | 0; row < bottom; row++) {
      for (let column = Math.max(x - radius, 0) | 0; column < right; column++) {
        const depth = radius + 0.5 - Math.sqrt((column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2);
        const cover = opacity * Math.min(depth, 1, hollow ? this.ratio + 1 - depth : 1);
        if (cover <= 0) continue;
        const at = 4 * (row * width + column);
        const alpha = cover + (data[at + 3] / 255) * (1 - cover);
        const share = cover / alpha;
        data[at] += (red - data[at]) * share;
        data[at + 1] += (green - data[at + 1]) * share;
        data[at + 2] += (blue - data[at + 2]) * share;
        data[at + 3] = 255 * alpha;
      }
    }
  }

  // The cluster of the dot nearest to a place, if one is close.
  clusterAt([x, y]) {
    let [cluster, nearest] = [null, (14 * this.ratio) ** 2];
    for (const spot of this.spots ?? []) {
      const square = (spot.x - x * this.ratio) ** 2 + (spot.y - y * this.ratio) ** 2;
      if (square < nearest) [cluster, nearest] = [spot.cluster, square];
    }
    return cluster;
  }
}

// The pixels that hold points, each with an opacity that grows with the logarithm of their number.
// A pixel with none beside it would be too small to see, so its four neighbours are inked too.
function opacities(counts, total, columns) {
  const places = new Uint32Array(counts.length * 2);
  let used = 0;
  for (let place = 0; place < counts.length; place++) if (counts[place]) places[used++] = place;
  const [alphas, full] = [new Uint8Array(places.length), Math.log((4 * total) / used)];
  const table = Uint8Array.from({ length: 4096 }, (_, n) => Math.min(235, 110 + (125 * Math.log(n || 1)) / full));
  for (let i = 0, held = used; i < held; i++) {
    const at = places[i];
    alphas[i] = table[Math.min(counts[at], 4095)];
    if (counts[at - 1] + counts[at + 1] + counts[at - columns] + counts[at + columns] !== 0) continue;
    for (const step of [-1, 1, -columns, columns]) [places[used], alphas[used++]] = [at + step, 60];
  }
  return { places: places.subarray(0, used), alphas };
}
