// What the controls ask for, by name, as requests to the session or commands to the player.
import type { Channel } from "../connection/connection.js";
import type { Request } from "../messages.js";
import type { Player } from "../player/player.js";
import { LAST } from "../player/recording.js";

export type Send = (name: string, value?: unknown) => void;

const REQUESTS: Record<string, (value: never) => Request> = {
  set: (changes: Record<string, unknown>) => ({ type: "ChangeSettings", changes }),
  swap: (move: { centroid: number; place: [number, number] }) => ({ type: "SwapCentroid", ...move }),
  probe: (wish: object | null) => ({ type: "MapSwaps", ...wish }),
  place: (edit: object) => ({ type: "PlaceCentroid", ...edit }),
  undo: () => ({ type: "Undo" }),
  redo: () => ({ type: "Undo", redo: true }),
  piece: (piece: { file: number; offset: number; name: string; data: string }) => ({ type: "FilePiece", ...piece }),
  open: (again: boolean | undefined) => ({ type: "OpenFiles", again }),
  truth: () => ({ type: "AddTruth" }),
  columns: () => ({ type: "ShowColumns" }),
  revise: (change: object) => ({ type: "ReviseTable", ...change, drop_truth: "truth" in change }),
  prepare: (wish: { option: "fill"; on: boolean }) => ({ type: "SwitchPreparation", ...wish }),
  aside: () => ({ type: "SetAsideWanted" }),
  use: () => ({ type: "ClosePreview", use: true }),
  dismiss: () => ({ type: "ClosePreview", use: false }),
  card: ([lesson, card]: number[]) => ({ type: "OpenCard", lesson, card }),
  answer: (chosen: number) => ({ type: "Answer", chosen }),
  hint: () => ({ type: "Hint" }),
  explore: () => ({ type: "OpenInExplore" }),
};

export function dispatch(channel: Channel, player: Player | undefined, name: string, value?: unknown) {
  if (name in REQUESTS) channel.send(REQUESTS[name](value as never));
  else if (name === "grab" || name === "begin") player?.command(name === "grab" ? "hold" : "go", [0, LAST]);
  else player?.command(name, value);
}

// Ctrl+Y, or Ctrl+Shift+Z. Returns whether the key was that.
export function takesRedo(event: KeyboardEvent, send: Send) {
  const typing = (event.composedPath()[0] as Element).matches?.("input:not([type=checkbox], [type=range])");
  const is = !typing && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === (event.shiftKey ? "z" : "y");
  if (is) event.preventDefault();
  if (is) send("redo");
  return is;
}
