// The charts of many runs against the clock.
import { chartName } from "../common/objectives.js";
import type { Axis, Comparison, Descent, ObjectiveInfo, Rival } from "../messages.js";
import { against, axis, clockAxis, counts } from "./axes.js";
import type { Plots } from "./history.js";
import { namedLines, referenceLine, series } from "./lines.js";

type Place = (value: number) => number;

function descents(rivals: Rival[], column: "value" | "ci", place: Place, x: Axis, y: Axis) {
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
  return { axes: { x, y }, data: { dots: series(whose, dots), median: { x: medians, y: y.ticks.toReversed() } } };
}

// The two charts of one objective, for the rivals that have it.
function objectivePlots(rivals: Rival[], objective: ObjectiveInfo, extent: number[], x: Axis) {
  const [name, reference] = objective.reference ?? ["", 0];
  const done = rivals.filter(({ value }) => value);
  const { place, left, right } = against(objective, reference, extent);
  const results = rivals.flatMap(({ runs }) => runs.map(([, value]) => value));
  const final = against(objective, reference, results);
  const { start, end, ticks, labels } = final.right;
  const spare = objective.is_logarithm ? 0 : (0.1 * (end - start)) / 1.23; // the room for the reference's name
  const across = { ...final.right, start: start + spare, labels: labels.with(ticks.indexOf(0), "reference") };
  const data = { ...descents(done, "value", place, x, left), ...referenceLine(x, name, objective) };
  return { descent: { axes: { x, y: left, right }, data }, ends: spread(rivals, 1, final.place, across) };
}

export function comparisonPlots({ rivals, objectives, extents }: Comparison): Plots {
  const done = rivals.filter(({ value }) => value);
  const runs = rivals.flatMap((rival) => rival.runs);
  const x = clockAxis(runs.map(([seconds]) => seconds));
  const plots: Plots = {};
  for (const [i, objective] of objectives.entries()) {
    const own = rivals.filter((rival) => rival.objective === objective.name);
    if (!own.some(({ value }) => value)) continue;
    const { descent, ends } = objectivePlots(own, objective, extents[i], x);
    plots[chartName("time-mse", i)] = descent;
    plots[chartName("spread-mse", i)] = ends;
  }
  if (!done[0].ci) return plots;
  const ci = counts(done.flatMap((rival) => rival.ci?.high ?? []));
  const last = counts(runs.map((run) => run[2] ?? 0));
  const falling = { axes: { x, y: ci.scale(4) }, data: descents(done, "ci", ci.place, x, ci.scale()) };
  return { ...plots, "time-ci": falling, "spread-ci": spread(rivals, 2, last.place, last.scale(6)) };
}
