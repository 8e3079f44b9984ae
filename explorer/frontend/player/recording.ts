// What the browser holds of one run: the outline of its rounds so far, and the frames near the playhead.
import type { Drawing, Frame, KeptPoint, Marks, Outline, RunInfo } from "../messages.js";

export type Place = [round: number, phase: number]; // the phase that ends a round is always written as LAST
export type Picture = Drawing & Marks;
export type WholeFrame = Frame & { picture: Picture };
export type Run = RunInfo & Pick<Outline, "lasting">;

export const LAST = 2 ** 31 - 1;
export const [PLAIN, REJECTED, ACCEPTED, SUCCESSFUL] = [0, 1, 2, 3]; // what a round came to

// Undoes `batch` of messages/frames.py.
export function unbatch(frames: Frame[]): WholeFrame[] {
  let last: Drawing;
  return frames.map((frame) => {
    const drawing = frame.drawing ?? last;
    if (drawing !== last && drawing.relabelled) {
      const [gaps, values] = drawing.relabelled;
      const labels = (last.labels as Uint16Array).slice();
      let dot = 0;
      for (let i = 0; i < gaps.length; i++) {
        dot += gaps[i];
        labels[dot] = values[i];
      }
      drawing.labels = labels;
    }
    last = drawing;
    return { ...frame, picture: { ...drawing, ...frame.marks } };
  });
}

export class Recording {
  kinds: number[] = [];
  results: number[] = [];
  phases: number[] = []; // of each round; 0 until one of its frames has told
  kept: KeptPoint[] = [];
  end: Outline["end"];
  wait: Outline["wait"];
  mistake: Outline["mistake"];
  #frames = new Map<string, WholeFrame>();
  #asked = new Set<string>();

  constructor(
    readonly run: Run,
    readonly capacity: number,
  ) {}

  get length() {
    return this.kinds.length;
  }

  // The last round that came to anything: the `done` step has one to itself.
  get lastJudged() {
    return this.length - (this.end === "done" ? 2 : 1);
  }

  addOutline({ first, kinds, results, phases, kept, end, wait, lasting, mistake }: Outline) {
    this.kept.push(...kept.filter(({ round }) => round >= this.length));
    for (let i = this.length - first; i >= 0 && i < kinds.length; i++) {
      this.kinds.push(kinds[i]);
      this.results.push(results[i]);
      this.phases.push(phases[i]);
    }
    this.end = end;
    this.wait = wait;
    this.run.lasting = lasting;
    this.mistake = mistake;
  }

  addFrames(frames: Frame[]) {
    for (const frame of unbatch(frames)) {
      this.phases[frame.round] = frame.phases;
      const key = this.#own([frame.round, frame.phase]).join();
      this.#asked.delete(key);
      if (!this.#frames.has(key)) this.#frames.set(key, frame);
    }
    for (const key of this.#frames.keys()) if (this.#frames.size > this.capacity) this.#frames.delete(key);
  }

  // In a race, a run that has ended stays on its last step, and a round that has ended on its last phase.
  #own([round, phase]: Place): Place {
    const own = Math.min(round, this.length - 1);
    return [own, this.phases[own] && phase >= this.phases[own] - 1 ? LAST : phase];
  }

  frame(place: Place) {
    return this.#frames.get(this.#own(place).join());
  }

  lacks(place: Place) {
    return !this.frame(place) && !this.#asked.has(this.#own(place).join());
  }

  // Notes that it is on its way, and gives the place to ask for.
  expect(place: Place) {
    this.#asked.add(this.#own(place).join());
    return this.#own(place);
  }

  expectNothing() {
    this.#asked.clear();
  }
}
