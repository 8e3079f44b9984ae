import csv
import re

import numpy as np
import pytest
from driving import View
from playwright.sync_api import expect

from randomswap import core, datasets
from randomswap.explorer.algorithms import ALGORITHMS

BLOBS = datasets.load("blobs")
LONG = 120_000
TICKED = 12  # algorithms, which are all but the mixtures and the streams


def lane(visitor, title):
    return View(visitor.page.get_by_role("region", name=title, exact=True))


def keep_only(visitor, *titles):
    for entry in ALGORITHMS.values():
        if entry.title not in titles and visitor.field(entry.title).is_checked():
            visitor.field(entry.title).click()


def test_the_race_opens_on_kmeans_against_random_swap_from_one_start(visitor):
    visitor.press("Compare")
    plain = lane(visitor, "k-means").started()
    swapped = lane(visitor, "Random Swap").started()
    np.testing.assert_array_equal(plain.canvas("points"), swapped.canvas("points"))
    for number, title in (3, "Ball k-means"), (4, "Guided swap"):
        visitor.choose(f"Algorithm {number}", title)
        expect(lane(visitor, title).started().value("mse")).to_have_text(plain.value("mse").inner_text())
    visitor.press("Finish")
    for title, algorithm in (
        ("k-means", core.kmeans),
        ("Random Swap", core.random_swap),
        ("Guided swap", core.guided_swap),
    ):
        done = algorithm(BLOBS.points, 15, seed=1, init="random", truth=BLOBS.centroids).finish()
        lane(visitor, title).says("Done.")
        expect(lane(visitor, title).value("mse")).to_have_text(f"{done.nmse:,.1f}")
        expect(lane(visitor, title).value("ci")).to_have_text(str(done.ci))
    visitor.press("Explore")
    visitor.says("Start.")


def test_the_charts_hold_a_line_and_a_dot_for_every_run(visitor):
    visitor.press("Compare", "Time and variation")
    visitor.choose("Seeds", 3)
    expect(visitor.page.get_by_text(f"Done: {3 * TICKED} runs")).to_be_visible(timeout=LONG)
    dots = visitor.chart("spread-ci")["dots"]
    assert len(dots["x"]) == 3 * TICKED
    runs = core.run_many(core.kmeans, BLOBS.points, 15, seeds=(1, 2, 3), truth=BLOBS.centroids)
    assert [x for x, name in zip(dots["x"], dots["text"]) if name == "KM"] == [done.ci for done in runs]
    assert len(visitor.chart("time-mse")["band"]["x"]) == TICKED


def test_the_table_downloads_and_opens_its_runs(visitor):
    visitor.choose("Clusters k", 4)
    visitor.press("Compare", "Table")
    keep_only(visitor, "k-means++", "Agglomerative")
    expect(visitor.page.get_by_text("Done: 60 runs")).to_be_visible(timeout=LONG)
    expect(visitor.page.get_by_role("button", name=re.compile("^Open"))).to_have_count(60)
    with visitor.page.expect_download() as download:
        visitor.press("Download CSV")
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    data = datasets.load("many-35")
    runs = core.run_many(core.kmeans, data.points, 35, seeds=range(1, 11), init="k-means++", truth=data.centroids)
    assert (len(rows), rows[2]["data"], rows[2]["algorithm"]) == (6, "many-35", "kmeans_plus_plus")
    assert float(rows[2]["median_mse"]) == np.median([done.nmse for done in runs])
    assert float(rows[2]["mean_ci"]) == np.mean([done.ci for done in runs])
    visitor.page.get_by_role("button", name="Open k-means++ on Many: 35, seed 7: CI").click()
    visitor.says(f"with MSE {runs[6].nmse:,.1f} and CI {runs[6].ci}")
    expect(visitor.field("Seed")).to_have_value("7")


def test_a_long_survey_asks_first_and_can_be_cancelled(visitor):
    visitor.press("Compare", "Time and variation")
    visitor.choose("Seeds", 100)
    visitor.choose("Data", "Grid")
    expect(visitor.page.get_by_text(re.compile("This will take about .* on Grid"))).to_be_visible(timeout=LONG)
    visitor.press("Run anyway")
    visitor.shows("Seed 1 of 100")
    visitor.press("Cancel")
    expect(visitor.button("Go on")).to_be_visible()


def test_a_long_run_says_so_beforehand_and_can_be_cancelled(visitor):
    visitor.page.get_by_text("Start and options").click()
    visitor.choose("Data", "Grid")
    visitor.choose("Algorithm", "Global k-means")
    visitor.field("Exact").check()
    expect(visitor.page.get_by_text("Running this to the end will take about")).to_be_visible(timeout=LONG)
    visitor.says("Start.")
    visitor.press("Finish")
    expect(visitor.page.get_by_role("progressbar", name="Work done")).to_be_visible()
    visitor.press("Cancel")
    expect(visitor.button("Play")).to_be_visible()


@pytest.mark.parametrize("data", ["Weighted", "Sine curve"])
def test_every_algorithm_plays_in_explore(visitor, data):
    visitor.choose("Data", data)
    visitor.choose("Clusters k", 3)
    for entry in ALGORITHMS.values():
        visitor.choose("Algorithm", entry.title)
        expect(visitor.page.locator(".code li")).to_have_text(list(entry.code), timeout=LONG)
        visitor.started().press("Step")
        for _ in range(3):  # by key, since a short run ends and disables the button
            visitor.page.keyboard.press("ArrowRight")
        assert visitor.canvas("points").any()
        visitor.page.keyboard.press("End")
        visitor.says("Done.")
