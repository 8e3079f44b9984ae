// A player with its buttons, timeline and charts.
import { sampled, warp } from "../charts/axes.js";
import type { Chart } from "../charts/chart.js";
import type { Plots } from "../charts/history.js";
import { Wait } from "../common/notice.js";
import type { Theme } from "../common/view.js";
import type { Channel } from "../connection/connection.js";
import { Player } from "./player.js";
import { ACCEPTED, SUCCESSFUL, type WholeFrame } from "./recording.js";
import { SPEEDS } from "./speeds.js";
import { Transport } from "./transport.js";

const SHORT_WAIT = 2; // seconds of work that are worth a progress bar
const LONG_WAIT = 20; // and a warning beforehand
const CHART_INTERVAL = 280; // milliseconds between updates of the charts while playing

export interface Screen {
  charts: Chart[];
  plots(player: Player): Plots;
  show(frames: WholeFrame[], player: Player): void;
  changed(player: Player): void; // also when only the state of the controls has
}

export class Controls {
  readonly player: Player;
  readonly transport: Transport;
  readonly wait: Wait;
  #frames?: WholeFrame[];
  #charted = { key: "", due: 0 };

  constructor(
    channel: Channel,
    send: (name: string, value?: unknown) => void,
    readonly screen: Screen,
    whole = false,
  ) {
    this.player = new Player(channel, () => this.#show(), whole);
    this.transport = new Transport(send);
    this.wait = new Wait(send);
  }

  setTheme(theme: Theme) {
    for (const shown of [this.transport, ...this.screen.charts]) shown.show({ theme });
  }

  // As transport.js takes it.
  get state() {
    const { rounds, place, speed, moving } = this.player;
    const { known, complete, recordings } = rounds;
    const runs = recordings.map(({ run }) => run);
    const [noun, nouns] = runs.every(({ round }) => round === runs[0].round)
      ? [runs[0].round, runs[0].rounds]
      : ["round", "rounds"];
    const planned = Math.max(...runs.map((run) => run.planned));
    const mayCome = (kind: number) => !complete || rounds.next(kind, place) < Infinity;
    const can = {
      back: place[0] + rounds.number(place) > 0,
      step: !rounds.isEnd(place),
      accepted: runs.some(({ judges }) => judges) && mayCome(ACCEPTED),
      successful: runs.some(({ swaps }) => swaps) && mayCome(SUCCESSFUL),
    };
    const length = 1 + (complete ? Math.max(...recordings.map((one) => one.lastJudged)) : Math.max(known, planned));
    const speeds = SPEEDS.map(([name]) => name.replace("{rounds}", nouns));
    return {
      moving,
      speed,
      speeds,
      noun,
      can,
      length,
      place: rounds.position(place),
      open: !complete && known >= planned,
    };
  }

  #show() {
    const { player, screen, state } = this;
    if (player.whole) player.furthest = player.rounds.known;
    if (player.frames?.some((frame, i) => frame !== this.#frames?.[i])) screen.show(player.frames, player);
    this.#frames = player.frames;
    screen.changed(player);
    const [spent, left, words] = player.rounds.recordings
      .map(({ wait }) => wait ?? ([0, 0, ""] as const))
      .sort((a, b) => b[1] - a[1])[0];
    const { working } = player;
    if (player.stalled && !(working && left >= SHORT_WAIT)) this.wait.showStalled();
    else {
      const isLong = left >= (working ? SHORT_WAIT : LONG_WAIT);
      this.wait.show(isLong && { left: words, share: spent / (spent + left), working });
    }
    if (state.moving && performance.now() < this.#charted.due) return this.transport.show({ frame: state });
    this.transport.show({ frame: state, marks: this.#marks() });
    const key = [player.ready?.serial, player.furthest, state.place, state.can.step].join();
    if (key === this.#charted.key) return;
    this.#charted = { key, due: performance.now() + CHART_INTERVAL };
    const plots = screen.plots(player);
    const cursor = warp(Math.min(state.place, state.length - 1));
    for (const chart of screen.charts) chart.show({ content: plots[chart.name], cursor });
  }

  // The rounds of each kind, and those made by hand. Where they are too dense to tell apart, a sample of the losses.
  #marks() {
    const { rounds, ready, furthest } = this.player;
    const marks: number[][] = [[], [], [], []];
    for (const { kept, kinds, lastJudged } of rounds.recordings) {
      const end = Math.min(lastJudged, ready?.foresees === false ? furthest : Infinity);
      const gains = kept.map(({ round }) => round).filter((round) => round <= end && kinds[round] >= ACCEPTED);
      for (const round of new Set([...gains, ...sampled(end).slice(1)])) marks[kinds[round]].push(round);
    }
    const [first] = rounds.recordings;
    return [
      ...marks.map((own) => own.sort((a, b) => a - b)),
      first.run.by_hand.filter((round) => round < first.length),
    ];
  }
}
