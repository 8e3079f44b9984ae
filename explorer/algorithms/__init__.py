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
