"""The state of the buttons and of the timeline."""

import math
from typing import Any

from ..lane import Lane
from ..notation import about, plural
from ..player import Player
from ..playhead import Playhead
from ..recording import Kind
from ..speeds import SPEEDS
from .axes import sampled

SHORT_WAIT, LONG_WAIT = 2, 20  # seconds of work that are worth a progress bar, and a warning beforehand


def place(playhead: Playhead) -> float:
    return max(playhead.round - 1 + (playhead.phase + 1) / playhead.phases, 0)


def state(player: Player, playhead: Playhead, lanes: list[Lane]) -> dict[str, Any]:
    nouns = {lane.algorithm.round for lane in lanes}
    noun = nouns.pop() if len(nouns) == 1 else "round"
    planned = max(lane.options.get("swaps", lane.options.get("repeats", 0)) for lane in lanes)
    swaps = any(lane.algorithm.swaps for lane in lanes)
    judges = swaps or any(lane.algorithm.judges or lane.options.get("runs", 1) > 1 for lane in lanes)
    spent, left = (sum(getattr(lane.recording, name) for lane in lanes) for name in ("seconds", "seconds_left"))

    def may_come(kind: Kind) -> bool:
        return judges and (not playhead.complete or playhead.next_round(kind) is not None)

    return {
        "serial": player.sent,
        "moving": player.moving,
        "speed": player.speed,
        "speeds": [name.format(rounds=plural(noun)) for name in SPEEDS],
        "noun": noun,
        "place": place(playhead),
        "at": [playhead.round, playhead.phase, playhead.moments()[0].step.nmse],
        "length": playhead.known if playhead.complete else max(playhead.known, planned) + 1,
        "open": not playhead.complete and playhead.known >= planned,
        "wait": None
        if left < (SHORT_WAIT if playhead.goal else LONG_WAIT)
        else {"left": about(left), "share": spent / (spent + left), "working": bool(playhead.goal)},
        "can": {
            "back": bool(playhead.round or playhead.phase),
            "step": not playhead.at_end,
            "accepted": may_come(Kind.ACCEPTED),
            "successful": may_come(Kind.SUCCESSFUL) and swaps,
        },
    }


def marks(playhead: Playhead, last: int | None = None) -> list[list[int]]:
    """The rounds of each Kind. Where they are too dense to tell apart, a sample of those that change nothing."""
    found: list[list[int]] = [[] for _ in Kind]
    for recording in playhead.recordings:
        end = min(len(recording) - recording.ended - 1, math.inf if last is None else last)
        gains = (round for round, _ in recording.kept if round <= end and recording.kinds[round] >= Kind.ACCEPTED)
        for round in {*gains, *sampled(int(end)).tolist()} - {0}:
            found[recording.kinds[round]].append(round)
    return [sorted(rounds) for rounds in found]
