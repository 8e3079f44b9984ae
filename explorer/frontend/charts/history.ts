// The charts beside a stage: the runs up to the furthest round that has been shown.
import type { Axis, KeptPoint } from "../messages.js";
import type { Player } from "../player/player.js";
import { ACCEPTED, PLAIN, REJECTED, type Recording, SUCCESSFUL } from "../player/recording.js";
import { judged } from "../player/rounds.js";
import { counts, excess, roundsAxis, sampled, warp } from "./axes.js";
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

// Without a reference, errors are measured from the lowest with k centroids, or from 0 until there is one.
function scales({ rounds, place, furthest }: Player, kept: Stair[], tried: number[]) {
  const { k, reference, exponent } = rounds.recordings[0].run;
  const withK = kept.filter((one) => one.k === k).map(({ nmse }) => nmse);
  const [name, nmse] = reference ?? (withK.length ? ["lowest so far", Math.min(...withK)] : ["", 0]);
  const last = Math.max(...rounds.recordings.map((recording) => lastOf(recording, furthest)));
  const x = roundsAxis(last + Number(!rounds.isEnd(place)));
  const mse = excess(nmse, [...tried, ...kept.map((one) => one.nmse)], exponent);
  const axes = { x, y: mse.left, right: mse.right };
  return { x, axes, mse: mse.place, ci: counts(kept.map(({ ci }) => ci)), line: referenceLine(x, name) };
}

export function explorePlots(player: Player): Plots {
  const [recording] = player.rounds.recordings;
  const kept = stairs(recording, player.furthest);
  const tried = sampled(lastOf(recording, player.furthest)).filter((round) => recording.kinds[round] === REJECTED);
  const results = tried.map((round) => recording.results[round]);
  const { x, axes, mse, ci, line } = scales(player, kept, results);
  const marks = (some: Stair[], y: (stair: Stair) => number) => ({ x: some.map((one) => one.x), y: some.map(y) });
  const errors = (one: Stair) => mse(one.nmse);
  const indices = (one: Stair) => ci.place(one.ci);
  const start = kept.slice(0, Number(player.furthest > 0 || judged(player.place) >= 0)); // none while seeds are placed
  const gains = (kind: number) =>
    marks(
      kept.filter((one) => one.kind === kind),
      errors,
    );
  const swaps = {
    rejected: { x: tried.map(warp), y: results.map(mse) },
    accepted: gains(ACCEPTED),
    successful: gains(SUCCESSFUL),
  };
  return {
    mse: { axes, data: { ...line, ...swaps, kept: marks(kept, errors), start: marks(start, errors) } },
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

export function racePlots(player: Player): Plots {
  const { recordings } = player.rounds;
  const kept = recordings.map((one) => stairs(one, player.furthest));
  const whose = recordings.map(({ run }) => run.series);
  const { x, axes, mse, ci, line } = scales(player, kept.flat(), []);
  const lines = (y: Axis, place: (stair: Stair) => number) => {
    const doubled = kept.map((own) => own.flatMap((one) => [one, one]));
    const paths = doubled.map((own) => [own.slice(1).map((one) => one.x), own.slice(0, -1).map(place)]);
    return namedLines(whose, paths, x, y, [0.06, 0.19], true);
  };
  return {
    mse: { axes, data: { ...lines(axes.y, (one) => mse(one.nmse)), ...line } },
    ci: { axes: { x, y: ci.scale(3) }, data: lines(ci.scale(), (one) => ci.place(one.ci)) },
  };
}
