// Recordings that move together, round by round. A way that leads past what is known so far gives undefined.
import { LAST, type Place, type Recording, type WholeFrame } from "./recording.js";

export const judged = ([round, phase]: Place) => (phase === LAST ? round : round - 1); // whose outcome has been shown
export const order = (a: Place, b: Place) => a[0] - b[0] || a[1] - b[1];

export class Rounds {
  constructor(readonly recordings: Recording[]) {}

  get complete() {
    return this.recordings.every(({ end }) => end);
  }

  get known() {
    const unfinished = this.recordings.filter(({ end }) => !end).map(({ length }) => length);
    return (this.complete ? Math.max(...this.recordings.map(({ length }) => length)) : Math.min(...unfinished)) - 1;
  }

  // 0 if that is not known yet.
  phases(round: number) {
    const counts = this.recordings.map(({ phases }) => phases[round] ?? 1);
    return counts.includes(0) ? 0 : Math.max(...counts);
  }

  number([round, phase]: Place) {
    return Math.min(phase, Math.max(this.phases(round) - 1, 0));
  }

  isEnd(place: Place) {
    return this.complete && judged(place) === this.known;
  }

  frames(place: Place): WholeFrame[] | undefined {
    const frames = this.recordings.map((recording) => recording.frame(place));
    return frames.every((frame) => frame !== undefined) ? frames : undefined;
  }

  at(round: number, phase = LAST): Place | undefined {
    if (round > this.known) return this.complete ? [this.known, LAST] : undefined;
    return [round, phase >= (this.phases(round) || Infinity) - 1 ? LAST : phase];
  }

  step([round, phase]: Place) {
    if (phase === LAST) return this.at(round + 1, 0);
    return this.phases(round) ? this.at(round, phase + 1) : undefined;
  }

  back([round, phase]: Place) {
    if (phase === LAST && !this.phases(round)) return undefined;
    const number = phase === LAST ? this.phases(round) - 1 : phase;
    return number ? this.at(round, number - 1) : this.at(Math.max(round - 1, 0), round ? LAST : 0);
  }

  // On the timeline, round r ends at r, and its phases lie evenly before that.
  position(place: Place) {
    return Math.max(place[0] - 1 + (this.number(place) + 1) / (this.phases(place[0]) || 1), 0);
  }

  seek(position: number) {
    const round = Math.ceil(Math.max(position, 0));
    const share = round ? position - round + 1 : 0;
    const phases = this.phases(round);
    return this.at(round, round && !phases ? LAST : Math.max(Math.ceil(share * phases - 1e-9) - 1, 0));
  }

  // The first known round after this place that came to at least this much.
  next(kind: number, place: Place) {
    const own = ({ kept, kinds }: Recording) =>
      kept.find(({ round }) => round > judged(place) && kinds[round] >= kind)?.round ?? Infinity;
    return Math.min(...this.recordings.map(own));
  }
}
