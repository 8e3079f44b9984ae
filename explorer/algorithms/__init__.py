"""What the explorer knows about each algorithm: one entry each."""

from . import agglomerative, ball, genetic, growing, kmeans, swaps

ALGORITHMS = {
    entry.name: entry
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
    )
}

SOLVER = swaps.GUIDED  # the one for those who only want the result
BY_HAND = swaps.RANDOM  # takes over when a swap is made by hand in an algorithm that takes none
PLAIN = kmeans.PLAIN  # the one that others are compared with
