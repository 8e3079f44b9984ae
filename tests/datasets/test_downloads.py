import gzip
import hashlib
import os
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pooch
import pytest

from randomswap import datasets
from randomswap.datasets.builtin import downloads

FILES = {"s1.data.gz": gzip.compress(b"0 0\n2 0\n9 9\n"), "s1.labels0.gz": gzip.compress(b"1\n1\n2\n")}


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder, served on loopback in place of the real address, that holds a tiny s1."""
    folder = tmp_path / "site"
    folder.mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
        monkeypatch.setitem(downloads.CHECKSUMS, name, hashlib.sha256(content).hexdigest())
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(downloads, "SUITE", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(time, "sleep", lambda _: None)
        monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path / "cache")
        monkeypatch.setenv("RANDOMSWAP_DATA", str(tmp_path / "data"))
        yield folder
        server.shutdown()


def test_a_set_is_downloaded_once_with_progress(site, tmp_path):
    reports = []
    for _ in range(2):
        data = datasets.load("s1", progress=lambda *report: reports.append(report))
        assert (data.centroids.tolist(), data.labels.tolist()) == ([[1, 0], [9, 9]], [0, 0, 1])
        (site / "s1.data.gz").unlink(missing_ok=True)
    assert set(reports) == {(name, 1.0) for name in FILES}
    assert set(os.listdir(tmp_path / "data")) == set(FILES)


def test_a_damaged_download_is_refused_and_not_kept(site, tmp_path):
    (site / "s1.data.gz").write_bytes(b"<html>Sign in to the network</html>")
    with pytest.raises(OSError, match=r"s1.data.gz could not be downloaded \(it arrived damaged\)"):
        datasets.load("s1")
    assert os.listdir(tmp_path / "data") == []


def test_a_missing_file_says_where_to_get_it(site):
    (site / "s1.data.gz").unlink()
    with pytest.raises(OSError, match=r"Get it from http://.*/s1.data.gz, and name its folder in RANDOMSWAP_DATA"):
        datasets.load("s1")


@pytest.mark.parametrize("failures", [2, 3])
def test_a_busy_server_is_asked_three_times_and_then_quoted(site, monkeypatch, failures):
    answer = SimpleHTTPRequestHandler.do_GET
    left = [503] * failures

    def answer_when_not_busy(handler):
        if left:
            handler.send_error(left.pop())
        else:
            answer(handler)

    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", answer_when_not_busy)
    if failures == 2:
        assert datasets.load("s1").k == 2
    else:
        with pytest.raises(OSError, match=r"\(the server answered 503 Service Unavailable\)"):
            datasets.load("s1")


def test_a_read_only_folder_is_used_as_it_is_and_the_rest_goes_to_the_cache(site, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    (site / "s1.data.gz").rename(tmp_path / "data" / "s1.data.gz")
    monkeypatch.setattr(os, "access", lambda path, _: path != tmp_path / "data")  # permissions do not stop root
    assert datasets.load("s1").k == 2
    assert (os.listdir(tmp_path / "data"), os.listdir(tmp_path / "cache")) == (["s1.data.gz"], ["s1.labels0.gz"])
