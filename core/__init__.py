"""Clustering algorithms as sequences of steps. The names below are the public ones; see docs/library.md."""

from .algorithms.guided_swap import guided_swap
from .algorithms.kmeans import kmeans
from .algorithms.random_swap import random_swap
from .algorithms.trial import try_swap
from .index import centroid_index
from .many import run_many
from .run import Run
from .step import Phase, Step

__all__ = ["Phase", "Run", "Step", "centroid_index", "guided_swap", "kmeans", "random_swap", "run_many", "try_swap"]
