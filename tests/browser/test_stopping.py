"""Whatever takes long can be stopped, and loses nothing."""

from playwright.sync_api import expect


def test_the_search_for_a_stand_in_is_cancelled_and_the_run_stays(real, visitor):
    real("europe")
    visitor.choose("Data", "Europe")
    expect(visitor.value("caption")).to_contain_text("With 256 centroids", timeout=120_000)
    visitor.choose("Clusters k", 1000)
    visitor.shows("Finding a solution to measure CI against")
    visitor.page.locator(".notice").get_by_role("button", name="Cancel").click()
    expect(visitor.field("Clusters k")).to_have_value("256")
    visitor.press("Step")
    visitor.says("Trial 1.")


def test_the_way_to_a_links_step_is_cancelled(visitor):
    visitor.page.get_by_text("Start and options").click()
    visitor.choose("Data", "Grid")
    visitor.choose("Trials", 100_000)
    visitor.shows("of 100,000")
    visitor.page.add_init_script("sessionStorage['randomswap-explore-at'] = '[99999, 0, 1]'")
    visitor.page.reload()
    visitor.shows("Running up to that step")
    visitor.press("Cancel")
    visitor.says("With 15 centroids")


def test_a_page_or_a_film_is_cancelled_and_a_double_click_makes_one_file(visitor):
    downloads = []
    visitor.page.on("download", lambda download: downloads.append(download.suggested_filename))
    visitor.press("Save or share")
    visitor.choose("Rounds in the page", 2400)
    visitor.choose("To", 7)
    dialog = visitor.page.get_by_role("dialog")
    for button, text in ("Web page", "Making the page"), ("GIF", "Painting step"):
        visitor.press(button)
        visitor.shows(text)
        dialog.get_by_role("button", name="Cancel").dispatch_event("click")
        expect(dialog.get_by_role("status")).to_have_text("")
    visitor.press("Web page")
    visitor.shows("Making the page")
    both = [dialog.get_by_role("button", name=name).element_handle() for name in ("Cancel", "GIF")]
    visitor.page.evaluate("buttons => buttons.forEach(button => button.click())", both)
    visitor.shows("Painting step")  # though the answer to Cancel came after GIF was pressed
    dialog.get_by_role("button", name="Cancel").dispatch_event("click")
    visitor.choose("To", 1)
    visitor.button("GIF").dblclick()
    visitor.shows("Downloaded blobs.gif")
    visitor.press("Labels")
    visitor.shows("Downloaded blobs-labels.csv")
    visitor.page.wait_for_timeout(500)
    assert downloads == ["blobs.gif", "blobs-labels.csv"]
