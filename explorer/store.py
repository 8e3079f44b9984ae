"""What one visitor has chosen. The forms are made from these declarations."""

from typing import Any

import param

from ..datasets.catalog import ENTRIES
from .algorithms import ALGORITHMS
from .source import Source

MAX_K, MAX_SEED, MAX_TRIALS = 1000, 999_999_999, 100_000
OWN = "own"


class Store(param.Parameterized):
    """A setting that is None follows the data or the algorithm. One that shares its name with an option sets it."""

    data = param.Selector(objects={entry.title: name for name, entry in ENTRIES.items()}, label="Data")
    algorithm = param.Selector(objects={entry.title: name for name, entry in ALGORITHMS.items()}, label="Algorithm")
    k = param.Integer(None, bounds=(1, MAX_K), label="Clusters k", doc="The number of centroids.")
    seed = param.Integer(1, bounds=(0, MAX_SEED), label="Seed", doc="The same seed always gives the same run.")
    init = param.Selector(
        objects={"Random points": "random", "k-means++": "k-means++", "All in one corner": "corner"},
        default=None,
        allow_None=True,
        label="Start",
        doc="Where the centroids begin. k-means++ draws each one with a chance ∝ D², "
        "the squared distance to the nearest so far. The corner is terrible on purpose.",
    )
    kmeans_first = param.Boolean(False, label="After k-means", doc="Begin where k-means from this start gets stuck.")
    swaps = param.Integer(5000, bounds=(0, MAX_TRIALS), label="Trials", doc="How many swaps to try.")
    iterations = param.Selector(
        objects={**{str(count): count for count in (0, 1, 2, 3, 4, 5, 10)}, "Until converged": None},
        default=2,
        label="k-means iterations",
        doc="How often k-means tunes the result of a swap before it is judged.",
    )
    max_iterations = param.Integer(
        300, bounds=(0, 10_000), label="Iteration limit", doc="Stop here, even if points still change cluster."
    )
    patience = param.Integer(None, bounds=(0, 1000), label="Patience", doc="Stop after so many failed swaps in a row.")

    borders = param.Boolean(True, label="Cell borders", doc="A cell is the area that is nearest to one centroid.")
    rings = param.Boolean(
        True,
        label="Missed and crowded",
        doc="A true cluster is missed if no centroid has it as its nearest, and crowded if several do. "
        "During a trial the rings belong to the kept solution.",
    )
    trails = param.Boolean(True, label="Centroid trails", doc="The paths along which k-means moved the centroids.")
    changes = param.Boolean(True, label="Changed points", doc="Points that have just changed cluster are drawn bold.")

    def __init__(self, own: Source | None = None, **settings: Any) -> None:
        super().__init__(**settings)
        self.own = own
        if own:
            self.param.data.objects = {"Your data": OWN, **self.param.data.names}
            self.data = OWN

    def choose(self, changes: dict[str, Any]) -> None:
        """Take what the page sent, or raise a ValueError that says what is allowed."""
        for name, value in changes.items():
            setting: Any = self.param[name]
            if bounds := getattr(setting, "bounds", None) if isinstance(setting, param.Integer) else None:
                low, high = bounds
                if type(value) is not int or not low <= value <= high:
                    raise ValueError(f"{setting.label} must be a whole number from {low:,} to {high:,}.")
        follow: dict[str, Any] = {"k": None} if "data" in changes else {}
        if changes.keys() & {"data", "algorithm"}:
            follow["kmeans_first"] = False
        self.param.update(follow | changes)


LAYERS = ("borders", "rings", "trails", "changes")  # settings that change the picture, and not the run
