// What is drawn over the points. All places are in screen pixels.
import { cleared, density, FONT } from "../common/dom.js";
import { css } from "./palette.js";

export function circle(context, [x, y], radius) {
  context.beginPath();
  context.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
}

export function trace(context, places) {
  context.beginPath();
  for (const [x, y] of places) context.lineTo(x, y);
}

export function stroke(context, colour, width, dash = []) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round", lineCap: "round" });
  context.setLineDash(dash);
  context.stroke();
}

export function fill(context, colour) {
  context.fillStyle = colour;
  context.fill();
}

// The place at share t of the bow from a to b. A swapped centroid flies along it.
export function bow([ax, ay], [bx, by], t) {
  const lift = 0.4 * t * (1 - t);
  return [ax + t * (bx - ax) + lift * (by - ay), ay + t * (by - ay) - lift * (bx - ax)];
}

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const bowPath = (from, to) => Array.from({ length: 121 }, (_, i) => bow(from, to, i / 120));

export function drawArrow(context, from, to, share, gap, colour, paper) {
  const path = bowPath(from, to).slice(0, 1 + 120 * share).filter((place) => apart(place, from) > gap - 2 && apart(place, to) > gap + 3);
  if (path.length > 2 && apart(path[0], path.at(-1)) > 13) {
    const [[x0, y0], [x, y]] = path.slice(-2);
    const angle = Math.atan2(y - y0, x - x0);
    const barb = (turn) => [x - 12 * Math.cos(angle + turn), y - 12 * Math.sin(angle + turn)];
    trace(context, path.filter((place) => apart(place, [x, y]) > 7));
    stroke(context, paper, 4.5);
    stroke(context, colour, 2);
    trace(context, [barb(0.4), [x, y], barb(-0.4)]);
    fill(context, colour);
  }
  circle(context, from, gap - 2);
  fill(context, paper);
  stroke(context, colour, 1.5, [2, 3]);
}

export function drawTrails(context, trails, centroids, colours, ink) {
  centroids.forEach((centroid, j) => {
    const path = [...trails.map((places) => places[j]), centroid];
    if (apart(path[0], centroid) < 3) return;
    trace(context, path);
    context.globalAlpha = 0.55;
    stroke(context, ink, 1.25);
    context.globalAlpha = 1;
    circle(context, path[0], 2.5);
    fill(context, css(colours[j]));
    stroke(context, ink, 1);
  });
}

const sprites = new Map(); // copying a centroid's picture takes a fraction of the time of drawing it

// A disc would hide a cluster that is no bigger than itself, so there the centroid is an open ring.
export function drawCentroid(context, [x, y], size, colour, ink, paper, open) {
  const radius = Math.round(2 * size) / 2;
  const [key, half] = [[radius, open || colour, ink, density()].join(), Math.ceil(radius + 3)];
  if (!sprites.has(key)) {
    if (sprites.size > 4000) sprites.clear();
    const own = cleared(sprites.set(key, new OffscreenCanvas(1, 1)).get(key), 2 * half, 2 * half);
    if (!open) {
      circle(own, [half, half], radius + Math.min(2.2, radius / 2.5));
      fill(own, paper);
    }
    circle(own, [half, half], radius + open);
    if (!open) fill(own, colour);
    stroke(own, ink, Math.min(open ? 1.5 : 1.8, radius / 3));
  }
  const [sprite, snap] = [sprites.get(key), (value) => Math.round(value * density()) / density()];
  context.drawImage(sprite, snap(x - half), snap(y - half), sprite.width / density(), sprite.height / density());
}

// Gives each ring's name the first free place around it, clear of `obstacles`; a name that finds none is left out.
export function nameRings(rings, obstacles, width, height) {
  const boxes = [];
  const turns = [-2, 2, 0, 4, -1, -3, 1, 3].map((eighth) => (eighth * Math.PI) / 4);
  for (const ring of rings) {
    const [reachX, reachY] = [3.6 * ring.name.length + 3, 8];
    const spots = turns.map((turn) => [
      ring.place[0] + Math.cos(turn) * (ring.radius + reachX + 3),
      ring.place[1] + Math.sin(turn) * (ring.radius + reachY + 2),
    ]);
    const hits = ([x, y], [ox, oy], padX, padY) => Math.abs(x - ox) < reachX + padX && Math.abs(y - oy) < reachY + padY;
    const isFree = (spot) =>
      spot[0] > reachX && spot[0] < width - reachX && spot[1] > reachY && spot[1] < height - reachY &&
      !obstacles.some((obstacle) => hits(spot, obstacle, 7, 7)) &&
      !boxes.some((box) => hits(spot, box.spot, box.reachX, reachY)) &&
      !rings.some((other) => other !== ring && apart(spot, other.place) < other.radius + reachX * 0.7);
    ring.label = boxes.length < 16 ? spots.find(isFree) : null;
    if (ring.label) boxes.push({ spot: ring.label, reachX });
  }
  return rings;
}

export function drawRing(context, { name, missed, place, radius, label }, colour, paper) {
  circle(context, place, radius);
  stroke(context, colour, 1.6, missed ? [5, 5] : []);
  if (label) drawText(context, name, label, colour, paper);
}

export function drawText(context, text, place, colour, paper) {
  Object.assign(context, { font: `600 12px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  context.setLineDash([]);
  Object.assign(context, { strokeStyle: paper, lineWidth: 4, lineJoin: "round", fillStyle: colour });
  context.strokeText(text, ...place);
  context.fillText(text, ...place);
}

export function drawCross(context, [x, y], colour, paper) {
  context.beginPath();
  for (const [dx, dy] of [[4, 0], [0, 4]]) {
    context.moveTo(x - dx, y - dy);
    context.lineTo(x + dx, y + dy);
  }
  stroke(context, paper, 3.5);
  stroke(context, colour, 1.3);
}

// A line through places, or a circle around one: see picture.py.
export function drawShape(context, places, radius, ends, colour, paper) {
  if (radius) circle(context, places[0], radius);
  else trace(context, places);
  stroke(context, colour, ends ? 2 : 1.5);
  for (const place of ends ? places : []) {
    circle(context, place, 5);
    fill(context, paper);
    stroke(context, colour, 1.5);
  }
}
