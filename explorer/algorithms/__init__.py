"""What the explorer knows about each algorithm: one entry each."""

from . import agglomerative, ball, genetic, growing, hartigan, kmeans, swaps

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
        hartigan.HARTIGAN,
        hartigan.TUNED,
    )
}

SOLVER = hartigan.TUNED  # the one that has an effort to choose
USUAL_SOLVER = swaps.GUIDED  # of the command line, where a seed must keep its result
BY_HAND = swaps.RANDOM  # takes over when a swap is made by hand in an algorithm that takes none
PLAIN = kmeans.PLAIN  # the one that others are compared with
