"""Choosing k, beside a silhouette sweep with scikit-learn."""

from collections.abc import Iterable, Iterator
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

from randomswap import core, datasets, explorer
from randomswap.core.arrays import Floats
from randomswap.datasets.builtin import generators
from randomswap.explorer.runs.notation import duration

from .report import table, times
from .sets import SOLVED
from .timing import timed

BENCHMARK_SETS = (*SOLVED, "r15", "dim032")
GENERATED = (
    "blobs overlap-1 overlap-2 overlap-3 overlap-4 many-20 many-35 many-50 dense-sparse g2-30 g2-50 g2-70 separated-64"
)

Case = tuple[str, Floats, int]  # a name, the points and the true k


class _Guesses(NamedTuple):
    """The k that each method chose for one set, and the seconds that two of them took."""

    name: str
    true_k: int
    choose_k: int
    cluster: int
    sweep: int
    our_seconds: float
    sweep_seconds: float


def _catalogue_cases(names: Iterable[str]) -> Iterator[Case]:
    for name in names:
        data = datasets.load(name)
        yield name, data.points, data.k or 0


def _unseen_cases() -> Iterator[Case]:
    """Generate sets from seeds that played no part in tuning."""
    random = np.random.RandomState(2027)
    for i in range(40):
        k = int(random.choice([2, 3, 4, 6, 9, 14, 22]))
        cluster_size = int(random.choice([40, 80, 160]))
        d = int(random.choice([3, 6, 12, 40]))
        n = k * cluster_size
        if i % 2:
            points = np.asarray(make_blobs(n, d, centers=k, random_state=random)[0])
        else:
            points = generators.blobs(1000 + i, n, k, random.uniform(0.1, 0.26), random.choice([1, 4])).points
        yield f"{k} in {points.shape[1]}-D", points, k


def _sweep(points: Floats, largest_k: int) -> int:
    """Return the k for which `KMeans` has the best silhouette."""
    scores = []
    for k in range(2, largest_k + 1):
        labels = KMeans(k, random_state=1).fit_predict(points)
        scores.append(silhouette_score(points, labels, sample_size=5000, random_state=1))
    return 2 + int(np.argmax(scores))


def _guess(name: str, points: Floats, true_k: int) -> _Guesses:
    our_seconds, choice = timed(core.choose_k, points, seed=1)
    sweep_seconds, sweep_k = timed(_sweep, points, len(choice.scores["k"]))
    return _Guesses(name, true_k, choice.k, explorer.cluster(points).k, sweep_k, our_seconds, sweep_seconds)


def _row(title: str, guesses: list[_Guesses]) -> list[object]:
    mistakes = [
        f"{guess.name}: {guess.choose_k} and {guess.cluster}"
        for guess in guesses
        if guess.choose_k != guess.true_k or guess.cluster != guess.true_k
    ]
    return [
        title,
        len(guesses),
        sum(guess.choose_k == guess.true_k for guess in guesses),
        sum(guess.cluster == guess.true_k for guess in guesses),
        sum(guess.sweep == guess.true_k for guess in guesses),
        times(geometric_mean(guess.sweep_seconds / guess.our_seconds for guess in guesses)),
        "; ".join(mistakes),
    ]


def measure() -> str:
    """Count how often each method finds the true k, and compare their times."""
    for d in 2, 8:  # has the kernels compiled
        core.choose_k(np.random.RandomState(0).normal(size=(200, d)), seed=1)
    on_benchmarks = [_guess(*case) for case in _catalogue_cases(BENCHMARK_SETS)]
    on_generated = [_guess(*case) for case in _catalogue_cases(GENERATED.split())]
    on_unseen = [_guess(*case) for case in _unseen_cases()]
    text = table(
        "Sets | Number | `choose_k` right | `cluster` right | The sweep right | Sooner by | What those two gave",
        [_row("Benchmark sets", on_benchmarks), _row("Generated", on_generated), _row("Unseen", on_unseen)],
    )
    s2 = on_benchmarks[BENCHMARK_SETS.index("s2")]
    return f"{text}\n\nS2 takes {duration(s2.our_seconds)}."
