import csv
import datetime
import errno
import io
import re
import shutil
import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from samples import workbook

from randomswap import core, datasets
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.cli import main, make_parser

DATA = datasets.load("blobs", n=200, k=4)


@pytest.fixture
def cluster(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(DATA.points, columns=["x", "y"]).assign(note="-x").to_csv("data.csv", index=False)

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["randomswap", "cluster", *arguments.split()])
        main()
        return capsys.readouterr()

    return run


def test_the_labels_are_the_librarys(cluster):
    said = cluster("data.csv -k 4 -o labels.csv --centroids centroids.csv").err
    best = core.tuned_swap(DATA.points, 4, seed=1).finish()
    assert pd.read_csv("labels.csv").cluster.tolist() == best.labels.tolist()
    np.testing.assert_allclose(pd.read_csv("centroids.csv")[["x", "y"]], best.centroids)
    assert "4 clusters. All 4 are real" in said and f"MSE {best.nmse:.6g}:" in said


def test_without_a_k_it_is_found(cluster):
    output = cluster("data.csv")
    assert "Suggested: 4 clusters." in output.err and pd.read_csv(io.StringIO(output.out)).cluster.nunique() == 4


@pytest.mark.parametrize("effort", ["quick", "fast", "thorough"])
def test_an_effort_takes_tuned_swap(cluster, effort):
    labels = pd.read_csv(io.StringIO(cluster(f"data.csv -k 9 --effort {effort}").out)).cluster
    assert labels.tolist() == core.tuned_swap(DATA.points, 9, seed=1, effort=effort).finish().labels.tolist()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_prints_a_row_for_each_point(cluster, algorithm):
    printed = pd.read_csv(io.StringIO(cluster(f"data.csv -k 4 --algorithm {algorithm}").out))
    added = ["cluster", "cluster_probability"] if algorithm.endswith("em") else ["cluster"]
    assert (list(printed), len(printed), printed.cluster.nunique()) == (["x", "y", "note", *added], 200, 4)


def test_a_picture_is_quantised(cluster):
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (9, 9, 3), np.uint8)).save("in.png")
    assert "PSNR" in cluster("in.png -k 3 -o out.png").err
    assert len(Image.open("out.png").getcolors()) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("data.csv -k 201", "k = 201"),
        ("data.csv -k 3 -o ./data.csv", "data.csv would be overwritten"),
        ("data.csv -k 3 -o no/labels.csv", "cannot be written"),
        ("data.csv -k 3 -o labels.xlsx", "end it in .csv"),
        ("data.csv -k 3 -o labels.png", "end it in .csv"),
        ("data.csv -k 3 --centroids c.json", "end it in .csv"),
        ("data.csv -k 3 --effort fast --algorithm kmeans", "--effort is for tuned_swap"),
        ("gone.csv -k 3", "gone.csv: No such file"),
    ],
)
def test_a_mistake_gets_one_line(cluster, capsys, arguments, message):
    with pytest.raises(SystemExit, match="1"):
        cluster(arguments)
    assert message in capsys.readouterr().err.splitlines()[-1]


INPUTS = Path(__file__).parents[1] / "datasets" / "inputs"


@pytest.mark.parametrize(
    ("name", "shape", "columns", "unclustered"),
    [
        ("hash-rows.csv", (5, 2), ("Q1", "Q2"), []),
        ("hash-heading.csv", (3, 2), ("# of visits", "spend"), []),
        ("row-named-average.csv", (4, 2), ("hours", "score"), []),
        ("blank-row.csv", (4, 2), ("x", "y"), [2]),
        ("first-row-words.csv", (3, 2), ("height", "weight"), [0]),
        ("first-row-errors.csv", (3, 2), ("age", "income"), [0]),
        ("year-headings.csv", (4, 3), ("2022", "2021", "2020"), []),
        ("two-line-cell.csv", (4, 2), ("x", "y"), []),
        ("negative-money.csv", (4, 2), ("sales", "profit"), []),
        ("long-ids.csv", (4, 2), ("x", "y"), []),
    ],
)
def test_an_awkward_table_comes_back_cell_for_cell(cluster, recwarn, name, shape, columns, unclustered):
    data = datasets.read(shutil.copy(INPUTS / name, name))
    output = list(csv.reader(io.StringIO(cluster(f"{name} -k 2").out)))
    assert (data.points.shape, data.columns) == (shape, columns)
    assert [row[:-1] for row in output] == list(csv.reader(io.StringIO(Path(name).read_text())))
    assert [i for i, row in enumerate(output[1:]) if not row[-1]] == unclustered


@pytest.mark.parametrize(
    ("name", "points", "k"),
    [
        ("negative-money.csv", [[100.5, 10.25], [113.5, -31.25], [1200, -20], [126.5, 24.25]], None),
        ("trailing-comment.arff", [[1, 2], [3, 4], [5, 7]], 2),
        ("escaped-quotes.arff", [[1, 2], [3, 4], [5, 7]], 2),
        ("sparse.arff", [[1, 0], [0, 2.5], [3, 4]], 2),
        ("records.json", [[1, 2], [3, 4], [5, 9]], None),
        ("one-table.zip", [[1, 2], [3, 4], [5, 9]], None),
    ],
)
def test_an_awkward_file_gives_its_numbers(name, points, k):
    data = datasets.read(INPUTS / name)
    assert (data.points.tolist(), data.k) == (points, k)


def test_awkward_pictures_come_back_as_they_look(cluster):
    def output(name, k):
        said = cluster(f"{shutil.copy(INPUTS / name, name)} -k {k} -o out.png").err
        return np.asarray(Image.open("out.png").convert("RGBA")), said

    assert output("grey-turned.jpg", 2)[0].shape == (16, 8, 4)
    greys = np.unique(output("float.tif", 8)[0][..., 0])
    assert (len(greys), greys[0], greys[-1]) == (8, 0, 255)
    pixels, said = output("transparent.png", 5)
    given = np.asarray(Image.open("transparent.png").convert("RGBA"))
    assert "only 2 colours, so k is 2, and it comes back unchanged" in said and np.sum(pixels[..., 3] == 0) == 20
    np.testing.assert_array_equal(pixels[given[..., 3] > 0], given[given[..., 3] > 0])


def test_a_large_picture_with_few_colours_comes_back_unchanged(cluster, monkeypatch):
    monkeypatch.setattr("randomswap.datasets.images.decoding.WORKING_PIXELS", 50)
    pixels = np.zeros((40, 30, 3), np.uint8)
    pixels[::2] = 200
    pixels[7, 7] = 1, 2, 3
    Image.fromarray(pixels).save("in.png")
    assert "only 3 colours" in cluster("in.png -k 16 -o out.png").err
    np.testing.assert_array_equal(Image.open("out.png").convert("RGB"), pixels)


def test_a_workbooks_cells_come_back_as_they_were(cluster, recwarn):
    day = datetime.date(2024, 5, 1)
    time = datetime.datetime(2024, 5, 1, 9, 30)
    rows = [["when", "ok", "x"], [day, True, 2.361], [], [time, False, "#DIV/0!"], [day, "007", 3], [day, "", 1e-7]]
    Path("a.xlsx").write_bytes(workbook(Data=rows))
    assert [line.rpartition(",")[0] for line in cluster("a.xlsx -k 2").out.splitlines()[1:]] == [
        *("2024-05-01,TRUE,2.361", ",,", "2024-05-01 09:30:00,FALSE,#DIV/0!", "2024-05-01,007,3", "2024-05-01,,1e-07")
    ]


@pytest.mark.parametrize(
    "command", ["cluster f -k 2", "export f -k 2 -o a.html", "experiment failure --data f -k 2 --runs 3"]
)
def test_every_command_takes_the_choices_of_reading(cluster, command, monkeypatch, capsys):
    Path("f").write_text("1:2:3:4\n" + "".join(f"{i % 7},125:{i * i}:{i % 5}:{i % 3}\n" for i in range(30)))
    flags = "--header 1 --separator : --decimal , --text 3 --weight 4"
    monkeypatch.setattr(sys, "argv", ["randomswap", *command.split(), *flags.split()])
    main()
    assert "Not used for the clusters: “3” (text) and “4” (the weight)." in capsys.readouterr().err


def test_the_lines_that_are_set_aside_can_be_written(cluster, recwarn):
    Path("f").write_text("A title\nx,y\n1,2\n\n3,?\n5,9\n")
    cluster("f -k 2 --no-fill --set-aside why.csv")
    assert pd.read_csv("why.csv").to_numpy().tolist() == [[1, "above the table"], [4, "blank"], [5, "“y” has no value"]]


def test_a_failed_write_names_its_file_and_costs_no_earlier_one(cluster, monkeypatch, capsys):
    for name in "a.csv", "b.csv":
        Path(name).write_text("earlier")
    monkeypatch.setattr("os.fsync", Mock(side_effect=[None, OSError(errno.ENOSPC, "No space left on device")]))
    with pytest.raises(SystemExit, match="1"):
        cluster("data.csv -k 2 -o a.csv --centroids b.csv")
    assert capsys.readouterr().err.endswith("b.csv: not written (No space left on device)\n")
    assert {path.name: path.read_text()[:7] for path in Path().iterdir() if path.name != "data.csv"} == {
        "a.csv": "earlier",
        "b.csv": "earlier",
    }


def test_the_version_is_that_of_the_newest_entry_in_the_changelog(capsys):
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text("utf-8")
    newest = re.search(r"^## (.*)", changelog, re.MULTILINE)[1]
    with pytest.raises(SystemExit) as ending:
        make_parser().parse_args(["--version"])
    assert ending.value.code == 0
    assert capsys.readouterr().out == f"randomswap {newest}\n"
