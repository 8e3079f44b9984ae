"""Estimators for scikit-learn: four in place of KMeans, and one in place of GaussianMixture."""

from .centroids import BallKMeans, GuidedSwap, RandomSwap
from .mixture import SwapMixture
from .tuned import TunedSwap

__all__ = ["BallKMeans", "GuidedSwap", "RandomSwap", "SwapMixture", "TunedSwap"]
