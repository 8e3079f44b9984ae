// Marks that several charts have, as data for the glyphs of plots.js.
import type { Axis, ObjectiveInfo } from "../messages.js";

type Series = [number, string];
type Point = [number, number];

// Its name stands on the side where the runs are not.
export const referenceLine = ({ start, end }: Axis, name: string, { higher_is_better }: ObjectiveInfo) => ({
  reference: { x: [start, end], y: [0, 0] },
  [higher_is_better ? "above" : "label"]: { x: [start + (end - start) / 50], y: [0], text: [name] },
});

// Marks in the colours of their algorithms, and with their initials.
export const series = (whose: Series[], marks: unknown[][]) => ({
  x: marks.map(([x]) => x),
  y: marks.map(([, y]) => y),
  series: whose.map(([colour]) => colour % 12), // see base.css
  text: whose.map(([, initials]) => initials),
});

// Lines that end in a disc of this `size`, as shares of the axes. One that would hide another steps aside: up or
// down, or if it is `level`, at its own height.
export function namedLines(whose: Series[], lines: number[][][], x: Axis, y: Axis, size: Point, level = false) {
  const width = (x.end - x.start) * size[0];
  const height = (y.end - y.start) * size[1];
  const ends = lines.map((line) => line.map((values) => values[values.length - 1]) as Point);
  const discs: Point[] = [];
  for (const end of ends) {
    const beside = [0, 1, 2, 3, 4, -1, -2, -3].map((shift): Point => [end[0] + 1.1 * shift * width, end[1]]);
    const above = [-1, 1, -2, 2, 3, -3, 4].map((lift): Point => [end[0], end[1] + 1.2 * lift * height]);
    const inside = level
      ? beside.filter(([at]) => at > x.start + width / 2 && at < x.end - width / 2)
      : [end, ...above.filter(([, at]) => at - height / 3 > y.start && at - height / 3 < y.end - height)];
    const isFree = (a: Point) => discs.every((b) => Math.abs(a[0] - b[0]) >= width || Math.abs(a[1] - b[1]) >= height);
    discs.push(inside.find(isFree) ?? end);
  }
  const leaders = ends.map((end, i) => end.map((value, j) => [value, discs[i][j]]));
  const marks = { line: lines, end: ends, leader: leaders, disc: discs, initials: discs };
  return Object.fromEntries(Object.entries(marks).map(([name, mark]) => [name, series(whose, mark)]));
}
