"""Choosing k, beside a silhouette sweep with scikit-learn."""

from collections.abc import Iterable, Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

from randomswap import core, datasets, explorer
from randomswap.core.arrays import Floats
from randomswap.datasets.builtin import generators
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
            analysed = explorer.cluster(points).k
            found.append((choice.k == k, analysed == k, swept == k, np.log(theirs / ours)))
            if choice.k != k or analysed != k:
                wrong.append(f"{name}: {choice.k} and {analysed}")
            s2 = ours if name == "s2" else s2
        *right, ratio = np.sum(found, axis=0)
        rows.append(
            [title, len(found), *(f"{n:.0f}" for n in right), times(np.exp(ratio / len(found))), "; ".join(wrong)]
        )
    text = table(
        "Sets | Number | `choose_k` right | `cluster` right | The sweep right | Sooner by | What those two gave",
        rows,
    )
    return f"{text}\n\nS2 takes {duration(s2)}."
