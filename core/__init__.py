"""Clustering algorithms as sequences of steps. The names below are the public ones; see docs/library.md."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from . import theory
from .algorithms.agglomerative import agglomerative
from .algorithms.ball_kmeans import ball_kmeans
from .algorithms.em import em
from .algorithms.genetic import genetic
from .algorithms.global_kmeans import global_kmeans
from .algorithms.guided_swap import guided_swap
from .algorithms.hartigan import hartigan
from .algorithms.kmeans import kmeans
from .algorithms.mini_batch_kmeans import mini_batch_kmeans
from .algorithms.random_swap import random_swap
from .algorithms.random_swap_em import random_swap_em
from .algorithms.repeated_kmeans import repeated_kmeans
from .algorithms.streaming_kmeans import streaming_kmeans
from .algorithms.swap_trial import try_swap
from .algorithms.tuned_em import tuned_em
from .algorithms.tuned_swap import tuned_swap
from .algorithms.xmeans import xmeans
from .custom.checker import check_algorithm
from .custom.decorator import algorithm
from .evaluation.centroid_index import centroid_index
from .evaluation.choose_k import choose_k
from .run.parallel import run_many
from .run.protocol import Run
from .run.step import Phase, Step
from .sketch.sketch import Sketch

if TYPE_CHECKING:
    from . import estimators

__all__ = [
    "Phase",
    "Run",
    "Sketch",
    "Step",
    "agglomerative",
    "algorithm",
    "ball_kmeans",
    "centroid_index",
    "check_algorithm",
    "choose_k",
    "em",
    "estimators",
    "genetic",
    "global_kmeans",
    "guided_swap",
    "hartigan",
    "kmeans",
    "mini_batch_kmeans",
    "random_swap",
    "random_swap_em",
    "repeated_kmeans",
    "run_many",
    "streaming_kmeans",
    "theory",
    "try_swap",
    "tuned_em",
    "tuned_swap",
    "xmeans",
]


def __getattr__(name: str) -> ModuleType:
    if name == "estimators":  # scikit-learn takes a second to import, so only when they are used
        return import_module(".estimators", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
