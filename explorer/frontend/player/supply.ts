// Asks the session for what the player is about to need, and tells it what was shown.
import type { Channel } from "../connection/connection.js";
import type { Place } from "./recording.js";
import type { Rounds } from "./rounds.js";

export const PATIENCE = 800; // milliseconds without an answer, after which the player makes do with what it holds

export class Supply {
  #wanted = -1; // the round that the session is recording up to
  #since = Infinity; // when it was first kept waiting
  #shown: Place[] = [];
  #told = 0;

  constructor(
    readonly channel: Channel,
    readonly serial: number,
    readonly rounds: Rounds,
  ) {}

  get silent() {
    return performance.now() > this.#since + PATIENCE;
  }

  waits() {
    this.#since = Math.min(this.#since, performance.now());
  }

  answered() {
    this.#since = Infinity;
  }

  // Nothing is sent until one of the `soon` places is lacking; then all the `later` ones come in the same batch.
  frames(soon: Place[], later: () => Place[], urgent: boolean) {
    const { recordings } = this.rounds;
    if (!soon.some((place) => recordings.some((recording) => recording.lacks(place)))) return;
    if (urgent) for (const recording of recordings) recording.expectNothing();
    const places = [...soon, ...later()].flatMap((place) =>
      recordings.flatMap((one, i): [number, number, number][] => (one.lacks(place) ? [[i, ...one.expect(place)]] : [])),
    );
    this.channel.send({ type: "FramesWanted", serial: this.serial, places, urgent });
    this.waits();
  }

  // Have the runs recorded up to this round. Less than before stops the work that was asked for then.
  record(last: number) {
    const { known, complete } = this.rounds;
    if (complete || last === this.#wanted || Math.max(last, this.#wanted) <= known) return;
    this.#wanted = last;
    this.channel.send({ type: "RoundsWanted", serial: this.serial, last: Math.max(last, 0) });
  }

  // While playing: a stretch at a time, which is longer the more rounds a plan takes.
  recordMore(round: number) {
    const { known } = this.rounds;
    if (this.#wanted <= known) this.record(known + 200 + 4 * (known - round));
  }

  report(shown: Place[], moving: boolean) {
    this.#shown.push(...shown);
    if (!this.#shown.length || (moving && performance.now() < this.#told + 250)) return;
    this.#told = performance.now();
    this.channel.send({ type: "StepsShown", serial: this.serial, places: this.#shown.splice(0) });
  }
}
