"""Links and files going out. Each method is a job for the player's thread."""

import io
import re
from collections.abc import Callable
from pathlib import PurePath

import numpy as np

from ...core import checks
from ...datasets.files import File
from ...datasets.images import png
from .. import exports, recipe, saving, turns
from ..recording import Kind
from ..source import OWN
from . import stage, standalone
from .theatre import Theatre

FILM_STEPS = 60


class Takeaway:
    def __init__(self, view: Theatre, arrived: Callable[[], list[File]]) -> None:
        self._view, self._arrived = view, arrived

    def _give(self, ending: str, content: bytes | None) -> None:
        source = self._view.lanes[0].source
        stem = re.sub(r"[^\w-]+", "-", source.name if source.entry else PurePath(source.title).stem).strip("-")[:60]
        self._view.publish(notice=None)
        self._view.tell(download={"name": (stem or "data") + ending, "content": content})

    def take(self, what: str) -> None:
        view = self._view
        view.player.command("pause")
        lane, moment, data = view.lanes[0], view.playhead.moments()[0], view.lanes[0].source.data
        if what == "link":
            view.tell(link={"text": saving.link(view.settings, lane, moment), "own": view.settings["data"] == OWN})
            return
        view.publish(notice={"text": "Making the file", "busy": True})
        image, kept = lane.source.image, moment.kept
        ending, make = {
            "run": (".randomswap", lambda: saving.saved(view.settings, lane, moment)),
            "labels": ("-labels.csv", lambda: exports.labels(data, moment.labels(moment.step))),
            "centroids": ("-centroids.csv", lambda: exports.centroids(data, moment.step)),
            "history": ("-history.csv", lambda: exports.history(lane, view.playhead.judged)),
            "python": ("-run.py", lambda: recipe.lines(lane).encode()),
            "image": ("-quantised.png", lambda: image and png(image.rebuilt(kept.centroids, moment.labels(kept)))),
            "stage": ("-stage.png", lambda: None),  # the browser has it
        }[what]
        self._give(ending, make())

    def film(self, stretch: list[int]) -> None:
        """Send the steps of a GIF: all of a short stretch, else those that changed the solution, else their ends."""
        view, lane = self._view, self._view.lanes[0]
        view.player.command("pause")
        first = checks.integer(f"the first {lane.algorithm.round}", stretch[0], 0)
        last, recording = checks.integer(f"the last {lane.algorithm.round}", stretch[1], first), lane.recording
        while len(recording) <= last and not recording.complete:
            turns.pace()
            recording.extend()
        rounds = list(range(min(first, len(recording) - 1), min(last + 1, len(recording))))
        for least in (None, Kind.ACCEPTED, Kind.SUCCESSFUL):
            chosen = [r for r in rounds if least is None or r == rounds[0] or recording.kinds[r] >= least]
            places = [(r, phase) for r in chosen[:FILM_STEPS] for phase in range(len(recording.steps(r)))]
            if len(places) <= FILM_STEPS and (len(chosen) > 1 or least is None):
                break
        else:
            ends = sorted(
                {rounds[0], *(kept.round for kept in recording.kept if rounds[0] <= kept.round <= rounds[-1])}
            )
            places = [
                (ends[i], len(recording.steps(ends[i])) - 1)
                for i in np.unique(np.linspace(0, len(ends) - 1, FILM_STEPS, dtype=int))
            ]
        ending = rounds[-1], len(recording.steps(rounds[-1])) - 1
        places += [ending] * (ending not in places)
        view.tell(film=[stage.frame(lane, recording.moment(*place)) for place in places])

    def page(self, last: int) -> None:
        view, said = self._view, -1

        def working(share: float) -> None:
            nonlocal said
            turns.pace()
            if said != (said := int(20 * share)):
                view.publish(notice={"text": f"Making the page, {share:.0%}", "busy": True})

        view.player.command("pause")
        last = checks.integer(f"the last {view.lanes[0].algorithm.round}", last, 0)
        self._give(".html", standalone.page(view.lanes[0], view.settings, last, working))

    def gif(self, milliseconds: list[int]) -> None:
        """Join the pictures that the browser painted of those steps."""
        from PIL import Image

        self._view.publish(notice={"text": "Making the GIF", "busy": True})
        frames = [Image.open(io.BytesIO(file.content), formats=["PNG"]) for file in self._arrived()[: 6 * FILM_STEPS]]
        if any(max(frame.size) > 1000 for frame in frames):
            raise ValueError("the pictures of a GIF may be 1,000 pixels wide")
        sample = np.vstack([np.asarray(frame.convert("RGB")) for frame in frames[:: 1 + len(frames) // 6]])
        colours = Image.fromarray(sample).quantize(255, Image.Quantize.FASTOCTREE)  # one palette, or it flickers
        first, *rest = (frame.convert("RGB").quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
        first.save(file := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)
        self._give(".gif", file.getvalue())
