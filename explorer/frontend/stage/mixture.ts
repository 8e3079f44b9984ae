// A Gaussian mixture: an ellipse for each component, and dots in a blend of the components' colours.
import type { Drawing } from "../messages.js";
import type { Point } from "./camera.js";
import { fill, stroke } from "./marks.js";
import { type Colour, css } from "./palette.js";

const DEVIATIONS = 2; // that an ellipse reaches, as its legend says
const LEAST_RADIUS = 0.5; // pixels, so that a flat component is still a line

// The covariances at a share of the way from some to others. Any such mean of two covariances is one too.
export function between(from: Float32Array | undefined, to: Float32Array, share: number) {
  return from?.length === to.length ? to.map((end, i) => end + (1 - share) * (from[i] - end)) : to;
}

export function drawEllipse(
  context: CanvasRenderingContext2D,
  [x, y]: Point,
  [xx, xy, yy]: Float32Array,
  scale: number,
  colour: Colour,
  paper: string,
  lit: boolean,
) {
  const mean = (xx + yy) / 2;
  const half = Math.hypot((xx - yy) / 2, xy);
  const radius = (variance: number) => Math.max(DEVIATIONS * scale * Math.sqrt(Math.max(variance, 0)), LEAST_RADIUS);
  const angle = Math.atan2(2 * xy, xx - yy) / 2;
  context.beginPath();
  context.ellipse(x, y, radius(mean + half), radius(mean - half), -angle, 0, 2 * Math.PI); // the screen's y points down
  fill(context, css(colour, lit ? 0.16 : 0.05));
  context.globalAlpha = 0.7;
  stroke(context, paper, lit ? 5 : 3.5);
  context.globalAlpha = 1;
  stroke(context, css(colour), lit ? 2.75 : 1.6);
}

// The colour of each dot that is shared by several components.
export function blended({ blend, labels }: Drawing, colours: Colour[]) {
  const mixed = new Map<number, Colour>();
  if (!blend || !labels) return mixed;
  const [dots, components, shares] = blend;
  for (const [i, dot] of dots.entries()) {
    const own = colours[labels[dot] >> 1];
    const other = colours[components[i]];
    const colour = mixed.get(dot) ?? [...own];
    for (let channel = 0; channel < 3; channel++)
      colour[channel] += ((other[channel] - own[channel]) * shares[i]) / 255;
    mixed.set(dot, colour);
  }
  return mixed;
}
