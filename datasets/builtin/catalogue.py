"""Every set that `load` knows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from typing import Any

from ...core import validation
from ..dataset import Dataset
from . import downloads, generators, photographs
from .classic_tables import classic_table
from .downloads import Progress

# The options that reshape a set of blobs, each with its least and its greatest value.
SHAPES = {"n": (2, 10**6), "k": (1, 100), "overlap": (0.02, 0.6), "imbalance": (1, 100), "outliers": (0, 0.3)}


@dataclass(frozen=True)
class Entry:
    """A set of the catalogue: what the menu says of it, and how it is made."""

    title: str
    teaches: str
    make: Callable[..., Dataset]  # takes the options; or a `Progress`, if the set is downloaded
    counterpart: str | None = None  # only a downloaded set has one: the generated set that is most like it
    best_sse: float | None = None  # the lowest known, at the set's own k
    options: dict[str, Any] = field(default_factory=dict)  # what `load` may change, with the set's own values
    group: str = "Generated"  # in the menu, unless it is downloaded


def _blobs(title: str, teaches: str, n: int, k: int, overlap: float, seed: int | None) -> Entry:
    make = generators.default_blobs if seed is None else partial(generators.blobs, seed)
    return Entry(title, teaches, make, options={"n": n, "k": k, "overlap": overlap, "imbalance": 1, "outliers": 0})


def _two_gaussians(deviation: int, teaches: str) -> Entry:
    return Entry(f"Two Gaussians, σ {deviation}", teaches, partial(generators.two_gaussians, deviation))


def _separated(d: int) -> Entry:
    teaches = "Clusters far apart have no neighbours to help."
    return Entry(f"Separated, {d}-D", teaches, partial(generators.separated, d))


def _photograph(title: str, teaches: str, file: str) -> Entry:
    make = partial(photographs.photograph, file)
    return Entry(title, teaches, make, options={"quantise": "colours"}, group="Photographs")


def _table(name: str, teaches: str, label: str, **options: Any) -> Entry:
    make = partial(classic_table, name, label)
    return Entry(name.capitalize(), teaches, make, options=options, group="Real tables")


def _suite(name: str, teaches: str, counterpart: str, best_sse: float | None = None) -> Entry:
    return Entry(name.capitalize(), teaches, partial(downloads.suite, name), counterpart, best_sse)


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
    "stretched": Entry("Stretched", "k-means cuts across long clusters; a mixture fits them.", generators.stretched),
    "outliers": Entry(
        "Outliers", "Strays drag plain means; a ball leaves them out.", partial(generators.strays, False)
    ),
    "weighted": Entry("Weighted", "A few heavy strays drag as much as many light.", partial(generators.strays, True)),
    "grid": Entry("Grid", "Ten by ten: the last fault takes the longest to fix.", generators.grid),
    "sine": Entry("Sine curve", "With two neighbours each, a swap must hit its mark.", generators.sine),
    "g2-30": _two_gaussians(30, "The G2 recipe: with two clusters, k-means is enough."),
    "g2-50": _two_gaussians(50, "The G2 recipe: the border cuts through the overlap."),
    "g2-70": _two_gaussians(70, "The G2 recipe: two clusters that look like one."),
    "separated-32": _separated(32),
    "separated-64": _separated(64),
    "separated-128": _separated(128),
    "million": _blobs("A million points", "A trial costs far less than a look at every point.", 10**6, 100, 0.19, 2),
    "moons": Entry("Moons", "No straight border can part two interlocking arcs.", generators.moons),
    "rings": Entry("Rings", "Three clusters with one mean: no centroids fit them.", generators.rings),
    "arms": Entry("Spiral arms", "The lowest MSE is not always the right answer.", generators.spirals),
    "square": Entry(
        "Uniform square", "No clusters at all, and k-means finds as many as it is asked for.", generators.square
    ),
    "cloud": Entry("One cloud", "One long Gaussian, whose slices look tidy and come back.", generators.cloud),
    "photo-blocks": Entry(
        "Photo blocks", "A codebook has no clusters, and no one best answer.", photographs.sample_blocks
    ),
    "china": _photograph("Pagoda", "A few well-chosen colours carry a whole picture.", "china.jpg"),
    "flower": _photograph("Flower", "Smooth shades are the first to show their steps.", "flower.jpg"),
    "iris": _table("iris", "Three species of flower, of which two touch.", "species", standardise=False),
    "wine": _table("wine", "Three kinds of grape, measured in unlike units.", "cultivar", standardise=False),
    "digits": _table("digits", "Each row is a picture of 8×8, and so is each centroid.", "digit"),
    "s1": _suite("s1", "The classic test: clear clusters that k-means misses.", "overlap-1", 8.917616e12),
    "s2": _suite("s2", "The running example of the Random Swap papers.", "overlap-2", 1.327911e13),
    "s3": _suite("s3", "Overlap builds bridges that centroids can cross.", "overlap-3", 1.688959e13),
    "s4": _suite("s4", "The most overlap of the S sets, and the best k-means.", "overlap-4", 1.570316e13),
    "a1": _suite("a1", "More clusters give k-means more places to fail.", "many-20", 1.214626e10),
    "a2": _suite("a2", "The number of missed clusters grows with k.", "many-35", 2.028674e10),
    "a3": _suite("a3", "A good swap gets rarer with the square of k.", "many-50", 2.893742e10),
    "unbalance": _suite("unbalance", "Random starts land in the three dense clusters.", "dense-sparse", 2.144921e11),
    "birch1": _suite("birch1", "Ten by ten: the last fault takes the longest to fix.", "grid", 9.277277e13),
    "birch2": _suite("birch2", "With two neighbours each, a swap must hit its mark.", "sine", 4.567245e11),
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
    "r15": _suite("r15", "A tight ring of clusters inside a loose one.", "blobs"),
    "aggregation": _suite("aggregation", "The lowest MSE splits big clusters and joins small ones.", "dense-sparse"),
    "spiral": _suite("spiral", "The lowest MSE is not always the right answer.", "arms"),
    "jain": _suite("jain", "No straight border can part two interlocking arcs.", "moons"),
    "flame": _suite("flame", "One cluster cups the other, and borders are straight.", "moons"),
    "compound": _suite("compound", "Clusters inside clusters: no centroids fit them.", "rings"),
    "pathbased": _suite("pathbased", "A ring around two blobs gets cut into slices.", "rings"),
}

UNLISTED: set[str] = set()  # the names of the sets that a static site does not have


def catalogue() -> dict[str, str]:
    """List the data sets that `load` knows.

    Returns:
        Each set's name, with a line on what it teaches.
    """
    return {name: entry.teaches for name, entry in ENTRIES.items()}


def load(name: str, *, progress: Progress | None = None, **options: Any) -> Dataset:
    """Generate or download a data set of the catalogue.

    A generated set is the same on every machine. A benchmark set is downloaded on first use, to the folder that the
    environment variable RANDOMSWAP_DATA names, or else to the user's cache.

    Args:
        name: A name from `catalogue()`, such as "blobs", "iris" or "s1". Its case does not matter.
        progress: Called as `progress(file, share_done)` during a download, in place of showing a progress bar.
        options: "blobs", "overlap-*", "many-*" and "million" take `n` (2 to 1,000,000 points), `k` (1 to 100
            clusters), `overlap` (0.02 to 0.6: a cluster's standard deviation, divided by the least gap between two
            centres), `imbalance` (1 to 100: the largest cluster's size, divided by the smallest's) and `outliers`
            (a share from 0 to 0.3). "china" and "flower" take `quantise`, and "iris" and "wine" take `standardise`,
            both as in `read`.

    Returns:
        The points, shape (n, d), with the true clusters if the set has them.

    Raises:
        ValueError: If the name is unknown, or an option is not one of the set's or is out of its range.
        OSError: If a download fails. The message gives the file's address.
    """
    key = str(name).lower()
    if key not in ENTRIES:
        suggestions = get_close_matches(key, ENTRIES) or ENTRIES
        raise ValueError(f"name {name!r} is not in the catalogue; try {', '.join(suggestions)}")
    entry = ENTRIES[key]
    if unknown := [option for option in options if option not in entry.options]:
        raise ValueError(f"{name} has no option {unknown[0]!r}; it has {', '.join(entry.options) or 'none'}")
    if entry.counterpart:
        return entry.make(progress)
    options = entry.options | options
    _check_options(options)
    return entry.make(**options)


def _check_options(options: dict[str, Any]) -> None:
    for name in SHAPES:
        if name in options:
            _check_shape_option(name, options[name])
    validation.flag("standardise", options.get("standardise", False))
    if options.get("n", 1) < options.get("k", 1):
        raise ValueError(f"n = {options['n']} points are too few for k = {options['k']} clusters")


def _check_shape_option(name: str, value: Any) -> None:
    low, high = SHAPES[name]
    if name in ("n", "k"):
        validation.integer(name, value, int(low), int(high))
    validation.real(name, value, lambda number: low <= number <= high, f"from {low} to {high}")
