"""One algorithm at work on one data set, as the settings ask."""

from functools import cached_property
from typing import Any

from .. import core
from ..core import Phase
from .algorithms import ALGORITHMS
from .narration import SENTENCES
from .numbers import Unit
from .recording import Moment, Recording
from .source import Source


class Lane:
    def __init__(self, source: Source, name: str, settings: dict[str, Any]) -> None:
        self.source, self.name, self.algorithm = source, name, ALGORITHMS[name]
        self.k: int = settings["k"] or source.data.k or 1
        self.options = {option: settings.get(option, usual) for option, usual in self.algorithm.options.items()}
        if "init" in self.options and self.options["init"] is None:
            self.options["init"] = self.algorithm.options["init"]
        self.kmeans_first = settings["kmeans_first"] and name == "random_swap"
        self.reference = source.reference(self.k)
        arguments = {"seed": settings["seed"], "truth": source.data.centroids, **self.options}
        if self.kmeans_first:
            first = {"seed": settings["seed"], "init": arguments["init"], "max_iterations": settings["max_iterations"]}
            arguments["init"] = core.kmeans(source.engine, self.k, **first).finish().centroids
        self.recording = Recording(self.algorithm.function(source.engine, self.k, **arguments))

    @cached_property
    def unit(self) -> Unit:
        return Unit.fitting(self.reference.nmse if self.reference else self.recording.results[0])

    def caption(self, moment: Moment) -> tuple[str, str]:
        """Where the run stands, and what just happened."""
        step = moment.step
        if moment.round == 0 or step.phase == Phase.DONE:
            lead = "Done" if moment.round else "Start"
        elif step._context.swap:
            lead = f"Trial {step.trials:,}"
        else:
            lead = f"Iteration {step._context.iteration:,}"
        return lead, (SENTENCES | self.algorithm.sentences)[step.phase](self, moment)

    def line(self, moment: Moment) -> int | None:
        """Which line of the pseudocode is at work."""
        key = f"trial-{moment.step.phase}" if moment.step._context.swap else moment.step.phase
        return next((i for i, keys in enumerate(self.algorithm.code.values()) if key in keys.split()), None)
