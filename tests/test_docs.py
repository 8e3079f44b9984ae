import re
from pathlib import Path

import pytest

from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.source import from_catalogue
from randomswap.explorer.study import measured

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


def test_the_algorithm_that_the_manual_adds_works(monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "shake", run_examples(ROOT / "docs" / "architecture.md")["ENTRY"])
    blobs = from_catalogue("blobs")
    assert measured(blobs, "shake", 1).nmse < measured(blobs, "kmeans", 1).nmse
