import hashlib

import numpy as np
import pytest

from randomswap import core, datasets
from randomswap.datasets.builtin.catalogue import ENTRIES

PHOTOGRAPHS = "photo-blocks", "china", "flower"
CLOUDS = ("square", "cloud")
TABLES = ("iris", "wine", "digits")
GENERATED = [name for name, e in ENTRIES.items() if not e.counterpart and name not in PHOTOGRAPHS + CLOUDS + TABLES]


def test_generated_sets_keep_their_points():
    names = [name for name in GENERATED if name not in ("dozen", "stretched")]
    digest = hashlib.sha256(b"".join(datasets.load(name).points.tobytes() for name in names))
    assert digest.hexdigest()[:16] == "d7fb2f1b97e1226c"
    assert hashlib.sha256(datasets.load("stretched").points.tobytes()).hexdigest()[:16] == "c67d2faf03558163"
    digest = hashlib.sha256(b"".join(datasets.load(name).points.tobytes() for name in CLOUDS))
    assert digest.hexdigest()[:16] == "575b5109c3673026"


@pytest.mark.parametrize("name", [*GENERATED, *TABLES])
def test_true_centroids_are_the_class_means(name):
    data = datasets.load(name)
    assert data.k == len(data.centroids) == data.labels.max() + 1
    last = data.labels == data.k - 1
    mean = np.average(data.points[last], axis=0, weights=None if data.weights is None else data.weights[last])
    np.testing.assert_allclose(data.centroids[-1], mean)


def test_on_the_default_set_kmeans_fails_and_random_swap_does_not():
    data = datasets.load("blobs")
    assert (data.points.shape, data.k) == ((5000, 2), 15)
    plain = core.run_many(core.kmeans, data.points, 15, seeds=range(100), truth=data.centroids)
    swapped = core.run_many(core.random_swap, data.points, 15, seeds=range(20), truth=data.centroids, swaps=500)
    assert sum(done.ci > 0 for done in plain) >= 90
    assert {done.ci for done in swapped} == {0}


def test_overlap_helps_kmeans_as_the_catalogue_says():
    def mean_ci(data):
        results = core.run_many(core.kmeans, data.points, 15, seeds=range(100), truth=data.centroids)
        return np.mean([result.ci for result in results])

    missed = [mean_ci(datasets.load(f"overlap-{level}")) for level in (1, 2, 3, 4)]
    assert missed == sorted(missed, reverse=True)


@pytest.mark.parametrize("k", [1, 2, 3, 7, 100])
def test_options_shape_a_set_of_blobs(k):
    data = datasets.load("blobs", n=20_000, k=k, imbalance=10, outliers=0.1)
    strays, *sizes = np.bincount(data.labels + 1)
    assert (len(data.points), data.k, strays) == (20_000, k, 2000)
    assert max(sizes) / min(sizes) == pytest.approx(10 if k > 1 else 1, rel=0.05)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [("blobs", {"n": 5}, "too few"), ("blobs", {"overlap": 1}, "overlap must be"), ("moons", {"n": 9}, "no option")],
)
def test_a_bad_option_is_named(name, options, message):
    with pytest.raises(ValueError, match=message):
        datasets.load(name, **options)


def test_every_download_has_a_generated_counterpart():
    assert {entry.counterpart for entry in ENTRIES.values()} <= {None, *GENERATED, *PHOTOGRAPHS}
    assert list(datasets.catalogue()) == list(ENTRIES)


def test_an_unknown_name_gets_suggestions():
    with pytest.raises(ValueError, match="name 'birch' is not in the catalogue; try birch"):
        datasets.load("birch")


@pytest.mark.parametrize(
    ("name", "n", "d", "k"),
    [
        *((name, 5000, 2, 15) for name in ("s1", "s2", "s3", "S4")),
        *[("a1", 3000, 2, 20), ("a2", 5250, 2, 35), ("a3", 7500, 2, 50), ("unbalance", 6500, 2, 8)],
        *[("birch1", 100_000, 2, 100), ("birch2", 100_000, 2, 100), ("europe", 169_308, 2, 256)],
        *[("dim032", 1024, 32, 16), ("bridge", 4096, 16, 256), ("aggregation", 788, 2, 7), ("r15", 600, 2, 15)],
        *[("spiral", 312, 2, 3), ("jain", 373, 2, 2), ("flame", 240, 2, 2), ("compound", 399, 2, 6)],
        ("pathbased", 300, 2, 3),
    ],
)
def test_real_sets_have_their_published_shape(real, name, n, d, k):
    data = real(name)
    assert (data.points.shape, data.k) == ((n, d), k)
    assert (data.centroids is None) == (name in ("bridge", "europe"))
