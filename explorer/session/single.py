"""A view of one run, which a visitor may take in hand."""

from collections.abc import Callable

import numpy as np
from msgspec import structs

from ...core import validation
from ...core.arrays import Floats
from ..algorithms import BY_HAND
from ..messages import quantised
from ..messages.replies import Notice, Play, SwapMap
from ..messages.requests import MapSwaps, PlaceCentroid, StepsShown, SwapCentroid, Undo
from ..messages.scene import scene
from ..runs import probing
from ..runs.moment import Moment
from ..runs.projection import Projection
from ..runs.recording import LAST, Place
from ..runs.source import Source
from ..settings.declarations import MAX_K, Settings
from ..settings.groups import Values
from .history import History, UndoStep, between
from .playback import PlaybackView, Where
from .scheduler import Aside
from .view import Every, Replies, Visit


class SingleRunView(PlaybackView):
    def __init__(self, visit: Visit, settings: Settings) -> None:
        super().__init__(visit, settings)
        self.history = History()
        self._recorder: Callable[[UndoStep], object] | None = None
        self._probes: Floats | None = None  # the places of the map on screen
        self._rebuilt: object = None  # the solution whose picture is on screen
        self.handlers |= {SwapCentroid: self._swap, MapSwaps: self._map, PlaceCentroid: self._place}
        self.handlers |= {Undo: self._undo, StepsShown: self._steps_shown}

    @property
    def describes(self) -> bool:
        """Whether the view tells what is in the data, and does not play the run."""
        return False

    def algorithms(self, values: Values) -> list[str]:
        return [values["algorithm"]]

    def is_watched(self) -> bool:
        return bool(self.run.source.image) or super().is_watched()

    def scenery(self, source: Source, view: Projection) -> Replies:
        self._rebuilt = None
        original = source.image and quantised.original(source.image, source.name == "bridge")
        yield structs.replace(scene(source, view), original=original)

    def seen(self, moments: list[Moment]) -> Replies:
        """These steps have been on screen, and the last still is."""
        image = self.run.source.image
        kept = moments[-1].kept
        if image and (solution := (kept.centroids.tobytes(), kept.sse)) != self._rebuilt:
            self._rebuilt = solution
            yield self.aside("picture", (quantised.rebuilt(image, moment) for moment in moments[-1:]))

    def _steps_shown(self, request: StepsShown) -> Replies:
        if self.runs and request.places and request.serial == self.feed.serial:
            yield from self.seen([self.run.recording.moment(*place) for place in request.places])

    def held(self) -> Moment:
        self.place = self.run.held(self.moment)
        return self.moment

    def _position(self, place: tuple[float, float]) -> list[float]:
        """With more than two dimensions, the point that is drawn nearest."""
        view = self.feed.view
        spot = validation.numbers("the place", place).reshape(1, 2)
        if view.flat:
            return view.back(spot)[0].tolist()
        return self.run.source.data.points[view.rows][((view.points - spot) ** 2).sum(axis=1).argmin()].tolist()

    def _swap(self, request: SwapCentroid) -> Replies:
        probes, probe = self._probes, request.probe
        exact = probes is not None and probe is not None and probes[probe:][:1].tolist()
        return self.swap(request.centroid, exact[0] if exact else self._position(request.place))

    def swap(self, centroid: int, position: list[float]) -> Replies:
        """Another algorithm's centroids become the start of one that takes swaps."""
        step = self.held().step
        takes_swaps = self.run.algorithm.resume
        swap = [trial := step.trials + 1 if takes_swaps else 1, centroid, position]
        if takes_swaps:
            changes = {"chosen": [*(earlier for earlier in self.shown["chosen"] if earlier[0] < trial), swap]}
        else:
            changes = {"algorithm": BY_HAND.name, "start": step.centroids.tolist(), "chosen": [swap]}
        yield from self.change(changes, (trial, 0))
        yield Play((trial, LAST), slowly=True)

    def _map(self, request: MapSwaps) -> Replies:
        if request.centroid is None:
            yield Aside("map")
            return
        source = self.run.source
        view = self.feed.view
        centroids = self.held().step.centroids
        index = validation.integer("the centroid", request.centroid, 0, len(centroids) - 1)
        probes, gap = probing.places(source, view, request.view)
        self._probes, trials = probes, probing.outcomes(source, centroids, index, probes, self.shown["iterations"])

        def fill() -> Replies:
            kinds = []
            often = Every(0.06)
            for done, kind in enumerate(trials, 1):
                yield kinds.append(int(kind))
                if often or done == len(probes):
                    yield SwapMap(request.serial, gap, len(probes), view(probes[done - len(kinds) : done]), kinds)
                    kinds = []

        yield self.aside("map", fill())

    def _place(self, edit: PlaceCentroid) -> Replies:
        start = [] if edit.afresh else self.run.recording.moment(0, LAST).step.centroids.tolist()
        index = edit.centroid
        if edit.was and start:  # edits that were still on their way may have changed its number
            index = int(((self.feed.view(np.array(start)) - edit.was) ** 2).sum(axis=1).argmin())
        spot = slice(len(start), None) if index is None else slice(index, index + 1)
        start[spot] = [self._position(edit.place)] if edit.place else []
        if not 0 < len(start) <= MAX_K:
            raise ValueError(f"a start needs from 1 to {MAX_K:,} centroids")
        return self.change({"start": start}, (0, LAST))

    def change(self, changes: Values, where: Where = (0, 0)) -> Replies:
        """Another seed or algorithm gives back the start and the k that a swap by hand has borrowed."""
        gives_back = changes.keys() & {"seed", "algorithm"} and "start" not in changes
        changes, k = self.history.borrowed() | changes if gives_back else changes, changes.get("k")
        source = self.run.source if self.runs and changes.keys() == {"k"} and isinstance(k, int) else None
        if source and source.image and k and 0 < k <= MAX_K and (fewer := validation.distinct(source.engine, k)) < k:
            yield from super().change({"k": fewer}, where)
            yield Notice(source.image.too_few(fewer))
        else:
            yield from super().change(changes, where)

    def loaded(self, before: Values, place: Place) -> None:
        entry = between(before, self.shown, place)
        self._probes = None
        if self._recorder:
            self._recorder(entry)
        elif self._feed:
            self.history.record(entry)

    def load_unrecorded(self, where: Where, instead: Callable[[UndoStep], object]) -> Replies:
        """The change is no new entry of the history, and goes to `instead`."""
        self._recorder = instead
        try:
            yield from self.load(where)
        finally:
            self._recorder = None

    def _undo(self, request: Undo) -> Replies:
        source, target = (self.history.past, self.history.future)[:: -1 if request.redo else 1]
        if source:
            self.settings.take(source[-1].values)
            yield from self.load_unrecorded(source[-1].place, lambda entry: (source.pop(), target.append(entry)))
        elif not request.redo and (chosen := self.shown["chosen"]):  # from a link
            self.settings.take({"chosen": chosen[:-1]})
            yield from self.load_unrecorded((chosen[-1][0] - 1, LAST), target.append)
