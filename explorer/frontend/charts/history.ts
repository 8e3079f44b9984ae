// The charts beside a stage: the runs up to the furthest round that has been shown.
import { chartName, distinct } from "../common/objectives.js";
import type { Axis, KeptPoint } from "../messages.js";
import type { Player } from "../player/player.js";
import { ACCEPTED, PLAIN, REJECTED, type Recording, type Run, SUCCESSFUL } from "../player/recording.js";
import { judged } from "../player/rounds.js";
import { against, counts, roundsAxis, sampled, warp } from "./axes.js";
import { namedLines, referenceLine } from "./lines.js";

export type Plots = Record<string, { axes: Record<string, Axis>; data: object } | undefined>;
type Stair = KeptPoint & { x: number; kind: number };

const lastOf = ({ lastJudged }: Recording, furthest: number) => Math.max(Math.min(furthest, lastJudged), 0);

// The kept solution at each change, or at the last change in each stretch of the axis, and then at the last round.
function stairs(recording: Recording, furthest: number): Stair[] {
  const last = lastOf(recording, furthest);
  const { kinds } = recording;
  const kept = recording.kept.filter(({ round }) => round <= last);
  const borders = sampled(last);
  let stretch = 0;
  const chosen = kept.filter(({ round }, i) => {
    while (borders[stretch] < round) stretch++;
    return !kept[i + 1] || kept[i + 1].round > borders[stretch] || kinds[round] === SUCCESSFUL;
  });
  const ended = recording.end === "done" && furthest > last; // its result need not be its latest solution
  const [result] = (ended ? recording.kept : kept).slice(-1);
  const own = chosen.map((one) => ({ ...one, x: warp(one.round), kind: kinds[one.round] }));
  return [...own, { ...result, x: warp(last), kind: PLAIN }];
}

function roundsScale({ rounds, place, furthest }: Player) {
  const last = Math.max(...rounds.recordings.map((recording) => lastOf(recording, furthest)));
  return roundsAxis(last + Number(!rounds.isEnd(place)));
}

// Without a reference, values are measured from the best with k centroids, or from 0 until there is one.
function objectiveScale({ k, objective }: Run, x: Axis, kept: Stair[], tried: number[]) {
  const withK = kept.filter((one) => one.k === k).map(({ value }) => value);
  const best: [string, number] = objective.higher_is_better
    ? ["highest so far", Math.max(...withK)]
    : ["lowest so far", Math.min(...withK)];
  const [name, reference] = objective.reference ?? (withK.length ? best : ["", 0]);
  const { place, left, right } = against(objective, reference, [...tried, ...kept.map(({ value }) => value)]);
  return { axes: { x, y: left, right }, place, line: referenceLine(x, name, objective) };
}

const ciScale = (kept: Stair[]) => counts(kept.map(({ ci }) => ci));

export function explorePlots(player: Player): Plots {
  const [recording] = player.rounds.recordings;
  const kept = stairs(recording, player.furthest);
  const tried = sampled(lastOf(recording, player.furthest)).filter((round) => recording.kinds[round] === REJECTED);
  const results = tried.map((round) => recording.results[round]);
  const x = roundsScale(player);
  const ci = ciScale(kept);
  const { axes, place, line } = objectiveScale(recording.run, x, kept, results);
  const marks = (some: Stair[], y: (stair: Stair) => number) => ({ x: some.map((one) => one.x), y: some.map(y) });
  const values = (one: Stair) => place(one.value);
  const indices = (one: Stair) => ci.place(one.ci);
  const start = kept.slice(0, Number(player.furthest > 0 || judged(player.place) >= 0)); // none while seeds are placed
  const gains = (kind: number) =>
    marks(
      kept.filter((one) => one.kind === kind),
      values,
    );
  const swaps = {
    rejected: { x: tried.map(warp), y: results.map(place) },
    accepted: gains(ACCEPTED),
    successful: gains(SUCCESSFUL),
  };
  return {
    mse: { axes, data: { ...line, ...swaps, kept: marks(kept, values), start: marks(start, values) } },
    ci: { axes: { x, y: ci.scale() }, data: { kept: marks(kept, indices), start: marks(start, indices) } },
    swaps: {
      axes: {
        x,
        y: counts(
          kept.map(({ accepted }) => accepted),
          Infinity,
        ).scale(),
      },
      data: { accepted: marks(kept, (one) => one.accepted), successful: marks(kept, (one) => one.successful) },
    },
  };
}

// A chart for each objective, with the runs that have it, and one of CI for all.
export function racePlots(player: Player): Plots {
  const rivals = player.rounds.recordings.map((one) => ({ run: one.run, kept: stairs(one, player.furthest) }));
  const x = roundsScale(player);
  const lines = (some: typeof rivals, y: Axis, place: (stair: Stair) => number) => {
    const doubled = some.map(({ kept }) => kept.flatMap((one) => [one, one]));
    const paths = doubled.map((own) => [own.slice(1).map((one) => one.x), own.slice(0, -1).map(place)]);
    const whose = some.map(({ run }) => run.series);
    return namedLines(whose, paths, x, y, [0.06, 0.19], true);
  };
  const ci = ciScale(rivals.flatMap(({ kept }) => kept));
  const plots: Plots = {
    ci: { axes: { x, y: ci.scale(3) }, data: lines(rivals, ci.scale(), (one) => ci.place(one.ci)) },
  };
  for (const [i, { name }] of distinct(rivals.map(({ run }) => run.objective)).entries()) {
    const some = rivals.filter(({ run }) => run.objective.name === name);
    const allKept = some.flatMap(({ kept }) => kept);
    const { axes, place, line } = objectiveScale(some[0].run, x, allKept, []);
    plots[chartName("mse", i)] = { axes, data: { ...lines(some, axes.y, (one) => place(one.value)), ...line } };
  }
  return plots;
}
