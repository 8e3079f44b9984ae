"""What a visitor makes stays, through Undo, Escape and a reload."""

import shutil

import pytest
from playwright.sync_api import expect

from randomswap import datasets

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
