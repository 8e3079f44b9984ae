// Axes that keep both the first large changes and the late small ones readable.
import { grouped } from "../common/dom.js";
import type { Axis, ObjectiveInfo } from "../messages.js";
import { warp } from "../player/timeline.js";

export { warp };

export function axis(start: number, end: number, ticks: [number, string][]): Axis {
  const rising = ticks.toSorted(([a], [b]) => a - b); // in another order, Bokeh takes their labels to overlap
  return { start, end, ticks: rising.map(([place]) => place), labels: rising.map(([, label]) => label) };
}

const range = (length: number) => Array.from({ length }, (_, i) => i);
const SAMPLE = [...new Set(range(2000).map((i) => Math.floor(4 * Math.expm1(i / 100))))];

// Every early round up to `last`, and later ones evenly along the axis: some hundreds, which stay as it grows.
export const sampled = (last: number) => SAMPLE.filter((round) => round <= last);

const POWERS = range(7).map((i) => 10 ** (6 - i));
const ROUND_NUMBERS = [...POWERS, ...POWERS.flatMap((power) => [5 * power, 2 * power])];

export function roundsAxis(last: number) {
  const end = warp(Math.max(last, 10));
  const ticks: [number, string][] = [[0, "0"]];
  for (const round of ROUND_NUMBERS) {
    const x = warp(round);
    if (x <= end && ticks.every(([other]) => Math.abs(x - other) > end / 6.5)) ticks.push([x, grouped(round)]);
  }
  return axis(-0.02 * end, 1.04 * end, ticks);
}

// For the logarithms of times.
export function clockAxis(seconds: number[]) {
  const start = Math.min(Math.log10(Math.max(Math.min(...seconds), 1e-5)) - 1, -3);
  const end = Math.log10(Math.max(...seconds, 1e-4)) + 0.25;
  const powers = range(Math.floor(end) - Math.ceil(start) + 1).map((i) => Math.ceil(start) + i);
  const name = (p: number) => (p >= 0 ? `${grouped(10 ** p)} s` : `${10 ** ((p + 6) % 3)} ${p < -3 ? "µs" : "ms"}`);
  return axis(
    start,
    end,
    powers.map((power) => [power, name(power)]),
  );
}

// Places whole numbers from 0: evenly, or by their logarithm if the highest would flatten the others.
export function counts(values: number[], evenTo = 60) {
  const top = Math.ceil(Math.max(...values, 1));
  const place = top <= evenTo ? Number : Math.log1p;
  // With ticks at both ends, or at about `most` round numbers.
  const scale = (most = 1) => {
    const gap = Math.ceil(top / most);
    const powers = range(`${top}`.length).filter((power) => most > 1 || power % 2);
    const ticks =
      top <= evenTo ? range(Math.floor(top / gap) + 1).map((i) => i * gap) : [0, ...powers.map((p) => 10 ** p)];
    return axis(
      -0.1 * place(top),
      1.12 * place(top),
      ticks.map((tick) => [place(tick), grouped(tick)]),
    );
  };
  return { place: (count: number) => place(count), scale };
}

const SHARES = [1, 0.1, 0.01, 9, 99, 999, -0.5, -0.1, -0.01, 0.5, 4, 0.001, 1e4 - 1, 1e6 - 1];
const formats: Intl.NumberFormat[] = [];

function written(value: number, digits: number) {
  const places = value ? Math.min(Math.max(digits - 1 - Math.floor(Math.log10(Math.abs(value))), 0), 20) : 0;
  formats[places] ??= new Intl.NumberFormat("en-US", { minimumFractionDigits: places, maximumFractionDigits: places });
  return formats[places].format(value).replace("-", "−");
}

// Places values by how far they fall short of a reference, or pass it.
export const against = (objective: ObjectiveInfo, reference: number, values: number[]) =>
  objective.is_logarithm ? difference(reference, values) : excess(reference, values, objective.exponent);

type Tick = [place: number, value: string, relative: string];

function twoAxes(start: number, end: number, ticks: Tick[]) {
  const labelled = (column: 1 | 2) =>
    axis(
      start,
      end,
      ticks.map((tick) => [tick[0], tick[column]]),
    );
  return { left: labelled(1), right: labelled(2) };
}

const GAPS = [1, 0.1, 0.01, 10, 100, 1000, 0.5, 0.05, 5, 0.001, 1e4, 1e6].flatMap((gap) => [-gap, gap]);

// Places a logarithm by its difference from a reference. Its `right` axis has that difference.
function difference(reference: number, values: number[]) {
  const least = Math.min(...values, reference);
  const most = Math.max(...values);
  const even = [2, 0.2, 0.02].find((one) => reference - most > one) ?? Math.max(0.005, (most - reference) / 2);
  const place = (value: number) => Math.asinh((value - reference) / even);
  const high = Math.max(place(most), 0);
  const low = Math.min(place(least), high - 1);
  const start = low - 0.08 * (high - low);
  const end = high + 0.17 * (high - low);
  const decimals = (gap: number) => Math.max(2, -Math.floor(Math.log10(Math.abs(gap))));
  const text = (value: number, gap: number) => value.toFixed(Math.abs(value) < 1000 ? decimals(gap) : 0);
  const ticks: Tick[] = [[0, text(reference, 1).replace("-", "−"), ""]];
  for (const gap of GAPS) {
    const y = place(reference + gap);
    if (y <= start || y >= end || ticks.some(([other]) => Math.abs(y - other) <= (end - start) / 6)) continue;
    const relative = `${gap < 0 ? "−" : "+"}${Math.abs(gap).toLocaleString("en-US")}`;
    ticks.push([y, text(reference + gap, gap).replace("-", "−"), relative]);
  }
  return { place, ...twoAxes(start, end, ticks) };
}

// Places an MSE by how far it lies above a reference. The nearer the lowest one comes, the more it magnifies.
// Its `left` axis is in MSE, and its `right` one relative to the reference, with the same ticks.
function excess(reference: number, values: number[], exponent: number) {
  const least = Math.min(...values);
  const most = Math.max(...values);
  const whole = reference || most || 1;
  const nearest = (least - reference) / whole;
  const even = [2, 0.2, 0.02].find((one) => nearest > one) ?? 0.002;
  const below = Math.max(even, -nearest / 2); // with more than k centroids, an MSE can lie far below
  const place = (nmse: number) => Math.asinh((nmse - reference) / whole / (nmse < reference ? below : even));
  const low = Math.min(place(least), 0);
  const high = Math.max(place(most), low + 1, 0);
  const start = low - 0.17 * (high - low);
  const end = high + 0.06 * (high - low);
  const ticks: Tick[] = [[0, written(reference / 10 ** exponent, 4), ""]];
  for (const share of SHARES) {
    const nmse = reference + share * whole;
    const y = place(reference + share * whole);
    if (y < low || y >= end || ticks.some(([other]) => Math.abs(y - other) <= (end - start) / 7.5)) continue;
    const relative = share < 1 ? `${share > 0 ? "+" : ""}${100 * share}%` : `${grouped(share + 1)}×`;
    ticks.push([y, written(nmse / 10 ** exponent, Math.abs(share) < 0.1 ? 4 : 3), reference ? relative : ""]);
  }
  return { place, ...twoAxes(start, end, ticks) };
}
