import gc
import math
import threading
import weakref
from queue import Queue
from urllib.error import HTTPError
from urllib.request import urlopen

import panel as pn
import pytest
from driving import COMMAND, serving
from messaging import Session

from randomswap.datasets import limits
from randomswap.explorer import serving as server
from randomswap.explorer import turns
from randomswap.explorer.views.page import Page, welcome

TABLE = "x,y\n" + "".join(f"{i * 7 % 31},{i * 5 % 17}\n" for i in range(40))


@pytest.fixture
def serve(monkeypatch):
    """Gives the options that the server would be started with."""
    options = {}
    for owner, name in (limits, "MEGABYTES"), (limits, "CELLS"), (limits, "PIXELS"), (Page, "room"):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(pn, "serve", lambda _, **given: options.update(given))
    return lambda room: server.serve(5006, False, room, None) or options


def test_only_a_room_listens_to_the_network_and_only_under_its_names(serve):
    assert serve(None)["address"] == "localhost"
    options = serve(["hall.example"])
    assert options["address"] == "0.0.0.0"
    assert options["websocket_origin"] == ["localhost:5006", "127.0.0.1:5006", "hall.example:5006"]
    for name in "*", "http://hall.example", "hall.example:80", "":
        with pytest.raises(ValueError, match="name or IPv4 address alone"):
            serve([name])


def test_a_room_limits_files_and_visitors(serve, monkeypatch):
    serve(["hall.example"])
    session = Session()
    session.open({"big.csv": b"1,2\n" * 5_100_000})
    assert "20 MB" in session.notice
    monkeypatch.setattr(Page, "open", set(range(99)))
    assert isinstance(last := welcome(), Page)
    assert "full, with 100 visitors" in welcome().object
    last._cleanup(last.get_root())
    assert len(Page.open) == 99


def test_a_visitor_can_name_neither_a_file_of_the_server_nor_anothers_upload(tmp_path):
    (path := tmp_path / "private.csv").write_text(TABLE)
    (one := Session()).open({"marks.csv": TABLE})
    one.send("use")
    assert len(one.step.labels) == 40
    other = Session()
    for settings in {"data": str(path)}, {"data": "own"}, {"own": str(path)}, {"data": "marks.csv"}:
        other.send("set", settings)
        assert other.shown.pop("notice") and len(other.step.labels) == 5000
    other.send("link", one.take("link"))
    assert "which only you have" in other.notice and len(other.step.labels) == 5000


def test_the_server_gives_out_no_file_of_its_folder(tmp_path):
    (tmp_path / "private.csv").write_text(TABLE)
    with serving(*COMMAND, "--port", cwd=tmp_path) as origin:
        for path in "private.csv", "static/private.csv", "app.py", "static/../private.csv", "lessons/01-kmeans.md":
            with pytest.raises(HTTPError, match="40[34]"):
                urlopen(f"{origin}/{path}")


def test_a_closed_page_lets_go_of_its_runs():
    page = Page()
    for page.tab in "Race", "Learn", "Explore":
        pass
    recordings = [weakref.ref(view.player.settled().recordings[0]) for view in page._views()]
    page.slots[0].receive("set-and-play", {"swaps": 100_000, "seed": 2})
    working = [thread for thread in threading.enumerate() if thread.name == "randomswap-player"]
    page._cleanup(root := page.get_root())
    del pn.state._views[root.ref["id"]], page, root  # as the end of a session does
    for thread in working:
        thread.join(30)
    gc.collect()
    assert [recording() for recording in recordings] == [None] * 3


def test_work_waits_for_all_the_work_that_came_before_it(monkeypatch):
    monkeypatch.setattr(turns, "monotonic", lambda: 100.0)
    monkeypatch.setattr(turns, "_free_at", 0.0)
    monkeypatch.setattr(turns, "SPARE", 1)
    waits = [turns.charge(seconds) - 100 for seconds in (0.02, 0.02, 0.02, 15)]
    assert waits == pytest.approx([0, 0.02, 0.04, 0.14])  # the last is compiling, which must not stop the room


@pytest.mark.parametrize("light, makers", [(math.inf, ["player", "frames", "frames"]), (0, ["player"] * 3)])
def test_only_light_frames_that_answer_no_click_wait_in_the_shared_line(light, makers, monkeypatch):
    monkeypatch.setattr(turns, "LIGHT", light)
    session, threads = Session(), Queue()
    session.send("finish")
    session.send("restart")
    session.send("speed", 4)
    session.view._post = lambda parts: threads.put(threading.current_thread().name)
    session.view.receive("play", None)
    assert [threads.get(timeout=60)[len("randomswap-") :][:6] for _ in makers] == makers
    session.view.close()
