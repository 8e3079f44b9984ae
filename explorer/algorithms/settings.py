"""What one visitor has chosen in one view. The forms are made from these declarations."""

from typing import Any, cast

import param

from ...datasets import limits
from ...datasets.builtin.catalogue import ENTRIES, SHAPES, Entry
from ...datasets.builtin.downloads import Progress
from ...datasets.images.pixel_points import WAYS
from ..runs.loading import from_catalogue, from_drawing
from ..runs.source import DRAWING, MAX_DRAWN, OWN, SEPARATING, Source
from . import ALGORITHMS, BY_HAND, PLAIN, named
from .entry import INSTEAD_OF, misfit

MAX_K, MAX_SEED = limits.CLUSTERS, 999_999_999
SHAPING = {"size": "n", "clusters": "k", "overlap": "overlap", "imbalance": "imbalance", "outliers": "outliers"}
DATA = ("data", "own", "drawing", "quantise", "standardise", *SHAPING)  # the settings that decide the points
TEACHING = {"tell_ci": True, "neighbours": False}  # the settings that only lessons change, as they are elsewhere
HANDS = ("start", "chosen")
LAYERS = ("borders", "rings", "centres", "trails", "changes")
VIEW = (*LAYERS, "worksheet", "classes", "across", "up")  # the settings that change the picture, and not the run
REMARKS = ("best", "names")  # those that say something of a run, and leave it as it is

Values = dict[str, Any]  # of all settings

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
    options = param.Dict({})  # of users' own algorithms, by “algorithm.option”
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
    studied = param.List(list(ALGORITHMS), item_type=str, label="Algorithms")
    sets = param.ListSelector(["blobs", "many-35", "dense-sparse"], objects=_SETS, label="Data set")
    seeds = param.Integer(10, bounds=(1, 100), label="Seeds", doc="Each algorithm runs from seeds 1 to this.")

    def values(self) -> Values:
        return {name: value for name, value in self.param.values().items() if name != "name"}

    def restore(self, values: Values) -> None:
        """Go back to earlier values of all that decides a run."""
        self.param.update({name: value for name, value in values.items() if name not in VIEW})

    def take(self, values: dict[str, Any]) -> None:
        """Set what a page or a link sent, or raise a ValueError that says what is allowed."""
        self._check(values)
        self.param.update(values)

    def alters_run(self, changes: Values) -> bool:
        """Whether these changes would be taken, and are to more than the picture."""
        try:
            self._check(self._filled(changes))
        except ValueError:
            return False
        return not changes.keys() <= set(VIEW)

    def _check(self, values: Values) -> None:
        for name, value in values.items():
            if name == "name" or name not in self.param:
                raise ValueError(f"{name!r} is no setting")
            if rule := misfit(setting := type(self).param[name], value):
                raise ValueError(rule)
            if isinstance(setting, param.List) and not isinstance(value, list):
                raise ValueError(f"{setting.label} must be a list.")
        for algorithm in [*values.get("rivals", []), *values.get("studied", []), values.get("algorithm", PLAIN.name)]:
            named(algorithm)
        if not isinstance(options := values.get("options", {}), dict) or len(options) > 1000:
            raise ValueError("Options must be names with values.")
        swaps = values.get("chosen", [])
        if not isinstance(swaps, list) or not all(map(_is_swap, swaps)):
            raise ValueError("A swap must be a trial, a centroid and a position.")
        names = values.get("names", [])
        if not isinstance(names, list) or not all(map(_is_name, names)):
            raise ValueError("A name must be a row and a short text.")

    def choose(self, changes: dict[str, Any]) -> None:
        """Take changes, and let go of what they outdate."""
        changes = self._filled(changes)
        changed = changes.keys() - VIEW
        follow = dict[str, Any]()
        if "data" in changed:
            follow |= dict.fromkeys(("quantise", *SHAPING)) | {"standardise": False}
        if changed & {*DATA} - {"standardise"}:
            follow["names"] = []
        if changed & {"data", "quantise", "clusters"}:
            follow |= {"k": None, "across": None, "up": None}
        if changed & {*DATA, "k", "init"}:
            follow["start"] = []
        if changed & {*DATA, "k"} or len(changes.get("start") or self.best or []) != len(self.best or []):
            follow["best"] = []
        if changed & {"data", "algorithm", "start"}:
            follow["kmeans_first"] = False
        if changes.get("start"):
            follow["k"] = len(changes["start"])
        if changed - {*REMARKS}:
            follow |= {"chosen": [], "solutions": []}
        if "algorithm" in changed and self.init == ALGORITHMS[str(self.algorithm)].options.get("init"):
            follow["init"] = None if "kmeans_first" not in changes else self.init
        for one, other in ("across", "up"), ("up", "across"):  # either both are columns, or neither is
            if one in changes and changes[one] in (None, SEPARATING):
                follow[other] = changes[one]
            elif one in changes and getattr(self, other) in (None, SEPARATING):
                follow[other] = int(changes[one] == 0)
        self.take(follow | changes)
        self._fit_shape("size" in changed)

    def _filled(self, changes: Values) -> Values:
        """A number that is left empty takes its default. The options of users' own algorithms go into `options`."""
        declared = type(self).param
        own = {name: value for name, value in changes.items() if "." in str(name)}
        if own:
            changes = {name: changes[name] for name in changes.keys() - own} | {"options": self._with(own)}
        empty = [name for name, value in changes.items() if value is None and name in declared]
        return changes | {name: declared[name].default for name in empty if isinstance(declared[name], param.Number)}

    def _with(self, own: Values) -> Values:
        options = dict(self.options or {})
        for name, value in own.items():
            if (control := named(name.rpartition(".")[0]).controls.get(name)) is None:
                raise ValueError(f"{name!r} is no setting")
            if rule := misfit(control, value := control.default if value is None else value):
                raise ValueError(rule)
            options |= {name: value, name + INSTEAD_OF: control.default}
        return options

    def _fit_shape(self, size_leads: bool) -> None:
        """A set has a point for each cluster at least, so the one that was not just chosen gives way."""
        usual = ENTRIES[name].options if (name := str(self.data)) in ENTRIES else {}
        n, k = (getattr(self, setting) or usual.get(SHAPING[setting], 0) for setting in ("size", "clusters"))
        if usual.get("n") and n < k:
            self.param.update({"clusters": n, "k": None} if size_leads else {"size": k})


def _is_swap(swap: Any) -> bool:
    return isinstance(swap, list) and len(swap) == 3 and type(swap[0]) is int and swap[0] <= 200_000


def _is_name(name: Any) -> bool:
    return isinstance(name, list) and [*map(type, name)] == [int, str] and 0 <= name[0] < 2**31 and len(name[1]) <= 200


def source_of(settings: Values, progress: Progress | None = None) -> Source:
    if (name := settings["data"]) == DRAWING:
        return from_drawing(tuple(map(tuple, settings["drawing"])))
    if name == OWN and settings["own"] is None:
        raise ValueError("no file is open, so choose a data set of the catalogue")
    if name == OWN:
        _check_size(settings["own"].n)
        return settings["own"].quantised(settings["quantise"])
    options = ENTRIES[name].options.copy()
    for setting, option in (SHAPING | {"quantise": "quantise", "standardise": "standardise"}).items():
        options |= {option: settings[setting]} if option in options and settings[setting] is not None else {}
    options |= {"n": max(options["n"], options["k"])} if "n" in options else {}
    _check_size(options.get("n", 0))
    return from_catalogue(name, progress, **options)


def _check_size(n: int) -> None:
    if n > limits.POINTS:
        raise limits.Exceeded(f"these are {n:,} points, and the limit here is {limits.POINTS:,}")


def add_set(name: str, entry: Entry) -> None:
    """To the catalogue and the menus, for a site that has its owner's data."""
    ENTRIES[name] = entry
    for setting in "data", "sets":
        cast(Any, Settings.param[setting]).objects[name] = name


for _algorithm in ALGORITHMS.values():
    for _name, _setting in _algorithm.settings.items():
        Settings.param.add_parameter(_name, _setting)
