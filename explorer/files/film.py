"""The steps of a run that go into a GIF. The browser paints them, and makes the file."""

import numpy as np

from ..runs.moment import Kind
from ..runs.recording import Place, Recording

STEPS = 60  # at most, but for the last one


def places(recording: Recording, first: int, last: int) -> list[Place]:
    """Choose the steps of a film of the rounds from `first` to `last`.

    Returns:
        The round and phase of each step, in order. The film always ends at the last step of those rounds.
    """
    rounds = range(min(first, len(recording) - 1), min(last + 1, len(recording)))
    chosen = _fullest_choice(recording, rounds)
    ending = _end_of(recording, rounds[-1])
    if ending not in chosen:
        chosen.append(ending)
    return chosen


def _fullest_choice(recording: Recording, rounds: range) -> list[Place]:
    """Take all steps if they fit; else those of the rounds that changed the solution; else only the ends of those."""
    steps = _steps_of(recording, list(rounds))
    if len(steps) <= STEPS:
        return steps

    for least in Kind.ACCEPTED, Kind.SUCCESSFUL:
        notable = [round for round in rounds[1:] if recording.kinds[round] >= least]
        steps = _steps_of(recording, [rounds[0], *notable])
        if notable and len(steps) <= STEPS:
            return steps

    changes = sorted({rounds[0]} | {kept.round for kept in recording.kept if kept.round in rounds})
    evenly_spaced = np.unique(np.linspace(0, len(changes) - 1, STEPS, dtype=int))
    return [_end_of(recording, changes[i]) for i in evenly_spaced]


def _steps_of(recording: Recording, rounds: list[int]) -> list[Place]:
    """List the steps of some rounds, and look at no more rounds than a film could hold."""
    return [(round, phase) for round in rounds[:STEPS] for phase in range(recording.count(round))]


def _end_of(recording: Recording, round: int) -> Place:
    return round, recording.count(round) - 1
