"""The steps of a run that go into a GIF. The browser paints them, and makes the file."""

import numpy as np

from ..runs.moment import Kind
from ..runs.recording import Place, Recording

STEPS = 60


def places(recording: Recording, first: int, last: int) -> list[Place]:
    """All steps of a short stretch, else those of the rounds that changed the solution, else their ends."""
    rounds = list(range(min(first, len(recording) - 1), min(last + 1, len(recording))))
    for least in (None, Kind.ACCEPTED, Kind.SUCCESSFUL):
        chosen = [r for r in rounds if least is None or r == rounds[0] or recording.kinds[r] >= least]
        found = [(r, phase) for r in chosen[:STEPS] for phase in range(recording.count(r))]
        if len(found) <= STEPS and (len(chosen) > 1 or least is None):
            break
    else:
        ends = sorted({rounds[0], *(kept.round for kept in recording.kept if rounds[0] <= kept.round <= rounds[-1])})
        even = np.unique(np.linspace(0, len(ends) - 1, STEPS, dtype=int))
        found = [(ends[i], recording.count(ends[i]) - 1) for i in even]
    ending = rounds[-1], recording.count(rounds[-1]) - 1
    return found + [ending] * (ending not in found)
