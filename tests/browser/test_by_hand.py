import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from randomswap import core, datasets

BLOBS = datasets.load("blobs")
START, SWAP = (step for step, _ in zip(core.random_swap(BLOBS.points, 15, seed=1, truth=BLOBS.centroids), range(2)))
MOVED = int(np.flatnonzero((START.centroids != SWAP.centroids).any(axis=1))[0])  # from a crowded cluster to a missed


def centroids(visitor):
    return pd.read_csv(visitor.download("Centroids"))[["x", "y"]].to_numpy()


def good_move(visitor):
    return [visitor.spot(BLOBS.points, step.centroids[MOVED]) for step in (START, SWAP)]


def test_a_dragged_centroid_is_a_trial_that_is_played_judged_and_undone(visitor):
    visitor.shows("Drag a centroid")
    visitor.drag(*good_move(visitor))
    visitor.says(f"Trial 1, yours. Centroid {MOVED}")
    visitor.says("Trial 1, yours. Successful")
    expect(visitor.button("Play")).to_be_visible()
    done = core.try_swap(BLOBS.points, START.centroids, MOVED, SWAP.centroids[MOVED]).finish()
    np.testing.assert_allclose(centroids(visitor), done.centroids, atol=3)
    visitor.press("Undo")
    visitor.says("Start.")
    visitor.press("Step")
    visitor.says("Trial 1. Centroid")


def test_a_finger_swaps_too(visit, address):
    visitor = visit(address, size=(1024, 768), has_touch=True).started()
    start, end = np.array(good_move(visitor))
    screen = visitor.page.context.new_cdp_session(visitor.page)
    for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", None)]:
        fingers = [] if share is None else [dict(zip("xy", start + share * (end - start)))]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    visitor.says("Trial 1, yours. Successful")


def test_the_map_shows_where_a_swap_would_help_and_a_drop_there_does(visitor):
    start, end = good_move(visitor)
    visitor.page.mouse.click(*start)
    expect(visitor.value("odds")).to_have_text(re.compile(r"^[\d,]+ real trials:[1-9][\d,]* successful"))
    box = visitor.page.locator("canvas.odds").bounding_box()
    red, green, blue, _ = visitor.canvas("odds")[int(end[1] - box["y"]), int(end[0] - box["x"])]
    assert green > max(red, blue)
    visitor.page.mouse.click(*end)
    visitor.says("Trial 1, yours. Successful")


def test_the_keyboard_swaps_and_undoes(visitor):
    for key in "c", "c", "ArrowUp", "ArrowUp", "Enter":
        visitor.page.keyboard.press(key)
    visitor.says("Trial 1, yours. Centroid 1 ")
    visitor.page.keyboard.press("Control+z")
    visitor.says("Start.")


def test_the_start_is_placed_by_pointer_and_by_keyboard(visitor):
    places = np.array([[200, 200], [1000, 300], [600, 800], [300, 600]])
    spots = [visitor.spot(BLOBS.points, place) for place in places]

    def placed(count):
        """The caption, hidden for now, comes with the picture, and so later than the form's k."""
        expect(visitor.page.locator("[data-value=caption]")).to_contain_text(f"With {count} centroid")
        expect(visitor.field("Clusters k")).to_have_value(str(count))

    visitor.press("Place the start", "Clear")
    for count, spot in enumerate(spots[:3], 1):
        visitor.page.mouse.click(*spot)
        placed(count)
    visitor.drag(spots[0], spots[3])
    visitor.page.mouse.click(*spots[1])
    placed(2)
    for key, count in [("c", 2), ("ArrowRight", 2), ("ArrowRight", 2), ("Enter", 3), ("Delete", 2)]:
        visitor.page.keyboard.press(key)
        placed(count)
    visitor.press("Done")
    np.testing.assert_allclose(centroids(visitor), places[[3, 2]], atol=4)


def test_a_drawing_becomes_the_data_with_a_table_to_check_by_hand(visitor):
    visitor.press("Draw", "Single points")
    pad = visitor.page.locator("canvas.pad")
    for brush, x, y in [(1, 60, 60), (1, 90, 70), (1, 70, 100), (2, 400, 300), (2, 430, 280), (2, 250, 200)]:
        visitor.press(f"Cluster {brush}")
        pad.click(position={"x": x, "y": y})
    visitor.press("Eraser")
    pad.click(position={"x": 250, "y": 200})
    visitor.shows("5 points in 2 true clusters")
    visitor.press("Use this drawing")
    visitor.shows("5 points, 2 clusters")
    expect(visitor.page.get_by_label("Calculation").locator("table").first.locator("tbody tr")).to_have_count(5)
    visitor.press("Draw", "Large spray")
    pad.click(position={"x": 250, "y": 200}, delay=500)
    visitor.press("Use this drawing")
    expect(visitor.page.locator(".worksheet")).to_be_hidden()


def test_sliders_shape_the_generated_set(visitor):
    visitor.page.get_by_text("Shape the data").click()
    visitor.field("True clusters").fill("50")
    visitor.field("Points N").fill("50")
    visitor.shows("1,400 points, 10 clusters")
    visitor.says("With 10 centroids")
