"""Links, saved runs and downloads."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from messaging import Session
from PIL import Image

from randomswap import datasets
from randomswap.datasets.images import png
from randomswap.explorer.algorithms import ALGORITHMS

STORED = Path(__file__).with_name("stored")
RANDOM = np.random.default_rng(1)
TABLE = "id;=name;x;y;w\n" + "".join(f"{i};n{i};{i * 7 % 31},5;{i * i % 97};{1 + i % 3}\n" for i in range(1, 41))
TABLE += "41;=1+1;;-3;1\n"
PICTURES = {name: png(RANDOM.integers(0, 256, (24, 32, 3), np.uint8)) for name in ("a.png", "b.png")}


def with_table(session):
    session.open({"my.csv": TABLE})
    session.send("revise", {"column": "w", "role": "weight"})
    session.send("revise", {"standardise": True})
    session.send("use")


def with_swaps(session):
    session.send("set", {"seed": 5, "iterations": 1, "kmeans_first": True})
    session.send("seek", 2)
    session.send("swap", {"centroid": 4, "place": [0.3, 0.2]})
    session.send("pause")


def with_settings(**settings):
    return lambda session: session.send("set", settings)


CATALOGUE = {
    **{name: with_settings(algorithm=name, size=300, clusters=4, repeats=3, generations=2) for name in ALGORITHMS},
    "swaps by hand": with_swaps,
    "a start by hand": lambda session: session.send("place", {"centroid": 3}),
    "a drawing": with_settings(data="drawing", drawing=[[i % 7, i // 3, i // 10] for i in range(30)]),
    "blocks": with_settings(data="flower", quantise="blocks", k=4, swaps=9),
    "two columns": with_settings(data="separated-32", across=3, up=5),
}
OWN = {"a table": with_table, "two frames": lambda session: session.open(PICTURES)}


def under_way(prepare):
    prepare(session := Session())
    assert session.notice is None
    session.send("seek", 4), session.send("step"), session.send("step")
    return session


@pytest.mark.parametrize("name", CATALOGUE | OWN)
def test_a_link_a_saved_run_and_the_python_lines_all_repeat_the_run(name, tmp_path, monkeypatch, recwarn):
    first, linked, loaded = under_way((CATALOGUE | OWN)[name]), Session(), Session()
    files = {"my.csv": TABLE.encode()} if name == "a table" else PICTURES
    linked.send("link", first.take("link"))
    if name in OWN:
        assert next(iter(files)) in linked.notice
        linked.open(files)
    loaded.open({"renamed": first.take("run")})
    for other in linked, loaded:
        assert (other.notice, other.state) == (None, first.state)
        assert other.shown["scene"]["note"] == first.shown["scene"]["note"]
        assert other.take("labels") == first.take("labels")
    monkeypatch.chdir(tmp_path)
    for file, content in files.items():
        Path(file).write_bytes(content)
    exec(first.take("python"), names := {})
    for session in first, linked, loaded:
        session.send("finish")
        assert session.step.centroids.tolist() == names["result"].centroids.tolist()


@pytest.mark.parametrize("data", [RANDOM.normal(size=(50, 3)), pd.read_csv(io.StringIO(TABLE), sep=";", decimal=",")])
def test_a_notebooks_data_go_into_a_saved_run(data, recwarn):
    first, loaded = Session(data, k=3), Session()
    first.send("seek", 9)
    loaded.open({"run": first.take("run")})
    assert (loaded.notice, loaded.state, loaded.take("labels")) == (None, first.state, first.take("labels"))


@pytest.mark.parametrize("case", json.loads((STORED / "expected.json").read_text()), ids=lambda case: case["name"])
def test_what_format_1_stored_still_opens_at_its_step(case):
    session = Session()
    if "link" in case:
        session.send("link", case["link"])
    else:
        session.open({case["name"]: (STORED / case["name"]).read_bytes()})
    assert (session.notice, session.step.phase, session.step.trials) == (None, case["phase"], case["trials"])
    assert session.step.sse == pytest.approx(case["sse"], rel=1e-9)


def rewritten(run, **changes):
    arrays = dict(np.load(io.BytesIO(run)))
    state = json.dumps(json.loads(arrays["randomswap"].tobytes()) | changes)
    np.savez(file := io.BytesIO(), **arrays | {"randomswap": np.frombuffer(state.encode(), np.uint8)})
    return file.getvalue()


def test_a_replay_that_differs_says_so_and_shows_the_saved_solutions():
    first, loaded = under_way(with_swaps), Session()
    kept = first.view.playhead.moments()[0].kept
    loaded.open({"run": rewritten(first.take("run"), mse=1.0)})
    assert "comes out differently" in loaded.notice
    assert loaded.step.centroids.tolist() == kept.centroids.tolist()
    again = Session()
    again.open({"run": loaded.take("run")})
    assert again.step.centroids.tolist() == kept.centroids.tolist()


def test_damage_is_named_and_the_run_on_screen_stays():
    session = under_way(with_swaps)
    link, run, state = session.take("link"), session.take("run"), session.state
    for text in link[:-3], link[:50] + link[51:], "", "%%%":
        assert session.send("link", text) and "This link is damaged" in session.notice
    for content, words in [
        (run[:-40], "is damaged"),
        (run[:200] + b"x" + run[201:], "is damaged"),
        (rewritten(run, settings={"k": -1}), "is damaged"),
        (rewritten(run, settings={"start": [[1, 2, 3]], "k": 1}), "must have"),
        (rewritten(run, format=2), "newer randomswap"),
    ]:
        assert session.open({"a.randomswap": content}) and words in session.notice
    assert session.open({"bad.csv": "x,y\n"}) and session.notice == "bad.csv: it holds no numbers."
    assert session.state == state


def rows(content, separator=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=separator))


def test_labels_come_with_the_users_own_rows_and_no_formula():
    session = under_way(with_table)
    header, *body, skipped = rows(session.take("labels"), ";")
    assert (header, skipped) == (["id", "'=name", "x", "y", "w", "cluster"], ["41", "'=1+1", "", "-3", "1", ""])
    assert [";".join(row[:-1]) for row in body] == TABLE.splitlines()[1:-1]
    assert [int(row[-1]) for row in body] == session.step.labels.tolist()


def test_centroids_are_in_the_files_own_units():
    session = under_way(with_table)
    session.send("set", {"algorithm": "kmeans"}), session.send("finish")
    table = pd.read_csv(io.BytesIO(session.take("labels")), sep=";", decimal=",").dropna()
    means = [np.average(own[["x", "y"]], axis=0, weights=own.w) for _, own in table.groupby("cluster")]
    np.testing.assert_allclose(np.array(rows(session.take("centroids"))[1:], float)[:, 1:], means)


def test_the_history_has_a_row_for_each_trial():
    session = Session()
    with_swaps(session), session.send("finish")
    table, done = pd.read_csv(io.BytesIO(session.take("history"))), session.step
    assert (len(table), table.by_hand.idxmax(), table.kept_mse.iloc[-1]) == (5001, 3, pytest.approx(done.nmse))
    assert table.outcome.isin(["accepted", "successful"]).sum() == done.accepted
    assert table.kept_mse.tolist() == pytest.approx(table.mse.cummin().tolist())


def test_the_quantised_image_has_the_palette_and_the_psnr_on_screen():
    session = Session()
    session.send("set", {"data": "china", "k": 5})
    shown = session.send("seek", 3)
    pixels = np.asarray(Image.open(io.BytesIO(session.take("image")))).reshape(-1, 3)
    np.testing.assert_array_equal(pixels, np.rint(session.step.centroids)[session.step.labels])
    error = np.mean((pixels - datasets.load("china").points) ** 2)
    assert shown["rebuilt"]["psnr"] == f"{10 * np.log10(255**2 / error):.2f}"


def test_the_python_lines_keep_weights_that_came_beside_a_frame():
    points = np.random.default_rng(1).normal(size=(60, 2))
    names = {"frame": pd.DataFrame(points, columns=["x", "y"]), "weights": np.arange(1.0, 61)}
    (session := Session(names["frame"], 3, weights=names["weights"])).send("finish")
    exec(session.take("python"), names)
    assert names["result"].sse == session.step.sse
