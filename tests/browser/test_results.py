import json
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from randomswap import datasets

HOSTILE = "<img src=x onerror=alert(1)>"


def test_from_a_file_to_a_report(visitor, visit, tmp_path):
    frame = pd.DataFrame(datasets.load("blobs", n=300, k=4).points * [1, 100], columns=["age", HOSTILE])
    path = tmp_path / "shop.csv"
    frame.to_csv(path, index=False)
    visitor.open(path)
    visitor.press("Use these data")
    visitor.shows("Suggested:")
    visitor.press("Results")
    expect(visitor.value("preparation")).to_contain_text("each is scaled")
    visitor.press("Undo: standardise")
    expect(visitor.value("preparation")).to_contain_text("largest numbers count most")
    visitor.press("Standardise")
    expect(visitor.value("preparation")).to_contain_text("each is scaled")
    expect(visitor.value("suggestion")).to_have_text("Suggested: 4 clusters.")
    expect(visitor.value("standing")).to_contain_text("All 4 are real")

    visitor.field("Name of cluster 0").fill(HOSTILE)
    visitor.keys("Tab")
    visitor.page.keyboard.type("Sec")
    expect(visitor.page.locator(".heat tbody th").first).to_contain_text(HOSTILE)
    visitor.page.keyboard.type("ond")  # the answer to the first name took neither the focus nor these letters
    with visitor.page.expect_download() as download:
        visitor.press("Model")
    assert [one["name"] for one in json.loads(download.value.path().read_text())["clusters"]] == [
        HOSTILE,
        "Second",
        "",
        "",
    ]

    visitor.page.locator("rect[data-k='5']").click()
    expect(visitor.value("standing")).to_contain_text("2 are slices")
    with visitor.page.expect_download() as download:
        visitor.press("Report")
    report = tmp_path / "report.html"
    download.value.save_as(report)
    visit(report.as_uri()).shows(HOSTILE)
    visitor.press("Explore")
    visitor.says("Done.")
    expect(visitor.field("Clusters k")).to_have_value("5")


def test_the_preview_tells_the_preparation_and_takes_a_category(visitor):
    visitor.open(Path(__file__).parents[1] / "explorer" / "stored" / "18ac660" / "shop.csv")
    visitor.shows("line 32 (“items” is 1200)")
    for decision in "Standardise", "Take logarithms", "Cap extreme values", "Fill gaps":
        expect(visitor.field(decision)).to_be_checked()
    visitor.field("Fill gaps").uncheck()
    expect(visitor.value("summary")).to_contain_text("88 points in 4 dimensions")
    visitor.choose("Role of town", "Feature")
    visitor.shows("“town” counts by its categories: Oulu, Pori and Turku.")
    visitor.press("Use these data", "Results")
    expect(visitor.page.locator(".overview")).to_contain_text("mostly town: ")


def test_results_outlast_a_reload_and_leave_the_keys_alone(visitor):
    visitor.choose("Data", "Iris")
    visitor.shows("PCA 1 (92%)")
    visitor.press("Results")
    expect(visitor.value("ari")).to_have_text("0.73")
    visitor.keys("Home")
    visitor.page.reload()
    expect(visitor.value("ari")).to_have_text("0.73")
    visitor.press("Explore")
    visitor.says("Done.")


def test_ticks_stand_where_their_values_are(visitor):
    points = datasets.load("blobs").points
    for i, way in enumerate(["across", "up"]):
        box = visitor.value(way).get_by_text("400", exact=True).bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        assert abs(middle[i] - visitor.spot(points, np.array([400, 400]))[i]) < 1.5


def test_no_tick_is_cut_short(visitor):
    cut = """(ruler) => [...ruler.querySelectorAll("span")].filter((tick) => {
        const [inner, outer] = [tick.getBoundingClientRect(), ruler.getBoundingClientRect()];
        return inner.left < outer.left || inner.right > outer.right;
    }).length"""
    for width in range(1160, 1300, 20):
        visitor.page.set_viewport_size({"width": width, "height": 768})
        visitor.canvas("marks")
        assert visitor.value("across").evaluate(cut) == 0


def test_points_take_the_colours_of_their_classes(visitor):
    visitor.choose("Data", "Iris")
    visitor.shows("PCA 1 (92%)")
    before = visitor.canvas("points")
    visitor.page.get_by_text("Show", exact=True).click()
    visitor.field("Colour by class").check()
    visitor.shows("versicolor")
    by_class = visitor.canvas("points")
    visitor.press("Finish")
    visitor.says("Done.")
    assert (before != by_class).any() and (visitor.canvas("points") != by_class).mean() < 1e-3
