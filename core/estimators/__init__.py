"""Estimators for scikit-learn: four in place of KMeans, and one in place of GaussianMixture."""

from .centroids import BallKMeans, GuidedSwap, RandomSwap, TunedSwap
from .mixture import SwapMixture

__all__ = ["BallKMeans", "GuidedSwap", "RandomSwap", "SwapMixture", "TunedSwap"]
