from playwright.sync_api import expect


def test_a_reload_asks_for_own_data_again_however_often(visitor, tmp_path):
    path = visitor.open_five_clusters(tmp_path / "mine.txt")
    visitor.press("Next accepted")
    visitor.says("Trial")
    caption = visitor.value("caption").inner_text()
    for _ in range(2):
        visitor.page.reload()
        visitor.shows("This run is on mine.txt")
    visitor.open(path, button="Open it")
    expect(visitor.value("caption")).to_have_text(caption)


def test_a_reload_returns_to_the_view_its_card_and_its_race(visitor):
    visitor.press("Compare")
    visitor.shows("Algorithms")
    visitor.choose("Go to round", 5)
    visitor.shows("Trial 5.")
    visitor.press("Learn", "Next")
    visitor.shows("Card 2 of")
    visitor.page.reload()
    visitor.shows("Card 2 of")
    visitor.field("Lesson").select_option(index=1)
    visitor.shows("An easy case?")
    visitor.press("Next")
    visitor.says("stuck")
    visitor.press("Open in Explore")
    visitor.shows("Continue with Random Swap")
    visitor.page.reload()
    visitor.shows("Continue with Random Swap")
    visitor.press("Compare")
    visitor.shows("Trial 5.")
