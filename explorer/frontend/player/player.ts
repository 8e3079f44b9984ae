// The clock. It moves the playhead over frames that the session has made, and computes none itself.
import type { Channel } from "../connection/connection.js";
import type { Reply, RunsReady } from "../messages.js";
import { ACCEPTED, LAST, type Place, Recording, SUCCESSFUL, type WholeFrame } from "./recording.js";
import { judged, order, Rounds } from "./rounds.js";
import { FRAME, SLOWLY, SPEEDS, USUAL } from "./speeds.js";
import { PATIENCE, Supply } from "./supply.js";

const SOON = 3; // seconds of play: with fewer at hand, it asks for more
const LATER = 6; // seconds of play that it then asks for
const AROUND = 6; // and likewise phases, on both sides of a playhead at rest
const REST = 40; // milliseconds after a jump, in case another follows
const SLOW = 500; // milliseconds of waiting for a step, after which that is said
const NEVER: Place = [LAST, LAST];
const CAPACITY = 800; // frames kept of each run

interface Move {
  to: (rounds: Rounds, from: Place) => Place | undefined;
  far?: number; // the round that it may take a long recording to reach
  by?: "step" | "back"; // if it is one phase
}

const toNext = (kind: number): Move => ({ to: (rounds, from) => rounds.at(rounds.next(kind, from)), far: LAST });
const MOVES: Record<string, (value: never) => Move> = {
  step: () => ({ to: (rounds, from) => rounds.step(from), by: "step" }),
  back: () => ({ to: (rounds, from) => rounds.back(from), by: "back" }),
  accepted: () => toNext(ACCEPTED),
  successful: () => toNext(SUCCESSFUL),
  hold: () => ({ to: (rounds, from) => rounds.at(...(rounds.frames(from)?.[0].hold ?? from)) }),
};
const JUMPS: Record<string, (value: never) => Move> = {
  go: (place: Place) => ({ to: (rounds) => rounds.at(...place), far: place[0] }),
  seek: (position: number) => ({
    to: (rounds) => rounds.seek(position),
    far: Math.min(Math.ceil(position) + 100, LAST),
  }),
  restart: () => ({ to: (rounds) => rounds.at(0, 0) }),
  finish: () => ({ to: (rounds) => rounds.at(LAST), far: LAST }),
};

export class Player {
  rounds = new Rounds([]);
  ready?: RunsReady;
  frames?: WholeFrame[]; // on screen, one for each run
  place: Place = [0, 0];
  furthest = 0; // the last round whose outcome has been on screen
  playing = false;
  speed = USUAL;
  #supply?: Supply;
  #target?: { place: Place; by?: Move["by"] }; // to be shown once its frames are here
  #moves: Move[] = []; // to be made after that
  #plan: { place: Place; pause: number }[] = []; // what playing will show
  #until?: Place;
  #slowly = false;
  #due = 0;
  #moved = 0; // when it last jumped
  #waitingSince = Infinity; // for the next step
  #timer?: ReturnType<typeof setTimeout>;
  #shown: Place[] = [];
  #commands: { after: number; name: string; value: unknown }[] = [];
  #repeated = Infinity; // the request whose runs a later one is to bring

  // A `whole` player is given all frames at once, and keeps them.
  constructor(
    readonly channel: Channel,
    readonly changed: () => void,
    readonly whole = false,
  ) {}

  // Whether it waits for a long recording.
  get working() {
    return this.#moves.some((move) => move.far !== undefined && !move.to(this.rounds, this.place));
  }

  // Whether a step is so slow to come that the visitor should be told.
  get stalled() {
    return performance.now() > this.#waitingSince + SLOW;
  }

  // Whether it has no rounds to go on with, so that a refusal ends the wait.
  get #starved() {
    return this.frames && (this.working || (this.playing && this.place[0] >= this.rounds.known));
  }

  get moving() {
    return this.playing || this.working;
  }

  receive(reply: Reply, cause: number) {
    // What the visitor did while these runs were on their way was meant for them.
    const since = this.#commands.filter(({ after }) => after >= Math.min(cause, this.#repeated));
    if (reply.type === "RunsReady") {
      this.#begin(reply);
      this.#commands = since;
      this.#repeated = Infinity;
      if (!reply.again) for (const { name, value } of since) this.#obey(name, value);
      return;
    }
    if (reply.type === "Play" && !since.length) {
      this.playing = true;
      this.#until = reply.until ?? undefined;
      this.#slowly = !!reply.slowly;
      this.#plan = [];
      this.#due = performance.now() + 5000 * FRAME;
    } else if ((reply.type === "Outline" || reply.type === "Frames") && reply.serial === this.ready?.serial) {
      const recording = this.rounds.recordings[reply.run];
      reply.type === "Outline" ? recording.addOutline(reply) : recording.addFrames(reply.frames);
      this.#supply?.answered();
    } else if (reply.type === "Pause" || (reply.type === "Notice" && reply.text && !reply.busy && this.#starved)) {
      this.#obey("pause", undefined);
    } else return;
    this.#soon(0); // after the rest of this message
  }

  command(name: string, value?: unknown) {
    if (name !== "speed") this.#commands = [...this.#commands.slice(-50), { after: this.channel.latest, name, value }];
    if (name === "cancel") this.channel.send({ type: "Stop" });
    this.#obey(name, value);
    this.#update();
  }

  // The next runs to come are those that this request was meant to bring.
  stillAwaits(request: number) {
    this.#repeated = request;
  }

  // A new session is told of the jump that the old one left undone, or to play on.
  reconnected() {
    const last = this.#commands.at(-1);
    if (last && last.name in JUMPS && (this.#target || this.#moves.length)) this.command(last.name, last.value);
    else if (this.playing) this.command("play");
  }

  #begin(ready: RunsReady) {
    this.rounds = new Rounds(ready.runs.map((run) => new Recording(run, this.whole ? Infinity : CAPACITY)));
    this.#supply = new Supply(this.channel, ready.serial, this.rounds);
    this.ready = ready;
    this.frames = undefined;
    this.#target = undefined;
    this.#plan = [];
    this.#shown = [];
    this.#moves = [JUMPS.go(ready.place as never)];
    if (!ready.again) [this.playing, this.furthest, this.#until] = [false, 0, undefined];
  }

  #obey(name: string, value: unknown) {
    this.#plan = [];
    this.#slowly = false;
    this.#due = 0;
    if (name === "speed") {
      this.speed = Math.min(Math.max(value as number, 0), SPEEDS.length - 1);
      return;
    }
    this.playing = name === "play";
    this.#until = undefined;
    if (name in JUMPS) this.#moves = [JUMPS[name](value as never)];
    else if (this.frames && (this.working || name === "cancel")) this.#moves = [];
    if (this.frames && name === "cancel") this.#target = undefined;
    if (name in MOVES) this.#moves.push(MOVES[name](value as never));
    if (this.playing) this.#moves.push({ to: (rounds, from) => (rounds.isEnd(from) ? rounds.at(0, 0) : from) });
  }

  #soon(milliseconds: number) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#update(), milliseconds);
  }

  #update() {
    const supply = this.#supply;
    if (!supply || this.rounds.known < 0) return;
    this.#move(supply);
    const blocked = this.#target || this.#moves.length;
    if (blocked) supply.waits();
    else if (this.playing) this.#playOn();
    const isOverdue = this.playing && performance.now() > this.#due && !globalThis.document?.hidden;
    const waits = (blocked || isOverdue) && !this.#shown.length;
    this.#waitingSince = waits ? Math.min(this.#waitingSince, performance.now()) : Infinity;
    if (this.frames) this.changed();
    const resting = this.#ask(supply);
    if (this.ready?.watched) supply.report(this.#shown, this.playing);
    this.#shown = [];
    const left = this.#due - performance.now();
    if (this.playing && !blocked) this.#soon(left > 0 ? left : 2500 * FRAME);
    else if (blocked && !(supply.silent && this.stalled)) this.#soon(PATIENCE / 4);
    else if (resting) this.#soon(REST);
  }

  #show(place: Place) {
    const frames = this.rounds.frames(place);
    if (!frames) return false;
    this.frames = frames;
    this.place = this.rounds.at(...place) ?? place;
    this.furthest = Math.max(this.furthest, judged(this.place));
    this.channel.at = [this.ready?.serial ?? 0, ...this.place];
    this.#shown.push(this.place);
    return true;
  }

  #move(supply: Supply) {
    const { rounds } = this;
    for (;;) {
      const target = this.#target;
      if (target && !this.#show(target.place)) {
        // With no word from the session, a step goes on to the nearest frame at hand, and no later move is held up.
        const nearest =
          supply.silent && target.by && this.#walk(target.place, target.by, 2000).find((p) => rounds.frames(p));
        if (nearest) this.#show(nearest);
        else if (!supply.silent || !(this.#moves.length || this.playing) || !this.frames) return;
      }
      const [move] = this.#moves;
      this.#target = undefined;
      if (!move) return;
      this.#plan = [];
      const place = move.to(rounds, this.place);
      if (place || (supply.silent && this.#moves.length > 1)) this.#moves.shift();
      else if (move.far !== undefined && this.frames && rounds.known > this.place[0]) {
        this.#target = { place: [rounds.known, LAST] }; // show how far the recording has come
        if (!rounds.frames(this.#target.place)) return;
      } else return;
      if (place) this.#target = { place, by: move.by };
      if (!move.by) this.#moved = performance.now();
    }
  }

  #walk(from: Place, by: "step" | "back", count: number) {
    const places: Place[] = [];
    for (let place = this.rounds[by](from); place && places.length < count; place = this.rounds[by](place)) {
      places.push(place);
    }
    return places;
  }

  #isOver(place: Place) {
    return this.rounds.isEnd(place) || (this.#until !== undefined && order(place, this.#stop()) >= 0);
  }

  #stop() {
    return this.rounds.at(...(this.#until ?? NEVER)) ?? NEVER;
  }

  // Plans so many seconds of play. Returns whether the known rounds sufficed.
  #planAhead(seconds: number) {
    const { rounds } = this;
    const plan = this.#plan;
    const speed = this.#slowly ? SLOWLY : SPEEDS[this.speed][1];
    for (let total = plan.reduce((sum, { pause }) => sum + pause, 0); total < seconds; ) {
      const from = plan.at(-1)?.place ?? this.place;
      if (this.#isOver(from)) break;
      let [place, pause] = speed(rounds, rounds.at(...from) ?? from);
      if (!place && !plan.length && this.playing && rounds.known > from[0]) place = [rounds.known, LAST];
      if (!place) return false;
      plan.push({ place: this.#isOver(place) ? this.#stop() : place, pause });
      total += pause;
    }
    return true;
  }

  #playOn() {
    this.#planAhead(FRAME / 2);
    const [next] = this.#plan;
    const now = performance.now();
    if (next && now >= this.#due - 2 && !globalThis.document?.hidden && this.#show(next.place)) {
      this.#plan.shift();
      this.#due = (now - this.#due > 1000 * FRAME ? now : this.#due) + 1000 * next.pause;
    }
    if (this.#isOver(this.place)) [this.playing, this.#until] = [false, undefined];
  }

  // Returns whether there is more to ask for, once the playhead has rested.
  #ask(supply: Supply) {
    const target = this.#target?.place;
    const [move] = this.#moves;
    if (move && !target) supply.record(move.far ?? this.place[0] + 1);
    else if (!this.working && !this.playing) supply.record(-1);
    if (target) supply.frames([target], () => [], true);
    if (target || move) return false;
    const planned = (seconds: number) => {
      const places = [];
      let elapsed = 0;
      for (const { place, pause } of this.#plan) {
        if (elapsed >= seconds) break;
        places.push(place);
        elapsed += pause;
      }
      return places;
    };
    if (this.playing) {
      if (!this.#planAhead(LATER))
        this.speed === SPEEDS.length - 1 ? supply.record(LAST) : supply.recordMore(this.place[0]);
      supply.frames(planned(SOON), () => planned(LATER), false);
    } else if (performance.now() < this.#moved + REST) return true;
    else {
      const around = (count: number) => (["step", "back"] as const).flatMap((by) => this.#walk(this.place, by, count));
      this.#planAhead(1);
      supply.frames([...around(AROUND / 2), ...planned(FRAME)], () => [...around(AROUND), ...planned(1)], false);
    }
    return false;
  }
}
