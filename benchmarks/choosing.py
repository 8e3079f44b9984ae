"""Choosing k, beside a silhouette sweep with scikit-learn; and on data that have no clusters."""

from collections.abc import Iterable, Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

from randomswap import core, datasets
from randomswap.core.arrays import Floats
from randomswap.datasets import generators
from randomswap.explorer.runs.notation import duration

from .report import table, timed, times
from .rivals import SOLVED

SHARED = (*SOLVED, "r15", "dim032")
GENERATED = (
    "blobs overlap-1 overlap-2 overlap-3 overlap-4 many-20 many-35 many-50 dense-sparse g2-30 g2-50 g2-70 separated-64"
)

Case = tuple[str, Floats, int]


def _named(names: Iterable[str]) -> Iterator[Case]:
    return ((name, (data := datasets.load(name)).points, data.k or 0) for name in names)


def _unseen() -> Iterator[Case]:
    """From seeds that played no part in tuning."""
    random = np.random.RandomState(2027)
    for i in range(40):
        k, size, d = (int(random.choice(some)) for some in ([2, 3, 4, 6, 9, 14, 22], [40, 80, 160], [3, 6, 12, 40]))
        if i % 2:
            points = np.asarray(make_blobs(k * size, d, centers=k, random_state=random)[0])
        else:
            points = generators.blobs(1000 + i, k * size, k, random.uniform(0.1, 0.26), random.choice([1, 4])).points
        yield f"{k} in {points.shape[1]}-D", points, k


def _sweep(points: Floats, last: int) -> int:
    labelled = (KMeans(k, random_state=1).fit_predict(points) for k in range(2, last + 1))
    return 2 + int(np.argmax([silhouette_score(points, one, sample_size=5000, random_state=1) for one in labelled]))


def measure() -> str:
    for d in 2, 8:
        core.choose_k(np.random.RandomState(0).normal(size=(200, d)), seed=1)
    rows, s2 = [], 0.0
    for title, cases in (
        ("Benchmark sets", _named([*SHARED])),
        ("Generated", _named(GENERATED.split())),
        ("Unseen", _unseen()),
    ):
        found, wrong = [], []
        for name, points, k in cases:
            ours, choice = timed(core.choose_k, points, seed=1)
            theirs, swept = timed(_sweep, points, len(choice.scores["k"]))
            found.append((choice.k == k, swept == k, np.log(theirs / ours)))
            wrong += [f"{name}: {choice.k}"] * (choice.k != k)
            s2 = ours if name == "s2" else s2
        right, theirs, ratio = np.sum(found, axis=0)
        rows.append(
            [title, len(found), f"{right:.0f}", f"{theirs:.0f}", times(np.exp(ratio / len(found))), "; ".join(wrong)]
        )
    text = table("Sets | Number | Ours right | The sweep right | Sooner by | What ours gave instead", rows)
    return f"{text}\n\nS2 takes {duration(s2)}.\n\n{_without_clusters()}"


def _without_clusters() -> str:
    random, sizes, dimensions, rows = (
        np.random.RandomState(2028),
        (30, 100, 300, 1000),
        (1, 2, 3, 5, 10, 20, 50, 200),
        [],
    )
    for title, draw in ("Uniform", random.uniform), ("Gaussian", random.normal), ("Log-normal", random.lognormal):
        ones = [sum(core.choose_k(draw(size=(n, d)), seed=1).k == 1 for d in 2 * dimensions) for n in sizes]
        rows.append([title, *(f"{count} of {2 * len(dimensions)}" for count in ones)])
    return table(" | ".join(["k = 1 for", *(f"{n:,} points" for n in sizes)]), rows)
