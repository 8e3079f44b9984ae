"""Steps by name, such as `end`, `3 assign` or `successful swap`."""

from typing import Any

from ...core import Phase
from ..runs.long_work import Work
from ..runs.moment import Kind
from ..runs.recording import Place, Recording

NAMES = ("start", "end", "solved", "rejected", "accepted", "successful")


def parts(place: Any, custom: bool = False) -> tuple[str, str | None]:
    """A user's `custom` algorithm may call its phases anything."""
    round, *phases = str(place).split(maxsplit=1) or [""]
    if not (round.isdecimal() or round in NAMES) or not (custom or set(phases) <= set(Phase)):
        raise ValueError(f"{place!r} is no step; write a round or one of {', '.join(NAMES)}, and perhaps a phase")
    return round, next(iter(phases), None)


def find(place: str, recording: Recording) -> Work[Place]:
    """Its round and phase. Without a phase it is the round's last."""
    name, phase = parts(place, custom=True)
    while (round := _round(name, recording)) is None:
        if recording.complete:
            raise recording.mistake or ValueError(f"this run has no step {place!r}")
        yield
        recording.extend()
    phases = [str(step.phase) for step in recording.steps(round)]
    if phase and phase not in phases:
        raise ValueError(f"round {round} has no phase {phase!r}")
    return round, phases.index(phase) if phase else len(phases) - 1


def _round(name: str, recording: Recording) -> int | None:
    if name == "end":
        return len(recording) - 1 if recording.complete else None
    if name == "solved":
        return next((round for round, step in recording.kept if step.ci == 0), None)
    if name.upper() in Kind.__members__:
        return recording.kinds.index(kind) if (kind := Kind[name.upper()]) in recording.kinds else None
    return round if (round := 0 if name == "start" else int(name)) < len(recording) else None
