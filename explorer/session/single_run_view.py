"""The base class of the views that show one run, which a visitor may take in hand."""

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
from .history import History, UndoStep, make_reachable, undo_step
from .notices import Throttle
from .playback_view import FIRST_STEP, PlaybackView, Where
from .scheduler import Aside
from .view import Replies, Visit

MAP_INTERVAL = 0.06  # seconds between the parts of a map of swaps


class SingleRunView(PlaybackView):
    """A `PlaybackView` of the one algorithm that the settings name. `ExploreView` and `LearnView` are built on it.

    It adds swaps and starts by hand, the map of good swaps, Undo and Redo, and the picture that an image's
    centroids rebuild. A subclass must provide `form`, `bookmark` and `resume`. It may extend `on_steps_shown`, and
    override `shows_results`.
    """

    def __init__(self, visit: Visit, settings: Settings) -> None:
        super().__init__(visit, settings)
        self.history = History()
        self._instead_of_history: Callable[[UndoStep], object] | None = None  # see `load_unrecorded`
        self._probes: Floats | None = None  # the places of the map on screen
        self._pictured_solution: object = None  # identifies the solution whose picture is on screen
        self.handlers |= {
            SwapCentroid: self._swap_centroid,
            MapSwaps: self._map_swaps,
            PlaceCentroid: self._place_centroid,
            Undo: self._undo,
            StepsShown: self._steps_shown,
        }

    @property
    def shows_results(self) -> bool:
        """Whether the view is telling what is in the data, and not playing the run."""
        return False

    def algorithms(self, values: Values) -> list[str]:
        return [values["algorithm"]]

    def change(self, changes: Values, where: Where = FIRST_STEP) -> Replies:
        """An image that has fewer distinct points than k gets as many clusters as it can have, and not a refusal."""
        k = changes.get("k")
        if self.runs and changes.keys() == {"k"} and isinstance(k, int) and 0 < k <= MAX_K:
            source = self.run.source
            if source.image:
                distinct = validation.distinct(source.engine, k)
                if distinct < k:
                    yield from super().change({"k": distinct}, where)
                    yield Notice(source.image.too_few(distinct))
                    return
        yield from super().change(changes, where)

    # An image's picture.

    def is_watched(self) -> bool:
        return bool(self.run.source.image) or super().is_watched()

    def scenery(self, source: Source, projection: Projection) -> Replies:
        self._pictured_solution = None
        original = quantised.original(source.image, source.name == "bridge") if source.image else None
        yield structs.replace(scene(source, projection), original=original)

    def on_steps_shown(self, moments: list[Moment]) -> Replies:
        """React to the steps that the player has shown, of which the last is still on screen.

        It is called only if `is_watched` is true.
        """
        image = self.run.source.image
        kept = moments[-1].kept
        if not image:
            return
        solution = (kept.centroids.tobytes(), kept.sse)
        if solution == self._pictured_solution:
            return
        self._pictured_solution = solution

        def picture(moment: Moment) -> Replies:
            yield quantised.rebuilt(image, moment)

        yield self.aside("picture", picture(moments[-1]))

    def _steps_shown(self, request: StepsShown) -> Replies:
        if self.runs and request.places and request.serial == self.feed.serial:
            moments = [self.run.recording.moment(*place) for place in request.places]
            yield from self.on_steps_shown(moments)

    # By hand.

    def go_to_swap_start(self) -> Moment:
        """Move `place` to the step that a swap by hand would start from, and return that step."""
        self.place = self.run.held(self.moment)
        return self.moment

    def _data_position(self, on_stage: tuple[float, float]) -> list[float]:
        """Turn a place on the stage into one in the data: beyond two dimensions, the point that is drawn nearest."""
        projection = self.feed.view
        spot = validation.numbers("the place", on_stage).reshape(1, 2)
        if projection.flat:
            return projection.back(spot)[0].tolist()
        nearest = _nearest_row(projection.points, spot)
        return self.run.source.data.points[projection.rows][nearest].tolist()

    def _swap_centroid(self, request: SwapCentroid) -> Replies:
        if self._probes is not None and request.probe is not None and request.probe < len(self._probes):
            position = self._probes[request.probe].tolist()
        else:
            position = self._data_position(request.place)
        return self.swap(request.centroid, position)

    def swap(self, centroid: int, position: list[float]) -> Replies:
        """Make the next trial move this centroid to this position in the data, and play that trial slowly.

        If the algorithm takes no swaps, its centroids become the start of one that does.
        """
        moment = self.go_to_swap_start()
        step = moment.step
        algorithm = self.run.algorithm
        if algorithm.resume or algorithm.hands_over_to:
            round = moment.context.round + 1
            trial = step.trials + 1
            earlier_swaps = [swap for swap in self.shown["chosen"] if swap[0] < trial]
            changes: Values = {"chosen": [*earlier_swaps, [trial, centroid, position]], "swap_after": round - trial}
            if algorithm.hands_over_to:
                changes["algorithm"] = algorithm.hands_over_to
        else:
            round = 1
            start = step.centroids.tolist()
            changes = {"algorithm": BY_HAND.name, "start": start, "chosen": [[1, centroid, position]]}
            changes["before_swap"] = [self.shown["k"], self.shown["start"]]
        yield from self.change(changes, (round, 0))
        yield Play((round, LAST), slowly=True)

    def _map_swaps(self, request: MapSwaps) -> Replies:
        if request.centroid is None:
            yield Aside("map")
            return
        source = self.run.source
        projection = self.feed.view
        step = self.go_to_swap_start().step
        index = validation.integer("the centroid", request.centroid, 0, len(step.centroids) - 1)
        probes, gap = probing.places(source, projection, request.view)
        outcomes = probing.outcomes(self.run.swapper(step, index, self.shown["iterations"]), probes)
        self._probes = probes

        def fill_map() -> Replies:
            unsent = []
            throttle = Throttle(MAP_INTERVAL)
            for done, outcome in enumerate(outcomes, 1):
                unsent.append(int(outcome))
                yield
                if throttle.allows() or done == len(probes):
                    places = projection(probes[done - len(unsent) : done])
                    yield SwapMap(request.serial, gap, len(probes), places, unsent)
                    unsent = []

        yield self.aside("map", fill_map())

    def _place_centroid(self, edit: PlaceCentroid) -> Replies:
        start = [] if edit.afresh else self.run.recording.moment(0, LAST).step.centroids.tolist()
        index = edit.centroid
        if edit.was and start:  # edits that were still on their way may have changed its number
            index = _nearest_row(self.feed.view(np.array(start)), edit.was)
        placed = [self._data_position(edit.place)] if edit.place else []
        if index is None:
            start += placed
        else:
            start[index : index + 1] = placed  # which removes the centroid if it is given no place
        if not 0 < len(start) <= MAX_K:
            raise ValueError(f"a start needs from 1 to {MAX_K:,} centroids")
        return self.change({"start": start}, (0, LAST))

    # Undo and Redo.

    def on_loaded(self, before: Values, place: Place) -> None:
        way_back = undo_step(before, self.shown, place)
        self._probes = None
        if self._instead_of_history:
            self._instead_of_history(way_back)
        elif self._feed:  # the first load is no change
            self.history.record(way_back)

    def load_unrecorded(self, where: Where, instead: Callable[[UndoStep], object]) -> Replies:
        """Load without a new entry in the history. If the load succeeds, `instead` is called with that entry."""
        self._instead_of_history = instead
        try:
            yield from self.load(where)
        finally:
            self._instead_of_history = None

    def _undo(self, request: Undo) -> Replies:
        if request.redo:
            stack = self.history.future
            opposite = self.history.past
        else:
            stack = self.history.past
            opposite = self.history.future

        def move_entry(way_back: UndoStep) -> None:
            stack.pop()
            opposite.append(way_back)

        had_entries = bool(stack)
        make_reachable(stack, self.shown)
        if had_entries and not stack:
            yield self.form()
            yield Notice("That step was on a file that the page no longer has. Open the file again.")
        elif stack:
            self.settings.take(stack[-1].values)
            yield from self.load_unrecorded(stack[-1].place, move_entry)
        elif not request.redo and self.shown["chosen"]:  # swaps that came with a link have no history
            *earlier_swaps, last_swap = self.shown["chosen"]
            self.settings.take({"chosen": earlier_swaps})
            round = self.run.round_of(last_swap[0])
            yield from self.load_unrecorded((round - 1, LAST), opposite.append)


def _nearest_row(points: np.ndarray, spot: Floats | tuple[float, float]) -> int:
    return int(((points - spot) ** 2).sum(axis=1).argmin())
