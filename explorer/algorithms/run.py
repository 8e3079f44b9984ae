"""One algorithm at work on one data set, as the settings ask."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from ... import core
from ...core import Phase
from ...core.algorithms.kmeans import MAX_ITERATIONS
from ...core.arrays import Floats
from ...core.lazy import cached_property
from ..runs.long_work import complete
from ..runs.moment import Moment, role
from ..runs.notation import plural, singular
from ..runs.probing import centroid_swapper
from ..runs.recording import LAST, Place, Recording
from ..runs.setup import Setup
from ..runs.source import OWN, Source
from ..runs.true_neighbours import good_solution
from . import named, saved_solutions
from .entry import Algorithm, Button
from .narration import SENTENCES, against_best, drift, unexplained
from .overlay import Overlay, Shape, seeding_odds

MOST_ROUNDS = 20_000  # of a custom algorithm
# The phases in which points change cluster.
_RELABELLING = (Phase.REALLOCATE, Phase.ATTRACT, Phase.ASSIGN, Phase.EXPECT, Phase.ACCEPT)


class AlgorithmRun(Setup):
    """A run with its recording, which also says what to write and to draw at each of its steps.

    Args:
        source: The data.
        name: The algorithm's key in `ALGORITHMS`.
        settings: Values of `Settings`, by name. Only "seed" is needed: a missing one has the algorithm's default.
        shared_start: Whether to begin from the same centroids as any other algorithm with these settings, for a race.

    Attributes:
        algorithm: Its entry.
        start: The centroids that were placed by hand, or else the name of the way to draw them.
        size: The k that the algorithm's function gets. For one that finds its own, that is the upper limit.
        arguments: The keyword arguments that repeat this run, besides the seed, the truth and the `custom_options`.
        steps: The core's run, which does no work until it is asked for steps.
        recording: What keeps those steps.

    Raises:
        ValueError: If the algorithm is not loaded, or the settings do not fit it or the data.
    """

    def __init__(self, source: Source, name: str, settings: dict[str, Any], shared_start: bool = False) -> None:
        algorithm = saved_solutions.entry_for(settings["solutions"]) if settings.get("solutions") else named(name)
        self.algorithm = algorithm
        defaults = dict(algorithm.options)
        if shared_start:
            defaults["init"] = "random"
        options = {option: settings.get(option, defaults[option]) for option in algorithm.options}
        self.start = settings.get("start") or options.get("init") or defaults.get("init")
        if "init" in options:
            options["init"] = OWN if settings.get("start") else self.start
        options |= _fixed_options(algorithm, settings)
        chosen = _swaps_by_hand(algorithm, settings)
        if chosen:  # one may come after the last trial
            options[algorithm.planned] = max(options[algorithm.planned], *chosen)

        super().__init__(
            source=source,
            k=settings.get("k") or source.data.k or 1,
            seed=settings["seed"],
            options=options,
            chosen=chosen,
            kmeans_first=settings.get("kmeans_first", False) and algorithm.follows_kmeans,
            tells_ci=settings.get("tell_ci", True),
            custom_options=algorithm.custom.values(name, settings.get("options", {})) if algorithm.custom else {},
            objective=algorithm.objective,
            swap_after=settings.get("swap_after", 0) if chosen and algorithm.has_lead_in else 0,
        )
        if algorithm.check:
            algorithm.check(self)
        self._shows_neighbours = settings.get("neighbours", False)
        self.size = self._k_to_pass()
        self.arguments = self._arguments_to_pass(shared_start)
        self.steps = self._begin(threads=settings.get("threads", 1))  # a visitor gets one
        may_be_endless = algorithm.custom and not algorithm.planned
        self.recording = Recording(self.steps, MOST_ROUNDS if may_be_endless else LAST)

    def _k_to_pass(self) -> int:
        if self.algorithm.finds_k:
            return self.options[self.algorithm.finds_k] or 2 * self.k
        return self.k

    def _arguments_to_pass(self, shared_start: bool) -> dict[str, Any]:
        arguments = {self.algorithm.parameters.get(name, name): value for name, value in self.options.items()}
        if self.algorithm.finds_k:
            del arguments[self.algorithm.finds_k]  # it is passed as k
        if self.chosen:
            arguments["chosen"] = self.chosen
            if self.algorithm.has_lead_in:
                arguments["first_iterations"] = self.swap_after
        if self.kmeans_first:
            arguments["init"] = self._kmeans_centroids(MAX_ITERATIONS)
        elif shared_start and self.algorithm.draws_own_start:
            arguments["init"] = self._kmeans_centroids(0)
        elif self.options.get("init") == OWN:
            arguments["init"] = self.start
        return arguments

    def _kmeans_centroids(self, max_iterations: int) -> Floats:
        """Return where k-means from this run's start and seed has got after at most so many iterations."""
        init = self.start or "random"
        run = core.kmeans(self.source.engine, self.k, seed=self.seed, init=init, max_iterations=max_iterations)
        return run.finish().centroids

    def _begin(self, threads: int | None) -> core.Run:
        function = self.algorithm.function
        arguments = dict(self.arguments)
        if "threads" in signature(function).parameters:
            arguments["threads"] = threads
        if self.algorithm.custom:
            arguments["custom_options"] = self.custom_options
        return function(self.source.engine, self.size, seed=self.seed, truth=self.source.data.centroids, **arguments)

    @property
    def method(self) -> str:
        """A sentence for a report, on how the clusters were found."""
        return f"{self.algorithm.title} found the clusters, from seed {self.seed}."

    def branch_from(self, other: "AlgorithmRun") -> None:
        """Take over what another run has recorded, which differs from this one only in its swaps by hand."""
        assert self.algorithm.resume
        if self.algorithm.has_lead_in and not (self.chosen and self._begins_like(other)):
            return
        by_hand = {*self.chosen, *other.chosen}
        differing = [self.round_of(trial) for trial in by_hand if self.chosen.get(trial) != other.chosen.get(trial)]
        recording = other.recording
        with recording.lock:
            usable_rounds = len(recording) - 1 if recording.done else len(recording)
            last_shared = min([*differing, usable_rounds]) - 1
            step = recording.moment(last_shared, LAST).step
            if self.round_of(step.trials) == last_shared:  # or else its trials began in another round
                self.steps = self.algorithm.resume(self, step)
                self.recording = recording.branch(last_shared, self.steps)

    def _begins_like(self, other: "AlgorithmRun") -> bool:
        return not other.chosen or other.swap_after == self.swap_after

    def swapper(self, step: core.Step, index: int, iterations: int | None) -> Callable[[Floats], core.Step]:
        """Return a function that tries a centroid of a step at a position, as a swap by hand would."""
        if self.algorithm.swapper:
            return self.algorithm.swapper(self, step, index)
        return centroid_swapper(self.source, step.centroids, index, iterations)

    def held(self, moment: Moment) -> Place:
        """Return the place that a swap by hand would start from. In a trial, that is the solution before it."""
        if role(moment.step) == Phase.SEED:
            return 0, LAST
        if moment.ends_round or not (self.algorithm.resume or self.algorithm.hands_over_to):
            return moment.place
        is_by_hand = moment.step.trials in self.chosen  # which is seen through, lest the next swap wipe it out
        if is_by_hand or not moment.context.swap:
            return moment.round, LAST
        return moment.round - 1, LAST

    def caption(self, moment: Moment) -> tuple[str, str]:
        """Return a few words on where the run stands, and a sentence on what just happened."""
        return self._lead(moment), self._sentence(moment)

    def _lead(self, moment: Moment) -> str:
        step = moment.step
        if moment.round == 0:
            return "Start"
        if step.phase == Phase.DONE:
            return "Done"
        if step.trials in self.chosen:
            return f"Trial {step.trials:,}, yours"
        if self.algorithm.lead:
            return self.algorithm.lead(moment)
        if moment.context.swap:
            return f"Trial {step.trials:,}"
        if moment.context.attempt:
            return f"{self.algorithm.round.capitalize()} {moment.round:,}"
        return f"Iteration {moment.context.iteration:,}"

    def _sentence(self, moment: Moment) -> str:
        step = moment.step
        step_role = role(step)
        special = self.algorithm.sentences
        write = special.get(step_role) or special.get(step.phase) or SENTENCES.get(step_role, unexplained)
        sentence = write(self, moment)
        if step.phase == Phase.DONE:
            sentence += drift(self, moment) + against_best(self, moment)
        return sentence

    def line(self, moment: Moment) -> int | None:
        """Return which line of the code on screen is at work, if any. A user's source comes before the pseudocode."""
        step = moment.step
        context = moment.context
        phase = f"trial-{step.phase}" if context.swap else step.phase
        custom = self.algorithm.custom
        if custom and custom.kind != "rule":
            return custom.line_index(context.detail)
        if custom and phase == "trial-swap" and step.trials not in self.chosen:
            return custom.line_index(context.detail.line(step.trials))
        first = len(custom.lines) if custom else 0
        for index, phases in enumerate(self.algorithm.code.values(), first):
            if phase in phases.split():
                return index
        return None

    def counters(self, moment: Moment) -> dict[str, int]:
        """Return the numbers to show beside the error, by name. With none, the page shows the counts of swaps."""
        if self.algorithm.counters:
            counts = self.algorithm.counters(moment)
        elif self.algorithm.swaps:
            return {}
        else:
            counts = {plural(self.algorithm.round).capitalize(): moment.rounds_begun}
        return {singular(name) if number == 1 else name: number for name, number in counts.items()}

    def onward(self, moment: Moment) -> Button | None:
        """Return a button for what might come next, if there is one."""
        if moment.step.phase == Phase.DONE and self.beats_stand_in(moment.step):
            return "Make it the best known", {"best": moment.step.centroids.tolist()}
        return self.algorithm.onward(self, moment) if self.algorithm.onward else None

    def picture(self, moment: Moment) -> Overlay:
        """Return what to add to the stage: the algorithm's own picture, and what all algorithms have in common."""
        picture = self.algorithm.picture(self, moment) if self.algorithm.picture else Overlay()
        step_role = role(moment.step)
        if step_role in _RELABELLING:
            picture.relabels = True
        if step_role == Phase.SEED and len(moment.step.centroids) < self.k:
            fitted = None if picture.hollow is None else ~picture.hollow
            picture.opacity = 0.1 + 1.3 * seeding_odds(moment, fitted)  # from faint to stronger than usual
            picture.legend = "The stronger a point, the likelier it is to be the next centroid"
        if self._shows_neighbours:
            picture.shapes += self._neighbour_lines
            if not picture.legend:
                picture.legend = "A line joins two clusters that are neighbours"
        return picture

    @cached_property
    def _neighbour_lines(self) -> list[Shape]:
        centroids, pairs = complete(good_solution(self.source))
        return [Shape(centroids[[pair.a, pair.b]], ends=True) for pair in pairs if pair.neighbours]


def _fixed_options(algorithm: Algorithm, settings: dict[str, Any]) -> dict[str, Any]:
    return {option: settings[option] if value is None else value for option, value in algorithm.fixed.items()}


def _swaps_by_hand(algorithm: Algorithm, settings: dict[str, Any]) -> dict[int, tuple[int, list[float]]]:
    if not algorithm.resume:
        return {}
    return {trial: (centroid, position) for trial, centroid, position in settings.get("chosen", [])}
