"""Custom swap rules and algorithms."""

import pickle
from itertools import islice

import numpy as np
import pytest

from randomswap import core

RANDOM = np.random.default_rng(3)
TRUTH = RANDOM.uniform(0, 30, (6, 2))
POINTS = TRUTH[RANDOM.integers(6, size=300)] + RANDOM.normal(size=(300, 2))
WEIGHTS = RANDOM.integers(0, 4, 300) * 1000.0


def anywhere(step, rng):
    return rng.integers(len(step.centroids)), rng.uniform(step.points.min(axis=0), step.points.max(axis=0))


def facts(step):
    return step.phase, step.trials, step.accepted, step.sse, step.centroids.tolist(), step.labels.tolist()


@pytest.mark.parametrize("d", [2, 6])
@pytest.mark.parametrize("iterations", [0, 2, None])
def test_a_rule_gives_the_run_of_its_swaps_made_by_hand(d, iterations):
    points = np.tile(POINTS, d // 2)
    asked = {}

    def rule(step, rng):
        assert step.trials + 1 not in asked and step.ci is None
        return asked.setdefault(step.trials + 1, anywhere(step, rng))

    options = {"seed": 4, "swaps": 60, "iterations": iterations, "truth": np.tile(TRUTH, d // 2)}
    hurried = core.random_swap(points, 6, choose=rule, **options).finish()
    by_hand = [*map(facts, core.random_swap(points, 6, chosen=asked, **options))]
    assert [*map(facts, core.random_swap(points, 6, choose=anywhere, **options))] == by_hand
    assert facts(pickle.loads(pickle.dumps(hurried))) == by_hand[-1]
    assert 0 < hurried.accepted < len(asked) == 60


def test_a_rules_generator_depends_on_the_seed_and_the_trial_alone():
    def draws(seed, extra, **options):
        by_trial = {}

        def rule(step, rng):
            by_trial[step.trials] = rng.random(1 + extra)[0]
            return 0, POINTS[0]

        core.random_swap(POINTS, 6, seed=seed, swaps=9, choose=rule, **options).finish()
        return by_trial

    assert draws(1, 5, chosen={1: (2, POINTS[7])}).items() < draws(1, 0).items()
    assert len({*draws(1, 0).values(), *draws(2, 0).values()}) == 18


def test_errors_and_removal_costs_are_those_of_their_definitions():
    step = core.kmeans(POINTS, 6, weights=WEIGHTS, seed=1).finish()
    squares = ((POINTS[:, None] - step.centroids) ** 2).sum(axis=2)
    without = [WEIGHTS @ np.delete(squares, j, axis=1).min(axis=1) for j in range(6)]
    assert step.removal_costs == pytest.approx(np.subtract(without, step.sse))
    assert step.cluster_errors == pytest.approx(np.bincount(step.labels, WEIGHTS * squares.min(axis=1)))
    assert np.array_equal(step.points, POINTS) and np.array_equal(step.weights, WEIGHTS)


@core.algorithm
def growing(points, k, rng, *, shift: float = 1.0):
    centroids = points[:k].copy()
    labels = np.zeros(len(points), int)
    for count in range(1, k + 1):
        centroids += shift
        labels[count] = count - 1
        yield "reject", centroids[:count], labels


def test_steps_are_copies_and_the_core_does_their_sums():
    *steps, done = growing(POINTS, 3, weights=WEIGHTS, truth=TRUTH, shift=2)
    for count, step in enumerate(steps, 1):
        assert step.centroids == pytest.approx(POINTS[:count] + 2 * count) and step.labels.max() == count - 1
        assert step.sse == pytest.approx(WEIGHTS @ ((POINTS - step.centroids[step.labels]) ** 2).sum(axis=1))
        assert step.ci == core.centroid_index(step.centroids, TRUTH)
    nearest = ((POINTS[:, None] - done.centroids) ** 2).sum(axis=2).argmin(axis=1)
    assert done.phase == "done" and np.array_equal(done.labels, nearest)
    assert facts(growing(POINTS, 3, weights=WEIGHTS, shift=2).finish()) == facts(done)
    assert facts(core.run_many(growing, POINTS, 3, seeds=[1], weights=WEIGHTS, shift=2)[0]) == facts(done)


@pytest.mark.parametrize("returns", [True, False])
def test_a_result_may_be_returned_or_called_done(returns):
    def ends(points, k, rng):
        yield "start", points[:k]
        if returns:
            return points[-k:]
        yield "done", points[-k:]

    steps = [*core.algorithm(ends)(POINTS, 2)]
    assert [step.phase for step in steps] == ["start", "done"] and np.array_equal(steps[1].centroids, POINTS[-2:])


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda c: ("x", 1 / 0), "ZeroDivisionError"),
        (lambda c: ("x", c.T), r"shape \(2, 3\), and each must be a row of 2 numbers"),
        (lambda c: ("x", c * np.nan), "NaN in row 0"),
        (lambda c: ("x", c * 1e200), "hold"),
        (lambda c: ("x", c * 1j), "not real numbers"),
        (lambda c: ("x", [[1, 2], [3]]), "not real numbers"),
        (lambda c: c, "ndarray, and must give a phase and centroids"),
        (lambda c: ("x", c, [0]), "a whole number for each of the 300 points"),
        (lambda c: ("x", c, np.arange(300)), "the label 3"),
        (lambda c: c.fill(0), r"read-only.*\.copy\(\)"),
        (lambda c: __import__("sys").exit(), "SystemExit"),
    ],
)
def test_a_mistake_names_its_line_and_leaves_the_steps_before(wrong, message):
    def faulty(points, k, rng):
        yield "start", points[:k]
        yield wrong(points[:k])

    run = core.algorithm(faulty)(POINTS, 3)
    assert next(run).sse > 0
    with pytest.raises(ValueError, match=rf"test_custom.py, line \d+: .*{message}") as caught:
        next(run)
    assert caught.value.line in (faulty.__code__.co_firstlineno + 2, wrong.__code__.co_firstlineno)


@pytest.mark.parametrize(
    ("swap", "message"),
    [
        (None, "nothing"),
        ((6, [0, 0]), "from 0 to 5"),
        ((0.5, [0, 0]), "whole"),
        ((0, 7), "shape"),
        ((0, [0, np.inf]), "inf"),
    ],
)
def test_a_wrong_swap_names_the_return_that_gave_it(swap, message):
    def rule(step, rng):
        if step.trials == 2:
            return swap
        return 0, POINTS[0]

    with pytest.raises(ValueError, match=f"line {rule.__code__.co_firstlineno + 2}: it returns .*{message}"):
        core.random_swap(POINTS, 6, choose=rule).finish()


def lloyd(points, k, rng, *, fault=""):
    centroids = rng.choice(points if fault == "empty" else np.unique(points, axis=0), k, replace=False)
    for _ in range(10**9 if fault == "endless" else 9):
        squares = ((points[:, None] - centroids) ** 2).sum(axis=2)
        if fault == "digits":
            squares = (points**2).sum(axis=1)[:, None] - 2 * points @ centroids.T + (centroids**2).sum(axis=1)
        labels = squares.argmin(axis=1)
        for j in range(k) if fault == "empty" else np.unique(labels):
            centroids[j] = points[labels == j].mean(axis=0)
        yield "means", centroids + (np.random.random() if fault == "global" else 0)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("empty", r"lloyd fails on .*line \d+.*empty cluster is NaN"),
        ("global", "the same seed gives another run"),
        ("endless", "has not ended"),
        ("digits", "far from the origin"),
    ],
)
def test_the_check_finds_the_usual_faults(fault, message, monkeypatch):
    monkeypatch.setattr("randomswap.core.custom.checker.MOST_STEPS", 200)
    with pytest.raises(AssertionError, match=message):
        core.check_algorithm(lloyd, fault=fault)


def test_the_check_passes_sound_code_and_finds_a_rule_for_the_plane_alone():
    assert [core.check_algorithm(function) for function in (lloyd, anywhere, core.kmeans)] == [None] * 3
    with pytest.raises(AssertionError, match="three dimensions"):
        core.check_algorithm(lambda step, rng: (0, rng.random(2)))


def test_an_endless_run_can_be_read_as_far_as_wanted():
    assert len([*islice(core.algorithm(lloyd)(POINTS, 3, fault="endless"), 50)]) == 50
