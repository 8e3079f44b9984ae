"""Public files as people have them."""

import numpy as np
import pytest

from randomswap import core, datasets


@pytest.mark.filterwarnings("ignore:2 rows were skipped")
@pytest.mark.parametrize(
    ("name", "options", "shape", "k", "skipped"),
    [
        ("s1.txt", {}, (5000, 2), None, ()),
        ("s1-cb.txt", {}, (15, 2), None, ()),
        ("s1-label.pa", {}, (5000, 0), 15, ()),
        ("Aggregation.txt", {"label": 3}, (788, 2), 7, ()),
        ("R15.arff", {}, (600, 2), 15, ()),
        ("Mall_Customers.csv", {}, (200, 3), None, ()),
        ("iris.csv", {}, (150, 4), 3, ()),
        ("geyser.csv", {}, (272, 2), 2, ()),
        ("penguins.csv", {}, (342, 4), 3, (5, 341)),
        ("u1060.tsp", {}, (1060, 2), None, ()),
    ],
)
def test_each_gives_its_known_result(user_file, name, options, shape, k, skipped):
    data = datasets.read(user_file(name), **options)
    assert (data.points.shape, data.k, data.skipped) == (shape, k, skipped)


@pytest.mark.parametrize("truth", ["s1-cb.txt", "s1-label.pa"])
def test_s1_with_either_truth_is_the_benchmark_set(user_file, real, truth):
    data = datasets.read(user_file("s1.txt"), truth=user_file(truth))
    known = real("s1")
    np.testing.assert_array_equal(data.points, known.points)
    assert (data.k, core.centroid_index(data.centroids, known.centroids)) == (15, 0)
