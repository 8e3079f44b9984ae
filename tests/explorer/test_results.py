"""The Results view and the views of many dimensions, through the session's messages."""

import base64
import io
import json
import zlib
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from messaging import Client
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

from randomswap import core, datasets
from randomswap.core.evaluation.choose_k import ranked
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.results.tree import html
from randomswap.explorer.runs.squares import Squares

BLOBS = datasets.load("blobs", n=300, k=4)
FRAME = pd.DataFrame(BLOBS.points, columns=["x", "y"])


def opened(frame=FRAME):
    client = Client()
    client.open({"t.csv": frame.to_csv(index=False)})
    client.send(ask.ClosePreview(True))
    return client


def page(client):
    return BeautifulSoup(html(client.shown["Results"].document), "html.parser")


def names(client):
    return [box["value"] for box in page(client).select("input")]


def field(client, name):
    return next((f for section in client.shown["Form"].sections for f in section.fields if f["name"] == name), None)


def format_of(link):
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(link + "==")))["format"]


def test_a_file_opens_with_the_suggested_k_and_points_with_eight():
    client = opened()
    assert (client.view.run.k, field(client, "k")["note"], format_of(client.take("link"))) == (4, "Suggested: 4.", 3)
    assert Client(BLOBS.points).view.run.k == 8 and opened(FRAME[:5]).view.run.k == 5  # too few to suggest any


def test_results_are_of_the_end_unless_a_step_was_chosen():
    client = opened()
    client.visit("explore", results=True)
    assert client.step.phase == "done" and "All 4 are real" in page(client).text
    client.visit("explore")
    client.go(1, 2)
    client.visit("explore", results=True)
    sizes = [int(row.select("td")[0].contents[0]) for row in page(client).select(".overview tbody tr")]
    assert sizes == np.bincount(client.view.moment.kept.labels).tolist() and "before the end" in page(client).text
    client.send(ask.FinishRun())
    assert client.step.phase == "done" and "before the end" not in page(client).text


def test_a_k_of_the_curve_opens_the_solution_that_was_scored():
    client = opened()
    client.visit("explore", results=True)
    client.set(seed=9, init="corner")
    client.send(ask.OpenSolution(7))
    assert client.step.sse == pytest.approx(core.choose_k(BLOBS.points, 7, seed=1).scores["sse"][6], rel=1e-12)
    assert len(names(client)) == 7


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_has_results(algorithm):
    client = opened()
    client.set(algorithm=algorithm)
    client.visit("explore", results=True)
    assert client.notice is None and len(names(client)) == len(client.step.centroids)


@pytest.mark.parametrize("data", ["dozen", "weighted", "digits", "square"])
def test_each_kind_of_data_has_results(data):
    client = Client()
    client.set(data=data, algorithm="kmeans")
    client.visit("explore", results=True)
    assert client.notice is None and len(names(client)) == client.view.run.k
    assert bool(page(client).select("img")) == (data == "digits")
    assert ("slices of one cloud" in page(client).select_one("[data-value=standing]").text) == (data == "square")


def test_a_name_follows_its_rows_into_downloads_links_and_saved_runs():
    client = opened()
    client.visit("explore", results=True)
    members = client.step.labels == 2
    client.send(ask.NameCluster(2, "=Big <b>"))
    assert names(client) == ["", "", "=Big <b>", ""]
    client.set(seed=5)
    labels = pd.read_csv(io.BytesIO(client.take("labels")))
    assert (labels.cluster_name == "'=Big <b>").tolist() == members.tolist()
    assert b"'=Big <b>" in client.take("centroids") and b'"=Big <b>"' in client.take("model")
    assert b"=Big &lt;b&gt;" in client.send(ask.ReportWanted())["Download"].content
    linked = Client()
    saved = Client()
    link = client.take("link")
    linked.send(ask.OpenLink(link))
    linked.open({"t.csv": FRAME.to_csv(index=False)})
    saved.open({"run": client.take("run")})
    for other in linked, saved:
        other.visit("explore", results=True)
        assert names(other) == names(client) and format_of(link) == 3


def test_names_merge_with_their_clusters_and_come_back_with_their_data():
    client = opened()
    client.visit("explore", results=True)
    client.send(ask.NameCluster(0, "A"), ask.NameCluster(1, "wrong"), ask.NameCluster(1, "B"), ask.OpenSolution(1))
    assert names(client) == ["A + B"]
    client.set(data="dozen")
    assert names(client) == [""] * 3
    client.send(ask.Undo(), ask.Undo())
    assert names(client) == ["A", "B", "", ""]


def test_cancelled_results_are_not_begun_again():
    client = opened()
    request = client.post(ask.OpenView(fresh=False, results=True))
    while "Results" not in client.shown:
        client.session.work()
    assert client.send(ask.Cancel(request))["Results"].document is None and client.notice is None


@pytest.mark.parametrize("kind", ["points", "catalogue"])
def test_one_click_standardises_a_column_that_outweighs_the_rest(kind):
    client = Client(FRAME.to_numpy() * [1, 100] if kind == "points" else None)
    if kind == "catalogue":
        client.set(data="wine")
    assert "decides the clusters" in field(client, "standardise")["note"]
    raw = client.view.run.source.data.points
    client.set(standardise=True)
    np.testing.assert_allclose(client.view.run.source.data.points, (raw - raw.mean(axis=0)) / raw.std(axis=0))
    assert (field(client, "standardise")["value"], field(client, "standardise")["note"]) == (True, "")
    again = Client()
    again.open({"run": client.take("run")})
    assert (again.state, again.take("centroids")) == (client.state, client.take("centroids"))
    client.set(standardise=False)
    assert client.notice is None and np.array_equal(client.view.run.source.data.points, raw)


def test_rulers_give_the_files_units_and_pcas_loadings():
    client = Client()
    client.set(data="iris", standardise=True)
    raw = datasets.load("iris").points
    scene = client.shown["Scene"]
    scaled = client.view.run.source.data.points
    pca = PCA(2).fit(scaled)
    title, origin, unit = scene.rulers[0]
    places = scene.points[::2]
    np.testing.assert_allclose(abs(origin + unit * places), abs(pca.transform(scaled)[:, 0]), atol=1e-5)
    assert title.startswith("PCA 1 (73%) = ") and f"{abs(pca.components_[0, 2]):.2f} petal length" in title
    scene = client.set(across=2)["Scene"]
    title, origin, unit = scene.rulers[0]
    places = scene.points[::2]
    assert title == "petal length (cm)" and origin + unit * places == pytest.approx(raw[:, 2], abs=1e-5)


def test_the_separating_view_shows_clusters_that_pca_hides():
    random = np.random.RandomState(0)
    kinds = np.arange(400) % 2
    points = random.normal(size=(400, 5)) * [1.1, 1.1, 0.1, 0.1, 0.1]
    points[:, 2] += 2 * kinds  # less variance than either of the first two, and yet the best place to cut
    client = Client(np.column_stack([points, 1e-6 * random.normal(size=400)]), 2)
    scores = [silhouette_score(client.set(up=up)["Scene"].points[::2, None], kinds) for up in (None, -1)]
    assert scores[1] > 0.8 > 0.2 > scores[0] and field(client, "across")["value"] == -1


def test_only_pictures_are_taken_for_pictures():
    client = Client()
    client.set(data="digits", algorithm="kmeans")
    assert client.go().drawing.pictures.tolist() == np.rint(255 * client.step.centroids.ravel() / 16).tolist()
    noise = np.random.RandomState(0).normal(size=(200, 64))
    assert [Squares.of(rows) for rows in (noise, noise.cumsum(axis=1), datasets.load("separated-64").points)] == [
        None
    ] * 3


def test_a_large_file_is_shown_before_its_k_is_found_and_stays_if_that_is_cancelled(monkeypatch):
    monkeypatch.setattr("randomswap.explorer.session.uploads.QUICK", 10)
    assert opened().view.run.k == 4
    client = Client()
    client.open({"t.csv": FRAME.to_csv(index=False)})
    request = client.post(ask.ClosePreview(True))
    while "Looking" not in (client.notice or ""):
        client.session.work()
    client.send(ask.Cancel(request))
    assert (client.view.run.source.title, client.view.run.k, client.notice) == ("t.csv", 8, None)


def test_a_reload_in_results_asks_for_the_file_and_then_has_the_names():
    client = opened()
    client.visit("explore", results=True)
    bookmark = client.send(ask.NameCluster(1, "Mine"))["Bookmark"].state
    again = Client()
    shown = again.send(ask.OpenLink(bookmark["link"]), ask.OpenView(fresh=False, results=True))
    assert shown["Notice"].asks == ["t.csv"] and shown["Bookmark"].state["link"] == bookmark["link"]
    again.open({"t.csv": FRAME.to_csv(index=False)})
    assert names(again) == names(client)


def test_visitors_who_ask_at_once_share_the_work(monkeypatch):
    spy = Mock(wraps=ranked)
    monkeypatch.setattr("randomswap.explorer.analysis.study.ranked", spy)
    clients = [Client(), Client()]
    for client in clients:
        client.set(size=333, algorithm="kmeans")
        client.post(ask.OpenView(fresh=False, results=True))
    while any(client.session.rank for client in clients):
        for client in clients:
            client.session.work()
    assert spy.call_count == 1 and page(clients[0]) == page(clients[1])
