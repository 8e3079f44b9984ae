"""A recording's numbers, for the charts and the timeline."""

import numpy as np

from ...core.run.driver import solution_of
from ..runs.notation import about
from ..runs.recording import LAST, Recording
from .replies import KeptPoint, Outline


def outline(serial: int, index: int, recording: Recording, first: int, last: int = LAST) -> Outline:
    done = recording.complete and len(recording) <= last + 1  # asked first: another visitor may be recording
    rounds = slice(first, min(len(recording), last + 1))
    left = recording.seconds_left
    return Outline(
        serial,
        index,
        first,
        np.array(recording.kinds[rounds], np.uint8),
        np.array(recording.results[rounds]),
        np.array(recording.phases[rounds], np.int32),
        [
            KeptPoint(round, len(step.centroids), step.nmse, step.ci or 0, step.accepted, step.successful or 0)
            for round, step in recording.kept
            if first <= round < rounds.stop
        ],
        end="done" if done and recording.done else "cut" if done else "cut" if rounds.stop > last else None,
        wait=(recording.seconds, left, about(left)) if left else (0, 3, "") if recording.is_open_ended else None,
        mistake=(str(slip), slip.code, slip.line) if done and (slip := recording.mistake) else None,
        lasting=ids.astype(np.int32)
        if done and (ids := solution_of(recording.kept[-1].step).ids) is not None
        else None,
    )
