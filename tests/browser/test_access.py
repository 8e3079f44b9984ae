"""The page without a mouse, without colour, without motion, and on small screens."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.spatial.distance import pdist

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def tour(visitor):
    """Opens each view and dialog in turn."""
    visitor.press("Next successful")
    visitor.says("Successful")
    yield "Explore"
    for button in "Draw", "Save or share":
        visitor.press(button)
        yield button
        visitor.press("Close")
    for buttons, text in [
        (["Results"], "Their means"),
        (["Compare"], "Start."),
        (["Time and variation"], "Seeds"),
        (["Table"], "Median time"),
        (["Theory"], "With k = 15"),
        (["Learn", "Next"], "Card 2 of"),
    ]:
        visitor.press(*buttons)
        visitor.shows(text)
        if buttons == ["Table"]:
            visitor.page.get_by_role("button", name="seed 1: CI").first.wait_for(timeout=120_000)
        yield buttons[0]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, address, scheme):
    if not AXE.exists():
        pytest.skip("no axe-core: run `python -m uv run --group lint npm ci`")
    visitor = visit(address, color_scheme=scheme).started()
    found = []
    visitor.page.add_script_tag(path=AXE)
    for name in tour(visitor):
        results = visitor.page.evaluate("axe.run({ resultTypes: ['violations'] })")
        assert "button-name" in [rule["id"] for rule in results["passes"]]
        serious = [rule for rule in results["violations"] if rule["impact"] in ("serious", "critical")]
        found += [(name, rule["id"], node["html"][:90]) for rule in serious for node in rule["nodes"]]
    assert found == []


@pytest.mark.parametrize("size", [(360, 740), (820, 1180), (1180, 820)])
def test_nothing_lies_beyond_the_sides_of_a_small_screen(visit, address, size):
    visitor = visit(address, size=size, has_touch=True, is_mobile=True).started()
    for name in tour(visitor):
        assert visitor.page.evaluate("innerWidth") == size[0]
        assert visitor.page.locator("main").evaluate("main => main.scrollWidth") <= size[0], name
        for dialog in visitor.page.get_by_role("dialog").all():
            assert dialog.evaluate("dialog => dialog.scrollWidth - dialog.clientWidth") == 0, name


@pytest.mark.parametrize("sight", ["none", "protanopia", "deuteranopia", "tritanopia"])
def test_the_colours_of_fifteen_clusters_stay_apart(visit, sight):
    visitor = visit("about:blank")
    visitor.page.context.new_cdp_session(visitor.page).send("Emulation.setEmulatedVisionDeficiency", {"type": sight})
    for dark in False, True:
        colours = visitor.evaluate("(m, dark) => m.palette(15, dark).map((c) => m.css(c))", dark)
        stripes = "".join(f"<div style='height:9px;background:{colour}'></div>" for colour in colours)
        visitor.page.set_content(f"<body style='margin:0'>{stripes}")
        seen = np.array(Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB").convert("LAB"))[4:135:9, 4]
        lab = np.c_[seen[:, 0] / 2.55, seen[:, 1:].view(np.int8)]
        assert pdist(lab).min() > 6  # in CIE76, where 2.3 is just noticeable


def test_the_keyboard_zooms_and_pans_without_stepping(visitor):
    whole = visitor.canvas("points")
    visitor.button("Zoom in").focus()
    visitor.keys("ArrowRight")
    np.testing.assert_allclose(visitor.canvas("points")[:, 20:-80, 3], whole[:, 80:-20, 3], atol=2)
    visitor.keys("Enter")
    assert not np.array_equal(visitor.canvas("points"), whole)
    visitor.keys("Tab", "Tab", "Enter")
    np.testing.assert_array_equal(visitor.canvas("points"), whole)
    visitor.says("Start.")


def test_captions_are_announced_and_with_reduced_motion_nothing_glides(visit, address):
    visitor = visit(address, reduced_motion="reduce").started()
    visitor.keys("ArrowRight")
    visitor.says("Trial 1.")
    expect(visitor.value("caption")).to_have_attribute("aria-live", "polite")
    at_once = visitor.canvas("marks")
    visitor.page.wait_for_timeout(500)
    np.testing.assert_array_equal(visitor.canvas("marks"), at_once)
