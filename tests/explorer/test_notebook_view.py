import numpy as np
import pytest

from randomswap import core, datasets
from randomswap.explorer import Explorer

RANDOM = np.random.default_rng(1)
POINTS = RANDOM.normal(size=(200, 2))


def test_the_step_can_be_read_before_anything_is_shown():
    weights = RANDOM.uniform(size=200)
    expected = next(core.random_swap(POINTS, 5, weights=weights, seed=9, truth=POINTS[:3]))
    step = Explorer(POINTS, k=5, weights=weights, seed=9, truth=POINTS[:3]).step
    assert (step.phase, step.sse, step.ci) == ("init", expected.sse, expected.ci)


@pytest.mark.parametrize(("data", "k"), [(None, 15), (datasets.load("rings"), 3), (POINTS, 8), ([1, 2, 3, 3], 3)])
def test_k_defaults_to_the_datas_own(data, k):
    assert len(Explorer(data).step.centroids) == k


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": [[0, 0], [1, np.nan]]}, "row 1 holds nan"),
        ({"data": POINTS, "k": 201}, "k must be from 1 to 200"),
        ({"data": POINTS, "truth": [1, 2]}, "truth must have 2 coordinates"),
        ({"weights": [1]}, "need the points"),
    ],
)
def test_bad_input_is_refused_at_the_call(arguments, message):
    with pytest.raises(ValueError, match=message):
        Explorer(**arguments)
