import re
import shutil

import numpy as np
from driving import five_clusters
from PIL import Image
from playwright.sync_api import expect


def link(visitor):
    visitor.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visitor.press("Save or share", "Copy link")
    visitor.shows("The link is copied")
    visitor.press("Close")
    return visitor.page.evaluate("navigator.clipboard.readText()")


def test_a_link_restores_a_swap_by_hand_at_its_step(visitor, visit):
    visitor.choose("Data", "Many: 20")
    visitor.says("20 centroids")
    visitor.choose("Go to trial", 70)
    visitor.says("Trial 70.")
    visitor.field("Go to trial").blur()
    for key in "c", "ArrowUp", "Enter":
        visitor.page.keyboard.press(key)
    visitor.says(re.compile("Trial 71, yours. (Rejected|Accepted)"))  # it may have landed on a mark of the map
    visitor.press("Back", "Back")
    expect(visitor.page.locator("[aria-current=step]")).to_contain_text("move centroids")
    address = link(visitor)
    other = visit(address)
    expect(other.value("caption")).to_have_text(visitor.value("caption").inner_text())
    other.says("yours")
    expect(other.value("mse")).to_have_text(visitor.value("mse").inner_text())
    cut = visit(address[:-9]).started()
    expect(cut.page.get_by_role("alert")).to_contain_text("This link is damaged or incomplete")


def test_own_data_travel_in_a_saved_run_and_are_asked_for_by_a_link(visitor, visit, address, tmp_path):
    path = tmp_path / "mine.txt"
    np.savetxt(path, five_clusters(2))
    visitor.open(path)
    visitor.press("Use these data")
    visitor.shows("99 points")
    visitor.says("With 5 centroids")
    visitor.press("Next accepted")
    visitor.says("Trial")
    linked = visit(link(visitor))
    loaded = visit(address).started()
    linked.shows("This run is on mine.txt")
    linked.open(path, button="Open it")
    loaded.open(shutil.copy(visitor.download("Save run"), tmp_path / "mine.randomswap"))
    for other in linked, loaded:
        expect(other.value("caption")).to_have_text(visitor.value("caption").inner_text())


def test_the_stage_downloads_as_a_png_and_a_trial_as_a_gif(visitor):
    visitor.press("Next successful")
    visitor.says("Trial 1. Successful")
    still = np.asarray(Image.open(visitor.download("PNG")).convert("RGB")).astype(int)[::2, ::2]
    dots = visitor.canvas("points")
    solid = np.nonzero(dots[..., 3] > 250)
    assert np.median(np.abs(still[solid] - dots[solid][:, :3])) < 10
    film = Image.open(visitor.download("GIF"))
    assert film.n_frames >= 9  # the start and eight phases
