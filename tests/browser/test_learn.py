import re

import pytest
from driving import COMMAND, serving
from playwright.sync_api import expect

from randomswap import core, datasets
from randomswap.explorer.lessons import reading

LESSONS = reading.lessons(reading.OURS)


def at_card(visitor, title):
    expect(visitor.page.get_by_role("heading", name=title, exact=True)).to_be_visible(timeout=90_000)


def test_a_first_visit_is_offered_the_first_lesson_once(visitor):
    visitor.press("Step")
    visitor.says("Trial 1.")
    visitor.press("Start with lesson 1")
    at_card(visitor, LESSONS[0].cards[0].title)
    visitor.press("Explore")
    visitor.says("Trial 1.")
    expect(visitor.button("Start with lesson 1")).to_be_hidden()


@pytest.mark.parametrize("number", range(len(LESSONS)))
def test_one_key_of_a_clicker_walks_a_lesson(visit, address, number):
    visitor = visit(f"{address}#learn")
    at_card(visitor, LESSONS[0].cards[0].title)
    visitor.field("Lesson").select_option(index=number)
    visitor.field("Lesson").blur()
    outcome = visitor.page.locator("[data-value=outcome]")
    whole = visitor.page.get_by_role("region", name="Card")
    for card in LESSONS[number].cards:
        at_card(visitor, card.title)
        if card.options:
            visitor.page.get_by_role("group", name="Answers").get_by_role("button").first.click()
            expect(visitor.page.locator(".options [aria-pressed=true]")).to_be_visible()
            visitor.page.locator(".learn .timeline").focus()
            expect(outcome).to_contain_text(re.compile("Right|Not this time"), timeout=90_000)
        while card.goal and not outcome.inner_text():
            before = whole.text_content()
            visitor.keys("PageDown")
            expect(whole).not_to_have_text(before, timeout=90_000)
        assert "{" not in whole.inner_text()
        visitor.keys("PageDown")


def test_a_swap_by_hand_meets_a_goal_and_opens_in_explore_at_that_step(visit, address):
    data = datasets.load("blobs")
    visitor = visit(f"{address}#learn")
    at_card(visitor, LESSONS[0].cards[0].title)
    visitor.field("Lesson").select_option(index=2)
    for card in LESSONS[2].cards[:2]:
        at_card(visitor, card.title)
        visitor.press("Next")
    at_card(visitor, "Fill a hole")
    stuck = core.kmeans(data.points, 15, seed=4, truth=data.centroids).finish()
    owners = [((data.centroids - centroid) ** 2).sum(axis=1).argmin() for centroid in stuck.centroids]
    spare = next(j for j, owner in enumerate(owners) if owners.count(owner) > 1)
    missed = next(i for i in range(15) if i not in owners)
    visitor.page.wait_for_timeout(600)  # the centroids glide to their places
    visitor.drag(*(visitor.spot(data.points, place) for place in (stuck.centroids[spare], data.centroids[missed])))
    expect(visitor.value("outcome")).to_contain_text(f"The CI is down to {stuck.ci - 1}")
    caption = visitor.value("caption").inner_text()
    visitor.press("Open in Explore")
    visitor.shows("Save or share")
    expect(visitor.value("caption")).to_have_text(caption)


def test_a_teachers_lesson_is_served_and_its_text_stays_text(visit, tmp_path):
    lesson = "# <b>Mine</b>\n## A <i>card</i>\n```\ndata: dozen\n```\n{n} points ![x](http://x.invalid/y) <img src=z>"
    (tmp_path / "mine.md").write_text(lesson)
    with serving(*COMMAND, "--lessons", tmp_path, "--port") as origin:
        (tmp_path / "typo.md").write_text("## B\n{mean}")
        visitor = visit(f"{origin}/#learn")
        at_card(visitor, "A <i>card</i>")
        visitor.shows("12 points x <img src=z>")
        expect(visitor.field("Lesson")).to_have_text("1. <b>Mine</b>")
        visitor.shows("Left out: typo.md, card “B”: 'mean' is no fact")
        visitor.page.close()


def test_presenting_magnifies_and_a_clicker_steps(visit, address):
    visitor = visit(address, size=(1920, 1080)).started()
    small = visitor.value("ci").bounding_box()["height"]
    visitor.press("Present")
    expect(visitor.field("Data")).to_have_count(0)
    assert visitor.value("ci").bounding_box()["height"] > 1.7 * small
    visitor.keys("PageDown", "ArrowRight", "PageUp")
    visitor.says("Trial 1. Centroid")
    visitor.keys("Escape")
    expect(visitor.field("Data")).to_be_visible()


def test_a_task_survives_a_reload_and_too_many_swaps(visit, address):
    data = datasets.load("blobs")
    visitor = visit(f"{address}#learn-5")
    for card in LESSONS[4].cards[:3]:
        at_card(visitor, card.title)
        visitor.press("Next")
    at_card(visitor, "Beat chance")
    stuck = core.kmeans(data.points, 15, seed=4).finish().centroids
    visitor.page.wait_for_timeout(600)  # the centroids glide to their places
    visitor.drag(visitor.spot(data.points, stuck[0]), visitor.spot(data.points, stuck[0] + 20))
    visitor.says("Trial 1, yours")
    for number in 2, 3, 4:  # each while the one before is still playing
        visitor.press("Show me")
        visitor.says(f"Trial {number}, yours")
    expect(visitor.value("standing")).to_contain_text("your swaps 4. That is too many")
    visitor.page.reload()
    expect(visitor.value("standing")).to_contain_text("your swaps 4. That is too many")
    visitor.press("Show me")
    expect(visitor.value("standing")).to_contain_text("CI 2 · your swaps 1.")
    visitor.press("Open in Explore")
    visitor.shows("of 5,000")


def turn_to(visitor, lesson, card):
    at_card(visitor, LESSONS[0].cards[0].title)
    visitor.field("Lesson").select_option(index=lesson)
    for i, one in enumerate(LESSONS[lesson].cards[: card + 1]):
        at_card(visitor, one.title)
        if i < card:
            visitor.press("Next")
    return visitor.page.locator("[data-value=outcome]")


def swap_by_key(visitor):
    visitor.page.locator(".root.learn").focus()
    visitor.keys("c", "ArrowUp", "Enter")
    visitor.says("Trial 1, yours")


def test_an_answer_survives_a_reload_and_goes_with_its_picture(visit, address):
    visitor = visit(f"{address}#learn")
    outcome = turn_to(visitor, 1, 0)
    visitor.press("No, it will miss some", "Finish")
    expect(outcome).to_contain_text("Right.")
    visitor.page.reload()
    expect(outcome).to_contain_text("Right.")
    swap_by_key(visitor)
    expect(outcome).to_be_empty()


def test_the_seed_task_is_won_by_a_seed_alone_and_only_while_it_is_shown(visit, address):
    visitor = visit(f"{address}#learn")
    outcome = turn_to(visitor, 1, 2)
    for won in 9, None, 9:
        visitor.choose("Seed", won or 1)
        expect(outcome).to_have_text(re.compile("Seed 9 misses" if won else "^$"))
    swap_by_key(visitor)
    visitor.shows("That is too many")
    expect(outcome).to_be_empty()
    visitor.choose("Seed", 4)
    visitor.says("k-means is stuck")
