"""What a visitor does on the stage. Each method is a job for the player's thread; places are the stage's."""

from collections.abc import Iterator
from functools import partial
from time import monotonic
from typing import Any

from ...core import Phase, checks
from ...core.arrays import Floats
from .. import probing
from ..playhead import LAST
from ..recording import Kind, Moment
from ..store import MAX_K
from .theatre import Cue, Theatre


class Hands:
    def __init__(self, view: Theatre) -> None:
        self._view = view
        self._probes: Floats | None = None  # the places of the map on screen

    def held(self) -> Moment:
        """Stop at a solution that a swap can start from: in Random Swap, the one before the trial under way.

        A trial of the visitor's own is seen through instead, so that the next swap does not wipe it out.
        """
        self._view.player.command("pause")
        playhead, run = self._view.playhead, self._view.runs[0]
        if playhead.moments()[0].step.phase == Phase.SEED:
            playhead.go(0, LAST)
        elif run.takes_swaps and not playhead.round_is_over:
            playhead.go(playhead.round - (playhead.round not in run.chosen), LAST)
        return playhead.moments()[0]

    def _position(self, place: Any) -> list[float]:
        """With more than two dimensions, the point that is drawn nearest."""
        source, place = self._view.runs[0].source, checks.numbers("the place", place).reshape(1, 2)
        view = source.projection
        if view.flat:
            return view.back(place)[0].tolist()
        return source.data.points[view.rows][((view.points - place) ** 2).sum(axis=1).argmin()].tolist()

    def grab(self, _: Any) -> None:
        self.held()

    def swap(self, move: dict[str, Any]) -> None:
        probes, probe = self._probes, move.get("probe")
        position = self._position(move["place"]) if probe is None or probes is None else probes[probe].tolist()
        self.make(move["centroid"], position)

    def make(self, centroid: int, position: list[float]) -> None:
        """Another algorithm's centroids become the start of Random Swap."""
        step, run = self.held().step, self._view.runs[0]
        swap = [trial := step.trials + 1 if run.takes_swaps else 1, centroid, position]
        if run.takes_swaps:
            changes = {"chosen": [*(earlier for earlier in self._view.settings["chosen"] if earlier[0] < trial), swap]}
        else:
            changes = {"algorithm": "random_swap", "start": step.centroids.tolist(), "chosen": [swap]}
        self._probes = None
        self._view.change(changes, Cue(place=(trial, 0), watch=True))

    def probe(self, wish: dict[str, Any] | None) -> None:
        """Map where a centroid would help, or with None stop."""
        self._probes = None
        if wish:
            centroids, source = self.held().step.centroids, self._view.runs[0].source
            index = checks.integer("the centroid", wish["centroid"], 0, len(centroids) - 1)
            self._probes, gap = probing.places(source, wish["view"])
            trials = probing.outcomes(source, centroids, index, self._probes, self._view.settings["iterations"])
            self._map(self._probes, trials, 0, {"serial": wish["serial"], "gap": gap, "total": len(self._probes)})

    def _map(self, probes: Floats, trials: Iterator[Kind], first: int, facts: dict[str, Any]) -> None:
        if probes is not self._probes:
            return
        kinds, until = [], monotonic() + 0.06
        while monotonic() < until and (kind := next(trials, None)):
            kinds.append(int(kind))
        places = self._view.runs[0].source.projection(probes[first : (done := first + len(kinds))])
        self._view.tell(map=facts | {"places": places.tolist(), "kinds": kinds})
        if done < len(probes):
            self._view.player.submit(partial(self._map, probes, trials, done, facts))

    def begin(self, _: Any) -> None:
        """Show the start, for placing its centroids."""
        self._view.player.command("pause")
        self._view.playhead.go(0, LAST)

    def place(self, edit: dict[str, Any]) -> None:
        """Move a starting centroid, add one where none is named, or remove one that is given no place."""
        run, index = self._view.runs[0], edit.get("centroid")
        start = [] if edit.get("afresh") else run.recording.steps(0)[-1].centroids.tolist()
        spot = slice(len(start), None) if index is None else slice(index, index + 1)
        start[spot] = [self._position(edit["place"])] if edit.get("place") else []
        if not 0 < len(start) <= MAX_K:
            raise ValueError(f"a start needs from 1 to {MAX_K:,} centroids")
        self._view.change({"start": start}, Cue(place=(0, LAST)))

    def undo(self, _: Any) -> None:
        view = self._view
        if view.undoable:
            settings, place = view.undoable.pop()
            view.store.restore(settings)
            view.prepare(Cue(place=place, undoes=True))
        elif chosen := view.settings["chosen"]:  # from a link
            view.change({"chosen": chosen[:-1]}, Cue(place=(chosen[-1][0] - 1, LAST), undoes=True))
