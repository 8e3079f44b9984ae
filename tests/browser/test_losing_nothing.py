"""What a visitor makes stays, through Undo, Escape and a reload."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from randomswap import core, datasets

BLOBS = datasets.load("blobs")
PASTE = """(root, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  root.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, composed: true }));
}"""


@pytest.fixture
def mine(visitor, tmp_path):
    return visitor.open_five_clusters(tmp_path / "mine.txt", 3)


def draw(visitor, *xs):
    visitor.press("Draw", "Single points")
    for x in xs:
        visitor.page.locator("canvas.pad").click(position={"x": x, "y": x / 2})


def swap_by_key(visitor, trial):
    visitor.page.locator(".root.explore").focus()
    visitor.keys("c", "ArrowUp", "Enter")
    visitor.says(f"Trial {trial}, yours")


def link(visitor):
    visitor.press("Save or share", "Copy link")
    expect(visitor.field("Link")).to_be_visible()
    address = visitor.field("Link").input_value()
    visitor.press("Close")
    return address


def test_a_drawing_survives_undo_escape_and_a_reload_among_other_data(visitor):
    draw(visitor, 60, 120, 300, 400)
    visitor.press("Use this drawing")
    visitor.shows("4 points")
    visitor.press("Undo")
    visitor.shows("5,000 points")
    visitor.press("Redo")
    visitor.shows("4 points")
    draw(visitor, 200)
    visitor.keys("Escape")
    visitor.choose("Data", "Moons")
    visitor.shows("interlocking")
    visitor.page.reload()
    visitor.shows("interlocking")
    visitor.choose("Data", "Your drawing")
    visitor.shows("4 points")
    visitor.press("Draw")
    visitor.shows("5 points; each colour")


def test_undo_and_redo_go_one_step_at_a_time_after_a_reload(visitor):
    visitor.choose("Seed", 5)
    visitor.shows("Undo")
    for trial in 1, 2, 3:
        swap_by_key(visitor, trial)
    visitor.keys("Control+z")
    visitor.says("Trial 2, yours")
    visitor.page.reload()
    visitor.says("Trial 2, yours")
    for button, text in ("Redo", "Trial 3, yours"), ("Undo", "Trial 2, yours"), ("Undo", "Trial 1, yours"):
        visitor.press(button)
        visitor.says(text)
    visitor.keys("Control+z", "Control+z")
    expect(visitor.field("Seed")).to_have_value("1")
    visitor.keys("Control+Shift+z")
    expect(visitor.field("Seed")).to_have_value("5")


def test_choosing_columns_again_keeps_k(visitor, mine):
    visitor.choose("Clusters k", 3)
    visitor.press("Finish")
    visitor.says("Done.")
    visitor.press("Columns", "Use these data")
    expect(visitor.page.get_by_role("dialog")).to_be_hidden()
    visitor.says("Done.")
    visitor.press("Columns")
    visitor.choose("Role of Column 3", "Leave out")
    visitor.shows("in 2 dimensions")
    visitor.press("Use these data")
    visitor.says("With 3 centroids")


@pytest.mark.parametrize(("algorithm", "round"), [("k-means", 2), ("Global k-means", 9), ("Agglomerative", 25)])
def test_a_swap_by_hand_only_borrows_the_start_and_k(visitor, algorithm, round):
    visitor.choose("Algorithm", algorithm)
    visitor.choose("Go to iteration" if algorithm == "k-means" else "Go to round", round)
    expect(visitor.value("caption")).not_to_contain_text("Start.")
    swap_by_key(visitor, 1)
    visitor.shows("It starts from your centroids")
    visitor.choose("Seed", 2)
    visitor.says("With 15 centroids on random points")


def test_quick_clicks_all_place_a_centroid(visitor):
    spots = [visitor.spot(BLOBS.points, place) for place in BLOBS.centroids[:8]]
    visitor.press("Place the start", "Clear")
    for spot in spots:
        visitor.page.mouse.click(*spot)
    expect(visitor.field("Clusters k")).to_have_value("8")
    expect(visitor.value("ci")).to_have_text("7")
    for spot in spots[:5]:
        visitor.page.mouse.click(*spot)
    expect(visitor.field("Clusters k")).to_have_value("3")


def test_a_reload_asks_for_the_saved_run_that_was_opened(visitor, visit, address, mine, tmp_path):
    run = shutil.copy(visitor.download("Save run"), tmp_path / "gift.randomswap")
    other = visit(address).started()
    other.open(tmp_path / "mine.txt")
    expect(other.button("Use these data")).to_be_visible()
    other.page.locator("input[type=file]").set_input_files(run)  # as a drop on the preview does
    expect(other.page.get_by_role("dialog")).to_be_hidden()
    other.says("With 5 centroids")
    other.choose("Go to trial", 77)
    other.says("Trial 77.")
    other.page.reload()
    other.shows("This run is on gift.randomswap")
    other.open(run, button="Open it")
    other.says("Trial 77.")


def test_a_pasted_table_is_not_taken_for_a_file(visitor):
    text = "a\tb\n1\t5\n2\t7\n30\t1\n9\t9\n"
    visitor.page.locator(".root.explore").evaluate(PASTE, text)
    visitor.press("Use these data")
    visitor.says("With 4 centroids")
    visitor.choose("Go to trial", 1)
    visitor.says("Done.")
    assert "save the table that you pasted" in visitor.download("Python").read_text()
    visitor.page.reload()
    visitor.shows("a table that was pasted")
    visitor.page.locator(".root.explore").evaluate(PASTE, text)
    visitor.says("Done.")


def test_a_link_opens_from_any_view_and_on_the_file_that_is_open(visitor, mine):
    visitor.choose("Go to trial", 12)
    visitor.says("Trial 12.")
    address = link(visitor)
    visitor.press("Restart", "Theory")
    visitor.page.goto(address)
    visitor.says("Trial 12.")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_undo_leaves_the_dots_that_were_drawn_and_not_used(visitor):
    for xs, count in ((60, 120, 300), 3), ((400,), 4):
        draw(visitor, *xs)
        visitor.press("Use this drawing")
        visitor.shows(f"{count} points")
    draw(visitor, 200, 250)
    visitor.keys("Escape")
    visitor.press("Undo")
    visitor.shows("3 points")
    visitor.press("Draw")
    expect(visitor.page.locator("dialog.drawing")).to_contain_text("6 points")


def test_a_new_seed_after_a_swap_by_hand_gives_that_seeds_run(visitor):
    visitor.choose("Algorithm", "k-means")
    visitor.says("Start.")
    visitor.press("Finish")
    visitor.says("Done.")
    swap_by_key(visitor, 1)
    visitor.choose("Algorithm", "k-means")
    visitor.says("Start.")
    visitor.choose("Seed", 7)
    visitor.press("Finish")
    expect(visitor.value("mse")).to_have_text(f"{core.kmeans(BLOBS.points, 15, seed=7).finish().nmse:,.1f}")


def test_a_name_can_be_pasted_and_its_model_assigns_new_rows(visitor, mine, tmp_path):
    visitor.press("Results")
    box = visitor.field("Name of cluster 0")
    box.evaluate(PASTE, "Small\tshops")
    box.fill("Small")
    box.press("Enter")
    with visitor.page.expect_download() as download:
        visitor.press("Model")
    expect(visitor.page.locator("dialog[open]")).to_have_count(0)

    visitor.press("Explore")
    visitor.open(shutil.copy(download.value.path(), tmp_path / "model.json"), button="Open")
    expect(visitor.value("assigned")).to_contain_text("mine.txt: 99 rows assigned")
    (tmp_path / "new.txt").write_text("0 0 0\n20 20 20\n900 1 1\n")
    visitor.open(tmp_path / "new.txt", button="Open other rows")
    expect(visitor.value("assigned")).to_contain_text("new.txt: 3 rows assigned; 1 far")
    visitor.shows("Small")
    with visitor.page.expect_download() as download:
        visitor.press("Download the rows with their clusters")
    assert pd.read_csv(download.value.path()).far.tolist() == [False, False, True]
    visitor.press("Close")
    visitor.open(tmp_path / "new.txt", button="Open")
    visitor.shows("Use these data")


def test_a_wrong_guess_of_an_encoding_can_be_mended(visitor, tmp_path):
    (tmp_path / "dos.csv").write_bytes("Größe,y\n1.5,2\n3.5,7\n9,1\n".encode("cp850"))
    visitor.open(tmp_path / "dos.csv")
    visitor.choose("Encoding", "Western, DOS")
    expect(visitor.field("Role of Größe")).to_be_visible()
