"""Slow, obvious twins of the core. Nothing here imports the package."""

from math import fsum

import numpy as np


def distances(points, centroids):
    table = np.zeros((len(points), len(centroids)))
    for axis in range(points.shape[1]):
        table += (points[:, axis, None] - centroids[None, :, axis]) ** 2
    return table


def nearest(points, centroids):
    return distances(points, centroids).argmin(axis=1)


def means(points, weights, labels, centroids):
    result = centroids.copy()
    for j in range(len(centroids)):
        if (weight := weights[labels == j]).sum() > 0:
            result[j] = [fsum(column * weight) / fsum(weight) for column in points[labels == j].T]
    return result


def sse(points, weights, labels, centroids):
    return (weights * ((points - centroids[labels]) ** 2).sum(axis=1)).sum()


def centroid_index(a, b):
    return max(len(b) - len(set(nearest(a, b))), len(a) - len(set(nearest(b, a))))


def successor(points, weights, phase, centroids, labels, index):
    """The centroids and labels after `phase`, from those before it. `index` is the centroid that was swapped."""
    table, rows = distances(points, centroids), np.arange(len(points))
    if phase == "reallocate":
        return centroids, np.where(labels == index, table.argmin(axis=1), labels)
    if phase == "attract":
        own, new = table[rows, labels], table[:, index]
        return centroids, np.where((new < own) | ((new == own) & (index < labels)), index, labels)
    if phase == "update":
        return means(points, weights, labels, centroids), labels
    assert phase == "assign"
    return centroids, table.argmin(axis=1)


def splitmix(key, number):
    z = (key + (number + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31
