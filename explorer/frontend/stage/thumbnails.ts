// Centroids as pictures, where the rows are pictures.
import { h } from "../common/dom.js";

// biome-ignore format: a table
const SIDES = [[0, -1], [1, 0], [-1, 0], [0, 1]];
const scratch = h("canvas");

const sizeFor = (count: number) => (count > 20 ? 24 : 32);

// The middle of each centroid's picture: on the side of it where there is most room.
function middles(places: number[][]) {
  const size = sizeFor(places.length);
  const taken: number[][] = [];
  const room = ([x, y]: number[]) =>
    Math.min(size + 4, ...taken.map(([a, b]) => Math.max(Math.abs(x - a), Math.abs(y - b))));
  for (const [x, y] of places) {
    const spots = SIDES.map(([across, down]) => [x + across * (size / 2 + 10), y + down * (size / 2 + 10)]);
    taken.push(spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best)));
  }
  return taken;
}

// Places that cover the pictures, for words to keep clear of.
export function thumbnailObstacles(places: number[][]) {
  const reach = sizeFor(places.length) / 2 - 4;
  const offsets = [-reach, reach];
  return middles(places).flatMap(([x, y]) => offsets.flatMap((dx) => offsets.map((dy) => [x + dx, y + dy])));
}

// `greys` holds a square for each place in turn. Each stands beside its place, in a frame of its colour.
export function drawThumbnails(
  context: CanvasRenderingContext2D,
  greys: Uint8Array,
  places: number[][],
  tints: string[],
) {
  const side = Math.sqrt(greys.length / places.length);
  const size = sizeFor(places.length);
  const image = new ImageData(side, side * places.length);
  for (const [i, grey] of greys.entries()) image.data.set([grey, grey, grey, 255], 4 * i);
  Object.assign(scratch, { width: image.width, height: image.height }).getContext("2d")?.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = side > size;
  for (const [j, middle] of middles(places).entries()) {
    const [left, top] = middle.map((coordinate) => Math.round(coordinate - size / 2));
    context.fillStyle = tints[j];
    context.fillRect(left - 2, top - 2, size + 4, size + 4);
    context.drawImage(scratch, 0, j * side, side, side, left, top, size, size);
  }
}
