"""What one visitor has chosen in one view. The forms are made from these declarations."""

from typing import Any

import param

from ..core.algorithms.kmeans import MAX_ITERATIONS
from ..datasets.catalog import ENTRIES
from .algorithms import ALGORITHMS
from .source import Source

MAX_K, MAX_SEED = 1000, 999_999_999
OWN = "own"
LAYERS = ("borders", "rings", "centres", "trails", "changes")  # settings that change the picture, and not the run

_SETS = {entry.title: name for name, entry in ENTRIES.items()}
_ALGORITHMS = {entry.title: name for name, entry in ALGORITHMS.items()}


class Store(param.Parameterized):
    """A setting that is None follows the data or the algorithm. One that shares its name with an option sets it."""

    data = param.Selector(objects=_SETS, label="Data")
    algorithm = param.Selector(objects=_ALGORITHMS, label="Algorithm")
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
    max_iterations = param.Integer(
        MAX_ITERATIONS,
        bounds=(0, 10_000),
        label="Iteration limit",
        doc="Stop here, even if points still change cluster.",
    )

    borders = param.Boolean(True, label="Cell borders", doc="A cell is the area that is nearest to one centroid.")
    rings = param.Boolean(
        True,
        label="Missed and crowded",
        doc="A true cluster is missed if no centroid has it as its nearest, and crowded if several do. "
        "During a trial the rings belong to the kept solution.",
    )
    centres = param.Boolean(True, label="True centres", doc="A cross marks the mean of each true cluster.")
    trails = param.Boolean(True, label="Centroid trails", doc="The paths along which k-means moved the centroids.")
    changes = param.Boolean(True, label="Changed points", doc="Points that have just changed cluster are drawn bold.")

    rivals = param.ListSelector(["kmeans", "random_swap"], objects=_ALGORITHMS, label="Algorithm")
    studied = param.ListSelector(list(ALGORITHMS), objects=_ALGORITHMS, label="Algorithms")
    sets = param.ListSelector(["blobs", "many-35", "dense-sparse"], objects=_SETS, label="Data set")
    seeds = param.Integer(10, bounds=(1, 100), label="Seeds", doc="Each algorithm runs from seeds 1 to this.")

    def __init__(self, own: Source | None = None, **settings: Any) -> None:
        super().__init__(**settings)
        self.own = own
        if own:
            self.param.data.objects = {"Your data": OWN, **_SETS}
            self.data = OWN

    def restore(self, settings: dict[str, Any]) -> None:
        """Go back to earlier values of all that decides a run."""
        self.param.update({name: value for name, value in settings.items() if name not in ("name", *LAYERS)})

    def choose(self, changes: dict[str, Any]) -> None:
        """Take what the page sent, or raise a ValueError that says what is allowed."""
        for name, value in changes.items():
            setting: Any = self.param[name]
            if isinstance(setting, param.Number) and not (value is None and setting.allow_None):
                (low, high), whole = getattr(setting, "bounds"), isinstance(setting, param.Integer)  # noqa: B009
                if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
                    raise ValueError(f"{setting.label} must be a {'whole ' * whole}number from {low:,} to {high:,}.")
        follow: dict[str, Any] = {"k": None} if "data" in changes else {}
        if changes.keys() & {"data", "algorithm"}:
            follow["kmeans_first"] = False
        if "algorithm" in changes and self.init == ALGORITHMS[str(self.algorithm)].options.get("init"):
            follow["init"] = None if "kmeans_first" not in changes else self.init
        self.param.update(follow | changes)


for _algorithm in ALGORITHMS.values():
    for _name, _setting in _algorithm.settings.items():
        Store.param.add_parameter(_name, _setting)
