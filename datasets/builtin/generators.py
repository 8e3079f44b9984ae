"""Generated sets. They draw from RandomState, whose streams NumPy has frozen, and are rounded to a grid that hides
the last bits of a platform's sine and logarithm: a name gives the same points everywhere."""

from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from ...core.arrays import Floats, Ints
from ..dataset import Dataset, labelled


def _rounded(points: Floats, labels: Ints) -> Dataset:
    return labelled(np.round(points * 64) / 64, labels)


def _gaussians(random: RandomState, places: ArrayLike, sizes: ArrayLike, deviations: ArrayLike) -> Dataset:
    centres = np.asarray(places)
    labels = np.repeat(np.arange(len(centres), dtype=np.int32), np.asarray(sizes))
    noise = random.standard_normal((len(labels), centres.shape[1]))
    return _rounded(centres[labels] + noise * np.broadcast_to(deviations, len(centres))[labels, None], labels)


def _scattered(random: RandomState, k: int) -> tuple[Floats, float]:
    """Centres in a 1,300 x 1,000 field, in no pattern but never close; and the least distance between them."""
    centres = np.empty((0, 2))
    gap = 0.8 * (1300 * 1000 / k) ** 0.5
    while len(centres) < k:
        centre = random.uniform(0, (1300, 1000))
        if (((centres - centre) ** 2).sum(axis=1) > gap * gap).all():
            centres = np.vstack([centres, centre])
    return centres, gap


def blobs(seed: int, n: int, k: int, overlap: float, imbalance: float = 1, outliers: float = 0) -> Dataset:
    """Oval clusters, whose deviation is `overlap` times the least distance between centres.

    The largest has `imbalance` times the points of the smallest. A share `outliers` of the points lie anywhere.
    """
    random = RandomState(seed)
    centres, gap = _scattered(random, k)
    stretch = random.uniform(1, 1.35, k)
    angle = random.uniform(0, np.pi, k)
    members = max(n - round(outliers * n), k)
    labels = (np.arange(members) * k // members).astype(np.int32)
    if imbalance != 1:
        shares = np.cumsum(imbalance ** -np.linspace(0, 1, k))
        labels = np.repeat(
            np.arange(k, dtype=np.int32),
            1 + np.diff(np.rint((members - k) * shares / shares[-1]), prepend=0).astype(int),
        )
    u, v = random.standard_normal((2, members)) * overlap * gap * [stretch[labels], 1 / stretch[labels]]
    cos = np.cos(angle)[labels]
    sin = np.sin(angle)[labels]
    points = centres[labels] + np.column_stack([u * cos - v * sin, u * sin + v * cos])
    strays = random.uniform((-400, -300), (1700, 1300), (n - members, 2))
    return _rounded(np.vstack([points, strays]), np.append(labels, np.full(len(strays), -1, np.int32)))


def opening(**shape: Any) -> Dataset:
    """The default set. Its rows are in an order that makes the first swap from seed 1 a textbook one."""
    data = blobs(3, **shape)
    assert data.labels is not None
    order = RandomState(1347).permutation(len(data.points))
    return labelled(data.points[order], data.labels[order])


def dozen() -> Dataset:
    """Small whole numbers, for calculating by hand. From seed 1, k-means is stuck and the first swap frees it."""
    x = [13, 13, 3, 10, 12, 11, 8, 2, 1, 10, 11, 2]
    y = [8, 10, 7, 3, 3, 10, 1, 9, 7, 1, 8, 5]
    return labelled(np.column_stack([x, y]).astype(np.float64), np.array([1, 1, 0, 2, 2, 1, 2, 0, 0, 2, 1, 0]))


def unbalanced() -> Dataset:
    centres = np.array(
        [[100, 300], [190, 390], [215, 270], [720, 480], [930, 500], [830, 320], [730, 140], [950, 160.0]]
    )
    return _gaussians(RandomState(1), centres, [2000] * 3 + [100] * 5, [11] * 3 + [24] * 5)


def strays(weighted: bool) -> Dataset:
    """Three clusters, each with a spray of outliers (label -1) on its far side: many light ones, or a few heavy."""
    random = RandomState(312)
    angles = np.pi * (0.5 + 2 * np.arange(3) / 3)
    clean = _gaussians(random, 58 * np.column_stack([np.cos(angles), np.sin(angles)]), 500, 9)
    assert clean.labels is not None and clean.centroids is not None
    owners = np.repeat(np.arange(3), 8 if weighted else 85)
    angle = angles[owners] + random.uniform(-1.2, 1.2, len(owners))
    reach = random.uniform(100, 150, len(owners))
    far = clean.centroids[owners] + reach[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    weights = np.concatenate([random.randint(1, 4, len(clean.points)), random.randint(10, 35, len(far))]).astype(
        np.float64
    )
    sums = [np.bincount(clean.labels, weights[:1500] * column) for column in (*clean.points.T, 1.0)]
    order = random.permutation(len(weights))
    return Dataset(
        points=np.vstack([clean.points, np.round(far * 64) / 64])[order],
        weights=weights[order] if weighted else None,
        labels=np.append(clean.labels, np.full(len(far), -1, np.int32))[order],
        centroids=np.column_stack(sums[:2]) / sums[2][:, None] if weighted else clean.centroids,
        k=3,
    )


def grid() -> Dataset:
    return _gaussians(RandomState(1), 100.0 * np.indices((10, 10)).reshape(2, -1).T, 1000, 22)


def sine() -> Dataset:
    x = 10.0 * np.arange(100)
    return _gaussians(RandomState(1), np.column_stack([x, 120 * np.sin(x * np.pi / 165)]), 1000, 1.8)


def two_gaussians(deviation: float) -> Dataset:
    return _gaussians(RandomState(1), np.array([[500.0, 500.0], [600.0, 600.0]]), 1024, deviation)


def square() -> Dataset:
    return Dataset(points=np.round(RandomState(1).uniform(0, 1000, (1500, 2)) * 64) / 64, k=4)


def cloud() -> Dataset:
    u, v = RandomState(1).standard_normal((2, 1500))
    return Dataset(points=np.round(np.column_stack([500 + 160 * u - 30 * v, 400 + 80 * u + 60 * v]) * 64) / 64, k=2)


def separated(d: int) -> Dataset:
    random = RandomState(d)
    return _gaussians(random, random.uniform(30, 220, (16, d)), 64, 3)


def _curves(radii: list[Floats], angles: list[Floats], centres: ArrayLike, deviation: float) -> Dataset:
    labels = np.repeat(np.arange(len(angles), dtype=np.int32), [len(angle) for angle in angles])
    radius = np.concatenate(radii)
    angle = np.concatenate(angles)
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]) + np.asarray(centres)[labels]
    return _rounded(points + RandomState(1).normal(0, deviation, points.shape), labels)


def moons() -> Dataset:
    half = np.linspace(0, np.pi, 750)
    return _curves([np.full(750, 100.0)] * 2, [half, half + np.pi], [[0, 0], [100, 45]], 7)


def rings() -> Dataset:
    sizes = (250, 650, 1100)
    angles = [np.linspace(0, 2 * np.pi, n, endpoint=False) for n in sizes]
    return _curves([np.full(n, n / 10) for n in sizes], angles, np.zeros((3, 2)), 4)


def spirals() -> Dataset:
    turn = np.sqrt(np.linspace(0.03, 1, 600))
    return _curves([100 * turn] * 3, [7 * turn + arm * 2 * np.pi / 3 for arm in range(3)], np.zeros((3, 2)), 2)
