// Each speed gives the place to show after this one, and the seconds that it stays.
import { LAST, type Place, SUCCESSFUL } from "./recording.js";
import { judged, type Rounds } from "./rounds.js";

type Speed = (rounds: Rounds, from: Place) => [Place | undefined, number];

export const FRAME = 0.1; // the least seconds between two steps on screen

const byPhase =
  (rate: number): Speed =>
  (rounds, from) => [rounds.step(from), Math.max(FRAME, 1 / rate)];

const byRound =
  (rate: number, last = Infinity): Speed =>
  (rounds, from) => {
    const round = judged(from) + Math.max(1, Math.round(rate * FRAME));
    return [rounds.at(Math.min(round, last)), Math.max(FRAME, 1 / rate)];
  };

const quickening =
  (rate: number): Speed =>
  (rounds, from) =>
    byPhase(rate + Math.max(rounds.number(from) - 7, 0) / 2)(rounds, from);

// The first round and the successful swaps go phase by phase; between them the pace picks up.
const highlights: Speed = (rounds, from) => {
  const coming = judged(from) + 1;
  const success = rounds.next(SUCCESSFUL, from);
  if (coming === 0) return byPhase(1 + from[1] / 3)(rounds, from);
  if (coming !== 1 && coming !== success && from[1] === LAST) return byRound(2 + coming / 3, success - 1)(rounds, from);
  const [place, pause] = quickening(2.5)(rounds, from);
  return [place, place?.[1] === LAST ? 2 * pause : pause];
};

export const SLOWLY = quickening(2);
export const USUAL = 2;
export const SPEEDS: [name: string, speed: Speed][] = [
  ["1 phase a second", byPhase(1)],
  ["3 phases a second", byPhase(3)],
  ["Highlights", highlights],
  ["3 {rounds} a second", byRound(3)],
  ["10 {rounds} a second", byRound(10)],
  ["100 {rounds} a second", byRound(100)],
  ["Flat out", byRound(Infinity)],
];
