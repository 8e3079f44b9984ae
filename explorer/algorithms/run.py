"""One algorithm at work on one data set, as the settings ask."""

from inspect import signature
from typing import Any

from ... import core
from ...core import Phase
from ...core.algorithms.kmeans import MAX_ITERATIONS
from ...core.lazy import cached_property
from ..runs.long_work import complete
from ..runs.moment import Moment, role
from ..runs.notation import plural, singular
from ..runs.recording import LAST, Recording
from ..runs.setup import Setup
from ..runs.source import OWN, Source
from ..runs.true_neighbours import good_solution
from . import named, saved_solutions
from .narration import SENTENCES, against_best, drift, unexplained
from .overlay import Overlay, Shape, seeding_odds

MOST_ROUNDS = 20_000  # of a user's own algorithm


class AlgorithmRun(Setup):
    """A setting that is missing or None has the algorithm's default. With `shared_start`, all get one start."""

    def __init__(self, source: Source, name: str, settings: dict[str, Any], shared_start: bool = False) -> None:
        algorithm = self.algorithm = saved_solutions.ENTRY if settings.get("solutions") else named(name)
        defaults = algorithm.options | ({"init": "random"} if shared_start else {})
        options = {option: settings.get(option, defaults[option]) for option in algorithm.options}
        self.start = settings.get("start") or options.get("init") or defaults.get("init")
        if "init" in options:
            options["init"] = OWN if settings.get("start") else self.start
        options |= {name: settings[name] if value is None else value for name, value in algorithm.fixed.items()}
        chosen = {trial: (index, place) for trial, index, place in settings.get("chosen", []) if algorithm.resume}
        if chosen:  # one may come after the last trial
            options[algorithm.planned] = max(options[algorithm.planned], *chosen)
        k = settings.get("k") or source.data.k or 1
        kmeans_first = settings.get("kmeans_first", False)
        super().__init__(source, k, settings["seed"], options, chosen, kmeans_first and algorithm.follows_kmeans)
        self.tells_ci = settings.get("tell_ci", True)
        self._links = settings.get("neighbours", False)

        self.arguments = options | ({"chosen": chosen} if chosen else {})
        if options.get("init") == OWN:
            self.arguments["init"] = self.start
        if self.kmeans_first or (shared_start and algorithm.draws_own_start):
            limit = MAX_ITERATIONS * self.kmeans_first
            first = core.kmeans(source.engine, k, seed=self.seed, init=self.start or "random", max_iterations=limit)
            self.arguments["init"] = first.finish().centroids
        self.size = (self.arguments.pop(algorithm.finds_k) or 2 * k) if algorithm.finds_k else k
        shares = "threads" in signature(algorithm.function).parameters  # a visitor gets one
        given = self.arguments | ({"threads": settings.get("threads", 1)} if shares else {})
        if algorithm.custom:
            self.custom_options = given["custom_options"] = algorithm.custom.values(name, settings.get("options", {}))
        self.steps = algorithm.function(source.engine, self.size, seed=self.seed, truth=source.data.centroids, **given)
        self.recording = Recording(self.steps, MOST_ROUNDS if algorithm.custom and not algorithm.planned else LAST)

    @property
    def method(self) -> str:
        """For a report."""
        return f"{self.algorithm.title} found the clusters, from seed {self.seed}."

    def branch_from(self, other: "AlgorithmRun") -> None:
        """Take over what another run has recorded, which differs from this one only in its swaps by hand."""
        assert self.algorithm.resume
        differing = [t for t in {*self.chosen, *other.chosen} if self.chosen.get(t) != other.chosen.get(t)]
        with other.recording.lock:
            last = min([*differing, len(other.recording) - other.recording.done]) - 1
            self.steps = self.algorithm.resume(self, other.recording.moment(last, LAST).step)
            self.recording = other.recording.branch(last, self.steps)

    def held(self, moment: Moment) -> tuple[int, int]:
        """Where a swap by hand would start from: in a trial, the solution before it.

        A trial of the visitor's own is seen through instead, so that the next swap does not wipe it out.
        """
        if role(moment.step) == Phase.SEED:
            return 0, LAST
        if self.algorithm.resume and not moment.ends_round:
            return moment.round - (moment.round not in self.chosen), LAST
        return moment.place

    def caption(self, moment: Moment) -> tuple[str, str]:
        """Where the run stands, and what just happened."""
        step = moment.step
        if moment.round == 0 or step.phase == Phase.DONE:
            lead = "Done" if moment.round else "Start"
        elif step.trials in self.chosen:
            lead = f"Trial {step.trials:,}, yours"
        elif self.algorithm.lead:
            lead = self.algorithm.lead(moment)
        elif moment.context.swap:
            lead = f"Trial {step.trials:,}"
        elif moment.context.attempt:
            lead = f"{self.algorithm.round.capitalize()} {moment.round:,}"
        else:
            lead = f"Iteration {moment.context.iteration:,}"
        own = self.algorithm.sentences  # the one for “” serves every phase that is not ours
        sentence = own.get(role(step)) or own.get(step.phase) or SENTENCES.get(role(step), unexplained)
        return lead, sentence(self, moment) + (
            drift(self, moment) + against_best(self, moment) if step.phase == Phase.DONE else ""
        )

    def line(self, moment: Moment) -> int | None:
        """Which line of the pseudocode is at work."""
        key = f"trial-{moment.step.phase}" if moment.context.swap else moment.step.phase
        own = self.algorithm.custom
        detail = moment.context.detail
        if own and (own.kind != "rule" or (key == "trial-swap" and moment.step.trials not in self.chosen)):
            number = detail.line(moment.step.trials) if own.kind == "rule" else detail
            return number - own.first if number and 0 <= number - own.first < len(own.lines) else None
        keyed = enumerate(self.algorithm.code.values(), len(own.lines) if own else 0)
        return next((i for i, keys in keyed if key in keys.split()), None)

    def counters(self, moment: Moment) -> dict[str, int]:
        usual = {} if self.algorithm.swaps else {plural(self.algorithm.round).capitalize(): moment.rounds_begun}
        counts = self.algorithm.counters(moment) if self.algorithm.counters else usual
        return {singular(name) if number == 1 else name: number for name, number in counts.items()}

    def onward(self, moment: Moment) -> tuple[str, dict[str, Any]] | None:
        """A button for what might come next, and the settings that it changes."""
        if moment.step.phase == Phase.DONE and self.beats_stand_in(moment.step):
            return "Make it the best known", {"best": moment.step.centroids.tolist()}
        return self.algorithm.onward(self, moment) if self.algorithm.onward else None

    @cached_property
    def _neighbourhoods(self) -> list[Shape]:
        good, pairs = complete(good_solution(self.source))
        return [Shape(good[[pair.a, pair.b]], ends=True) for pair in pairs if pair.neighbours]

    def picture(self, moment: Moment) -> Overlay:
        picture = self.algorithm.picture(self, moment) if self.algorithm.picture else Overlay()
        picture.relabels |= role(moment.step) in (Phase.REALLOCATE, Phase.ATTRACT, Phase.ASSIGN, Phase.ACCEPT)
        if role(moment.step) == Phase.SEED and len(moment.step.centroids) < self.k:
            picture.opacity = 0.1 + 1.3 * seeding_odds(moment, None if picture.hollow is None else ~picture.hollow)
            picture.legend = "The stronger a point, the likelier it is to be the next centroid"
        if self._links:
            picture.shapes += self._neighbourhoods
            picture.legend = picture.legend or "A line joins two clusters that are neighbours"
        return picture
