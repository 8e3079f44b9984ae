import numpy as np
import pandas as pd
import pytest
from scipy.sparse import eye

from randomswap import core

POINTS = [[0, 0], [1, 1], [2, 2], [3, 3]]


@pytest.mark.parametrize("algorithm", [core.kmeans, core.random_swap, core.guided_swap])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"points": [1, 1, 1, 5, 5], "k": 3}, "k = 3 is more than the 2 distinct points"),
        ({"points": [0.0, -0.0], "k": 2}, "k = 2 is more than the 1 distinct"),
        ({"points": [1, 5, 9], "weights": [1, 1, 0], "k": 3}, "k = 3 is more than the 2 distinct points with weight"),
        ({"k": 5}, "k = 5 is more than the 4 distinct"),
        ({"k": 10**30}, "is more than the 4 distinct"),
        ({"k": 0}, "k must be at least 1"),
        ({"k": 2.5}, "k must be a whole number"),
        ({"k": True}, "k must be a whole number"),
        ({"points": [[0, 0], [1, np.nan], [2, 2], [np.inf, 3]]}, "points must be finite, but row 1 holds nan"),
        ({"points": [[0, 0], [2, 2], [np.inf, 3]]}, "row 2 holds inf"),
        ({"points": []}, "points is empty"),
        ({"points": None}, "points is empty"),
        ({"points": 3}, "points must have one row per point"),
        ({"points": np.zeros((2, 2, 2))}, "points must have one row per point"),
        ({"points": [[1, 2], [3]]}, "points must be real numbers in rows of equal length"),
        ({"points": ["a", "b"]}, "points must be real numbers"),
        ({"points": [1j, 2j]}, "points must be real numbers"),
        ({"points": np.ma.masked_equal([1, 2, 9], 9)}, "masked"),
        ({"points": eye(3)}, "points is a sparse matrix"),
        ({"points": [0, 1e200]}, "points reaches 1e[+]200"),
        ({"points": [0, 1e-200]}, "points reaches 1e-200"),
        ({"weights": [1, 1]}, "weights must hold one number for each of the 4 points"),
        ({"weights": [1, 1, -1, 1]}, "weights must not be negative, but row 2"),
        ({"weights": [1, np.nan, 1, 1]}, "weights must be finite, but row 1"),
        ({"weights": [0] * 4}, "weights are all zero"),
        ({"seed": -1}, "seed must be from 0 to"),
        ({"seed": "1"}, "seed must be a whole number"),
        ({"truth": [[1, 2, 3]]}, "truth must have 2 coordinates per point, not 3"),
        ({"init": "kmeans"}, "init must be centroids or one of"),
        ({"init": [[0, 0]]}, "init has 1 centroids, but k = 2"),
    ],
)
def test_bad_input_is_named_at_the_call(algorithm, arguments, message):
    with pytest.raises(ValueError, match=message):
        algorithm(**{"points": POINTS, "k": 2} | arguments)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: core.kmeans(POINTS, 2, max_iterations=-1), "max_iterations must be at least 0"),
        (lambda: core.random_swap(POINTS, 2, swaps=-1), "swaps must be at least 0"),
        (lambda: core.random_swap(POINTS, 2, iterations=1.5), "iterations must be a whole number"),
        (lambda: core.guided_swap(POINTS, 2, patience=-1), "patience must be at least 0"),
        (lambda: core.try_swap(POINTS, POINTS[:2], 2, [1, 1]), "index must be from 0 to 1, not 2"),
        (lambda: core.try_swap(POINTS, POINTS[:2], 0, [1, 1, 1]), "position must have 2 coordinates"),
        (lambda: core.try_swap(POINTS, [1, 2], 0, [1, 1]), "centroids must have 2 coordinates"),
        (lambda: core.centroid_index(POINTS, [1, 2]), "b must have 2 coordinates"),
        (lambda: core.run_many(core.kmeans, POINTS, 2, seeds=[1], threads=0), "threads must be at least 1"),
        (lambda: core.run_many(core.kmeans, POINTS, 2, seeds=10), "seeds must be several whole numbers"),
    ],
)
def test_bad_options_are_named_at_the_call(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_distinct_points_are_found_however_late_they_come():
    points = np.zeros((5000, 2))
    points[-2:, 1] = 1, 2
    assert core.kmeans(points, 3, seed=1).finish().sse == 0


@pytest.mark.parametrize("shape", [lambda frame: frame, lambda frame: frame.y, lambda frame: frame.to_numpy().tolist()])
def test_a_missing_value_of_pandas_names_its_row(shape):
    frame = pd.DataFrame({"x": [0.5, 1, 2], "y": pd.array([1, 2, None], "Int64")})
    with pytest.raises(ValueError, match="points must be finite, but row 2 holds"):
        core.kmeans(shape(frame), 1)
