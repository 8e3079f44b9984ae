"""Generated sets, for which a name gives the same points everywhere.

They draw from RandomState, whose streams NumPy has frozen, and are rounded to a grid that hides the last bits of a
platform's sine and logarithm.
"""

from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from ...core.arrays import Floats, Ints
from ..dataset import Dataset, labelled

_GRID_STEPS = 64  # in a unit
_FIELD_WIDTH = 1300  # of the field in which the centres of blobs lie
_FIELD_HEIGHT = 1000


def _snap(points: Floats) -> Floats:
    return np.round(points * _GRID_STEPS) / _GRID_STEPS


def _labels_of_sizes(count: int, sizes: ArrayLike) -> Ints:
    """Label `count` clusters in turn. `sizes` has the number of points in each, or one number for all."""
    return np.repeat(np.arange(count, dtype=np.int32), np.asarray(sizes))


def _directions(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _gaussians(random: RandomState, centres: Floats, sizes: ArrayLike, deviations: ArrayLike) -> Dataset:
    """Draw round clusters. `sizes` and `deviations` have a number for each, or one for all."""
    labels = _labels_of_sizes(len(centres), sizes)
    noise = random.standard_normal((len(labels), centres.shape[1]))
    deviation_of_point = np.broadcast_to(deviations, len(centres))[labels, None]
    return labelled(_snap(centres[labels] + noise * deviation_of_point), labels)


def _scattered_centres(random: RandomState, k: int) -> tuple[Floats, float]:
    """Return centres that lie in no pattern but are never close, and the least distance that they may have."""
    centres = np.empty((0, 2))
    gap = 0.8 * (_FIELD_WIDTH * _FIELD_HEIGHT / k) ** 0.5
    while len(centres) < k:
        centre = random.uniform(0, (_FIELD_WIDTH, _FIELD_HEIGHT))
        squared_distances = ((centres - centre) ** 2).sum(axis=1)
        if (squared_distances > gap * gap).all():
            centres = np.vstack([centres, centre])
    return centres, gap


def _blob_labels(members: int, k: int, imbalance: float) -> Ints:
    """Share points among clusters whose sizes fall by a constant factor. Each gets at least one."""
    if imbalance == 1:
        return (np.arange(members) * k // members).astype(np.int32)
    cumulative_shares = np.cumsum(imbalance ** -np.linspace(0, 1, k))
    cumulative_sizes = np.rint((members - k) * cumulative_shares / cumulative_shares[-1])
    return _labels_of_sizes(k, 1 + np.diff(cumulative_sizes, prepend=0).astype(int))


def blobs(seed: int, n: int, k: int, overlap: float, imbalance: float = 1, outliers: float = 0) -> Dataset:
    """Draw oval clusters in two dimensions.

    Args:
        seed: Decides the centres and the points.
        n: The number of points, with the outliers.
        k: The number of clusters.
        overlap: A cluster's standard deviation, divided by the least distance between centres.
        imbalance: The largest cluster's size, divided by the smallest's.
        outliers: The share of the points that lie anywhere in and around the field.
    """
    random = RandomState(seed)
    centres, gap = _scattered_centres(random, k)
    stretch = random.uniform(1, 1.35, k)
    angle = random.uniform(0, np.pi, k)

    members = max(n - round(outliers * n), k)
    labels = _blob_labels(members, k, imbalance)
    along, across = random.standard_normal((2, members)) * overlap * gap * [stretch[labels], 1 / stretch[labels]]
    cos = np.cos(angle)[labels]
    sin = np.sin(angle)[labels]
    points = centres[labels] + np.column_stack([along * cos - across * sin, along * sin + across * cos])

    stray_points = random.uniform((-400, -300), (_FIELD_WIDTH + 400, _FIELD_HEIGHT + 300), (n - members, 2))
    stray_labels = np.full(len(stray_points), -1, np.int32)
    return labelled(_snap(np.vstack([points, stray_points])), np.append(labels, stray_labels))


def default_blobs(**shape: Any) -> Dataset:
    """Draw the default set. Its rows are in an order that makes the first swap from seed 1 a textbook one."""
    data = blobs(3, **shape)
    assert data.labels is not None
    order = RandomState(1347).permutation(len(data.points))
    return labelled(data.points[order], data.labels[order])


def dozen() -> Dataset:
    """Give small whole numbers, for calculating by hand. From seed 1, k-means is stuck and the first swap frees it."""
    x = [13, 13, 3, 10, 12, 11, 8, 2, 1, 10, 11, 2]
    y = [8, 10, 7, 3, 3, 10, 1, 9, 7, 1, 8, 5]
    labels = [1, 1, 0, 2, 2, 1, 2, 0, 0, 2, 1, 0]
    return labelled(np.column_stack([x, y]).astype(np.float64), np.array(labels))


def unbalanced() -> Dataset:
    """Draw three dense clusters and five sparse ones."""
    dense = [[100, 300], [190, 390], [215, 270]]
    sparse = [[720, 480], [930, 500], [830, 320], [730, 140], [950, 160]]
    centres = np.array(dense + sparse, np.float64)
    return _gaussians(RandomState(1), centres, sizes=[2000] * 3 + [100] * 5, deviations=[11] * 3 + [24] * 5)


def stretched() -> Dataset:
    """Draw long, tilted clusters of unlike sizes, some of which lie side by side."""
    # Each has its centre, its deviations along and across, its angle in degrees, and its number of points.
    clusters = [
        ((250, 700), (115, 16), 28, 360),
        ((310, 600), (115, 16), 28, 360),
        ((850, 720), (100, 20), -35, 340),
        ((1130, 800), (26, 24), 0, 160),
        ((170, 230), (85, 22), 100, 280),
        ((560, 280), (105, 17), -18, 340),
        ((530, 150), (105, 17), -18, 340),
        ((1040, 270), (90, 30), 55, 320),
    ]
    centres, deviations, degrees, sizes = (np.array(column) for column in zip(*clusters))
    labels = _labels_of_sizes(len(clusters), sizes)
    along, across = (RandomState(1).standard_normal((len(labels), 2)) * deviations[labels]).T
    angles = np.radians(degrees)[labels]
    offsets = along[:, None] * _directions(angles) + across[:, None] * _directions(angles + np.pi / 2)
    return labelled(_snap(centres[labels] + offsets), labels)


def strays(weighted: bool) -> Dataset:
    """Draw three clusters, each with a spray of outliers on its far side: many light ones, or a few heavy."""
    random = RandomState(312)
    cluster_angles = np.pi * (0.5 + 2 * np.arange(3) / 3)
    clean = _gaussians(random, 58 * _directions(cluster_angles), sizes=500, deviations=9)
    assert clean.labels is not None and clean.centroids is not None

    owners = np.repeat(np.arange(3), 8 if weighted else 85)
    angles = cluster_angles[owners] + random.uniform(-1.2, 1.2, len(owners))
    distances = random.uniform(100, 150, len(owners))
    far = clean.centroids[owners] + distances[:, None] * _directions(angles)

    # These are drawn also for the set without weights, whose order depends on it.
    clean_weights = random.randint(1, 4, len(clean.points)).astype(np.float64)
    far_weights = random.randint(10, 35, len(far)).astype(np.float64)
    order = random.permutation(len(clean.points) + len(far))

    centroids = clean.centroids
    if weighted:
        sums = np.column_stack([np.bincount(clean.labels, clean_weights * column) for column in clean.points.T])
        centroids = sums / np.bincount(clean.labels, clean_weights)[:, None]
    return Dataset(
        points=np.vstack([clean.points, _snap(far)])[order],
        weights=np.concatenate([clean_weights, far_weights])[order] if weighted else None,
        labels=np.append(clean.labels, np.full(len(far), -1, np.int32))[order],
        centroids=centroids,
        k=3,
    )


def grid() -> Dataset:
    """Draw ten rows of ten clusters."""
    centres = 100 * np.indices((10, 10), np.float64).reshape(2, -1).T
    return _gaussians(RandomState(1), centres, sizes=1000, deviations=22)


def sine() -> Dataset:
    """Draw a hundred clusters along a sine curve."""
    x = 10 * np.arange(100, dtype=np.float64)
    centres = np.column_stack([x, 120 * np.sin(x * np.pi / 165)])
    return _gaussians(RandomState(1), centres, sizes=1000, deviations=1.8)


def two_gaussians(deviation: float) -> Dataset:
    """Draw two clusters by the recipe of the G2 benchmark sets."""
    centres = np.array([[500.0, 500.0], [600.0, 600.0]])
    return _gaussians(RandomState(1), centres, sizes=1024, deviations=deviation)


def square() -> Dataset:
    """Draw points evenly over a square."""
    return Dataset(points=_snap(RandomState(1).uniform(0, 1000, (1500, 2))), k=4)


def cloud() -> Dataset:
    """Draw one long, tilted Gaussian."""
    along, across = RandomState(1).standard_normal((2, 1500))
    x = 500 + 160 * along - 30 * across
    y = 400 + 80 * along + 60 * across
    return Dataset(points=_snap(np.column_stack([x, y])), k=2)


def separated(d: int) -> Dataset:
    """Draw 16 small clusters that lie far apart in `d` dimensions."""
    random = RandomState(d)
    centres = random.uniform(30, 220, (16, d))
    return _gaussians(random, centres, sizes=64, deviations=3)


def _curves(radii: list[Floats], angles: list[Floats], centres: ArrayLike, deviation: float) -> Dataset:
    """Draw a cluster along each curve, which is given in polar coordinates around its own centre."""
    labels = _labels_of_sizes(len(angles), [len(curve) for curve in angles])
    points = np.concatenate(radii)[:, None] * _directions(np.concatenate(angles)) + np.asarray(centres)[labels]
    noise = RandomState(1).normal(0, deviation, points.shape)
    return labelled(_snap(points + noise), labels)


def moons() -> Dataset:
    """Draw two half circles that interlock."""
    radius = np.full(750, 100.0)
    upper_half = np.linspace(0, np.pi, 750)
    return _curves([radius, radius], [upper_half, upper_half + np.pi], centres=[[0, 0], [100, 45]], deviation=7)


def rings() -> Dataset:
    """Draw three circles around one centre, equally dense."""
    sizes = (250, 650, 1100)
    radii = [np.full(n, n / 10) for n in sizes]
    angles = [np.linspace(0, 2 * np.pi, n, endpoint=False) for n in sizes]
    return _curves(radii, angles, centres=np.zeros((3, 2)), deviation=4)


def spirals() -> Dataset:
    """Draw three arms of a spiral."""
    progress = np.sqrt(np.linspace(0.03, 1, 600))  # the root spaces the points evenly along an arm
    angles = [7 * progress + arm * 2 * np.pi / 3 for arm in range(3)]
    return _curves([100 * progress] * 3, angles, centres=np.zeros((3, 2)), deviation=2)
