"""How a step becomes a frame."""

import math

import numpy as np

from ...core import Phase, Step
from ...core.arrays import Floats
from ...core.engine import Labelled, Solution
from ...core.engine.gaussians import Mixture
from ...core.engine.operations.full_search import votes
from ...core.engine.operations.mixture_fit import MixtureSolution
from ...core.run.driver import solution_of, tally_of
from ..algorithms.overlay import Overlay
from ..algorithms.run import AlgorithmRun
from ..runs.moment import LOSSES, VERDICTS, Moment, role
from ..runs.projection import MAX_DOTS, Projection
from ..settings.declarations import MAX_K
from . import ellipses
from .frames import HOLLOW, USUAL_OPACITY, Drawing, DrawnPartition, DrawnSwap, Frame, Marks, Numbers
from .scene import marked_truth
from .trails import trails
from .worksheet import worksheet

MOST_DRAWN = 2 * MAX_K  # centroids. More than these are a crowd, which is not drawn
CROWD_TINTS = 997  # as in `frontend/stage/stage.ts`
MOST_PICTURED = 50  # centroids that are drawn as small pictures
PICTURE_SIDE = 40  # pixels. A larger picture is thinned out to below this


class Painter:
    """Makes the frames of one run, as seen through one projection."""

    def __init__(self, run: AlgorithmRun, view: Projection) -> None:
        self.run = run
        self.view = view
        self._restored: tuple[Step, Drawing] | None = None  # what the last rejection went back to
        self._blend: tuple[Mixture, ellipses.Blend] | None = None  # the latest, which the next step may share

    def frame(self, round: int, phase: int) -> Frame:
        """Make the frame of a step that has been recorded.

        Args:
            round: The number of its round. One past those that are recorded means the last of them.
            phase: Its number within the round. One past the round's end means the last step.
        """
        run = self.run
        moment = run.recording.moment(round, phase)
        picture = run.picture(moment)
        if role(moment.step) == Phase.REJECT and not run.algorithm.picture:
            # Most steps on screen are these. All that they show was worked out for the solution that they go back to.
            shown = kept = moment.before
            drawing = self._restored_drawing(moment, picture)
        else:
            shown = moment.step
            kept = moment.kept
            drawing = self._main_drawing(moment, picture)
        hold = run.held(moment)
        return Frame(
            round=moment.round,
            phase=moment.phase,
            phases=moment.phases,
            nmse=shown.nmse,
            caption=run.caption(moment),
            line=run.line(moment),
            numbers=self._numbers(moment, shown, kept),
            marks=self._marks(moment, picture),
            drawing=drawing,
            insets=self._insets(moment, picture),
            worksheet=worksheet(run.source, moment, picture.relabels),
            hold=None if hold == moment.place else hold,
            onward=run.onward(moment),
        )

    def _numbers(self, moment: Moment, shown: Step, kept: Step) -> Numbers:
        numbers = Numbers(
            objective=self._written_objective(kept),
            ci=kept.ci,
            trials=moment.step.trials,
            accepted=shown.accepted,
            successful=shown.successful,
            counters=self.run.counters(moment),
        )
        if shown is not kept:
            numbers.trial_objective = self._written_objective(shown)
            if not moment.context.swap:  # during a swap the rings are the kept solution's, and CI goes with them
                numbers.trial_ci = shown.ci
        return numbers

    def _written_objective(self, step: Step) -> str:
        name, value, _ = step.objective
        is_placed = name == self.run.objective.name  # the seeds of a mixture have no likelihood yet
        return self.run.unit.bare(value) if is_placed else "–"

    def _marks(self, moment: Moment, picture: Overlay) -> Marks:
        view = self.view
        marks = Marks(
            focus=picture.focus,
            jumps=picture.jumps,
            trails=[view(centroids) for centroids in trails(moment)],
            shapes=[
                (view(shape.places), shape.cluster, shape.radius / view.scale, shape.ends) for shape in picture.shapes
            ],
        )
        step_role = role(moment.step)
        is_loss = step_role in LOSSES
        swap = moment.context.swap
        if step_role in VERDICTS:
            marks.verdict = moment.kind.name.lower()
            if swap:
                marks.badge = marks.verdict
            else:
                gain_badge, loss_badge = self.run.algorithm.badges
                marks.badge = loss_badge if is_loss else gain_badge
        if swap:
            origin, position = view(np.array([swap.origin, swap.position])).tolist()
            marks.swap = DrawnSwap(swap.centroid, origin, position)
            marks.focus = None if is_loss else swap.centroid
            marks.flyer = swap.centroid if moment.phase == 0 else None
        return marks

    def _restored_drawing(self, moment: Moment, picture: Overlay) -> Drawing:
        """Return the drawing of a rejection, which is one object for all that go back to the same solution."""
        restored = self._restored
        if restored is None or restored[0] is not moment.before:
            restored = moment.before, self._main_drawing(moment, picture)
            self._restored = restored
        return restored[1]

    def _main_drawing(self, moment: Moment, picture: Overlay) -> Drawing:
        step = moment.step
        drawn = moment.before if role(step) == Phase.REJECT else step  # the same solution, whose labels are at hand
        drawing = self._drawing(moment, solution_of(drawn), tally_of(drawn), picture)
        truth = marked_truth(self.run)
        if truth is not None:
            self._add_rings(drawing, moment, truth)
        return drawing

    def _add_rings(self, drawing: Drawing, moment: Moment, truth: Floats) -> None:
        """Mark the true clusters that are missed or crowded, and the centroids that are spare."""
        step = moment.step
        judged = moment.kept if moment.context.swap else step
        centroids = judged.centroids
        # While their number is on its way to k, nearly every cluster is missed or crowded, and rings would say nothing.
        is_on_its_way = len(centroids) != self.run.k or role(step) == Phase.SEED
        if is_on_its_way and step.phase != Phase.DONE:
            return
        claims = votes(centroids, truth)
        drawing.claims = claims.astype(np.int32)
        if judged is step and len(centroids) <= len(truth):
            spare = np.flatnonzero(votes(truth, centroids) == 0)  # no true cluster has these as its nearest
            if len(spare) > np.sum(claims == 0):  # then it is they that decide CI
                drawing.spare = spare.tolist()

    def _insets(self, moment: Moment, picture: Overlay) -> dict[str, Drawing]:
        insets = {}
        for title, solution in picture.insets.items():
            tally = solution.light().tally
            errors, _ = tally
            mse = self.run.unit.full(solution.engine.nmse(float(errors.sum())))
            insets[f"{title}: MSE {mse}"] = self._drawing(moment, solution, tally, Overlay())
        return insets

    def _drawing(self, moment: Moment, solution: Solution, tally: Floats, picture: Overlay) -> Drawing:
        """Draw a solution. Its `tally` is each cluster's error and weight, shape (2, k)."""
        is_crowd = len(solution.centroids) > MOST_DRAWN
        drawing = Drawing(self._partition(solution, is_crowd))
        notes = [picture.legend] if picture.legend else []
        if is_crowd:
            notes.append(f"{len(solution.centroids):,} centroids are too many to draw")
        else:
            self._add_clusters(drawing, solution, tally)

        has_looks = picture.opacity is not None or picture.hollow is not None
        cells_tell_labels = self.view.binned and not has_looks and not isinstance(solution, Labelled)
        if not cells_tell_labels:
            drawing.stride = math.ceil(len(self.view.points) / MAX_DOTS)
            if drawing.stride > 1:
                notes.append(f"A sample: one point in {drawing.stride}")
            drawing.labels = self._dot_labels(moment, solution, picture.relabels, is_crowd, drawing.stride)
            if has_looks:
                drawing.looks = self._dot_looks(picture, len(drawing.labels), drawing.stride)
        elif picture.relabels:
            before = solution_of(moment.before)
            if not isinstance(before, Labelled):
                drawing.before = self._partition(before, is_crowd=False)
        if isinstance(solution, MixtureSolution):
            self._add_mixture(drawing, solution)
            notes.append(ellipses.LEGEND)
        drawing.legend = ". ".join(notes)
        return drawing

    def _partition(self, solution: Solution, is_crowd: bool) -> DrawnPartition:
        centroids = solution.centroids[:0] if is_crowd else solution.centroids
        has_cells = self.view.flat and not isinstance(solution, Labelled)
        sites = self.view(solution.sites) if has_cells else None
        return DrawnPartition(self.view(centroids), sites, solution.released)

    def _add_clusters(self, drawing: Drawing, solution: Solution, tally: Floats) -> None:
        """Add each cluster's numbers, and its own colour or picture where the data have such."""
        scale = solution.engine.scale
        drawing.errors, drawing.sizes = tally * scale
        if solution.weights is not None:
            drawing.weights = solution.weights * scale
        if solution.ids is not None:
            drawing.ids = solution.ids.astype(np.int32)

        source = self.run.source
        if source.image:
            if source.image.way == "colours":  # short of white and black, the stage's own
                drawing.colours = np.rint(30 + 0.76 * solution.centroids).astype(int).tolist()
        elif source.pictures and len(solution.centroids) <= MOST_PICTURED:
            shades = source.pictures.shades(source.preparation.in_own_units(solution.centroids))
            stride = 1 + source.pictures.side // PICTURE_SIDE
            drawing.pictures = shades[:, ::stride, ::stride].ravel()

    def _add_mixture(self, drawing: Drawing, solution: MixtureSolution) -> None:
        drawing.ellipses = ellipses.on_stage(solution.mixture, self.view)
        drawing.mixing = solution.mixture.mixing.astype(np.float32)
        blend = self._blend
        if blend is None or blend[0] is not solution.responsible:
            dots = self._of_dots(self.run.source.data.points, drawing.stride)
            blend = solution.responsible, ellipses.blend(solution.responsible, dots)
            self._blend = blend
        drawing.blend = blend[1]

    def _dot_labels(
        self, moment: Moment, solution: Solution, relabels: bool, is_crowd: bool, stride: int
    ) -> np.ndarray:
        """Return twice each dot's cluster, plus 1 if it has just changed."""
        labels = self._of_dots(moment.labelling(solution), stride)
        if is_crowd:  # then a label is a place in the palette
            ids = labels if solution.ids is None else solution.ids[labels]
            labels = self.run.k + ids % CROWD_TINTS
        codes = 2 * labels
        if relabels and not is_crowd:
            codes += self._of_dots(moment.changed, stride)
        return codes.astype(np.uint16)

    def _dot_looks(self, picture: Overlay, dots: int, stride: int) -> np.ndarray:
        """Return each dot's opacity, and whether it is hollow, in one byte."""
        opacity = np.ones(dots) if picture.opacity is None else self._of_dots(picture.opacity, stride)
        looks = USUAL_OPACITY * opacity
        if picture.hollow is not None:
            looks += HOLLOW * self._of_dots(picture.hollow, stride)
        return looks.astype(np.uint8)

    def _of_dots(self, values: np.ndarray, stride: int) -> np.ndarray:
        """From a value for each point, pick those of the points that are drawn."""
        return values[self.view.rows][::stride]
