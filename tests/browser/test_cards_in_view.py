"""Every card of every lesson can be read whole, beside all that it points to, on a phone, a tablet and a projector."""

import pytest
from playwright.sync_api import expect

from randomswap.explorer.lessons import reading

LESSONS = reading.lessons(reading.OURS)
SIZES = [(390, 844), (1024, 768), (1920, 1080)]

# Measures the parts that are on show: how much of each is cut off by the window or scrolled away, and its size.
MEASURE = """async (root, parts) => {
    for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
    const measure = (element) => {
        const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
        const scrolled = [element.scrollHeight - element.clientHeight, element.scrollWidth - element.clientWidth];
        const scrolls = element.matches(".page, .worksheet");
        const hidden = Math.max(-left, -top, right - innerWidth, bottom - innerHeight, ...(scrolls ? scrolled : []));
        return { hidden, width, height };
    };
    const shown = (part) => [...root.querySelectorAll(part)].find((element) => element.getClientRects().length);
    return Object.fromEntries(parts.filter(shown).map((part) => [part, measure(shown(part))]));
}"""
PARTS = [".page", ".lesson footer", "canvas.marks", ".worksheet", "svg.curve", ".timeline", ".mount"]


def needed_parts(card):
    words = " ".join(words for words, _ in card.text)
    parts = [".page", ".lesson footer", "canvas.marks"]
    if card.curve:
        parts.append("svg.curve")
    if any(mark in words for mark in ("timeline", "blue disc", "green diamond")):
        parts.append(".timeline")
    if "The table" in words:
        parts.append(".worksheet")
    return parts


def faults_in_view(visitor, card):
    for width, height in SIZES:
        visitor.page.set_viewport_size({"width": width, "height": height})
        for mode in "plain", "Present":
            found = visitor.page.locator(".learn").evaluate(MEASURE, PARTS)
            where = f"{card.title}, {width}x{height}, {mode}"
            for part in needed_parts(card):
                if part not in found or found[part]["hidden"] > 1:
                    yield f"{where}: {part} is not in view: {found.get(part)}"
            stage = found["canvas.marks"]
            least_width = 170 if ".mount" in found else min(0.4 * width, 320)  # a photograph shares the stage
            if stage["width"] < least_width or stage["height"] < min(0.13 * height, 200):
                yield f"{where}: the picture is too small: {stage}"
            visitor.keys("p")


@pytest.mark.parametrize("number", range(len(LESSONS)))
def test_a_card_and_what_it_points_to_are_in_view(visit, address, number):
    visitor = visit(f"{address}#learn-{number + 1}")
    visitor.page.evaluate("document.documentElement.requestFullscreen = undefined")  # which would fix its size
    outcome = visitor.page.locator("[data-value=outcome]")
    whole = visitor.page.get_by_role("region", name="Card")
    faults = []
    for card in LESSONS[number].cards:
        expect(visitor.page.get_by_role("heading", name=card.title, exact=True)).to_be_visible(timeout=90_000)
        if card.options:
            visitor.keys("PageDown")
            expect(visitor.page.locator(".options [aria-pressed=false]").first).to_be_visible()
        while (card.options or card.goal) and not outcome.inner_text():  # a card is fullest with its outcome
            before = whole.text_content()
            visitor.keys("PageDown")
            if card.goal:
                expect(whole).not_to_have_text(before, timeout=90_000)
            else:
                expect(outcome).not_to_be_empty(timeout=90_000)
        faults += faults_in_view(visitor, card)
        visitor.keys("PageDown")
    assert faults == []
