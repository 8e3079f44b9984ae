import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from randomswap.datasets.catalog import ENTRIES
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.cli import main
from randomswap.explorer.experiments.timing import measured
from randomswap.explorer.lessons import reading, walking
from randomswap.explorer.runs.loading import from_catalogue

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_examples(page):
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        exec(code, names)
    return names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page):
    run_examples(page)
    links = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_lesson_in_the_manual_is_true(tmp_path):
    [lesson] = re.findall(r"````markdown\n(.*?)````", (ROOT / "docs" / "teaching.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "mine.md").write_text(lesson)
    assert [list(walking.faults(card)) for card in reading.lessons(tmp_path)[0].cards] == [[], []]


COMMANDS = [line for page in PAGES for line in re.findall(r"^randomswap .*", page.read_text("utf-8"), re.MULTILINE)]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_of_the_manual_writes_its_file(command, tmp_path, monkeypatch, real, user_file):
    for name in "penguins.csv", "iris.csv":
        shutil.copy(user_file(name), tmp_path)
    monkeypatch.chdir(tmp_path)
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (30, 30, 3), np.uint8)).save("photo.jpg")
    for name in set(words := shlex.split(command, comments=True)) & set(ENTRIES):
        real(name)
    monkeypatch.setattr(sys, "argv", words)
    main()
    assert Path(words[words.index("-o") + 1] if "-o" in words else words[-1]).stat().st_size


def test_the_algorithm_that_the_manual_adds_works(monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "shake", run_examples(ROOT / "docs" / "architecture.md")["ENTRY"])
    blobs = from_catalogue("blobs")
    assert measured(blobs, "shake", 1).nmse < measured(blobs, "kmeans", 1).nmse
