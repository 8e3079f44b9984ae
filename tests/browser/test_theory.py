import pandas as pd
from playwright.sync_api import expect

from randomswap.explorer import experiments
from randomswap.explorer.experiments.theory import EXPERIMENTS


def ask(visitor, name):
    visitor.page.get_by_role("button", name=EXPERIMENTS[name].question).click()
    visitor.shows(EXPERIMENTS[name].claim)


def test_the_calculator_answers_as_one_types_and_the_stage_shows_the_pairs(visitor):
    visitor.choose("Data", "Many: 20")
    visitor.press("Theory")
    expect(visitor.value("finding")).to_contain_text("With k = 20", timeout=120_000)
    visitor.choose("Neighbourhood α", 10)
    expect(visitor.value("finding")).to_contain_text("17 trials")  # ln 0.01 / ln 0.75
    visitor.choose("Accepted risk q", 3)
    visitor.shows("Accepted risk q must be a number")
    ask(visitor, "neighbourhood")
    expect(visitor.value("finding")).to_contain_text(f"= {experiments.calculator('many-20').alpha[0]:.2f}.")
    assert visitor.canvas("guides").any()


def test_every_experiment_gives_the_librarys_table(visitor):
    visitor.press("Theory")
    for name in (name for name, entry in EXPERIMENTS.items() if not entry.instant):
        ask(visitor, name)
        visitor.choose("Runs", 2)
        visitor.press("Run")
        expect(visitor.page.get_by_text("Measured in")).to_be_visible(timeout=120_000)
        with visitor.page.expect_download() as download:
            visitor.press("Download CSV")
        tables = pd.read_csv(download.value.path()), getattr(experiments, name)(runs=2)
        pd.testing.assert_frame_equal(*(table.drop(columns="seconds", errors="ignore") for table in tables))


def test_an_experiment_fills_in_beside_another_visitors_run_and_stops(visitor, visit, address):
    visitor.press("Theory")
    ask(visitor, "failure")
    visitor.choose("Data", "Overlap 1 to 4")
    visitor.choose("Runs", 10_000)
    visitor.press("Run")
    expect(visitor.value("finding")).to_contain_text("Overlap 4:")
    other = visit(address).started()
    other.press("Finish")
    other.says("Done.")
    visitor.press("Stop")
    visitor.shows("Stopped early.")
    expect(visitor.value("finding")).to_contain_text("theory says")
