"""A model finds its columns, and their meaning, however the new rows were saved."""

import sys
from pathlib import Path

import pandas as pd
import pytest

from randomswap import explorer
from randomswap.explorer.cli import main

INPUTS = Path(__file__).parents[1] / "datasets" / "inputs"
STORED = Path(__file__).with_name("stored") / "18ac660"
PERCENT_FILES = ["percent-fit.xlsx", "percent-new.csv"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["randomswap", *map(str, words)])
        main()
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(("fitted", "new"), [PERCENT_FILES, PERCENT_FILES[::-1]])
def test_percentages_of_a_sheet_and_of_a_text_get_the_same_clusters(fitted, new):
    result = explorer.cluster(INPUTS / fitted, 2)
    assigned = result.assign(INPUTS / new)
    assert assigned.cluster.tolist() == result.labels.tolist() and result.labels.nunique() == 2


@pytest.mark.parametrize(("model", "new"), [("csv", "new.csv"), ("xlsx", "new.csv"), ("xlsx", "fit.xlsx")])
def test_an_old_model_keeps_the_meaning_of_its_percentages(model, new, tmp_path):
    explorer.load_model(STORED / f"percent-{model}-model.json").save(tmp_path / "again.json")
    for path in STORED / f"percent-{model}-model.json", tmp_path / "again.json":
        assigned = explorer.load_model(path).assign(INPUTS / f"percent-{new}")
        first = assigned.cluster[0]
        assert assigned.cluster.tolist() == [first] * 3 + [1 - first] * 3 and not assigned.far.any()


def test_an_old_model_refuses_percentages_whose_scale_it_cannot_tell():
    with pytest.raises(ValueError, match="whether 12% is 12 or 0.12"):
        explorer.load_model(STORED / "percent-csv-model.json").assign(INPUTS / "percent-fit.xlsx")
    with pytest.raises(ValueError, match="whether 12% is 12 or 0.12"):
        row = pd.DataFrame({"margin": ["0.5%"], "returns": ["0.2%"]})
        explorer.load_model(STORED / "percent-xlsx-model.json").assign(row)


def test_a_column_is_found_whatever_its_case_and_outer_spaces():
    result = explorer.cluster(INPUTS / "case-fit.csv", 2)
    assert result.assign(INPUTS / "case-new.csv").cluster[0] == result.labels[0]
    rows = pd.DataFrame({"WEIGHT": [1.2], "Weight": [8.5], "price": [10]})
    with pytest.raises(ValueError, match="may be any of “WEIGHT” and “Weight”"):
        result.assign(rows)
    assert result.assign(rows.assign(weight=1.2)).cluster[0] == result.labels[0]


FORMULAS = "=x,+y;@z,mood\n" + "".join(f"{i % 2 * 9}.{i},{i % 3}.5,{['=)', '-ish'][i % 2]}\n" for i in range(10))


@pytest.mark.parametrize("name", ["formulas", "pivot-years.csv", "survey-three-headers.csv", "percent-mixed.xlsx"])
def test_the_labels_file_that_we_wrote_is_assigned_as_it_was_clustered(command, name):
    Path("formulas").write_text(FORMULAS)
    table = ["formulas", "--features", "1", "2", "3"] if name == "formulas" else [INPUTS / name]
    command("cluster", *table, "-k", "2", "-o", "labels.csv", "--save-model", "model.json")
    assert "does not know" not in command("assign", "model.json", "labels.csv", "-o", "again.csv").err
    again = pd.read_csv("again.csv").dropna(subset="new_cluster")
    assert again.new_cluster.tolist() == pd.read_csv("labels.csv").cluster.dropna().tolist()


def test_none_and_na_are_values_of_a_text_column():
    profiles = explorer.cluster(INPUTS / "none-category.csv", 2).profiles
    assert profiles["pain: None"].max() == 1 and not any("missing" in name for name in profiles)
    rows = pd.DataFrame({"land": ["NA", "ZA", "BW"] * 4, "x": range(12)})
    result = explorer.cluster(rows, 3, features=["land"])
    assert "land: NA" in result.centroids and result.labels.notna().all()


def test_the_command_takes_an_encoding(command):
    Path("dos.csv").write_bytes("Größe,y\n1.5,2\n3.5,7\n9,1\n".encode("cp850"))
    assert "Größe" in command("cluster", "dos.csv", "-k", "2", "--encoding", "cp850").out


@pytest.mark.parametrize("output", ["loop.csv", "rule.csv"])
def test_an_output_that_is_a_loop_or_the_plugin_is_refused(command, output, capsys):
    rule = "def rule(step, rng):\n    return 0, step.centroids[1]\n"
    Path("mine.py").write_text(rule)
    Path("rule.csv").symlink_to("mine.py")
    Path("loop.csv").symlink_to("loop.csv")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("randomswap.explorer.cli.plugins.load", lambda path: [])
        command("cluster", INPUTS / "zip.csv", "-k", "2", "--plugin", "mine.py", "-o", output)
    assert ("symbolic links" if output == "loop.csv" else "would be overwritten") in capsys.readouterr().err
    assert Path("mine.py").read_text() == rule


@pytest.mark.parametrize(
    ("unit", "cells", "cause"),
    [
        (" kg", ["1000 g", "900 g"], "in g, but the model has it in kg"),
        ("%", ["10", "12"], "lost its percent signs"),
    ],
)
def test_rows_in_another_unit_are_refused(unit, cells, cause):
    result = explorer.cluster(pd.DataFrame({"w": [f"{x}{unit}" for x in (10, 12, 80, 85)]}), 2)
    with pytest.raises(ValueError, match=cause):
        result.assign(pd.DataFrame({"w": cells}))
