"""The speeds of playing. Each moves the playhead on by one frame, and returns the seconds until the next."""

import math
from collections.abc import Callable
from functools import partial

from .playhead import Goal, Playhead
from .recording import Kind

FRAME = 0.1


def _phases(rate: float, playhead: Playhead) -> float:
    playhead.step()
    return max(FRAME, 1 / rate)


def _rounds(rate: float, playhead: Playhead) -> float:
    playhead.head_for(Goal(playhead.judged + max(1, round(rate * FRAME))))
    return max(FRAME, 1 / rate)


def watching(playhead: Playhead) -> float:
    return _phases(2 + max(playhead.phase - 7, 0) / 2, playhead)


def _highlights(playhead: Playhead) -> float:
    """The first round and the successful swaps go phase by phase; between them the pace picks up."""
    coming, success = playhead.judged + 1, playhead.next_round(Kind.SUCCESSFUL)
    if coming == 0:
        return _phases(1 + playhead.phase / 3, playhead)
    if coming in (1, success) or not playhead.round_is_over:
        pause = _phases(2.5 + max(playhead.phase - 7, 0) / 2, playhead)
        return 2 * pause if playhead.round_is_over else pause
    rate = 2 + coming / 3
    last = playhead.judged + max(1, round(rate * FRAME))
    playhead.head_for(Goal(last if success is None else min(last, success - 1)))
    return max(FRAME, 1 / rate)


def _flat_out(playhead: Playhead) -> float:
    playhead.head_for(Goal(math.inf))
    return FRAME


SPEEDS: dict[str, Callable[[Playhead], float]] = {
    "1 phase a second": partial(_phases, 1),
    "3 phases a second": partial(_phases, 3),
    "Highlights": _highlights,
    "3 {rounds} a second": partial(_rounds, 3),
    "10 {rounds} a second": partial(_rounds, 10),
    "100 {rounds} a second": partial(_rounds, 100),
    "Flat out": _flat_out,
}
USUAL = list(SPEEDS).index("Highlights")
