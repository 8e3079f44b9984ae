import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from randomswap import core, datasets

EVENT = """(root, [kind, name, text]) => {
  const data = new DataTransfer();
  name ? data.items.add(new File([text], name)) : data.setData("text/plain", text);
  const how = {dataTransfer: data, clipboardData: data, bubbles: true, composed: true};
  root.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, how));
}"""


def bring(visitor, kind, text, name=None):
    visitor.page.locator(".root.explore").evaluate(EVENT, [kind, name, text])


@pytest.mark.filterwarnings("ignore:2 rows were skipped")
def test_from_a_file_to_its_labels(visitor, user_file):
    path = user_file("penguins.csv")
    visitor.open(path)
    visitor.shows("342 points in 4 dimensions, with 3 true clusters")
    visitor.shows("2 rows were skipped: line 5")
    visitor.choose("Role of bill_depth_mm", "Leave out")
    visitor.shows("in 3 dimensions")
    visitor.field("Standardise").check()
    visitor.press("Use these data")
    visitor.shows("PCA view of 3 dimensions")
    visitor.choose("Across", "body_mass_g")
    expect(visitor.value("across")).to_contain_text("5,000")  # in grams, though standardised
    expect(visitor.value("up")).to_contain_text("bill_length_mm")
    visitor.press("Finish")
    visitor.says("Done.")
    data = datasets.read(path, features=[3, 5, 6], standardise=True)
    labelled = pd.read_csv(visitor.download("Labels"))
    pd.testing.assert_frame_equal(labelled.drop(columns="cluster"), pd.read_csv(path))
    assert labelled.cluster.dropna().tolist() == core.random_swap(data.points, 3, seed=1).finish().labels.tolist()
    visitor.press("Compare")
    visitor.shows("342 points in 3-D")


def test_without_truth_ci_is_labelled_and_a_partition_brings_truth(visitor, user_file):
    visitor.open(user_file("s1.txt"))
    visitor.press("Use these data")
    visitor.shows("CI* from the best known")
    visitor.open(user_file("s1-label.pa"), button="Open")
    visitor.shows("with 15 true clusters")
    visitor.press("Remove the truth of s1-label.pa")
    visitor.open(user_file("s1-cb.txt"), button="Add a truth file")
    visitor.shows("with 15 true clusters")
    visitor.press("Use these data")
    visitor.shows("Centroid index (CI)")
    visitor.says("With 15 centroids")


def test_a_pasted_table_with_a_doubtful_decimal_mark_gets_a_question(visitor):
    bring(visitor, "paste", "x\ty\n1,234\t5\n2,500\t7\n3,125\t1\n")
    visitor.shows("which may mean 1234 or 1.234")
    visitor.press("The comma, as in 3,14", "Use these data")
    expect(visitor.page.locator(".worksheet")).to_contain_text("1.23, 5")


def test_a_dropped_files_names_stay_text_and_a_bad_file_loses_nothing(visitor):
    markup = "<img src=x onerror=alert(1)>"
    bring(visitor, "drop", f"{markup},y\n1,2\n3,5\n9,4\n", f"{markup}.csv")
    visitor.press("Use these data")
    expect(visitor.value("across")).to_contain_text(markup)
    visitor.press("Finish")
    visitor.says("Done.")
    bring(visitor, "drop", "nothing here", f"{markup}.txt")
    expect(visitor.page.get_by_role("alert")).to_contain_text(f"{markup}.txt: it holds no numbers")
    visitor.says("Done.")
    expect(visitor.page.locator("img[src=x]")).to_have_count(0)


def test_a_sheet_is_chosen_in_the_preview(visitor, tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        for name, n in ("Small", 9), ("Large", 50):
            pd.DataFrame(np.random.default_rng(n).normal(size=(n, 2)), columns=["u", "v"]).to_excel(
                book, sheet_name=name
            )
        book.book.create_sheet("Notes")
    visitor.open(path)
    visitor.shows("9 points in 2 dimensions")
    visitor.choose("Sheet", "Large")
    visitor.shows("50 points in 2 dimensions")
    visitor.choose("Sheet", "Notes")
    visitor.shows("Sheet “Notes” is empty.")
    visitor.choose("Sheet", "Small")
    visitor.shows("9 points in 2 dimensions")


def test_the_picture_on_screen_is_the_one_that_downloads(visitor, tmp_path):
    frames = np.random.default_rng(1).integers(0, 256, (2, 48, 64, 3), np.uint8)
    paths = [tmp_path / "one.png", tmp_path / "two.png"]
    for frame, path in zip(frames, paths):
        Image.fromarray(frame).save(path)
    visitor.open(*paths)
    visitor.shows("Second frame, 64×48")
    visitor.choose("Points", "Colours")
    visitor.shows("Palette of 16 colours")
    visitor.press("Finish")
    visitor.says("Done.")
    rebuilt = np.asarray(Image.open(visitor.download("Quantised image")).convert("RGB")).astype(int)
    expect(visitor.value("psnr")).to_have_text(f"{10 * np.log10(255**2 / np.mean((rebuilt - frames[0]) ** 2)):.2f}")
    np.testing.assert_array_equal(visitor.canvas("rebuilt")[..., :3], rebuilt)
    np.testing.assert_array_equal(visitor.canvas("original")[..., :3], frames[0])


def test_a_wrong_guess_is_corrected_in_the_preview(visitor):
    bring(visitor, "drop", "Sales by size\n10:20:7\n1:2:1\n3:5:2\n\n4:?:1\n9:4:2\n", "odd.txt")
    visitor.shows("It holds no numbers.")
    expect(visitor.button("Use these data")).to_be_disabled()
    visitor.choose("Separator", "Colon")
    visitor.shows("No line is read as a header.")
    visitor.choose("Header", "Line 2: 10:20:7")
    visitor.choose("Role of 20", "Weight")
    visitor.shows("3 points in 2 dimensions")
    visitor.choose("Type of 7", "Text")
    visitor.shows("3 points in 1 dimension")
    expect(visitor.field("Role of 20")).to_have_value("weight")
    visitor.page.get_by_text("3 lines are set aside").click()
    expect(visitor.value("aside")).to_have_text("line 1 above the tableline 5 blankline 6 “20” has no value")
    visitor.press("Use these data")
    visitor.says("With 2 centroids")  # the weights make eleven rows of them
    rows = visitor.download("Labels").read_text().splitlines()
    assert [row.rpartition(",")[0] for row in rows] == ["10,20,7", "1,2,1", "3,5,2", "", "4,?,1", "9,4,2"]


def test_all_the_lines_that_are_set_aside_can_be_downloaded(visitor):
    bring(visitor, "drop", "x,y\n" + "".join(f"{i},1\n2,{i % 9}\n3,?\n" for i in range(300)), "gaps.csv")
    visitor.field("Fill gaps").uncheck()
    visitor.page.get_by_text("300 lines are set aside").click()
    with visitor.page.expect_download() as download:
        visitor.press("Download the whole list")
    assert pd.read_csv(download.value.path()).line.tolist() == list(range(4, 902, 3))
