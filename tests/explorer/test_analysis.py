"""`explorer.cluster`, models and reports, in Python and in a shell."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import adjusted_rand_score

from randomswap import datasets, explorer
from randomswap.explorer.cli import main

HOSTILE = '"><script>alert(1)</script><img src=x>'
STORED = Path(__file__).with_name("stored") / "model-1.json"


def customers(seed=0, n=150):
    random = np.random.RandomState(seed)
    kind = np.arange(n) % 3
    columns = {"spend": random.normal(np.array([200, 900, 900])[kind], 50), "visits": random.normal(kind**2, 0.3)}
    columns |= {"region": np.where((kind == 1) | (random.rand(n) < 0.2), "north", "south")}
    return pd.DataFrame(columns | {"class": np.array(["new", "rich", "keen"])[kind]}, [f"c{i}" for i in range(n)])


@pytest.fixture(scope="module")
def table():
    frame = customers()
    frame.loc["c4", ["spend", "visits"]] = np.nan
    return frame


@pytest.fixture
def result(table):
    with pytest.warns(UserWarning, match="1 row was skipped"):
        return explorer.cluster(table, standardise=True)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, table):
    monkeypatch.chdir(tmp_path)
    table.to_csv("old.csv", index=False)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["randomswap", *line.split()])
        main()
        return capsys.readouterr()

    return run


def test_the_result_is_on_the_users_index_and_in_their_units(result, table):
    labels, profiles = result.labels, result.profiles
    assert result.k == 3 and labels.index.equals(table.index) and labels.index[labels.isna()].tolist() == ["c4"]
    groups = table.groupby(labels)
    for found in result.centroids, profiles:
        np.testing.assert_allclose(found[["spend", "visits"]], groups[["spend", "visits"]].mean())
    assert profiles["size"].tolist() == groups.size().tolist()
    np.testing.assert_allclose(profiles["region: north"], groups.region.agg(lambda r: (r == "north").mean()))
    numbers = table[["spend", "visits"]].dropna()
    scaled = numbers / numbers.std(ddof=0)
    distances = ((scaled - scaled.groupby(labels).transform("mean")) ** 2).sum(axis=1).groupby(labels)
    assert (profiles.typical.tolist(), profiles.farthest.tolist()) == ([*distances.idxmin()], [*distances.idxmax()])
    assert profiles.description[labels["c0"]].startswith("low spend (2")
    assert result.stability.verdict.tolist() == ["real"] * 3 and result.scores.gap.idxmax() == 3


def test_known_classes_are_set_against_the_clusters(table):
    whole = table.dropna()
    result = explorer.cluster(whole, 2, standardise=True)
    assert result.ari == pytest.approx(adjusted_rand_score(whole["class"], result.labels))
    assert result.classes.to_dict() == pd.crosstab(result.labels, whole["class"]).to_dict()


@pytest.mark.parametrize(
    "index", [[7] * 150, pd.date_range("2020", periods=150), pd.MultiIndex.from_product([range(75), [*"ab"]])]
)
def test_any_index_is_kept(index):
    frame = customers().set_axis(index)
    result = explorer.cluster(frame, 3, standardise=True)
    assert result.labels.index.equals(frame.index) and result.assign(frame).cluster.equals(result.labels)
    assert all(row in frame.index for row in result.profiles.typical)


def test_a_path_an_array_a_dataset_and_another_library_give_the_same(tmp_path):
    frame = customers()[["spend", "visits"]]
    path = tmp_path / "t.csv"
    frame.to_csv(path, index=False)
    expected = explorer.cluster(frame, standardise=True)
    for data in path, frame.to_numpy(), datasets.Dataset(points=frame.to_numpy()), pl.DataFrame(frame.to_dict("list")):
        result = explorer.cluster(data, standardise=True)
        assert result.labels.tolist() == result.assign(data).cluster.tolist() == expected.labels.tolist()
        np.testing.assert_allclose(result.centroids, expected.centroids)


def test_weights_count_in_the_means_and_shares():
    frame = customers().assign(w=np.arange(150) % 4)
    result = explorer.cluster(frame, 3, weight="w", standardise=True)
    masses = frame.w.groupby(result.labels).sum()
    np.testing.assert_allclose(result.profiles.share, masses / masses.sum())
    np.testing.assert_allclose(result.profiles.spend, (frame.spend * frame.w).groupby(result.labels).sum() / masses)


def test_columns_that_are_left_in_unlike_units_are_said_to_be():
    assert "largest numbers count most" in str(explorer.cluster(customers(), 3, standardise=False).preparation)


def test_a_saved_model_finds_its_columns_and_flags_far_rows(result, table, tmp_path):
    result.names[int(result.labels["c1"])] = "Rich"
    path = tmp_path / "model.json"
    result.save(path)
    new = customers(seed=1, n=30)[["region", "visits", "spend"]]
    new.loc["c5", "spend"] = 9000
    new.loc["c6", "visits"] = np.nan
    found = explorer.load_model(path).assign(new)
    assert found.equals(result.assign(new)) and found.index[found.far.fillna(False)].tolist() == ["c5"]
    assert found.cluster["c6"] == result.labels["c6"] and found.name["c1"] == "Rich"
    assert found.cluster.iloc[:3].tolist() == result.labels.iloc[:3].tolist()
    gap = (new.loc["c0", ["spend", "visits"]] - result.centroids.loc[found.cluster["c0"]]).astype(float)
    assert found.distance["c0"] == pytest.approx(np.linalg.norm(gap / table[["spend", "visits"]].dropna().std(ddof=0)))
    assert result.assign(new.iloc[:1]).equals(found.iloc[:1])
    with pytest.raises(ValueError, match="lacks “visits”"):
        result.assign(new.drop(columns="visits"))


def test_a_model_of_format_1_opens():
    found = explorer.load_model(STORED).assign(pd.DataFrame({"b": [0, 10, 90], "a": [1, 3, 3]}))
    assert found.to_dict("list") == {
        "cluster": [0, 1, 1],
        "name": ["Low", None, None],
        "distance": [0, 0, 16],
        "far": [False, False, True],
    }


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 3, "clusters": "new"}, "newer"),
        ({"spread": [1, 0]}, "damaged"),
        ({"centre": [1]}, "damaged"),
        ({"centre": [1, float("nan")]}, "damaged"),
        ({"clusters": []}, "damaged"),
        ({"randomswap": None}, "no model"),
        (b"\x80\x04K\x01.", "no model"),
    ],
)
def test_a_bad_model_is_refused(change, words, tmp_path):
    content = change if isinstance(change, bytes) else json.dumps(json.loads(STORED.read_text()) | change).encode()
    path = tmp_path / "m.json"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=f"m.json: .*{words}"):
        explorer.load_model(path)


def test_a_report_needs_nothing_else_and_its_names_stay_text(tmp_path):
    frame = customers().rename(columns={"spend": HOSTILE, "region": f"{HOSTILE}2"}).replace(["north", "new"], HOSTILE)
    result = explorer.cluster(frame, standardise=True)
    result.names[0] = HOSTILE
    path = tmp_path / "r.html"
    result.report(path)
    for text in path.read_text("utf-8"), result._repr_html_():
        page = BeautifulSoup(text, "html.parser")
        assert not page.select("script, img, input, button, [src], a") and HOSTILE in page.get_text()
        assert "All 3 are real" in page.get_text() and "url(" not in text


@pytest.mark.parametrize(
    ("points", "k"), [([[1, 2]], 1), ([[1, 5], [1, 5], [1, 9]], 2), (range(200), 120), (np.eye(5, 40), 5)]
)
def test_awkward_tables_have_a_report(points, k, tmp_path):
    result = explorer.cluster(np.array(points) * 1e20, k)
    path = tmp_path / "r.html"
    result.report(path)
    assert len(result.stability) == k and " nan" not in BeautifulSoup(
        path.read_text("utf-8"), "html.parser"
    ).body.get_text(" ")


def test_clustering_a_table_imports_no_panel():
    code = "from randomswap.explorer import cluster, load_model; import sys; assert 'panel' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_from_a_file_to_next_months_labels_in_a_shell(command, result):
    said = command("cluster old.csv -k auto --standardise --report r.html --save-model m.json -o old-labels.csv").err
    assert "Suggested: 3 clusters" in said and "All 3 are real" in Path("r.html").read_text("utf-8")
    assert pd.read_csv("old-labels.csv").cluster.astype("Int64").tolist() == result.labels.tolist()
    Path("new.csv").write_text("May\nvisits;who;spend\n0,1;=A1;210,5\n;b;\n4,0;c;90000\n")
    said = command("assign m.json new.csv -o labels.csv").err
    head, first, gap, far = (line.split(";") for line in Path("labels.csv").read_text().splitlines())
    assert head[3:] == ["cluster", "distance", "far"] and gap[3:] == [""] * 3 and far[-1] == "true"
    assert (first[1], first[3], first[4][:2], first[5]) == ("'=A1", str(result.labels["c0"]), "0,", "false")
    assert "\n2 rows assigned; 1 far from every cluster.\n" in said and "line 4" in said


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"assign {STORED} old.csv -o out.csv", "old.csv: it lacks “a” and “b”"),
        (f"assign {STORED} old.csv -o old.csv", "would be overwritten"),
        ("assign old.csv old.csv -o out.csv", "no model"),
        ("cluster old.csv -k auto --report r.pdf -o out.csv", "end it in .html"),
        ("cluster old.csv -k some", "whole number or 'auto'"),
    ],
)
def test_a_command_names_what_is_wrong_and_writes_nothing(command, line, words, capsys):
    with pytest.raises(SystemExit):
        command(line)
    assert words in capsys.readouterr().err and not Path("out.csv").exists()
