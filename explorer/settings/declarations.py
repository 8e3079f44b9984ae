"""What one visitor has chosen in one view. The forms are made from these declarations."""

from typing import Any, cast

import param

from ...datasets import limits
from ...datasets.builtin.catalogue import ENTRIES, SHAPES, Entry
from ...datasets.images.pixel_points import WAYS
from ..algorithms import ALGORITHMS, BY_HAND, PLAIN, usual_rivals
from ..runs.projection import SEPARATING
from ..runs.source import DRAWING, MAX_DRAWN, OWN, Source
from . import allowed, consequences
from .groups import VIEW, Values

MAX_K = limits.CLUSTERS
MAX_SEED = 999_999_999

_SETS = {"Your data": OWN, "Your drawing": DRAWING} | {entry.title: name for name, entry in ENTRIES.items()}


class Settings(param.Parameterized):
    """A setting that is None follows the data or the algorithm. One that shares its name with an option sets it."""

    data = param.Selector(objects=_SETS, default="blobs", label="Data")
    own = param.ClassSelector(class_=Source, default=None)
    drawing = param.List([], item_type=list, bounds=(0, MAX_DRAWN))  # of [x, y, brush]
    quantise = param.Selector(
        objects=WAYS,
        default=None,
        allow_None=True,
        label="Points",
        doc="What is clustered: each pixel's red, green and blue; blocks of 4×4 grey pixels; "
        "or such blocks of the difference between two frames.",
    )
    standardise = param.Boolean(
        False,
        label="Standardise columns",
        doc="Give each column mean 0 and deviation 1, so that no unit outweighs the others.",
    )
    size = param.Integer(None, bounds=SHAPES["n"], label="Points N", doc="How many points there are.")
    clusters = param.Integer(None, bounds=SHAPES["k"], label="True clusters", doc="How many clusters they form.")
    overlap = param.Number(
        None, bounds=SHAPES["overlap"], label="Overlap", doc="A cluster's deviation, over the least gap between two."
    )
    imbalance = param.Number(
        None, bounds=SHAPES["imbalance"], label="Imbalance", doc="The largest cluster's size, over the smallest's."
    )
    outliers = param.Number(
        None, bounds=SHAPES["outliers"], label="Outliers", doc="The share of points that belong to no cluster."
    )

    algorithm = param.String(BY_HAND.name, label="Algorithm")
    auto_shape = param.Boolean(False)  # whether Results picks the algorithm, by the shape that suits the table
    options = param.Dict({})  # of custom algorithms, by “algorithm.option”
    k = param.Integer(None, bounds=(1, MAX_K), label="Clusters k", doc="The number of centroids.")
    seed = param.Integer(1, bounds=(0, MAX_SEED), label="Seed", doc="The same seed always gives the same run.")
    init = param.Selector(
        objects={
            "Random points": "random",
            "k-means++": "k-means++",
            "Greedy k-means++": "greedy",
            "All in one corner": "corner",
        },
        default=None,
        allow_None=True,
        label="Start",
        doc="Where the centroids begin. k-means++ draws each one with a chance ∝ D², "
        "the squared distance to the nearest so far. The greedy kind takes the best of several such draws. "
        "The corner is terrible on purpose.",
    )
    kmeans_first = param.Boolean(False, label="After k-means", doc="Begin where k-means from this start gets stuck.")

    start = param.List([], item_type=list, bounds=(0, MAX_K))  # centroids, in place of `init`
    chosen = param.List([], item_type=list)  # swaps by hand, as [trial, centroid, position]
    swap_after = param.Integer(0, bounds=(0, 10**6))  # with those: how many rounds of EM come before the first trial
    # While a swap by hand has made another algorithm's centroids the start: the k and the start from before.
    before_swap = param.List([], item_type=object, bounds=(0, 2))
    best = param.List([], item_type=list, bounds=(0, MAX_K))  # centroids that have beaten the stand-in
    names = param.List([], item_type=list, bounds=(0, 10 * MAX_K))  # of clusters, as [a row in it, its name]
    solutions = param.List([], item_type=tuple)  # of a saved run, to show in place of a replay

    across = param.Integer(
        None, bounds=(SEPARATING, 10**6), label="Across", doc="The column to look through. Clustering uses all."
    )
    up = param.Integer(
        None, bounds=(SEPARATING, 10**6), label="Up", doc="The column to look through. Clustering uses all."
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
    classes = param.Boolean(
        False, label="Colour by class", doc="Each point has the colour of its known class, and not of its cluster."
    )
    worksheet = param.Boolean(
        True, label="Calculation", doc="Each step's distances, labels and means, to check by hand."
    )

    tell_ci = param.Boolean(True)  # for a lesson that comes before the one on CI
    neighbours = param.Boolean(False)  # and for one on α

    rivals = param.List([PLAIN.name, BY_HAND.name], item_type=str, label="Algorithm")
    studied = param.List(usual_rivals(), item_type=str, label="Algorithms")
    sets = param.ListSelector(["blobs", "many-35", "dense-sparse"], objects=_SETS, label="Data set")
    seeds = param.Integer(10, bounds=(1, 100), label="Seeds", doc="Each algorithm runs from seeds 1 to this.")

    def values(self) -> Values:
        """Return every setting's value."""
        return {name: value for name, value in self.param.values().items() if name != "name"}

    def restore(self, values: Values) -> None:
        """Go back to earlier values of all that decides a run."""
        self.param.update({name: value for name, value in values.items() if name not in VIEW})

    def take(self, values: Values) -> None:
        """Set what a page or a link sent, or raise a ValueError that says what is allowed."""
        allowed.check(type(self).param, values)
        self.param.update(values)

    def choose(self, changes: Values) -> None:
        """Take a visitor's changes, and let go of what they outdate."""
        changes = self._spelled_out(changes)
        self.take(consequences.outdated(self.values(), changes) | changes)
        self.param.update(consequences.fitting_shape(self.values(), size_was_chosen="size" in changes))

    def alters_run(self, changes: Values) -> bool:
        """Tell whether these changes would be taken, and are to more than the picture."""
        try:
            allowed.check(type(self).param, self._spelled_out(changes))
        except ValueError:
            return False
        return not changes.keys() <= set(VIEW)

    def _spelled_out(self, changes: Values) -> Values:
        """Give a number that is left empty its default, and gather custom algorithms' options in `options`."""
        declared = type(self).param
        plain: Values = {}
        custom: Values = {}
        for name, value in changes.items():
            if "." in str(name):
                custom[name] = value
            elif value is None and name in declared and isinstance(declared[name], param.Number):
                plain[name] = declared[name].default
            else:
                plain[name] = value
        if custom:
            plain["options"] = allowed.with_custom_options(self.options or {}, custom)
        return plain


def add_set(name: str, entry: Entry) -> None:
    """Add a data set to the catalogue and the menus, for a site that has its owner's data."""
    ENTRIES[name] = entry
    for setting in "data", "sets":
        cast(Any, Settings.param[setting]).objects[name] = name


# The options that the algorithms declare in their entries are settings too.
for _algorithm in ALGORITHMS.values():
    for _name, _setting in _algorithm.settings.items():
        Settings.param.add_parameter(_name, _setting)
