"""The two promises, against what the releases wrote into `stored`."""

import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest
from messaging import Client

from randomswap import core, datasets, explorer
from randomswap.explorer import experiments
from randomswap.explorer.files import tables
from randomswap.explorer.lessons import reading, walking
from randomswap.explorer.messages import requests as ask

STORED = Path(__file__).with_name("stored") / "1760b44"


SECOND = STORED.with_name("18ac660")


def cases(name, folder=STORED):
    return json.loads((folder / f"{name}.json").read_text("utf-8"))


def digest(content):
    return hashlib.sha256(content).hexdigest()[:16]


RUNS = [(folder, case) for folder in (STORED, SECOND) for case in cases("runs", folder)]


@pytest.mark.parametrize(("folder", "case"), RUNS, ids=[f"{folder.name} {case['name']}" for folder, case in RUNS])
def test_its_links_and_saved_runs_open_at_their_step(folder, case):
    linked = Client()
    loaded = Client()
    linked.send(ask.OpenLink(case["link"]))
    if case["files"]:
        linked.open({name: (folder / name).read_bytes() for name in case["files"]})
    loaded.open({case["run"]: (folder / case["run"]).read_bytes()})
    for client in linked, loaded:
        assert (client.notice, client.frame.caption[0]) == (None, case["caption"][0])
        assert client.step.sse == pytest.approx(case["sse"], rel=1e-9)
        assert digest(tables.labels(client.view.run.source, client.step.labels)) == case["labels"]
        # During a trial the file holds the kept solution instead, and names add a column.
        if client.view.moment.kept is client.step and not client.view.shown["names"]:
            assert digest(client.take("labels")) == case["labels"]


def test_an_old_link_keeps_its_names_and_its_run_when_it_is_saved_again():
    first = Client()
    first.open({"run": (SECOND / "standardised.randomswap").read_bytes()})
    again = Client()
    again.open({"run": first.take("run")})
    assert (again.notice, again.state) == (None, first.state) and b"Keen" in again.take("labels")


@pytest.mark.parametrize("name", ["plain", "standardised"])
def test_its_models_assign_as_they_did_also_when_saved_again(name, tmp_path):
    expected = pd.read_csv(SECOND / f"{name}-assigned.csv")
    explorer.load_model(SECOND / f"{name}-model.json").save(tmp_path / "again.json")
    for path in SECOND / f"{name}-model.json", tmp_path / "again.json":
        found = explorer.load_model(path).assign(SECOND / "new.csv")
        pd.testing.assert_frame_equal(found, expected.astype(found.dtypes), rtol=1e-12)


@pytest.mark.parametrize(("name", "k", "effort", "sse", "labels"), cases("seeds", SECOND))
def test_the_changelogs_step_gives_tuned_swaps_old_result(name, k, effort, sse, labels):
    done = core.tuned_swap(datasets.load(name).points, k, seed=11, effort=effort.replace("fast", "quick")).finish()
    assert (done.sse, digest(done.labels.astype("<i4").tobytes())) == (pytest.approx(sse, rel=1e-12), labels)


@pytest.mark.parametrize("name", ["plain", "standardised"])
def test_the_changelogs_step_gives_the_old_clusters_of_a_table(name, recwarn):
    options = {"standardise": name == "standardised", "cap": False, "fill": False, "effort": "quick", "shape": "round"}
    old = explorer.load_model(SECOND / f"{name}-model.json").centroids
    pd.testing.assert_frame_equal(explorer.cluster(SECOND / "shop.csv", 4, **options).centroids, old)


MISREAD = cases("misread") + cases("misread", SECOND)


@pytest.mark.parametrize(("name", "link", "sse"), MISREAD, ids=[case[0] for case in MISREAD])
def test_its_links_to_files_that_it_misread_open_as_they_were_made(name, link, sse):
    client = Client()
    client.send(ask.OpenLink(link))
    client.open({name: (STORED.parents[2] / "datasets" / "inputs" / name).read_bytes()})
    assert (client.notice, client.step.sse) == (None, pytest.approx(sse, rel=1e-9))
    again = Client()
    again.open({"run": client.take("run")})
    assert again.state == client.state


def test_its_lessons_are_read_and_still_true():
    lessons = reading.lessons(STORED / "lessons")
    assert len(lessons) == 10
    assert [fault for lesson in lessons for card in lesson.cards for fault in walking.faults(card)] == []


@pytest.mark.parametrize(("name", "algorithm", "sse", "labels"), cases("seeds"))
def test_a_seed_keeps_its_result(name, algorithm, sse, labels):
    data = datasets.load(name)
    done = getattr(core, algorithm)(data.points, 7, weights=data.weights, seed=11).finish()
    assert (done.sse, digest(done.labels.astype("<i4").tobytes())) == (pytest.approx(sse, rel=1e-12), labels)


@pytest.mark.parametrize(
    ("name", "options", "rows", "sums"), cases("experiments"), ids=[c[0] for c in cases("experiments")]
)
def test_an_experiment_keeps_its_table(name, options, rows, sums):
    table = getattr(experiments, name)(**options)
    assert (len(table), {column: float(table[column].sum()) for column in sums}) == (rows, pytest.approx(sums))
