import gc
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
from messaging import Client

from randomswap.explorer.messages import requests as ask
from randomswap.explorer.runs.recording import LAST
from randomswap.explorer.session import run_cache
from randomswap.explorer.session.scheduler import Urgency

ENDLESS = {"data": "grid", "algorithm": "global_kmeans", "exact": True}


def work(client, slices=20):
    for _ in range(slices):
        client.session.work()


def test_a_session_imports_no_panel_and_starts_no_thread():
    code = """
import sys, threading
from messaging import Client, ask
client = Client()
client.visit("race"), client.visit("learn"), client.visit("theory")
client.set(experiment="failure", repetitions=2)
assert client.send(ask.Start())["ExperimentFindings"].figures
assert not {"panel", "bokeh"} & sys.modules.keys() and threading.active_count() == 1
"""
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1], check=True)


@pytest.mark.parametrize(
    ("view", "settings", "request_"),
    [
        ("explore", ENDLESS, "record"),
        ("explore", ENDLESS, ask.PageWanted(300)),
        ("explore", ENDLESS, ask.FilmWanted(0, 300)),
        ("explore", {"data": "grid"}, ask.MapSwaps(0)),
        ("explore", {}, ask.ChangeSettings({"data": "photo-blocks", "k": 999})),  # the search for a stand-in
        ("compare", {"seeds": 1, "studied": ["random_swap"]}, ask.ChangeSettings({"seeds": 100})),
        ("theory", {"experiment": "failure", "repetitions": 10_000}, ask.Start()),
    ],
)
def test_any_request_can_be_cancelled_and_the_view_goes_on(view, settings, request_):
    client = Client(view=view)
    client.set(**settings)
    before = client.view.settings.values()
    number = client.post(ask.RoundsWanted(client.at[0], LAST) if request_ == "record" else request_)
    work(client, 8)
    assert client.session.rank[0] != Urgency.IDLE
    client.post(ask.Cancel(number))
    work(client, 2)
    assert client.session.rank is None or client.session.rank[0] == Urgency.IDLE
    assert client.notice is None
    if view == "explore":
        assert client.view.settings.values() == before and client.go(0).caption[0] == "Start"


def test_frames_do_not_wait_for_long_work():
    client = Client()
    client.set(**ENDLESS)
    client.post(ask.PageWanted(300))
    work(client)
    client.frame = None
    client.post(ask.FramesWanted(client.at[0], [(0, 0, 0)]))
    work(client, 2)
    assert client.frame.caption[0] == "Start"


def test_of_many_changes_only_the_last_is_loaded_and_a_bad_one_loses_none():
    client = Client()
    client.replies.clear()
    client.send(*(ask.ChangeSettings(change) for change in [{"k": 3}, {"seed": 5}, {"k": 4}, {"seed": -1}]))
    assert [reply.runs[0].k for reply in client.replies if hasattr(reply, "runs")] == [4]
    assert (client.view.run.seed, client.notice[:12]) == (5, "Seed must be")


def test_requests_about_runs_that_are_gone_are_ignored():
    client = Client()
    stale = ask.FramesWanted(client.at[0], [(0, 0, 0)])
    client.set(k=3)
    client.replies.clear()
    client.send(stale)
    assert client.replies == []


def test_visitors_with_equal_settings_share_a_run_and_its_frames():
    one = Client()
    other = Client()
    assert one.view.run is other.view.run and one.go(7).drawing is other.go(7).drawing
    one.send(ask.SwapCentroid(0, (0.1, 0.1)))
    assert one.go(8).caption[0] == "Trial 8, yours" and other.go(8).caption[0] == "Trial 8"
    assert run_cache._frames.currsize <= run_cache.FRAME_BYTES


def test_a_closed_session_does_no_more_and_lets_go_of_its_runs():
    client = Client()
    client.set(seed=4321, swaps=100_000)
    client.visit("race")
    client.set(seed=4321)
    recordings = [weakref.ref(run.recording) for view in client.session.views.values() for run in view.runs]
    client.name = "compare"
    client.post(ask.OpenView())
    work(client, 3)
    client.session.close()
    gc.collect()
    assert (client.session.rank, [recording() for recording in recordings]) == (None, [None] * 3)


def test_going_on_after_a_cancel_still_asks_before_long_work():
    client = Client()
    client.name = "compare"
    client.send(ask.ChangeSettings({"seeds": 100, "data": "grid", "studied": ["global_kmeans"]}), ask.Stop())
    assert client.shown["Status"].resume == "Go on"
    assert client.send(ask.Start())["Status"].resume == "Run anyway"


def test_compare_says_done_only_after_its_last_results():
    client = Client()
    client.name = "compare"
    client.send(ask.ChangeSettings({"seeds": 3, "studied": ["kmeans"]}))
    results, status = client.replies[-2:]
    assert (len(results.rivals[0].runs), status.text) == (3, "Done: 3 runs.")


def test_compare_follows_the_data_that_was_chosen_last():
    client = Client()
    client.visit("race")
    client.visit("explore")
    client.set(data="moons")
    client.visit("race")
    assert client.view.run.source.name == "moons"
