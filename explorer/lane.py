"""One algorithm at work on one data set, as the settings ask."""

from typing import Any

from .. import core
from ..core import Phase
from ..core.algorithms.kmeans import MAX_ITERATIONS
from ..core.algorithms.random_swap import checked_choices, search
from ..core.lazy import cached_property
from .algorithms import ALGORITHMS, saved
from .narration import SENTENCES, drift
from .notation import Unit, plural
from .picture import Picture, seeding_odds
from .recording import Moment, Recording
from .source import OWN, Reference, Source


class Lane:
    """A setting that is missing or None has the algorithm's default. With `shared_start`, all get one start."""

    def __init__(self, source: Source, name: str, settings: dict[str, Any], shared_start: bool = False) -> None:
        self.source, self.algorithm = source, saved.ENTRY if settings.get("solutions") else ALGORITHMS[name]
        self.k: int = settings.get("k") or source.data.k or 1
        self.seed, self.takes_swaps = settings["seed"], self.algorithm.function is core.random_swap
        defaults = self.algorithm.options | ({"init": "random"} if shared_start else {})
        self.options = {option: settings.get(option, defaults[option]) for option in self.algorithm.options}
        self.start = settings.get("start") or self.options.get("init") or defaults.get("init")
        if "init" in self.options:
            self.options["init"] = OWN if settings.get("start") else self.start
        self.options |= {
            name: settings[name] if value is None else value for name, value in self.algorithm.fixed.items()
        }
        self.chosen = {trial: (index, place) for trial, index, place in settings.get("chosen", []) if self.takes_swaps}
        if self.chosen:  # one may come after the last trial
            self.options["swaps"] = max(self.options["swaps"], *self.chosen)
        self.arguments = self.options | ({"chosen": self.chosen} if self.chosen else {})
        if self.options.get("init") == OWN:
            self.arguments["init"] = self.start
        self.kmeans_first = self.takes_swaps and settings.get("kmeans_first", False)
        if self.kmeans_first or (shared_start and name == "ball_kmeans"):  # which draws a k-means++ of its own
            limit = MAX_ITERATIONS if self.kmeans_first else 0
            first = core.kmeans(
                source.engine, self.k, seed=self.seed, init=self.start or "random", max_iterations=limit
            )
            self.arguments["init"] = first.finish().centroids
        self.size = (self.arguments.pop("k_max") or 2 * self.k) if "k_max" in self.arguments else self.k
        self.run = self.algorithm.function(
            source.engine, self.size, seed=self.seed, truth=source.data.centroids, **self.arguments
        )
        self.recording = Recording(self.run)

    def branch_from(self, other: "Lane") -> None:
        """Take over what another lane has recorded, which differs from this one only in its swaps by hand."""
        differing = [
            trial for trial in {*self.chosen, *other.chosen} if self.chosen.get(trial) != other.chosen.get(trial)
        ]
        last = min(*differing, len(other.recording) - other.recording.complete) - 1
        step, task, swaps = other.recording.steps(last)[-1], self.run._task, self.options["swaps"]
        task.context, choices = step._context, checked_choices(task, self.chosen, swaps)
        self.run = core.Run(task, search(task, step._solution.light(), swaps, self.options["iterations"], choices))
        self.recording = other.recording.branch(last, self.run)

    @cached_property
    def reference(self) -> Reference | None:
        return self.source.reference(self.k)

    @cached_property
    def unit(self) -> Unit:
        """The same for all runs on these data with this k: without a reference, it fits a first k-means iteration."""
        typical = self.reference or core.kmeans(self.source.engine, self.k, seed=0, max_iterations=1).finish()
        return Unit.fitting(typical.nmse)

    def caption(self, moment: Moment) -> tuple[str, str]:
        """Where the run stands, and what just happened."""
        step = moment.step
        if moment.round == 0 or step.phase == Phase.DONE:
            lead = "Done" if moment.round else "Start"
        elif step.trials in self.chosen:
            lead = f"Trial {step.trials:,}, yours"
        elif self.algorithm.lead:
            lead = self.algorithm.lead(moment)
        else:
            lead = f"Trial {step.trials:,}" if step._context.swap else f"Iteration {step._context.iteration:,}"
        sentence = (SENTENCES | self.algorithm.sentences)[step.phase](self, moment)
        return lead, sentence + (drift(self, moment) if step.phase == Phase.DONE else "")

    def misplaces(self, step: core.Step) -> bool:
        """Whether the CI is higher than another number of centroids than of true clusters would make it anyway."""
        truth = self.source.data.centroids
        return truth is not None and (step.ci or 0) > abs(len(step.centroids) - len(truth))

    def line(self, moment: Moment) -> int | None:
        """Which line of the pseudocode is at work."""
        key = f"trial-{moment.step.phase}" if moment.step._context.swap else moment.step.phase
        return next((i for i, keys in enumerate(self.algorithm.code.values()) if key in keys.split()), None)

    def counters(self, moment: Moment) -> dict[str, int]:
        usual = {plural(self.algorithm.round).capitalize(): moment.rounds_begun}
        return self.algorithm.counters(moment) if self.algorithm.counters else usual

    def picture(self, moment: Moment) -> Picture:
        picture = self.algorithm.picture(self, moment) if self.algorithm.picture else Picture()
        if moment.step.phase == Phase.SEED and len(moment.step.centroids) < self.k:
            picture.opacity = 0.1 + 1.3 * seeding_odds(moment, None if picture.hollow is None else ~picture.hollow)
            picture.legend = "The stronger a point, the likelier it is to be the next centroid"
        return picture
