"""What the explorer knows about each algorithm: one entry each."""

from ...datasets.browser import IN_BROWSER
from . import agglomerative, ball, genetic, growing, hartigan, kmeans, mixtures, streams, swaps
from .entry import Algorithm


class NotLoaded(ValueError):
    """No algorithm has the name that was asked for."""


class _Loaded(dict[str, Algorithm]):
    """The entries by name. A page may still ask for one that an edit of its plugin has removed."""

    def __missing__(self, name: str) -> Algorithm:
        advice = "Run its code under Write your own" if IN_BROWSER else "Load its file with --plugin, or register it"
        raise NotLoaded(f"the algorithm “{name[:60]}” is not loaded here. {advice}")


# In the order of the menus.
ALGORITHMS = _Loaded(
    (entry.name, entry)
    for entry in (
        swaps.RANDOM,
        kmeans.PLAIN,
        swaps.GUIDED,
        kmeans.PLUS_PLUS,
        kmeans.REPEATED,
        ball.ENTRY,
        agglomerative.ENTRY,
        growing.GLOBAL,
        growing.XMEANS,
        genetic.ENTRY,
        hartigan.HARTIGAN,
        hartigan.TUNED,
        mixtures.EM,
        mixtures.RANDOM_SWAP,
        mixtures.TUNED,
        streams.STREAMING,
        streams.MINI_BATCH,
    )
)

BUILT_IN = tuple(ALGORITHMS)  # `register` adds others
SOLVER = hartigan.TUNED  # of the analysis
OVAL_SOLVER = mixtures.TUNED  # and its solver where the clusters are ovals
BY_HAND = swaps.RANDOM  # takes over when a swap is made by hand in an algorithm that takes none
PLAIN = kmeans.PLAIN  # the one that others are compared with


def usual_rivals() -> list[str]:
    """Name the algorithms that are compared unasked."""
    return [name for name, algorithm in ALGORITHMS.items() if algorithm.is_usual_rival]


def named(name: object) -> Algorithm:
    """Return the entry with this name, or raise `NotLoaded`.

    The name may be anything that a visitor sent: it only ever picks among what the owner has loaded.
    """
    if not isinstance(name, str):
        return ALGORITHMS.__missing__(str(name))
    return ALGORITHMS[name]
