import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from randomswap import core, datasets
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.cli import main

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
    best = core.guided_swap(DATA.points, 4, seed=1).finish()
    assert pd.read_csv("labels.csv").cluster.tolist() == best.labels.tolist()
    np.testing.assert_allclose(pd.read_csv("centroids.csv")[["x", "y"]], best.centroids)
    assert "Guided swap" in said and said.endswith(f"4 clusters, MSE {best.nmse:.6g}.\n")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_prints_a_row_for_each_point(cluster, algorithm):
    header, *rows = cluster(f"data.csv -k 4 --algorithm {algorithm}").out.splitlines()
    assert (header, len(rows), len({row[-1] for row in rows})) == ("x,y,note,cluster", 200, 4)


def test_a_picture_is_quantised(cluster):
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (9, 9, 3), np.uint8)).save("in.png")
    assert "PSNR" in cluster("in.png -k 3 -o out.png").err
    assert len(Image.open("out.png").getcolors()) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("data.csv", "give the number of clusters with -k"),
        ("data.csv -k 201", "k = 201"),
        ("data.csv -k 3 -o ./data.csv", "data.csv would be overwritten"),
        ("data.csv -k 3 -o no/labels.csv", "cannot be written"),
        ("data.csv -k 3 -o labels.xlsx", "end it in .csv"),
        ("data.csv -k 3 -o labels.png", "end it in .csv"),
        ("data.csv -k 3 --centroids c.json", "end it in .csv"),
        ("gone.csv -k 3", "gone.csv: No such file"),
    ],
)
def test_a_mistake_gets_one_line(cluster, capsys, arguments, message):
    with pytest.raises(SystemExit, match="1"):
        cluster(arguments)
    assert message in capsys.readouterr().err.splitlines()[-1]
