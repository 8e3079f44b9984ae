"""Every set that `load` knows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from typing import Any

from ...core import validation
from .. import classics
from ..dataset import Dataset
from ..images import pixel_points
from . import downloads, generators
from .downloads import Progress

SHAPES = {"n": (2, 10**6), "k": (1, 100), "overlap": (0.02, 0.6), "imbalance": (1, 100), "outliers": (0, 0.3)}
TABLES = "Real tables"


@dataclass(frozen=True)
class Entry:
    title: str
    teaches: str
    make: Callable[..., Dataset]
    counterpart: str | None = None  # only a downloaded set has one: the generated set that is most like it
    best_sse: float | None = None  # the lowest known, at the set's own k
    options: dict[str, Any] = field(default_factory=dict)  # what `load` may change, with the set's own values
    group: str = "Generated"  # in the menu, unless it is downloaded


def _blobs(title: str, teaches: str, n: int, k: int, overlap: float, seed: int | None) -> Entry:
    make = generators.opening if seed is None else partial(generators.blobs, seed)
    return Entry(title, teaches, make, options={"n": n, "k": k, "overlap": overlap, "imbalance": 1, "outliers": 0})


def _photograph(title: str, teaches: str, file: str) -> Entry:
    return Entry(
        title, teaches, partial(pixel_points.photograph, file), options={"quantise": "colours"}, group="Photographs"
    )


def _table(name: str, teaches: str, label: str, **options: Any) -> dict[str, Entry]:
    return {
        name: Entry(name.capitalize(), teaches, partial(classics.table, name, label), options=options, group=TABLES)
    }


def _suite(name: str, teaches: str, counterpart: str, best_sse: float | None = None) -> dict[str, Entry]:
    return {name: Entry(name.capitalize(), teaches, partial(downloads.suite, name), counterpart, best_sse)}


ENTRIES = {
    "blobs": _blobs("Blobs", "Plain to the eye, yet k-means nearly always gets stuck.", 5000, 15, 0.14, None),
    "dozen": Entry("Twelve points", "Few enough to check every step by hand.", generators.dozen),
    "overlap-1": _blobs("Overlap 1", "Wide gaps, which a centroid cannot cross.", 5000, 15, 0.12, 5),
    "overlap-2": _blobs("Overlap 2", "The clusters touch, and still trap k-means.", 5000, 15, 0.19, 5),
    "overlap-3": _blobs("Overlap 3", "Overlap builds bridges that centroids can cross.", 5000, 15, 0.26, 5),
    "overlap-4": _blobs("Overlap 4", "Hardest for the eye, easiest for k-means.", 5000, 15, 0.33, 5),
    "many-20": _blobs("Many: 20", "More clusters give k-means more places to fail.", 3000, 20, 0.17, 1),
    "many-35": _blobs("Many: 35", "The number of missed clusters grows with k.", 5250, 35, 0.17, 1),
    "many-50": _blobs("Many: 50", "A good swap gets rarer with the square of k.", 7500, 50, 0.17, 1),
    "dense-sparse": Entry("Dense and sparse", "Random starts land in the three dense clusters.", generators.unbalanced),
    "outliers": Entry(
        "Outliers", "Strays drag plain means; a ball leaves them out.", partial(generators.strays, False)
    ),
    "weighted": Entry("Weighted", "A few heavy strays drag as much as many light.", partial(generators.strays, True)),
    "grid": Entry("Grid", "Ten by ten: the last fault takes the longest to fix.", generators.grid),
    "sine": Entry("Sine curve", "With two neighbours each, a swap must hit its mark.", generators.sine),
    **{
        f"g2-{deviation}": Entry(f"Two Gaussians, σ {deviation}", teaches, partial(generators.two_gaussians, deviation))
        for deviation, teaches in [
            (30, "The G2 recipe: with two clusters, k-means is enough."),
            (50, "The G2 recipe: the border cuts through the overlap."),
            (70, "The G2 recipe: two clusters that look like one."),
        ]
    },
    **{
        f"separated-{d}": Entry(
            f"Separated, {d}-D", "Clusters far apart have no neighbours to help.", partial(generators.separated, d)
        )
        for d in (32, 64, 128)
    },
    "million": _blobs("A million points", "A trial costs far less than a look at every point.", 10**6, 100, 0.19, 2),
    "moons": Entry("Moons", "No straight border can part two interlocking arcs.", generators.moons),
    "rings": Entry("Rings", "Three clusters with one mean: no centroids fit them.", generators.rings),
    "arms": Entry("Spiral arms", "The lowest MSE is not always the right answer.", generators.spirals),
    "square": Entry(
        "Uniform square", "No clusters at all, and k-means finds as many as it is asked for.", generators.square
    ),
    "cloud": Entry("One cloud", "One long Gaussian, whose slices look tidy and come back.", generators.cloud),
    "photo-blocks": Entry(
        "Photo blocks", "A codebook has no clusters, and no one best answer.", pixel_points.sample_blocks
    ),
    "china": _photograph("Pagoda", "A few well-chosen colours carry a whole picture.", "china.jpg"),
    "flower": _photograph("Flower", "Smooth shades are the first to show their steps.", "flower.jpg"),
    **_table("iris", "Three species of flower, of which two touch.", "species", standardise=False),
    **_table("wine", "Three kinds of grape, measured in unlike units.", "cultivar", standardise=False),
    **_table("digits", "Each row is a picture of 8×8, and so is each centroid.", "digit"),
    **_suite("s1", "The classic test: clear clusters that k-means misses.", "overlap-1", 8.917616e12),
    **_suite("s2", "The running example of the Random Swap papers.", "overlap-2", 1.327911e13),
    **_suite("s3", "Overlap builds bridges that centroids can cross.", "overlap-3", 1.688959e13),
    **_suite("s4", "The most overlap of the S sets, and the best k-means.", "overlap-4", 1.570316e13),
    **_suite("a1", "More clusters give k-means more places to fail.", "many-20", 1.214626e10),
    **_suite("a2", "The number of missed clusters grows with k.", "many-35", 2.028674e10),
    **_suite("a3", "A good swap gets rarer with the square of k.", "many-50", 2.893742e10),
    **_suite("unbalance", "Random starts land in the three dense clusters.", "dense-sparse", 2.144921e11),
    **_suite("birch1", "Ten by ten: the last fault takes the longest to fix.", "grid", 9.277277e13),
    **_suite("birch2", "With two neighbours each, a swap must hit its mark.", "sine", 4.567245e11),
    "dim032": Entry(
        "Dim032", "Clusters far apart have no neighbours to help.", downloads.dim032, "separated-32", 232535.1
    ),
    "bridge": Entry(
        "Bridge",
        "Blocks of a photograph. The file has them sorted, and not their places.",
        downloads.bridge,
        "photo-blocks",
    ),
    "europe": Entry("Europe", "Real coordinates of very uneven density, with no truth.", downloads.europe, "grid"),
    **_suite("r15", "A tight ring of clusters inside a loose one.", "blobs"),
    **_suite("aggregation", "The lowest MSE splits big clusters and joins small ones.", "dense-sparse"),
    **_suite("spiral", "The lowest MSE is not always the right answer.", "arms"),
    **_suite("jain", "No straight border can part two interlocking arcs.", "moons"),
    **_suite("flame", "One cluster cups the other, and borders are straight.", "moons"),
    **_suite("compound", "Clusters inside clusters: no centroids fit them.", "rings"),
    **_suite("pathbased", "A ring around two blobs gets cut into slices.", "rings"),
}

UNLISTED = set[str]()  # those that a static site does not have


def catalogue() -> dict[str, str]:
    """The name of every set, with a line on what it teaches."""
    return {name: entry.teaches for name, entry in ENTRIES.items()}


def load(name: str, *, progress: Progress | None = None, **options: Any) -> Dataset:
    """Generate or download a set of the catalogue. A failed download raises an OSError.

    A download shows a progress bar, or else calls `progress(file, share_done)`. `options` reshape the sets of blobs,
    say how to quantise a photograph, and standardise a table.
    """
    entry = ENTRIES.get(str(name).lower())
    if entry is None:
        like = get_close_matches(str(name).lower(), ENTRIES) or ENTRIES
        raise ValueError(f"name {name!r} is not in the catalogue; try {', '.join(like)}")
    if unknown := [option for option in options if option not in entry.options]:
        raise ValueError(f"{name} has no option {unknown[0]!r}; it has {', '.join(entry.options) or 'none'}")
    return entry.make(progress) if entry.counterpart else entry.make(**_checked(entry.options | options))


def _checked(options: dict[str, Any]) -> dict[str, Any]:
    for name in SHAPES.keys() & options:
        low, high = SHAPES[name]
        if name in ("n", "k"):
            validation.integer(name, options[name], int(low), int(high))
        validation.real(name, options[name], lambda value: low <= value <= high, f"from {low} to {high}")  # noqa: B023
    validation.flag("standardise", options.get("standardise", False))
    if options.get("n", 1) < options.get("k", 1):
        raise ValueError(f"n = {options['n']} points are too few for k = {options['k']} clusters")
    return options
