"""Steps by name, such as `end`, `3 assign` or `successful swap`."""

from typing import Any

from ...core import Phase
from ..runs.long_work import Work
from ..runs.moment import Kind
from ..runs.recording import Place, Recording

NAMES = ("start", "end", "solved", "rejected", "accepted", "successful")  # of rounds


def parts(place: Any, custom: bool = False) -> tuple[str, str | None]:
    """Split a step's name into its round and its phase, which is None if it names none.

    Args:
        place: A round's number or one of `NAMES`, and perhaps a phase.
        custom: Whether any words may be a phase, as in a custom algorithm.

    Raises:
        ValueError: If that is no name of a step.
    """
    words = str(place).split(maxsplit=1)
    round = words[0] if words else ""
    phase = words[1] if len(words) > 1 else None
    is_round = round.isdecimal() or round in NAMES
    is_phase = phase is None or custom or phase in set(Phase)
    if not (is_round and is_phase):
        raise ValueError(f"{place!r} is no step; write a round or one of {', '.join(NAMES)}, and perhaps a phase")
    return round, phase


def find(place: str, recording: Recording) -> Work[Place]:
    """Record a run as far as the step of this name.

    Returns:
        The step's round, and its index in that round. A name without a phase means the round's last step.

    Raises:
        ValueError: If the run has no such step.
    """
    name, phase = parts(place, custom=True)
    while (round := _recorded_round(name, recording)) is None:
        if recording.complete:
            raise recording.mistake or ValueError(f"this run has no step {place!r}")
        yield
        recording.extend()
    phases = [str(step.phase) for step in recording.steps(round)]
    if phase is None:
        return round, len(phases) - 1
    if phase not in phases:
        raise ValueError(f"round {round} has no phase {phase!r}")
    return round, phases.index(phase)


def _recorded_round(name: str, recording: Recording) -> int | None:
    """Return the first round of this name, or None if the recording has none so far."""
    if name == "end":
        return len(recording) - 1 if recording.complete else None
    if name == "solved":
        return next((round for round, step in recording.kept if step.ci == 0), None)
    if name.upper() in Kind.__members__:
        kind = Kind[name.upper()]
        return recording.kinds.index(kind) if kind in recording.kinds else None
    round = 0 if name == "start" else int(name)
    return round if round < len(recording) else None
