"""A recording's numbers, for the charts and the timeline."""

import numpy as np

from ...core.run.driver import solution_of
from ..runs.moment import Kept
from ..runs.notation import about
from ..runs.recording import LAST, Recording
from .replies import KeptPoint, Outline

UNKNOWN_WAIT = (0, 3, "")  # a few seconds more, and no words for them


def outline(serial: int, index: int, recording: Recording, first: int, last: int = LAST) -> Outline:
    """Sum up the rounds that have been recorded so far.

    Args:
        serial: That of the `RunsReady` which announced the run.
        index: The run's place among those that play side by side.
        recording: Its recording.
        first: The first round to tell of.
        last: The last round that the browser may have. A run that goes on past it ends as "cut".
    """
    # This is asked before the rounds are counted, since another visitor may be recording.
    reaches_end = recording.complete and len(recording) <= last + 1
    stop = min(len(recording), last + 1)
    reply = Outline(
        serial=serial,
        run=index,
        first=first,
        kinds=np.array(recording.kinds[first:stop], np.uint8),
        results=np.array(recording.results[first:stop]),
        phases=np.array(recording.phases[first:stop], np.int32),
        kept=[_kept_point(kept) for kept in recording.kept if first <= kept.round < stop],
        wait=_wait(recording),
    )
    if reaches_end:
        reply.end = "done" if recording.done else "cut"
        if mistake := recording.mistake:
            reply.mistake = str(mistake), mistake.code, mistake.line
        ids = solution_of(recording.kept[-1].step).ids
        if ids is not None:
            reply.lasting = ids.astype(np.int32)
    elif stop > last:
        reply.end = "cut"
    return reply


def _kept_point(kept: Kept) -> KeptPoint:
    step = kept.step
    value = step.objective.value
    return KeptPoint(kept.round, len(step.centroids), value, step.ci or 0, step.accepted, step.successful or 0)


def _wait(recording: Recording) -> tuple[float, float, str] | None:
    seconds_left = recording.seconds_left
    if seconds_left:
        return recording.seconds, seconds_left, about(seconds_left)
    return UNKNOWN_WAIT if recording.is_open_ended else None
