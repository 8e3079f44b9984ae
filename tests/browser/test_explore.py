import re

import pytest
from driving import COMMAND, serving
from playwright.sync_api import expect

from randomswap import core, datasets

BLOBS = datasets.load("blobs")


def blobs_run(algorithm=core.random_swap, **options):
    return algorithm(BLOBS.points, 15, truth=BLOBS.centroids, **{"seed": 1} | options)


def test_random_swap_solves_the_real_s2(real, visitor):
    data = real("s2")
    visitor.choose("Data", "S2")
    visitor.shows("running example")
    expect(visitor.value("ci")).to_have_text(
        str(next(core.random_swap(data.points, 15, seed=1, truth=data.centroids)).ci)
    )
    visitor.press("Play")
    expect(visitor.value("ci")).to_have_text("0", timeout=90_000)
    visitor.press("Finish")
    visitor.says("Done.")
    visitor.shows("MSE ×10⁸")
    shown = visitor.value("mse").inner_text()
    assert float(shown) * 1e8 == pytest.approx(1.327911e13 / 10_000, rel=1e-3)
    assert shown == f"{core.random_swap(data.points, 15, seed=1).finish().nmse / 1e8:.3f}"


def test_a_trial_goes_by_phase_by_phase_with_its_line_lit(visitor):
    lines = ["move any", "hand its old", "let it attract", *["move centroids", "assign points"] * 2, "keep the result"]
    for line in lines:
        visitor.press("Step")
        expect(visitor.page.locator("[aria-current=step]")).to_contain_text(line)
    visitor.says("Trial 1. Successful")
    expect(visitor.page.locator(".verdict")).to_have_text("successful")
    visitor.press("Back")
    expect(visitor.page.locator("[aria-current=step]")).to_contain_text("assign points")


def test_the_keys_go_where_the_buttons_do(visitor):
    verdicts = [step for step in blobs_run(swaps=200) if step.phase == "accept"]
    last_success = next(step for step in verdicts if step.ci == 0)
    for key, text in [
        *[("a", f"Trial {step.trials}. ") for step in verdicts[:3]],
        ("s", f"Trial {last_success.trials}. Successful"),
        ("ArrowRight", f"Trial {last_success.trials + 1}. Centroid"),
        ("ArrowLeft", "Successful"),
        ("End", "Done."),
        ("Home", "Start."),
        ("Space", "Trial 1."),
    ]:
        visitor.page.keyboard.press(key)
        visitor.says(text)
    visitor.page.keyboard.press("Space")
    expect(visitor.button("Play")).to_be_visible()


def test_after_a_click_on_a_setting_the_keys_still_play(visitor):
    visitor.page.get_by_text("Show", exact=True).click()
    visitor.field("Centroid trails").click()
    visitor.page.keyboard.press("Space")
    visitor.says("Trial")
    expect(visitor.field("Centroid trails")).not_to_be_checked()


def test_a_phone_gets_the_narrow_layout(visit, address):
    visitor = visit(address, size=(390, 844), is_mobile=True).started()
    assert visitor.page.locator("main").evaluate("e => e.scrollWidth") == 390


def test_the_timeline_reaches_any_trial(visitor):
    visitor.choose("Go to trial", 4321)
    visitor.says("Trial 4,321. Rejected")
    timeline = visitor.page.get_by_role("slider", name="Timeline")
    expect(timeline).to_have_attribute("aria-valuenow", "4321")
    box = timeline.bounding_box()
    visitor.page.mouse.move(box["x"] + 5, box["y"] + 10)
    visitor.page.mouse.down()
    visitor.says("Start.")
    visitor.page.mouse.move(box["x"] + box["width"] + 50, box["y"] + 10, steps=8)
    visitor.page.mouse.up()
    visitor.says("Done.")


def test_flat_out_plays_to_the_end_and_the_charts_hold_the_run(visitor):
    visitor.field("Speed").press("End")
    visitor.shows("Flat out")
    visitor.press("Play")
    visitor.says("Done.")
    done = blobs_run().finish()
    drawn = {
        f"{chart} {name}": marks["y"]
        for chart in ("mse", "ci", "swaps")
        for name, marks in visitor.chart(chart).items()
    }
    assert (drawn["ci kept"][0], drawn["ci kept"][-1]) == (next(blobs_run()).ci, 0)
    assert (drawn["swaps accepted"][-1], drawn["swaps successful"][-1]) == (done.accepted, done.successful)
    assert drawn["mse kept"] == sorted(drawn["mse kept"], reverse=True)
    assert len(drawn["mse successful"]) == done.successful
    assert 300 < len(drawn["mse rejected"]) < 1000


def test_stuck_kmeans_continues_with_random_swap(visitor):
    stuck = blobs_run(core.kmeans).finish()
    visitor.choose("Algorithm", "k-means")
    visitor.shows("until no point changes cluster")
    visitor.press("Finish")
    visitor.says(f"is stuck after 7 iterations, with MSE {stuck.nmse:,.1f} and CI {stuck.ci}")
    visitor.press("Continue with Random Swap")
    visitor.says("Trial")
    visitor.press("Restart")
    visitor.says(f"where k-means got stuck, every point joins its nearest: MSE {stuck.nmse:,.1f}")
    visitor.press("Finish")
    expect(visitor.value("accepted")).to_have_text(str(blobs_run(init=stuck.centroids).finish().accepted))
    expect(visitor.value("ci")).to_have_text("0")


def test_settings_changed_mid_run_give_the_run_of_the_last_ones(visitor):
    visitor.page.get_by_text("Start and options").click()
    visitor.press("Play")
    for label, value in [("Data", "Grid"), ("Clusters k", 40), ("Algorithm", "Guided swap"), ("Data", "Blobs")]:
        visitor.choose(label, value)
        visitor.page.get_by_role("button", name=re.compile("^(Play|Pause)$")).click()
    visitor.choose("Algorithm", "Random Swap")
    for label, value in [("Seed", 7), ("Start", "All in one corner"), ("k-means iterations", "1"), ("Trials", 33)]:
        visitor.choose(label, value)
    visitor.shows("of 33")
    visitor.press("Finish")
    done = blobs_run(seed=7, init="corner", iterations=1, swaps=33).finish()
    visitor.says(f"{done.accepted} of 33 swaps were kept, which leaves MSE {done.nmse:,.1f}")


def test_a_bad_setting_is_named_and_loses_nothing(visitor):
    visitor.press("Next successful")
    visitor.choose("Clusters k", 0)
    expect(visitor.page.get_by_role("alert")).to_contain_text("Clusters k must be a whole number from 1 to 1,000")
    expect(visitor.field("Clusters k")).to_have_value("15")
    visitor.says("Trial 1. Successful")


def test_visitors_share_no_state(visitor, visit, address):
    other = visit(address).started()
    visitor.choose("Clusters k", 4)
    visitor.press("Finish")
    visitor.says("Done.")
    other.press("Step")
    other.says("Trial 1. Centroid")
    expect(other.field("Clusters k")).to_have_value("15")


def test_offline_the_command_offers_the_generated_counterpart(visit, tmp_path):
    folders = dict.fromkeys(["RANDOMSWAP_DATA", "XDG_CACHE_HOME"], str(tmp_path))
    with serving(*COMMAND, "--port", cwd=tmp_path, **folders) as origin:
        visitor = visit(origin).started()
        visitor.choose("Data", "S2")
        expect(visitor.page.get_by_role("alert")).to_contain_text("S2 is not on this machine")
        expect(visitor.field("Data")).to_have_value("Blobs")
        visitor.press("Use “Overlap 2”, a generated set like it")
        visitor.shows("The clusters touch")
        visitor.page.close()


def test_terms_explain_themselves(visitor):
    visitor.page.get_by_text("Centroid index (CI)").hover()
    expect(visitor.page.get_by_role("tooltip")).to_contain_text("CI = max(")


@pytest.mark.parametrize(("scheme", "ground"), [("light", "rgb(244, 245, 247)"), ("dark", "rgb(14, 17, 23)")])
def test_the_page_fits_a_small_laptop_in_the_systems_theme(visit, address, scheme, ground):
    visitor = visit(address, color_scheme=scheme).started()
    view = visitor.page.locator(".root.explore")
    expect(view).to_have_css("background-color", ground)
    assert visitor.page.locator("main").evaluate("e => [e.scrollWidth, e.scrollHeight]") == [1366, 720]
    visitor.press("Dark theme")
    expect(view).not_to_have_css("background-color", ground)


def test_a_number_left_empty_takes_its_default(visitor):
    visitor.page.get_by_text("Start and options").click()
    for label, value, default in ("Seed", 7, "1"), ("Trials", 33, "5000"):
        visitor.choose(label, value)
        visitor.field(label).fill("")
        visitor.field(label).press("Enter")
        expect(visitor.field(label)).to_have_value(default)
    visitor.shows("of 5,000")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_the_sliders_say_how_many_points_and_clusters_there_are(visitor):
    visitor.page.get_by_text("Shape the data").click()
    for label, place, n in ("Points N", "0", 2), ("True clusters", "50", 10):
        visitor.field(label).fill(place)
        visitor.shows(f"{n} points, {n} clusters")
        for slider in "Points N", "True clusters":
            expect(visitor.field(slider)).to_have_attribute("aria-valuetext", str(n))


def test_fewer_clusters_and_finish_at_once_draws_the_new_runs_rings(visitor):
    visitor.choose("Data", "Photo blocks")
    visitor.choose("Clusters k", 8)
    expect(visitor.value("caption")).to_contain_text("With 8 centroids", timeout=120_000)
    visitor.choose("Clusters k", 3)
    visitor.press("Finish")
    visitor.says("Done.")
    assert visitor.canvas("marks").any()


def test_tuned_swap_and_hartigan_play_with_their_own_words(visitor):
    visitor.choose("Algorithm", "Hartigan’s method")
    visitor.says("Centroid 0 starts")
    visitor.choose("Go to round", 2)
    visitor.says("Pass 1. A point leaves cluster")
    expect(visitor.page.locator("[aria-current=step]")).to_contain_text("move it, if that lowers the MSE")
    visitor.choose("Algorithm", "Tuned swap")
    visitor.says("Centroid 0 starts")
    visitor.press("Finish")
    visitor.says(f"MSE {blobs_run(core.tuned_swap).finish().nmse:,.1f} and CI 0")
