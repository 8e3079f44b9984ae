"""The picture is the truth: what is on the canvases, against the library's steps."""

from itertools import islice

import numpy as np
import pytest
from driving import on_screen
from playwright.sync_api import expect
from scipy.spatial import KDTree

from randomswap import core, datasets


def painted_labels(visitor, points, k):
    pixels = visitor.canvas("points")
    places = on_screen(points, pixels.shape[1::-1])
    found = pixels[places[:, 1].astype(int), places[:, 0].astype(int)]
    colours = np.array(visitor.evaluate("(m, k) => m.palette(k, false)", k))
    gaps, labels = KDTree(colours).query(found[:, :3])
    return places, np.where((gaps < 8) & (found[:, 3] > 80), labels, -1), found[:, 3]


def clear_of_others(places, kinds, reach):
    """The points with no point of another kind near enough to be painted over them."""
    clear = np.ones(len(places), bool)
    pairs = KDTree(places).query_pairs(reach, output_type="ndarray")
    clear[pairs[kinds[pairs[:, 0]] != kinds[pairs[:, 1]]]] = False
    return clear


@pytest.mark.parametrize(("name", "title", "reach"), [("blobs", "Blobs", 5), ("grid", "Grid", 1.5)])
def test_the_colours_on_the_canvas_are_the_labels_of_each_phase(visitor, name, title, reach):
    data = datasets.load(name)
    visitor.choose("Data", title)
    visitor.shows(f"{len(data.points):,} points")
    visitor.says(f"With {data.k} centroids")
    before = None
    for step in islice(core.random_swap(data.points, data.k, seed=1), 9):
        if before:
            caption = visitor.value("caption").inner_text()
            visitor.press("Step")
            expect(visitor.value("caption")).not_to_have_text(caption)
        places, painted, opacity = painted_labels(visitor, data.points, data.k)
        clear = clear_of_others(places, step.labels, reach)
        assert clear.mean() > 0.7
        if name == "grid":  # a pixel has one colour, and a border may part a point from its pixel's middle
            assert (painted == step.labels)[clear].mean() > 0.995
        else:
            np.testing.assert_array_equal(painted[clear], step.labels[clear])
        if step.phase in ("reallocate", "attract"):
            changed = step.labels != before.labels
            assert (painted == step.labels)[changed & clear].mean() > 0.95
            assert (opacity[changed & clear] == 255).mean() > 0.95
        before = step


def test_hovering_tells_a_clusters_size_and_error_wherever_the_view_is(visitor):
    data = datasets.load("blobs")
    done = core.random_swap(data.points, 15, seed=1).finish()
    visitor.press("Finish")
    visitor.says("Done.")
    box = visitor.page.locator(".stage").bounding_box()
    mouse = visitor.page.mouse
    x, y = on_screen(data.points, (box["width"], box["height"]))[2000] + (box["x"], box["y"])
    j = done.labels[2000]
    members = data.points[done.labels == j]
    mse = ((members - done.centroids[j]) ** 2).mean()
    text = f"Cluster {j} · {len(members)} pointsMSE {float(f'{mse:.4g}'):,g} "
    mouse.move(x, y)
    expect(visitor.page.locator(".hint")).to_contain_text(text)
    whole = visitor.canvas("points")
    mouse.wheel(0, -900)
    mouse.down()
    mouse.move(x + 150, y - 90, steps=3)
    mouse.up()
    mouse.move(x + 151, y - 90)
    expect(visitor.page.locator(".hint")).to_contain_text(text)
    assert (visitor.canvas("points") != whole).any()
    visitor.press("Show all")
    np.testing.assert_array_equal(visitor.canvas("points"), whole)


def test_layers_can_be_switched_off(visitor):
    visitor.page.get_by_text("Show", exact=True).click()

    def missed_ink():
        return (visitor.canvas("guides") == (204, 47, 61, 255)).all(axis=2).sum()

    assert missed_ink() > 0 and visitor.canvas("cells").any()
    for label in "Missed and crowded", "Cell borders":
        visitor.field(label).uncheck()
    visitor.press("Step")
    visitor.says("Trial 1.")
    assert missed_ink() == 0 and not visitor.canvas("cells").any()


def test_many_dimensions_are_labelled_as_a_projection_and_get_no_borders(visitor):
    visitor.choose("Data", "Separated, 32-D")
    expect(visitor.page.get_by_text("PCA view of 32 dimensions")).to_be_visible(timeout=120_000)
    visitor.says("With 16 centroids")
    assert visitor.canvas("points").any() and not visitor.canvas("cells").any()


@pytest.mark.parametrize(
    ("sites", "areas"),
    [
        ([[3, 3]], [36]),
        ([[1, 3], [3, 3]], [12, 24]),
        ([[1, 3], [3, 3], [5, 3]], [12, 12, 12]),
        ([[1, 3], [1, 3], [3, 3]], [12, 0, 24]),
    ],
)
def test_cells_of_few_collinear_and_twin_centroids(visit, address, sites, areas):
    square = "(m, sites) => m.voronoi(sites, 6, 6)"
    cells = [np.reshape(cell, (-1, 2)).T for cell in visit(address).evaluate(square, sites)]
    assert [abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in cells] == pytest.approx(areas)


def test_only_the_points_of_a_stream_that_have_arrived_are_drawn(visitor):
    points = datasets.load("blobs").points
    visitor.choose("Algorithm", "Streaming k-means")
    visitor.root.get_by_text("Start and options").click()
    visitor.choose("Order", "Sorted")
    visitor.says("The first point arrives")
    visitor.press("Step")
    visitor.says("Point 125.")
    _, _, opacity = painted_labels(visitor, points, 15)
    left_to_right = np.argsort(points[:, 0], kind="stable")
    assert opacity[left_to_right[:125]].min() > 0 and not opacity[left_to_right[400:]].any()
