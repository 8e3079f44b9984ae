"""What belongs together is in view together, on a phone and on an old projector."""

from playwright.sync_api import expect

PHONE = 375, 667


def in_view(*elements):
    for element in elements:
        expect(element).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_play_and_a_task_are_in_view_with_their_picture(visit, address):
    visitor = visit(address, size=PHONE).started()
    stage = visitor.page.locator("canvas.marks:visible")
    in_view(stage, visitor.button("Play"))
    visitor.press("Learn")
    visitor.choose("Lesson", "2. Why it gets stuck")
    visitor.press("No, it will miss some", "Finish")
    expect(visitor.value("outcome")).to_contain_text("Right.")
    in_view(stage, visitor.value("outcome"), visitor.button("Next"))


def test_on_a_phone_the_table_does_not_scroll_sideways(visit, address):
    visitor = visit(address, size=PHONE).started()
    visitor.press("Compare", "Table")
    expect(visitor.page.locator(".runs button").first).to_be_visible(timeout=120_000)
    assert visitor.page.locator(".sheet").evaluate("sheet => sheet.scrollWidth - sheet.clientWidth") == 0


def test_a_race_is_presented_whole_at_1024_by_768(visit, address):
    visitor = visit(address, size=(1024, 768)).started()
    visitor.press("Compare")
    visitor.started().press("Present")
    visitor.page.get_by_role("banner").evaluate("bar => Promise.all(bar.getAnimations().map(one => one.finished))")
    visitor.keys("ArrowRight")
    caption = visitor.value("caption").last
    expect(caption).to_contain_text("Trial 1.")
    header, name, words, timeline = (
        element.bounding_box()
        for element in (
            visitor.page.get_by_role("banner"),
            visitor.page.locator(".lane h2").first,
            caption,
            visitor.page.locator(".timeline:visible"),
        )
    )
    assert header["y"] + header["height"] <= name["y"]
    assert words["y"] + words["height"] <= timeline["y"]
    visitor.page.mouse.move(500, 2)
    in_view(visitor.button("Dark theme"))
