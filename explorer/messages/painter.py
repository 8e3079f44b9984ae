"""How a step becomes a frame."""

import numpy as np

from ...core import Phase, Step
from ...core.arrays import Floats
from ...core.engine import Labelled, Solution
from ...core.engine.operations.full_search import votes
from ...core.run.driver import solution_of, tally_of
from ..algorithms.overlay import Overlay
from ..algorithms.run import AlgorithmRun
from ..runs.moment import LOSSES, VERDICTS, Moment, role
from ..runs.projection import MAX_DOTS, Projection
from ..settings.declarations import MAX_K
from .frames import Drawing, DrawnPartition, DrawnSwap, Frame, Marks, Numbers
from .scene import marked_truth
from .worksheet import worksheet

PICTURED = 50  # centroids at most
TRAIL_ROUNDS = 1000
TRAIL_POINTS = 3000  # in all, so that many centroids get short trails


class Painter:
    """Makes the frames of one run, as seen through one projection."""

    def __init__(self, run: AlgorithmRun, view: Projection) -> None:
        self.run = run
        self.view = view
        self._restored: tuple[Step, Drawing] | None = None  # what the last rejection went back to

    def frame(self, round: int, phase: int) -> Frame:
        run = self.run
        moment = self.run.recording.moment(round, phase)
        step = moment.step
        picture = run.picture(moment)
        hold = run.held(moment)
        if role(step) == Phase.REJECT and not run.algorithm.picture:  # most steps on screen are these
            if not (restored := self._restored) or restored[0] is not moment.before:
                restored = self._restored = moment.before, self._main(moment, picture)
            step = moment.before
            kept = moment.before
            drawing = restored[1]
        else:
            kept = moment.kept
            drawing = self._main(moment, picture)
        counts = moment.step.trials, step.accepted, step.successful
        trial_mse = None if kept is step else run.unit.bare(step.nmse)
        trial_ci = None if kept is step or moment.context.swap else step.ci  # wherever the rings are the attempt's
        return Frame(
            *moment.place,
            moment.phases,
            step.nmse,
            run.caption(moment),
            run.line(moment),
            Numbers(run.unit.bare(kept.nmse), kept.ci, *counts, trial_mse, trial_ci, run.counters(moment)),
            self._marks(moment, picture),
            drawing,
            insets=dict(self._inset(moment, *inset) for inset in picture.insets.items()),
            worksheet=worksheet(run.source, moment, picture.relabels),
            hold=None if hold == moment.place else hold,
            onward=run.onward(moment),
        )

    def _marks(self, moment: Moment, picture: Overlay) -> Marks:
        view = self.view
        phase = role(moment.step)
        swap = moment.context.swap
        marks = Marks(focus=picture.focus, jumps=picture.jumps, trails=[view(places) for places in _trails(moment)])
        marks.shapes = [(view(s.places), s.cluster, s.radius / view.scale, s.ends) for s in picture.shapes]
        if phase in VERDICTS:
            marks.verdict = moment.kind.name.lower()
            marks.badge = marks.verdict if swap else self.run.algorithm.badges[phase in LOSSES]
        if swap:
            marks.swap = DrawnSwap(swap.centroid, *view(np.array([swap.origin, swap.position])).tolist())
            marks.focus = None if phase in LOSSES else swap.centroid
            marks.flyer = None if moment.phase else swap.centroid
        return marks

    def _main(self, moment: Moment, picture: Overlay) -> Drawing:
        step = moment.step
        truth = marked_truth(self.run)
        drawn = moment.before if role(step) == Phase.REJECT else step  # the same solution, whose labels are at hand
        drawing = self._drawing(moment, solution_of(drawn), tally_of(drawn), picture)
        judged = moment.kept if moment.context.swap else step
        # While their number is on its way to k, nearly every cluster is missed or crowded, and rings would say nothing.
        settled = step.phase == Phase.DONE or (len(judged.centroids) == self.run.k and role(step) != Phase.SEED)
        if truth is not None and settled:
            claims = votes(judged.centroids, truth)
            spare = np.flatnonzero(votes(truth, judged.centroids) == 0)
            decisive = len(spare) > np.sum(claims == 0) and len(judged.centroids) <= len(truth)
            drawing.claims = claims.astype(np.int32)
            drawing.spare = spare.tolist() * bool(decisive and judged is step)
        return drawing

    def _inset(self, moment: Moment, title: str, solution: Solution) -> tuple[str, Drawing]:
        tally = solution.light().tally
        mse = self.run.unit.full(solution.engine.nmse(float(tally[0].sum())))
        return f"{title}: MSE {mse}", self._drawing(moment, solution, tally, Overlay())

    def _drawing(self, moment: Moment, solution: Solution, tally: Floats, picture: Overlay) -> Drawing:
        view = self.view
        scale = solution.engine.scale
        image = self.run.source.image
        crowd = len(solution.centroids) > 2 * MAX_K
        notes = [picture.legend] * bool(picture.legend)
        drawing = Drawing(self._partition(solution, crowd))
        if crowd:
            notes.append(f"{len(solution.centroids):,} centroids are too many to draw")
        else:
            drawing.errors, drawing.sizes = tally * scale
            drawing.weights = None if solution.weights is None else solution.weights * scale
            drawing.ids = None if solution.ids is None else solution.ids.astype(np.int32)
            if image and image.way == "colours":  # short of white and black, the stage's own
                drawing.colours = np.rint(30 + 0.76 * solution.centroids).astype(int).tolist()
            if not image and (squares := self.run.source.pictures) and len(solution.centroids) <= PICTURED:
                shades = squares.shades(self.run.source.preparation.in_own_units(solution.centroids))
                drawing.pictures = shades[:, :: (skip := 1 + squares.side // 40), ::skip].ravel()
        looks = picture.opacity is not None or picture.hollow is not None
        if view.binned and not looks and not isinstance(solution, Labelled):  # the cells tell every label
            if picture.relabels and not isinstance(before := solution_of(moment.before), Labelled):
                drawing.before = self._partition(before, False)
        else:
            drawing.stride = -(-len(view.points) // MAX_DOTS)
            notes += [f"A sample: one point in {drawing.stride}"] * (drawing.stride > 1)
            self._dots(drawing, moment, solution, picture, crowd)
        drawing.legend = ". ".join(notes)
        return drawing

    def _dots(self, drawing: Drawing, moment: Moment, solution: Solution, picture: Overlay, crowd: bool) -> None:
        def shown(values: np.ndarray) -> np.ndarray:
            return values[self.view.rows][:: drawing.stride]

        labels = shown(moment.labelling(solution))
        if crowd:  # places in the palette, as `tints` in the browser has them
            labels = self.run.k + (labels if solution.ids is None else solution.ids[labels]) % 997
        changed = shown(moment.changed) if picture.relabels and not crowd else 0
        drawing.labels = (2 * labels + changed).astype(np.uint16)
        if picture.opacity is not None or picture.hollow is not None:
            opacity = 80 * (np.ones(len(labels)) if picture.opacity is None else shown(picture.opacity))
            drawing.looks = (opacity + (0 if picture.hollow is None else 128 * shown(picture.hollow))).astype(np.uint8)

    def _partition(self, solution: Solution, crowd: bool) -> DrawnPartition:
        sites = None if isinstance(solution, Labelled) or not self.view.flat else self.view(solution.sites)
        return DrawnPartition(self.view(solution.centroids[: 0 if crowd else None]), sites, solution.released)


def _trails(moment: Moment) -> list[Floats]:
    """Where the centroids have been: in this attempt, or in the k-means that is under way."""
    step = moment.step
    if role(step) in LOSSES or moment.solution.ids is not None:
        return []
    if moment.in_attempt:
        stops = (solution_of(s).centroids for s in moment.so_far if len(s.centroids) == len(step.centroids))
        path = list({id(centroids): centroids for centroids in stops}.values())  # a step that moves none shares them
    else:
        path = [step.centroids]
        for _, kept in reversed(moment.earlier[-TRAIL_ROUNDS:]):
            if role(kept) in VERDICTS or kept.trials != step.trials or len(kept.centroids) != len(step.centroids):
                break
            path.insert(0, kept.centroids)
    return path[: -1 : 1 + len(path) * len(step.centroids) // TRAIL_POINTS]
