"""Files from and for a real spreadsheet program."""

import shutil
import subprocess

import numpy as np
import openpyxl
import pytest
from messaging import Client
from samples import ROWS, workbook

from randomswap import datasets
from randomswap.explorer.messages import requests as ask

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")

CELLS = ["=3+3", "a;=3+3;", "a,=3+3,", "a\t=3+3\t", "a\n=3+3\n", 'a;"=3+3";', " =3+3", "a; =3+3;", '"=3+3"', "+3+3"]


def converted(path, ending, *flags):
    profile = f"-env:UserInstallation={(path.parents[1] / 'office').as_uri()}"
    command = ["soffice", profile, "--headless", *flags, "--convert-to", ending, "--outdir", path.parent / "out", path]
    subprocess.run(command, check=True, capture_output=True)
    return path.parent / "out" / f"{path.stem}.{ending}"


def imported(path, separator, language=1033):
    """With formulas evaluated and spaces trimmed."""
    options = f"--infilter=CSV:{ord(separator)},34,76,1,,{language},false,true,false,false,true,,true"
    return openpyxl.load_workbook(converted(path, "xlsx", options)).active


def downloads(text):
    client = Client()
    client.open({"a.csv": text})
    client.send(ask.ClosePreview(True))
    return client


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_its_formats_are_read(tmp_path, ending):
    path = tmp_path / "a.xlsx"
    path.write_bytes(workbook(Empty=[], Data=[[], [None, "x", "y"], *((None, *r) for r in ROWS)]))
    data = datasets.read(converted(path, ending))
    assert (data.columns, data.set_aside) == (("x", "y"), {1: "blank"})
    np.testing.assert_array_equal(data.points, ROWS)


@pytest.mark.parametrize("split_at", ",;\t")
def test_no_cell_becomes_a_formula_wherever_it_splits(tmp_path, split_at):
    def formulas(content):
        path = tmp_path / "a.csv"
        path.write_bytes(content)
        return [cell.value for row in imported(path, split_at) for cell in row if cell.data_type == "f"]

    quoted = ['"' + cell.replace('"', '""') + '"' for cell in CELLS]
    texts = ["".join(f"{cell}{sign}{i}{sign}{cell}\n" for i, cell in enumerate(quoted)) for sign in ",;"]
    assert formulas("".join(texts).encode())
    assert formulas(b"".join(downloads(text).take("labels") for text in texts)) == []


def test_where_commas_are_decimal_marks_centroids_are_numbers(tmp_path):
    client = downloads("Größe;y\n" + "".join(f"{x};{y}\n" for x, y in ROWS).replace(".", ","))
    path = tmp_path / "a.csv"
    path.write_bytes(client.take("centroids"))
    header, *rows = imported(path, ";", language=1031).values
    assert header == ("cluster", "Größe", "y")
    np.testing.assert_allclose(np.array(rows)[:, 1:], client.view.clusters.centroids, rtol=1e-14)
