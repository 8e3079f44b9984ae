import http.client
import io
import json
from urllib.error import HTTPError
from urllib.request import urlopen
from weakref import WeakKeyDictionary

import pytest
from driving import COMMAND, serving
from messaging import Client
from PIL import Image

from randomswap.datasets import limits
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.runs import memory
from randomswap.explorer.views import page, server
from randomswap.explorer.views.component import Host

TABLE = "x,y\n" + "".join(f"{i * 7 % 31},{i * 5 % 17}\n" for i in range(40))


@pytest.fixture
def listen(monkeypatch):
    """Gives the address that the server would listen on."""
    asked = []
    for owner, name in [*((limits, name) for name in vars(limits) if name.isupper()), (page, "capacity")]:
        monkeypatch.setattr(owner, name, getattr(owner, name))

    def bind_no_sockets(port, address):
        asked.append(address)
        return []

    def address_for(*room):
        assert server.listening(5006, list(room))
        return asked.pop()

    monkeypatch.setattr(server, "bind_sockets", bind_no_sockets)
    return address_for


def test_only_a_room_listens_to_the_network(listen):
    assert (listen(), listen("hall.example")) == ("localhost", "0.0.0.0")
    for name in "*", "http://hall.example", "hall.example:80", "":
        with pytest.raises(ValueError, match="name or IPv4 address alone"):
            listen(name)


@pytest.mark.parametrize("room", [[], ["--room", "Hall.Example"]])
def test_pages_files_and_sockets_are_served_only_under_the_given_names(room):
    def status(host, path):
        headers = {"Host": f"{host}:{port}", "Origin": f"http://{host}:{port}"}
        if path == "/ws":
            headers |= {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
            headers |= {"Sec-WebSocket-Key": "A" * 22 + "=="}
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    with serving(*COMMAND, *room, "--port") as origin:
        port = int(origin.rpartition(":")[2])
        ours = ["localhost", "LocalHost", "127.0.0.1"]
        others = ["other.example", "localhost.other.example", "hallxexample", "[::1]"]
        if room:
            ours += ["hall.example", "HALL.example"]
        else:
            others.append("hall.example")
        for host in ours + others:
            found = [status(host, path) for path in ("/", "/static/js/bokeh.min.js", "/ws")]
            assert found == ([200, 200, 101] if host in ours else [403] * 3), host


def test_a_room_limits_files_and_visitors(listen, monkeypatch):
    listen("hall.example")
    client = Client()
    for name in "big.csv", "big.randomswap":
        client.open({name: b"1,2\n" * 5_100_000})
        assert client.notice == f"{name}: it has more than the limit of 20 MB."
    monkeypatch.setattr(page, "hosts", set(range(99)))
    assert isinstance(page.welcome(), Host)
    assert "full, with 100 visitors" in page.welcome().object


def test_a_visitor_can_name_neither_a_file_of_the_server_nor_anothers_upload(tmp_path):
    path = tmp_path / "private.csv"
    path.write_text(TABLE)
    one = Client()
    one.open({"marks.csv": TABLE})
    one.send(ask.ClosePreview(True))
    assert len(one.step.labels) == 40
    other = Client()
    for settings in {"data": str(path)}, {"data": "own"}, {"own": str(path)}, {"data": "marks.csv"}:
        other.set(**settings)
        assert other.shown.pop("Notice").text and len(other.step.labels) == 5000
    other.send(ask.OpenLink(one.take("link")))
    assert "which only you have" in other.notice and len(other.step.labels) == 5000


def test_the_server_gives_out_no_file_of_its_folder(tmp_path):
    (tmp_path / "private.csv").write_text(TABLE)
    with serving(*COMMAND, "--port", cwd=tmp_path) as origin:
        for path in "private.csv", "static/private.csv", "app.py", "static/../private.csv", "lessons/01-kmeans.md":
            with pytest.raises(HTTPError, match="40[34]"):
                urlopen(f"{origin}/{path}")


def test_a_room_refuses_a_picture_that_unpacks_past_a_visitors_memory(listen):
    listen("hall.example")
    file = io.BytesIO()
    Image.new("1", (7000, 7000)).save(file, "PNG")
    client = Client()
    client.open({"small.png": file.getvalue()})
    assert "limit of 250 MB of memory when unpacked" in client.notice


@pytest.mark.parametrize(("limit", "words"), [("MEMORY", "a visitor's 2 MB"), ("ALL_MEMORY", "for all visitors")])
def test_a_recording_ends_at_the_memory_budget_and_keeps_its_rounds(monkeypatch, limit, words):
    monkeypatch.setattr(memory, "_held", WeakKeyDictionary())
    client = Client()
    client.set(algorithm="genetic", population=50, generations=100)
    monkeypatch.setattr(limits, limit, 2)
    client.send(ask.RoundsWanted(client.at[0], 5000))
    assert words in client.notice
    assert client.go(100).round == 100 < len(client.view.run.recording) < 300
    client.set(algorithm="kmeans")
    assert (client.notice, client.frame.caption[0]) == (None, "Start")


def test_the_rows_that_a_table_holds_count_in_the_budget(monkeypatch):
    records = json.dumps([{"x": i % 7, "y": i % 5, "note": "words " * 300} for i in range(1000)])
    client = Client()
    client.open({"a.json": records})
    assert client.shown["Preview"].columns[0].cells[:2] == ["0", "1"]
    client.send(ask.ClosePreview(True))
    assert client.notice is None and client.view.run.source.size > 3 * len(records)

    monkeypatch.setattr(limits, "ALL_MEMORY", 8)
    other = Client()
    other.open({"a.json": records})
    assert "for all visitors are in use" in other.notice
