// The charts of many runs against the clock.
import type { Axis, Comparison, Descent, Rival } from "../messages.js";
import { axis, clockAxis, counts, excess } from "./axes.js";
import type { Plots } from "./history.js";
import { namedLines, referenceLine, series } from "./lines.js";

type Place = (value: number) => number;

function descents(rivals: Rival[], column: "mse" | "ci", place: Place, x: Axis, y: Axis) {
  const whose = rivals.map((rival) => rival.series);
  const paths = rivals.map((rival) => rival[column] as Descent);
  const bands = paths.map(({ seconds, low, high }) => [
    [...seconds, ...seconds.toReversed()].map(Math.log10),
    [...low, ...high.toReversed()].map(place),
  ]);
  const lines = paths.map(({ seconds, middle }) => [seconds.map(Math.log10), middle.map(place)]);
  return { band: series(whose, bands), ...namedLines(whose, lines, x, y, [0.048, 0.09]) };
}

// A row of dots for each algorithm. Dots that would hide each other fan out.
function spread(rivals: Rival[], column: 1 | 2, place: Place, x: Axis) {
  const rows = rivals.map(({ runs }) => runs.map((run) => place(run[column] ?? 0)));
  const dots = rows.flatMap((places, row) => {
    const bins = places.map((at) => Math.round((60 * at) / (x.end - x.start)));
    return places.map((at, i) => {
      const [size, rank] = [bins, bins.slice(0, i)].map((some) => some.filter((bin) => bin === bins[i]).length);
      return [at, (rank - (size - 1) / 2) * Math.min(0.16, 0.62 / size) - row];
    });
  });
  const sorted = rows.map((places) => places.toSorted((a, b) => a - b));
  const medians = sorted.map((own) => (own[own.length >> 1] + own[(own.length - 1) >> 1]) / 2);
  const y = axis(
    0.4 - rivals.length,
    0.6,
    rivals.map(({ title }, row) => [-row || 0, title]),
  );
  const whose = rivals.flatMap((rival) => rival.runs.map(() => rival.series));
  return { axes: { x, y }, data: { dots: series(whose, dots), median: { x: medians, y: y.ticks } } };
}

export function comparisonPlots({ rivals, reference: [name, reference], extent, exponent }: Comparison): Plots {
  const done = rivals.filter(({ mse }) => mse);
  const runs = rivals.flatMap((rival) => rival.runs);
  const x = clockAxis(runs.map(([seconds]) => seconds));
  const mse = excess(reference, extent, exponent);
  const final = excess(
    reference,
    runs.map(([, nmse]) => nmse),
    exponent,
  );
  const { start, end, labels } = final.right;
  const across = { ...final.right, start: start + (0.1 * (end - start)) / 1.23, labels: labels.with(0, "reference") };
  const data = { ...descents(done, "mse", mse.place, x, mse.left), ...referenceLine(x, name) };
  const plots = {
    "time-mse": { axes: { x, y: mse.left, right: mse.right }, data },
    "spread-mse": spread(rivals, 1, final.place, across),
  };
  if (!done[0].ci) return plots;
  const ci = counts(done.flatMap((rival) => rival.ci?.high ?? []));
  const last = counts(runs.map((run) => run[2] ?? 0));
  const falling = { axes: { x, y: ci.scale(4) }, data: descents(done, "ci", ci.place, x, ci.scale()) };
  return { ...plots, "time-ci": falling, "spread-ci": spread(rivals, 2, last.place, last.scale(6)) };
}
