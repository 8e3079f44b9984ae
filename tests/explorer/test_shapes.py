"""Round clusters and ovals in the analysis, with their probabilities, models and reports."""

import io
import json
import re
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from messaging import Client
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score

from randomswap import core, datasets, explorer
from randomswap.explorer.cli import main
from randomswap.explorer.messages import requests as ask


def lanes(n=300, seed=0):
    """Two long clusters side by side, which k-means cuts across."""
    random = np.random.default_rng(seed)
    side = np.arange(n) % 2
    along = random.normal(0, 10, n)
    across = random.normal(5 * side, 1)
    return pd.DataFrame({"length": along + across, "width": along - across, "class": side}, index=np.arange(n) + 7)


def points_of(frame):
    return explorer.prepare(frame).points


@pytest.fixture(scope="module")
def ovals():
    return explorer.cluster(lanes(), k=2)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lanes().to_csv("lanes.csv", index=False)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["randomswap", *line.split()])
        main()
        return capsys.readouterr().err

    return run


def test_ovals_are_taken_unasked_where_round_clusters_cut_across(ovals):
    assert ovals.shape == "oval" and ovals.ari > 0.93 and ovals.kind == "separate"
    assert ovals.stability.recurrence.min() > 0.7
    as_round = explorer.cluster(lanes(), k=2, shape="round")
    assert as_round.shape == "round" and as_round.ari < 0.1


@pytest.mark.parametrize("seed", range(3))
def test_ovals_are_taken_that_only_a_swap_reaches(seed):
    random = np.random.default_rng(seed)
    stripes = [random.normal(size=(400, 2)) @ [[4, 3.5], [0, 0.4]] + [0, 4 * i] for i in range(3)]
    assert adjusted_rand_score(np.repeat([0, 1, 2], 400), explorer.cluster(np.vstack(stripes), k=3).labels) > 0.98


@pytest.mark.parametrize(("name", "k", "least"), [("iris", 3, 0.9), ("penguins", 3, 0.93), ("ecoli", 8, 0.6)])
@pytest.mark.filterwarnings("ignore")
def test_real_tables_at_their_true_k(user_file, name, k, least):
    assert explorer.cluster(user_file(f"{name}.csv", "tables"), k=k).ari > least


@pytest.mark.parametrize("name", ["s1", "s2", "s3", "s4", "a1", "a3", "unbalance", "r15", "dim032"])
def test_round_benchmark_sets_keep_their_labels(real, name):
    data = real(name)
    result = explorer.cluster(data.points, k=data.k)
    assert result.shape == "round"
    assert result.labels.equals(explorer.cluster(data.points, k=data.k, shape="round").labels)


def test_ratings_do_not_become_ovals_that_are_flat_on_one_value():
    random = np.random.default_rng(1)
    group = np.arange(400) % 2
    table = pd.DataFrame(random.normal(3 * group[:, None], 1, (400, 3)), columns=["age", "income", "debt"])
    table["member"] = random.integers(2, size=400)
    assert adjusted_rand_score(group, explorer.cluster(table, k=2, shape="oval").labels) > 0.9


@pytest.mark.parametrize(("n", "d"), [(2, 1), (6, 40), (30, 30)])
@pytest.mark.filterwarnings("ignore")
def test_a_short_or_wide_table_gets_sound_ovals(n, d):
    group = np.arange(n) % 2
    points = np.random.default_rng(0).normal(9 * group[:, None], 1, (n, d))
    result = explorer.cluster(points, k=2, shape="oval")
    assert adjusted_rand_score(group, result.labels) == 1 and result.probabilities.between(0.5, 1).all()


def test_a_large_table_is_searched_by_a_sample_that_keeps_a_rare_far_cluster():
    table = lanes(20_000)
    far = np.random.default_rng(1).normal((0, 300), 1, (3, 2))
    points = np.vstack([table[["length", "width"]], far])
    step = core.tuned_em(points, 3, seed=1).finish()
    assert adjusted_rand_score([*table["class"], 2, 2, 2], step.labels) > 0.93
    assert sorted(np.bincount(step.labels))[0] == 3


def test_the_probabilities_are_those_of_the_saved_ovals(ovals, tmp_path):
    ovals.save(tmp_path / "model.json")
    clusters = json.loads((tmp_path / "model.json").read_text())["clusters"]
    points = points_of(lanes())
    densities = [one["mixing"] * multivariate_normal(one["point"], one["covariance"]).pdf(points) for one in clusters]
    shares = np.array(densities) / np.sum(densities, axis=0)
    assert ovals.probabilities.index.equals(lanes().index)
    np.testing.assert_allclose(ovals.probabilities, shares.max(axis=0))
    np.testing.assert_array_equal(ovals.labels, shares.argmax(axis=0))

    assigned = explorer.load_model(tmp_path / "model.json").assign(lanes())
    assert assigned.cluster.tolist() == ovals.labels.tolist()
    np.testing.assert_allclose(assigned.probability, ovals.probabilities)


def test_round_clusters_have_probabilities_too():
    result = explorer.cluster(lanes(), k=3, shape="round")
    points = points_of(lanes())
    centroids = np.array([points[result.labels == j].mean(axis=0) for j in range(3)])
    squares = ((points[:, None] - centroids) ** 2).sum(axis=2)
    variance = squares.min(axis=1).mean() / 2
    np.testing.assert_allclose(result.probabilities, softmax(-squares / 2 / variance, axis=1).max(axis=1))


def test_a_row_is_far_by_the_shape_of_the_ovals(ovals):
    along_and_across = pd.DataFrame({"length": [22, -12], "width": [22, 12]})
    assert ovals.assign(along_and_across).far.tolist() == [False, True]


@pytest.mark.parametrize(
    "damage", [{"covariance": [[1, 2], [2, 1]]}, {"covariance": [[1]]}, {"covariance": None}, {"mixing": None}]
)
def test_a_damaged_oval_is_refused(ovals, tmp_path, damage):
    path = tmp_path / "model.json"
    ovals.save(path)
    stored = json.loads(path.read_text())
    stored["clusters"][0] |= damage
    path.write_text(json.dumps(stored))
    with pytest.raises(ValueError, match="each oval needs"):
        explorer.load_model(path)


def test_an_unknown_shape_is_refused():
    with pytest.raises(ValueError, match="shape must be"):
        explorer.cluster(lanes(), shape="square")


def test_the_command_says_so_and_its_files_follow(command, ovals):
    said = command("cluster lanes.csv -k 2 -o labels.csv --report report.html --save-model model.json")
    doubtful = (ovals.probabilities < 0.8).sum()
    assert "The clusters are ovals" in said and re.search(f"{doubtful or 'No'} rows? (is|are) in doubt", said)
    written = pd.read_csv("labels.csv")
    assert written.cluster.tolist() == ovals.labels.tolist()
    np.testing.assert_allclose(written.cluster_probability, ovals.probabilities, atol=1e-4)
    with open("report.html", encoding="utf-8") as file:
        report = BeautifulSoup(file, "html.parser")
    assert len(report.select("path.oval")) == 2 and "Tuned EM found" in report.text

    command("assign model.json lanes.csv -o assigned.csv")
    assert pd.read_csv("assigned.csv").cluster_probability.equals(written.cluster_probability)
    assert "clustered by length and width." in command("cluster labels.csv -k 2 -o again.csv")
    assert "ovals" not in command("cluster lanes.csv -k 2 --shape round -o round.csv")
    assert "cluster_probability" not in pd.read_csv("round.csv")


def test_the_page_gives_the_same_answer_and_keeps_a_shape_that_was_chosen(ovals):
    client = Client()
    client.open({"lanes.csv": lanes().to_csv(index=False)})
    client.send(ask.ClosePreview(True))
    client.set(k=2)
    client.send(ask.OpenView(results=True, fresh=False))
    assert client.view.shown["algorithm"] == "tuned_em"
    assert pd.read_csv(io.BytesIO(client.take("labels"))).cluster.tolist() == ovals.labels.tolist()
    client.set(algorithm="tuned_swap")
    client.set(seed=2)
    assert client.step.covariances is None and client.step.phase == "done"


def test_the_lessons_set_is_solved():
    data = datasets.load("stretched")
    assert explorer.cluster(data, k=8).ari > 0.98
