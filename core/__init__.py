"""Clustering algorithms as sequences of steps. The names below are the public ones; see docs/library.md."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from . import theory
from .algorithms.agglomerative import agglomerative
from .algorithms.ball_kmeans import ball_kmeans
from .algorithms.genetic import genetic
from .algorithms.global_kmeans import global_kmeans
from .algorithms.guided_swap import guided_swap
from .algorithms.hartigan import hartigan
from .algorithms.kmeans import kmeans
from .algorithms.own import algorithm
from .algorithms.random_swap import random_swap
from .algorithms.repeated_kmeans import repeated_kmeans
from .algorithms.trial import try_swap
from .algorithms.tuned_swap import tuned_swap
from .algorithms.xmeans import xmeans
from .checking import check_algorithm
from .evaluation.choosing import choose_k
from .index import centroid_index
from .many import run_many
from .run import Run
from .step import Phase, Step

if TYPE_CHECKING:
    from . import estimators

__all__ = [
    "Phase",
    "Run",
    "Step",
    "agglomerative",
    "algorithm",
    "ball_kmeans",
    "centroid_index",
    "check_algorithm",
    "choose_k",
    "estimators",
    "genetic",
    "global_kmeans",
    "guided_swap",
    "hartigan",
    "kmeans",
    "random_swap",
    "repeated_kmeans",
    "run_many",
    "theory",
    "try_swap",
    "tuned_swap",
    "xmeans",
]


def __getattr__(name: str) -> ModuleType:
    if name == "estimators":  # scikit-learn takes a second to import, so only when they are used
        return import_module(".estimators", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
