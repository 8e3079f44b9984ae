import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from messaging import Client
from PIL import Image

from randomswap import datasets, explorer
from randomswap.datasets.builtin.catalogue import ENTRIES
from randomswap.datasets.readers import formats
from randomswap.explorer.cli import main
from randomswap.explorer.lessons import reading, walking
from randomswap.explorer.session.session import VIEWS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def folder(tmp_path, monkeypatch, user_file):
    """Works among the files that the manual speaks of."""
    for name, copy in ("penguins.csv", "penguins.csv"), ("penguins.csv", "new.csv"), ("iris.csv", "iris.csv"):
        shutil.copy(user_file(name), tmp_path / copy)
    monkeypatch.chdir(tmp_path)
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (30, 30, 3), np.uint8)).save("photo.jpg")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, request, tmp_path, monkeypatch):
    if "penguins" in "".join(examples(page)):
        request.getfixturevalue("folder")
    else:
        monkeypatch.chdir(tmp_path)
    exec("".join(examples(page)), {})
    links = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_path_that_the_architecture_names_exists():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    paths = re.findall(r"`((?:core|datasets|explorer|tests)/[\w/.]+)`", text)
    assert len(paths) > 50
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_reader_that_the_manual_adds_reads_its_format(tmp_path, monkeypatch):
    reader = ModuleType("reader")
    exec(examples(ROOT / "docs" / "architecture.md")[2], vars(reader))
    monkeypatch.setattr(formats, "TEXT_READERS", [reader])
    (tmp_path / "places.wkt").write_text("POINT (3 4)\nPOINT (5 6.5)\n")
    assert datasets.read(tmp_path / "places.wkt").points.tolist() == [[3, 4], [5, 6.5]]


def test_the_view_that_the_manual_adds_follows_the_chosen_data(monkeypatch):
    example = {}
    exec(examples(ROOT / "docs" / "architecture.md")[3], example)
    monkeypatch.setitem(VIEWS, "theory", example["SizeView"])
    client = Client()
    client.set(data="iris")
    client.visit("theory")
    assert client.notice == "150 points in 4 dimensions."


def test_the_lesson_in_the_manual_is_true(tmp_path):
    [lesson] = re.findall(r"````markdown\n(.*?)````", (ROOT / "docs" / "teaching.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "mine.md").write_text(lesson)
    assert [list(walking.faults(card)) for card in reading.lessons(tmp_path)[0].cards] == [[], []]


def commands(page):
    return re.findall(r"^randomswap .*", page.read_text("utf-8"), re.MULTILINE)


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_the_commands_of_the_manual_write_their_files(page, folder, monkeypatch, real):
    for name in "sales", "new":
        Path(name).mkdir(exist_ok=True)
        pd.DataFrame(datasets.load("blobs").points, columns=["x", "y"]).to_parquet(f"{name}/part-1.parquet")
    for command in commands(page):
        words = shlex.split(command, comments=True)
        for name in set(words) & set(ENTRIES):
            real(name)
        monkeypatch.setattr(sys, "argv", words)
        main()
        assert Path(words[words.index("-o") + 1] if "-o" in words else words[-1]).stat().st_size


@pytest.mark.filterwarnings("ignore:2 rows were skipped")
def test_the_penguins_are_as_the_manual_tells(folder):
    two, three = (explorer.cluster("penguins.csv", k) for k in ("auto", 3))
    assert two.classes.to_numpy().tolist() == [[0, 0, 123], [151, 68, 0]] and two.profiles["island: Biscoe"][0] == 1
    assert (two.stability.verdict.tolist(), two.stability.recurrence.min()) == (["real"] * 2, 1)
    assert (round(two.ari, 2), round(three.ari, 2), sorted(three.stability.verdict)) == (
        0.66,
        0.95,
        ["real"] * 3,
    )


SHAKE = """
import runpy
from randomswap.explorer.algorithms import ALGORITHMS
ALGORITHMS["shake"] = runpy.run_path(r"{path}")["ENTRY"]

from messaging import Client
(client := Client()).set(algorithm="kmeans")
stuck = client.go().nmse
client.set(algorithm="shake", shakes=9)
captions = [client.frame.caption]
while client.step.phase != "done":
    captions.append(client.forward().caption)
assert client.notice is None and client.frame.nmse < stuck
assert ("Try 9", "After “nudge”") in [(lead, sentence[:13]) for lead, sentence in captions]
client.visit("race"), client.set(rivals=["shake", "kmeans"])
assert client.notice is None
"""


def test_every_step_of_the_algorithm_that_the_manual_adds_is_drawn(tmp_path):
    """In a process of its own, since the settings are declared once, from the list of algorithms."""
    path = tmp_path / "shake.py"
    path.write_text("".join(examples(ROOT / "docs" / "architecture.md")[:2]), "utf-8")
    subprocess.run([sys.executable, "-c", SHAKE.format(path=path)], cwd=ROOT / "tests", check=True)
