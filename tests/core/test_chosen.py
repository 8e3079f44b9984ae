"""Swaps that the caller chooses, inside Random Swap."""

import numpy as np
import pytest

from randomswap import core

POINTS = np.random.default_rng(1).normal(size=(300, 2))
CHOSEN = {1: (0, [2.0, 2.0]), 7: (3, [-1.5, 0.25]), 40: (2, [99.0, 99.0])}


def test_a_chosen_trial_is_try_swap_from_the_kept_solution():
    steps = list(core.random_swap(POINTS, 6, seed=1, swaps=40, chosen=CHOSEN))
    for trial, swap in CHOSEN.items():
        kept = [step for step in steps if step.trials < trial][-1]
        _, *alone, _ = core.try_swap(POINTS, kept.centroids, *swap)
        inside = [step for step in steps if step.trials == trial and step.phase != "done"]
        assert [step.phase for step in inside] == [step.phase for step in alone]
        for step, expected in zip(inside, alone):
            np.testing.assert_allclose(step.centroids, expected.centroids)
            np.testing.assert_array_equal(step.labels, expected.labels)


def test_finishing_gives_what_stepping_does_and_earlier_trials_do_not_change():
    def run(**options):
        return core.random_swap(POINTS, 6, seed=1, swaps=60, **options)

    assert run(chosen=CHOSEN).finish().centroids.tolist() == list(run(chosen=CHOSEN))[-1].centroids.tolist()
    plain = [step.sse for step in run(chosen={}) if step.trials < 40]
    later = [step.sse for step in run(chosen={40: CHOSEN[40]}) if step.trials < 40]
    assert plain == later


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ([1], "chosen must map"),
        ({11: (0, [0, 0])}, "a chosen trial must be from 1 to 10"),
        ({1: (6, [0, 0])}, "index must be from 0 to 5"),
        ({1: (0, [0, np.nan])}, "position"),
    ],
)
def test_a_bad_choice_is_named(chosen, message):
    with pytest.raises(ValueError, match=message):
        core.random_swap(POINTS, 6, swaps=10, chosen=chosen)
