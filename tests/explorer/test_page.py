import threading

from randomswap.explorer.views.page import Page


def surveys_ended():
    for thread in threading.enumerate():
        if thread.name == "randomswap-laboratory":
            thread.join()


def survey_of(page, **settings):
    page.tab = "Time and variation"
    [survey] = page.slots[2]
    survey.receive("set", settings)
    return survey


def test_closing_the_page_ends_its_work():
    page = Page()
    survey = survey_of(page, seeds=100, studied=["random_swap"])
    page._cleanup(page.get_root())
    surveys_ended()
    assert len(survey._results.get(("blobs", "random_swap"), [])) < 100


def test_going_on_after_a_cancel_still_asks_before_long_work():
    survey = survey_of(Page(), seeds=100, data="grid", studied=["global_kmeans"])
    survey.receive("cancel", None)
    survey.receive("resume", None)
    surveys_ended()
    assert survey._latest["progress"]["resume"] == "Run anyway"


def test_compare_follows_the_data_that_was_chosen_last():
    page = Page()
    page.tab = "Race"
    page.tab = "Explore"
    page.slots[0].receive("set", {"data": "moons"})
    page.tab = "Race"
    assert page.slots[1][0].store.data == "moons"
