"""The answer for a table with no options: its k and its kind, and that every way in gives the same."""

import io
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from messaging import Client

from randomswap import explorer
from randomswap.explorer.cli import main
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.results.tree import html

INPUTS = Path(__file__).with_name("inputs")
SHOP = Path(__file__).with_name("stored") / "18ac660" / "shop.csv"  # with gaps, a long tail and a typing error
LABELLED = (
    "biopsy college crabs dermatology diabetes ecoli gapminder hawks heart iris olive penguins scat segment wine zoo"
)


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["randomswap", "cluster", *map(str, arguments)])
        main()
        return capsys.readouterr()

    return run


def mean_filled(values, random):
    return np.where(random.rand(*values.shape) < 0.25, values.mean(axis=0), values)


NOISE = {
    "coin flips": lambda random, shape: random.rand(*shape) < 0.4,
    "ratings": lambda random, shape: random.choice(5, shape, p=[0.3, 0.1, 0.1, 0.15, 0.35]) + 1,
    "counts": lambda random, shape: random.poisson(1.5, shape),
    "heavy tails": lambda random, shape: random.pareto(1.5, shape),
    "mean-filled gaps": lambda random, shape: mean_filled(random.lognormal(size=shape), random),
    "gaps": lambda random, shape: np.where(
        np.eye(*shape[::-1]).T + (random.rand(*shape) < 0.05), np.nan, random.rand(*shape)
    ),
    "many zeros": lambda random, shape: random.lognormal(size=shape) * (random.rand(*shape) < 0.5),
    "categories": lambda random, shape: random.choice(["red", "green", "blue"], shape),
}


@pytest.mark.parametrize("shape", [(120, 3), (400, 5)])
@pytest.mark.parametrize("kind", NOISE)
def test_independent_columns_have_no_structure(kind, shape):
    table = pd.DataFrame(NOISE[kind](np.random.RandomState(0), shape), columns=[*"abcde"[: shape[1]]])
    result = explorer.cluster(table, features=[*table])
    assert (result.k, result.kind) == (1, "none")
    cut = explorer.cluster(table, 3, features=[*table])
    assert cut.kind == "none" and "real" not in cut.stability.verdict.tolist()


def test_a_poor_k_for_clusters_on_a_grid_is_not_called_noise():
    random = np.random.RandomState(0)
    points = np.indices((5, 5)).reshape(2, -1).T.repeat(20, axis=0) + random.normal(0, 0.15, (500, 2))
    assert explorer.cluster(points).k == 25
    assert explorer.cluster(points, 7, shape="round").kind == "segments"

    # Ovals follow the lines of the grid, which have true gaps between them.
    result = explorer.cluster(points, 7)
    assert (result.shape, result.kind) == ("oval", "separate")
    groups = np.arange(25).repeat(20)
    counts = pd.crosstab(np.asarray(result.labels), groups)
    cuts_a_group = ((counts > 2) & (counts < 18)).any(axis=1)
    assert list(result.stability["verdict"] == "slice") == list(cuts_a_group)


def test_one_filled_row_among_ratings_makes_no_clusters():
    table = pd.DataFrame(np.random.RandomState(0).randint(1, 6, (600, 3)).astype(float), columns=[*"abc"])
    table.iloc[0] = table.mean()
    assert explorer.cluster(table).k == 1


@pytest.mark.parametrize("standardise", [None, True])
@pytest.mark.parametrize("name", ["three-groups-100.csv", "three-groups-200.csv"])
def test_three_groups_beside_a_column_of_noise_are_three_real_clusters(name, standardise):
    result = explorer.cluster(INPUTS / name, standardise=standardise)
    assert (result.kind, result.stability.verdict.tolist()) == ("separate", ["real"] * 3)


@pytest.mark.parametrize("k_max", [1, 3, 5, 7])
def test_a_best_k_beyond_the_limit_is_said_to_be_so(command, k_max):
    said = command(INPUTS / "k-max-low.csv", "-k", "auto", "--k-max", k_max).err
    assert f"A higher k is better: past the limit of {k_max}, k = 8" in said and "too few" not in said


@pytest.mark.filterwarnings("ignore:.* skipped")
def test_the_real_tables_match_their_classes(user_file):
    scores = [explorer.cluster(user_file(f"{name}.csv", "tables")).ari for name in LABELLED.split()]
    assert np.mean(scores) >= 0.5


def test_the_headline_and_the_verdicts_agree_for_every_seed(user_file):
    for seed in range(5):
        result = explorer.cluster(user_file("USArrests.csv", "tables"), seed=seed)
        page = BeautifulSoup(result._repr_html_(), "html.parser")
        assert (result.kind, result.stability.verdict.tolist()) == ("segments", ["slice"] * 2)
        assert page.select_one("[data-value=suggestion]").text == "Suggested: 2 segments."
        assert "These are slices." in page.select_one("[data-value=standing]").text


def opened(client, seed=1):
    client.open({SHOP.name: SHOP.read_bytes()})
    client.send(ask.ClosePreview(True))
    client.set(seed=seed)
    return client


@pytest.mark.parametrize("seed", [1, 8])
def test_the_command_the_library_and_the_page_give_one_answer(command, seed, tmp_path):
    output = command(SHOP, "--seed", seed, "--centroids", tmp_path / "c.csv", "--save-model", tmp_path / "m.json")
    result = explorer.cluster(SHOP, seed=seed)
    client = opened(Client(), seed)
    client.visit("explore", results=True)
    assert result.k > 1 and pd.read_csv(io.StringIO(output.out)).cluster.tolist() == result.labels.tolist()
    assert explorer.cluster(pd.read_csv(SHOP), seed=seed).labels.equals(result.labels)
    assert client.take("labels").decode().splitlines() == output.out.splitlines()
    assert client.take("centroids") == (tmp_path / "c.csv").read_bytes()
    assert client.take("model") == (tmp_path / "m.json").read_bytes()
    page = BeautifulSoup(html(client.shown["Results"].document), "html.parser").text
    for sentence in str(result.preparation).splitlines():
        assert sentence in output.err and sentence in page


def test_a_column_of_classes_does_not_decide_k_unless_it_is_named(command, tmp_path):
    table = pd.read_csv(INPUTS / "three-groups-100.csv").assign(species=np.arange(100) % 7)
    path = tmp_path / "t.csv"
    table.to_csv(path, index=False)
    client = Client()
    client.open({"t.csv": path.read_bytes()})
    client.send(ask.ClosePreview(True))
    assert client.view.run.k == 7
    client.visit("explore", results=True)
    assert client.take("labels").decode().splitlines() == command(path).out.splitlines()
    assert client.view.run.k == 3 and "k is 7" in command(path, "--label", "species").err


def test_assign_names_the_values_that_the_model_does_not_know(command, tmp_path, monkeypatch, capsys):
    command(SHOP, "--features", "visits", "town", "--save-model", tmp_path / "m.json")
    (tmp_path / "new.csv").write_text("visits,town\n3,Oulu\n4,Paris\nsix,Pori\n5,Pori\n")
    monkeypatch.setattr(sys, "argv", ["randomswap", "assign", str(tmp_path / "m.json"), str(tmp_path / "new.csv")])
    main()
    assert "line 4 (“visits” is “six”) and line 3 (“town” is “Paris”)" in capsys.readouterr().err


def test_a_table_that_is_opened_in_results_gets_the_solver_too():
    client = Client()
    client.visit("explore", results=True)
    assert opened(client).step.labels.tolist() == explorer.cluster(SHOP).labels.tolist()


def test_a_notebooks_view_shows_a_table_prepared_and_bare_points_as_they_are():
    table = pd.read_csv(SHOP)
    np.testing.assert_array_equal(explorer.Explorer(table, 3).step.points, explorer.prepare(table).points)
    points = table[["spend", "visits"]].to_numpy()
    np.testing.assert_array_equal(explorer.Explorer(points, 3).step.points, points)


@pytest.mark.parametrize("option", ["standardise", "logarithm", "cap", "fill"])
def test_each_decision_can_be_undone_everywhere_and_links_remember_it(command, option, recwarn):
    expected = explorer.prepare(SHOP, **{option: False}).points
    assert not np.array_equal(expected, explorer.prepare(SHOP).points) and f"--no-{option})" in command(SHOP).err
    labels = pd.read_csv(io.StringIO(command(SHOP, "-k", 3, f"--no-{option}").out)).cluster.astype("Int64")
    assert labels.equals(explorer.cluster(SHOP, 3, **{option: False}).labels)

    client = opened(Client())
    client.send(ask.SwitchPreparation(option, False))
    linked = opened(Client())
    linked.send(ask.OpenLink(client.take("link")))
    saved = Client()
    saved.open({"run": client.take("run")})
    for one in client, linked, saved:
        assert (one.notice, one.state) == (None, client.state)
        np.testing.assert_array_equal(one.view.run.source.data.points, expected)
    client.send(ask.SwitchPreparation(option, True))
    np.testing.assert_array_equal(client.view.run.source.data.points, explorer.prepare(SHOP).points)


def test_a_column_under_a_logarithm_is_ruled_as_one():
    scene = opened(Client()).set(across=0)["Scene"]
    title, origin, unit = scene.rulers[0]
    places = scene.points[::2]
    shift = float(title.removeprefix("log₁₀(spend + ").removesuffix(")"))
    np.testing.assert_allclose(origin + unit * places, np.log10(pd.read_csv(SHOP).spend + shift), atol=1e-4)


def test_examples_are_not_cut_short(tmp_path):
    remark = "A remark that runs on for a good deal more than forty characters, and then ends here."
    explorer.cluster(pd.read_csv(SHOP).assign(remark=remark), 2).report(tmp_path / "r.html")
    assert remark in BeautifulSoup((tmp_path / "r.html").read_text("utf-8"), "html.parser").select_one(".rows").text
