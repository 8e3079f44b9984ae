"""Building a site, and its Python under Node. tests/browser/test_site.py has the page."""

import io
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from messaging import Client

from randomswap.datasets.builtin.catalogue import ENTRIES
from randomswap.explorer import cli
from randomswap.explorer.algorithms import BUILT_IN
from randomswap.explorer.lessons import reading
from randomswap.explorer.lessons.publishing import without_notes
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.site import building, gathering, headless, runtime
from randomswap.explorer.site.gathering import Gathering

IN_THE_BROWSERS_PYTHON = """
import json
zipfile.ZipFile("/work/course.zip").extractall("/course")
sys.path.append("/work")
from randomswap.explorer.site.host import WorkerHost
WorkerHost("/course", print, print)
from messaging import Client, ask
from randomswap.explorer.experiments.theory import EXPERIMENTS
from randomswap.explorer.lessons import reading, walking

found, client = {"links": {}, "files": {}, "experiments": {}}, Client()
for name, link in json.load(open("/work/links.json")).items():
    client.send(ask.OpenLink(link))
    found["links"][name] = client.notice, client.state[:4], client.step.labels.tolist(), client.take("link")
for name, content in json.load(open("/work/files.json")).items():
    client = Client()
    client.open({name: bytes(content)})
    client.send(ask.ClosePreview(True))
    found["files"][name] = client.notice, client.step.points.tolist(), client.take("labels").decode()
cards = [card for lesson in reading.lessons(reading.folder()) for card in lesson.cards]
found["faults"] = [fault for card in cards if card.settings["data"] != "flower" for fault in walking.faults(card)]
client = Client()
client.set(data="blobs", size=300, clusters=5)
client.visit("theory")
for name in EXPERIMENTS:
    client.set(experiment=name, repetitions=2, trials=20)
    found["experiments"][name] = client.send(ask.Start()).pop("ExperimentFindings").sentence, client.notice
json.dump(found, open("/work/result", "w"))
"""
SETS = [name for name, entry in ENTRIES.items() if not entry.counterpart and entry.group != "Photographs"]
SETS = [name for name in SETS if name not in ("million", "photo-blocks", "grid", "sine")]
SETTINGS = {name: {"algorithm": name, "size": 600, "clusters": 7, "swaps": 60, "repeats": 4} for name in BUILT_IN}
SETTINGS |= {name: {"data": name, "swaps": 3} for name in SETS}


def files():
    import pandas as pd

    table = pd.DataFrame({"größe": [1.5, 2.5, 9.25, 8.5, 1.25, 9.5], "b": [3, 4, 30, 31, 5, 29], "kind": [*"aabbab"]})
    book = io.BytesIO()
    table.to_excel(book, index=False)
    long = pd.concat([table] * 400).to_csv(index=False).encode()
    german = table.to_csv(index=False, sep=";", decimal=",").encode("cp1252")
    return {"a.xlsx": book.getvalue(), "long.csv": long, "german.csv": german, "a.json": table.to_json().encode()}


@pytest.fixture(scope="module")
def both(site_runtime):
    """What a session here comes to, and what the site's Python makes of its links."""
    here = {}
    for name, settings in SETTINGS.items():
        client = Client()
        client.set(**settings)
        client.go()
        here[name] = client.take("link"), client.state
    given = {"links.json": {name: link for name, (link, _) in here.items()}}
    given["files.json"] = {name: [*content] for name, content in files().items()}
    given = {name: json.dumps(value).encode() for name, value in given.items()}
    given["messaging.py"] = (Path(__file__).parents[1] / "messaging.py").read_bytes()
    given["course.zip"] = building._zipped(gathering.Gathering().files, small=False)
    return here, json.loads(headless.run(IN_THE_BROWSERS_PYTHON, building.archives() | given))


@pytest.mark.parametrize("name", SETTINGS)
def test_a_link_opens_the_same_step_in_both(both, name):
    _, state = both[0][name]
    notice, numbers, labels, link = both[1]["links"][name]
    assert (notice, numbers, labels) == (None, [*state[:4]], state[-1])
    client = Client()
    client.send(ask.OpenLink(link))
    assert client.notice is None and client.state == state


@pytest.mark.parametrize("name", ["a.xlsx", "long.csv", "german.csv", "a.json"])
def test_a_file_is_read_alike_without_pandas(both, name):
    client = Client()
    client.open({name: files()[name]})
    client.send(ask.ClosePreview(True))
    assert both[1]["files"][name] == [None, client.step.points.tolist(), client.take("labels").decode()]


def test_the_lessons_hold_and_the_experiments_report(both):
    assert both[1]["faults"] == []
    assert [(sentence[-1], notice) for sentence, notice in both[1]["experiments"].values()] == [(".", None)] * 9


@pytest.fixture
def command(monkeypatch, tmp_path, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["randomswap", "site", *map(str, arguments)])
        cli.main()
        return capsys.readouterr().err

    monkeypatch.chdir(tmp_path)
    Path("course").mkdir()
    np.savetxt("course/towns.csv", np.random.default_rng(1).normal(size=(30, 2)), delimiter=",")
    Path("course/marks.csv").write_text("private")
    Path("course/a.md").write_text("## A\n```\ndata: towns.csv\n```\nText")
    return run


def test_a_site_holds_what_is_named_and_nothing_else(command, site_runtime, real):
    real("s1")
    assert "s1 comes with no licence for copies" in command("-o", "out", "--lessons", "course", "--data", "s1")
    held = {name for name in zipfile.ZipFile("out/course.zip").namelist() if not name.endswith((".npz", ".js"))}
    assert held == {"course.json", "lessons/a.md", "lessons/towns.csv", "data/s1.data.gz", "data/s1.labels0.gz"}
    assert sum(path.stat().st_size for path in Path("out").iterdir()) < 20e6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "course"], "holds other files"),
        (["-o", "out", "--data", "million"], "too large for a browser"),
        (["-o", "out", "--lessons", "other"], "only if --data names it"),
        (["-o", "out", "--plugin", "none.py"], "no file none.py"),
        (["-o", "out", "--plugin", "needy.py"], "needy.py, line 2: it imports scipy"),
    ],
)
def test_what_a_site_cannot_hold_is_refused_before_anything_is_written(command, capsys, arguments, message):
    Path("other").mkdir()
    Path("needy.py").write_text("def mine(step, rng):\n    from scipy.spatial import KDTree\n")
    Path("other/a.md").write_text("## A\n```\ndata: s2\n```\nText")
    with pytest.raises(SystemExit):
        command(*arguments)
    assert message in capsys.readouterr().err and not Path("out").exists()


def test_a_damaged_part_of_the_runtime_counts_as_lacking(tmp_path, monkeypatch):
    monkeypatch.setenv("RANDOMSWAP_RUNTIME", str(tmp_path))
    (tmp_path / runtime.PYODIDE).write_bytes(b"other")
    assert runtime.lacking() == [*runtime.PINNED]


def test_the_runtimes_wheels_are_found_by_a_free_threaded_python(tmp_path, monkeypatch):
    """pip is the real one. It is shown only the cached wheels, and is made to believe that it has no GIL."""
    if runtime.lacking():
        pytest.skip("Python for browsers is not in the cache: run randomswap site once")
    [wheel] = [name for name in runtime.PINNED if name.startswith("msgspec")]
    (tmp_path / "sitecustomize.py").write_text("import sysconfig\nsysconfig.get_config_vars()['Py_GIL_DISABLED'] = 1")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", runtime.cache().as_uri())
    monkeypatch.setenv("RANDOMSWAP_RUNTIME", str(tmp_path / "new"))
    runtime.fetch(wheel)
    assert wheel not in runtime.lacking()


NOTED = """# Title

SECRET above the first card

## A card

```
# SECRET among the settings
k: 4  # SECRET
show: end
claim: k = 4
```

Shown, with {k} clusters.

[//]: # (SECRET as a comment)

```python
x = 1  # which is shown
```

## Another
More.
"""


def test_a_lesson_is_published_without_its_notes_and_reads_the_same(tmp_path):
    built_in = [path.read_text("utf-8") for path in sorted(reading.OURS.glob("*.md"))]
    for number, source in enumerate([NOTED, *built_in]):
        (tmp_path / f"{number:02}a.md").write_text(source, "utf-8")
        (tmp_path / f"{number:02}b.md").write_text(without_notes(source), "utf-8")
    found = [(lesson.title, lesson.cards) for lesson in reading.lessons(tmp_path)]
    assert found[::2] == found[1::2]

    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "a.md").write_text(NOTED)
    gathering = Gathering()
    gathering.lessons(tmp_path / "course")
    assert b"SECRET" not in gathering.files["lessons/a.md"]


def test_a_lesson_that_fails_its_check_is_not_published(tmp_path):
    (tmp_path / "a.md").write_text(NOTED.replace("k = 4", "k = 5"))
    with pytest.raises(ValueError, match="a.md, card “A card”: its claim `k = 5` fails"):
        Gathering().lessons(tmp_path)


def test_a_folder_is_no_site_of_ours_just_for_having_an_offline_js(command, capsys):
    Path("app").mkdir()
    for name in "offline.js", "index.html":
        Path("app", name).write_text("someone else's")
    with pytest.raises(SystemExit):
        command("-o", "app")
    assert "holds other files" in capsys.readouterr().err
    assert Path("app", "index.html").read_text() == "someone else's"
