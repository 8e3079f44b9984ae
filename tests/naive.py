"""Slow, obvious twins of the core. Nothing here imports the package."""

from math import fsum

import numpy as np
from scipy.spatial.distance import cdist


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
        members = labels == j
        if weights[members].sum() > 0:
            result[j] = [fsum(column * weights[members]) / fsum(weights[members]) for column in points[members].T]
    return result


def sse(points, weights, labels, centroids):
    return (weights * ((points - centroids[labels]) ** 2).sum(axis=1)).sum()


def centroid_index(a, b):
    """Twins in one set pair off with those at the same place in the other."""

    def orphans(voters, targets):
        same = distances(voters, targets) == 0
        chosen = set(nearest(voters, targets))
        for is_twin in same:
            voters_here = same[:, is_twin.argmax()].sum()
            chosen.update(np.flatnonzero(is_twin)[:voters_here])
        return len(targets) - len(chosen)

    return max(orphans(a, b), orphans(b, a))


def successor(points, weights, phase, centroids, labels, index):
    """The centroids and labels after `phase`, from those before it. `index` is the centroid that was swapped."""
    table = distances(points, centroids)
    rows = np.arange(len(points))
    if phase == "reallocate":
        return centroids, np.where(labels == index, table.argmin(axis=1), labels)
    if phase == "attract":
        own = table[rows, labels]
        new = table[:, index]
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


def kmeans(points, weights, centroids):
    """The centroids and the SSE at convergence."""
    before = None
    labels = nearest(points, centroids)
    while not np.array_equal(before, labels):
        centroids = means(points, weights, labels, centroids)
        before = labels
        labels = nearest(points, centroids)
    return centroids, sse(points, weights, labels, centroids)


def merged(points, weights, k):
    """The centroids that Ward's method leaves."""
    centroids = points.copy()
    weights = weights.copy()
    while len(centroids) > k:
        costs = np.outer(weights, weights) / np.add.outer(weights, weights) * distances(centroids, centroids)
        np.fill_diagonal(costs, np.inf)
        a, b = np.unravel_index(costs.argmin(), costs.shape)
        centroids[a] = np.average(centroids[[a, b]], axis=0, weights=weights[[a, b]])
        weights[a] += weights[b]
        centroids = np.delete(centroids, b, axis=0)
        weights = np.delete(weights, b)
    return centroids


def ball_passes(points, weights, centroids, trim, metric):
    """The centroids after each pass, and the weights in their balls."""
    history = []
    while len(history) < 2 or (history[-1] != history[-2]).any():
        table = cdist(points, centroids, metric)
        radii = trim * np.sort(cdist(centroids, centroids, metric), axis=1)[:, 1]
        labels = table.argmin(axis=1)
        history.append(labels)
        inside = np.where(table.min(axis=1) < radii[labels], weights, 0.0)
        centroids = means(points, inside, labels, centroids)
        yield centroids, np.bincount(labels, inside, len(centroids))


def bic(points, weights, labels):
    labels = np.unique(labels, return_inverse=True)[1]
    sizes = np.bincount(labels, weights)
    n = weights.sum()
    k = labels.max() + 1
    d = points.shape[1]
    variance = sse(points, weights, labels, means(points, weights, labels, np.zeros((k, d)))) / (d * (n - k))
    fit = sizes @ np.log(sizes / n) - n * d / 2 * np.log(2 * np.pi * variance) - d * (n - k) / 2
    return fit - k * (d + 1) / 2 * np.log(n)


def neighbourhood(points, centroids):
    labels = nearest(points, centroids)
    pairs = 0
    for a in range(len(centroids)):
        for b in range(a):
            points_a = points[labels == a]
            points_b = points[labels == b]
            middle = (centroids[a] + centroids[b]) / 2
            if len(points_a) and len(points_b) and nearest(middle[None], centroids)[0] in (a, b):
                gaps = cdist(points_a, points_b)
                i, j = np.unravel_index(gaps.argmin(), gaps.shape)
                reach_a = np.linalg.norm(points_a[i] - centroids[a])
                reach_b = np.linalg.norm(points_b[j] - centroids[b])
                if gaps[i, j] < min(reach_a, reach_b):
                    pairs += 1
    return 1 + 2 * pairs / len(centroids)


def hartigan_pass(points, weights, labels, centroids, batch=1, margin=1e-12):
    """Each batch picks its targets at once; a move is made if it lowers the SSE when its turn comes."""
    labels = labels.copy()

    def costs(i):
        masses = np.bincount(labels, weights, len(centroids))
        weight = weights[i]
        source = labels[i]
        squares = distances(points[i : i + 1], centroids)[0]
        join = squares * masses / (masses + weight) if weight else squares.copy()
        join[source] = np.inf
        if not weight:
            return join, squares[source]
        if np.count_nonzero(weights[labels == source]) == 1:
            return join, 0
        return join, squares[source] * (masses[source] / (masses[source] - weight))

    for start in range(0, len(points), batch):
        targets = {}
        for i in range(start, min(start + batch, len(points))):
            join, stay = costs(i)
            if join.min() < stay:
                targets[i] = join.argmin()
        for i, target in targets.items():
            join, stay = costs(i)
            if join[target] < stay * (1 - margin):
                labels[i] = target
                centroids = means(points, weights, labels, centroids)
    return labels


def greedy(points, weights, k, random):
    chosen = points[[random.choice(len(points), p=weights / weights.sum())]]
    while len(chosen) < k:
        odds = weights * distances(points, chosen).min(axis=1)
        candidates = random.choice(points, 2 + int(np.log(k)), p=odds / odds.sum())
        tried = [np.vstack([chosen, candidate]) for candidate in candidates]
        chosen = min(tried, key=lambda centroids: weights @ distances(points, centroids).min(axis=1))
    return chosen
