import math
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from randomswap import core, datasets
from randomswap.core.engine import Engine
from randomswap.core.evaluation import sample, scores, stability
from randomswap.core.evaluation.verdicts import Judge
from randomswap.core.run.protocol import complete

BLOBS = datasets.load("blobs", n=600, k=5)


@pytest.mark.parametrize("name", ["dozen", "blobs", "overlap-3", "dense-sparse", "g2-30", "separated-32", "s2", "r15"])
def test_it_finds_the_true_k_and_solves_it(name, real):
    data = real(name)
    choice = core.choose_k(data.points, seed=1)
    assert (choice.k, choice.at_limit) == (data.k, False)
    assert core.centroid_index(choice.step.centroids, data.centroids) == 0


@pytest.mark.parametrize("d", [1, 2, 3, 10, 100])
@pytest.mark.parametrize("kind", ["uniform", "normal"])
def test_one_cloud_is_one_cluster(kind, d):
    random = np.random.RandomState(d)
    points = getattr(random, kind)(size=(400, d)) * random.uniform(0.3, 1, d) + 1e6
    choice = core.choose_k(points, seed=1)
    assert (choice.k, choice.segments, choice.runners_up, choice.at_limit) == (1, None, (), False)
    assert len(choice.step.centroids) == 1


def test_a_tilted_cloud_has_segments():
    random = np.random.RandomState(0)
    choice = core.choose_k(random.normal(size=(400, 1)) + 0.5 * random.normal(size=(400, 4)), seed=1)
    assert (choice.k, choice.segments) == (1, 2)


def test_ratings_have_no_clusters_between_their_values():
    assert core.choose_k(np.random.RandomState(0).binomial(4, 0.5, (600, 3)), 12, seed=1).k == 1


def test_the_scores_are_those_of_each_solution():
    table = pd.DataFrame(core.choose_k(BLOBS.points, 8, seed=3).scores).set_index("k")
    assert table.index.tolist() == [*range(1, 9)] and table.bic.idxmin() == table.gap.idxmax() == 5
    for k in 2, 5, 8:
        step = core.tuned_swap(BLOBS.points, k, seed=3).finish()
        row = table.loc[k]
        assert row.sse == pytest.approx(step.sse)
        assert row.silhouette == pytest.approx(metrics.silhouette_score(BLOBS.points, step.labels))
        assert row.calinski_harabasz == pytest.approx(metrics.calinski_harabasz_score(BLOBS.points, step.labels), 1e-2)
        variance = step.sse / 1200
        shares = np.bincount(step.labels)[step.labels] / 600
        squares = ((BLOBS.points - step.centroids[step.labels]) ** 2).sum(axis=1)
        likelihood = np.sum(np.log(shares / (2 * math.pi * variance)) - squares / (2 * variance))
        assert row.bic == pytest.approx(3 * k * math.log(600) - 2 * likelihood)


def test_it_says_when_the_best_is_at_the_limit_and_looks_further_by_itself():
    choice = core.choose_k(BLOBS.points, k_max=5, seed=1)
    assert (choice.k, choice.at_limit) == (5, True) and "k_max" in repr(choice)
    short = core.choose_k(datasets.load("blobs").points, k_max=12, seed=1)
    assert (short.at_limit, short.beyond, len(short.scores["k"])) == (True, 15, 12)
    assert core.choose_k(datasets.load("blobs", n=900, k=36, overlap=0.08).points, seed=1).k == 36


def test_a_close_call_has_runners_up(real):
    choice = core.choose_k(real("s4").points, 20, seed=1)
    assert choice.k == 15 and 14 in choice.runners_up
    assert core.choose_k(real("s1").points, seed=1).runners_up == ()


def test_weightless_points_and_units_change_nothing():
    points = np.vstack([BLOBS.points, 9000 + BLOBS.points[:50]])
    weights = np.repeat([7.0, 0.0], [600, 50])
    choice = core.choose_k(points * 1e-30, weights=weights, seed=1)
    assert (choice.k, len(choice.step.labels)) == (5, 650)
    assert pickle.loads(pickle.dumps(choice)).step.sse == choice.step.sse


def test_many_points_are_sampled_for_the_scores_alone(monkeypatch):
    monkeypatch.setattr(sample, "FLAT_ROWS", 300)
    choice = core.choose_k(BLOBS.points, seed=1)
    assert (choice.k, choice.sampled, len(choice.step.labels)) == (5, 300, 600)
    assert choice.scores["sse"][4] == pytest.approx(choice.step.sse, rel=0.2)


@pytest.mark.parametrize(
    ("points", "k"),
    [([[1, 2]], 1), ([0, 1], 1), ([[3, 3]] * 40, 1), ([[0, 0], [9, 0], [0, 9]] * 30, 3), (np.eye(4, 50), 1)],
)
@pytest.mark.parametrize("k_max", [None, 30])
def test_few_distinct_points(points, k, k_max):
    assert core.choose_k(points, k_max, seed=1).k == k


@pytest.mark.parametrize("k_max", [0, 2.5, "9", True])
def test_a_bad_limit_is_named(k_max):
    with pytest.raises(ValueError, match="k_max"):
        core.choose_k(BLOBS.points, k_max)


@pytest.mark.parametrize("seed", range(5))
def test_silhouettes_and_the_rand_index_match_scikit_learns(seed):
    random = np.random.RandomState(seed)
    points = random.normal(size=(40, 3)) + 1e4
    labels = random.randint(0, 12, 40)
    classes = random.randint(0, 3, 40)
    ours = scores.Silhouettes(points).each(labels)
    np.testing.assert_allclose(ours, metrics.silhouette_samples(points - 1e4, labels), atol=1e-9)
    counts = pd.crosstab(labels, classes).to_numpy()
    assert scores.adjusted_rand(counts) == pytest.approx(metrics.adjusted_rand_score(labels, classes))


def verdicts(points, k):
    return Judge(Engine(points)).verdicts(core.tuned_swap(points, k, seed=1).finish().labels, k)


def recurrence(points, k):
    return complete(stability.measured(points, core.tuned_swap(points, k, seed=1).finish().labels, k)).recurrence


def test_real_clusters_come_back_and_a_cut_one_is_two_slices():
    assert {name for name, _ in verdicts(BLOBS.points, 5)} == {"real"} and recurrence(BLOBS.points, 5).min() == 1
    six = verdicts(BLOBS.points, 6)
    a, b = (j for j, verdict in enumerate(six) if verdict.name != "real")
    assert [(six[j].name, six[j].valley.neighbour) for j in (a, b)] == [("slice", b), ("slice", a)]


def test_slices_of_a_long_cloud_come_back_and_those_of_a_round_one_do_not():
    cloud = np.random.RandomState(1).normal(size=(500, 8))
    long = cloud * [5, *[1] * 7]
    assert {name for name, _ in [*verdicts(long, 2), *verdicts(cloud, 4)]} == {"slice"}
    assert recurrence(long, 2).min() == 1 and recurrence(cloud, 4).max() < 0.5


def test_a_stray_point_is_too_few_and_one_cluster_is_the_whole():
    with_stray = verdicts(np.vstack([BLOBS.points, [[9e3, 9e3]]]), 6)
    assert sorted(name for name, _ in with_stray) == [*["real"] * 5, "too few"]
    assert verdicts(BLOBS.points, 1) == [("whole", None)]


def test_a_gap_is_found_in_a_direction_of_little_variance():
    random = np.random.RandomState(0)
    labels = np.arange(600) % 2
    points = random.normal(size=(600, 6)) * [9, 8, 7, 6, 5, 0.1] + np.outer(labels, [0, 0, 0, 0, 0, 9])
    assert [name for name, _ in Judge(Engine(points)).verdicts(labels, 2)] == ["real", "real"]


@pytest.mark.parametrize("rounded", [False, True])
@pytest.mark.parametrize("spacing", [0, 8])
def test_counts_as_weights_are_judged_as_the_repeated_rows_are(rounded, spacing):
    random = np.random.RandomState(3)
    points = random.normal(size=(300, 2)) + spacing * np.eye(3, 2)[np.arange(300) % 3]
    points = np.unique(points.round() if rounded else points, axis=0)
    counts = random.randint(1, 9, len(points))
    weighed = core.choose_k(points, weights=counts, seed=1)
    repeated = core.choose_k(np.repeat(points, counts, axis=0), seed=1)
    assert (weighed.k, weighed.segments) == (repeated.k, repeated.segments)
    assert weighed.scores["separation"][2] == pytest.approx(repeated.scores["separation"][2], abs=0.5)
    assert weighed.k == (3 if spacing else 1)


def test_copies_of_rows_are_no_evidence():
    noise = np.random.RandomState(0).normal(size=(60, 3))
    assert core.choose_k(np.repeat(noise, 30, axis=0), seed=1).segments is None
