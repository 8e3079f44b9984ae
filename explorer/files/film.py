"""A stretch of a run as a GIF. The browser paints its pictures."""

import io

import numpy as np
from PIL import Image

from ...datasets.files import File
from ..runs.moment import Kind
from ..runs.recording import Place, Recording
from ..runs.work import Work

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


def gif(pictures: list[File], milliseconds: list[int]) -> Work[bytes]:
    frames = [Image.open(io.BytesIO(file.content), formats=["PNG"]) for file in pictures[: 6 * STEPS]]
    if any(max(frame.size) > 1000 for frame in frames):
        raise ValueError("the pictures of a GIF may be 1,000 pixels wide")
    sample = np.vstack([np.asarray(frame.convert("RGB")) for frame in frames[:: 1 + len(frames) // 6]])
    colours = Image.fromarray(sample).quantize(255, Image.Quantize.FASTOCTREE)  # one palette, or it flickers
    shots = []
    for frame in frames:
        yield shots.append(frame.convert("RGB").quantize(palette=colours, dither=Image.Dither.NONE))
    shots[0].save(file := io.BytesIO(), "GIF", save_all=True, append_images=shots[1:], duration=milliseconds, loop=0)
    return file.getvalue()
