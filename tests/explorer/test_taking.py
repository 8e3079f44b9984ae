"""Links, saved runs and downloads."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from messaging import Client
from PIL import Image

from randomswap import datasets
from randomswap.datasets.images.pixel_points import png
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.messages import requests as ask

STORED = Path(__file__).with_name("stored")
RANDOM = np.random.default_rng(1)
TABLE = "id;=name;x;y;w\n" + "".join(f"{i};n{i};{i * 7 % 31},5;{i * i % 97};{1 + i % 3}\n" for i in range(1, 41))
TABLE += "41;=1+1;;-3;1\n"
PICTURES = {name: png(RANDOM.integers(0, 256, (24, 32, 3), np.uint8)) for name in ("a.png", "b.png")}


def with_table(client):
    client.open({"my.csv": TABLE})
    client.send(ask.ReviseTable(column="w", role="weight"))
    client.send(ask.SwitchPreparation("standardise", True), ask.SwitchPreparation("fill", False))
    client.send(ask.ClosePreview(True))


ODD = "1:2:3\n" + "".join(f"{i % 7},125:{i * i}:{i % 5}\n" for i in range(30))
CLEAR = {"c.png": png(RANDOM.integers(0, 2, (24, 32, 4), np.uint8) * RANDOM.integers(9, 256, (24, 32, 4), np.uint8))}


def with_choices(client):
    client.open({"odd.txt": ODD})
    client.send(ask.ReviseTable(separator=":"), ask.ReviseTable(decimal=","), ask.ReviseTable(header=1))
    client.send(ask.ReviseTable(column="3", kind="text"), ask.ReviseTable(column="3", role="none"))
    assert client.shown["Preview"].summary.startswith("30 points in 2 dimensions, with no true")
    client.send(ask.ClosePreview(True))


def with_swaps(client):
    client.set(seed=5, iterations=1, kmeans_first=True)
    client.go(2)
    client.send(ask.SwapCentroid(4, (0.3, 0.2)))


def with_settings(**settings):
    return lambda client: client.set(**settings)


CATALOGUE = {
    **{name: with_settings(algorithm=name, size=300, clusters=4, repeats=3, generations=2) for name in ALGORITHMS},
    "swaps by hand": with_swaps,
    "a start by hand": lambda client: client.send(ask.PlaceCentroid(3)),
    "a drawing": with_settings(data="drawing", drawing=[[i % 7, i // 3, i // 10] for i in range(30)]),
    "blocks": with_settings(data="flower", quantise="blocks", k=4, swaps=9),
    "two columns": with_settings(data="separated-32", across=3, up=5),
}
OWN = {"a table": with_table, "two frames": lambda client: client.open(PICTURES)}
OWN |= {"overruled guesses": with_choices, "transparency": lambda client: client.open(CLEAR)}
FILES = {"a table": {"my.csv": TABLE.encode()}, "overruled guesses": {"odd.txt": ODD.encode()}, "transparency": CLEAR}


def under_way(prepare):
    client = Client()
    prepare(client)
    assert client.notice is None
    client.go(4)
    client.forward()
    client.forward()
    return client


@pytest.mark.parametrize("name", CATALOGUE | OWN)
def test_a_link_a_saved_run_and_the_python_lines_all_repeat_the_run(name, tmp_path, monkeypatch, recwarn):
    first = under_way((CATALOGUE | OWN)[name])
    linked = Client()
    loaded = Client()
    files = FILES.get(name, PICTURES)
    linked.send(ask.OpenLink(first.take("link")))
    if name in OWN:
        assert next(iter(files)) in linked.notice
        linked.open(files)
    loaded.open({"renamed": first.take("run")})
    for other in linked, loaded:
        assert (other.notice, other.state) == (None, first.state)
        assert other.shown["Scene"].note == first.shown["Scene"].note
        assert other.take("labels") == first.take("labels")
    monkeypatch.chdir(tmp_path)
    for file, content in files.items():
        Path(file).write_bytes(content)
    names = {}
    exec(first.take("python"), names)
    for client in first, linked, loaded:
        client.go()
        assert client.step.centroids.tolist() == names["result"].centroids.tolist()


@pytest.mark.parametrize("data", [RANDOM.normal(size=(50, 3)), pd.read_csv(io.StringIO(TABLE), sep=";", decimal=",")])
def test_a_notebooks_data_go_into_a_saved_run(data, recwarn):
    first = Client(data, k=3)
    loaded = Client()
    first.go(9)
    loaded.open({"run": first.take("run")})
    assert (loaded.notice, loaded.state, loaded.take("labels")) == (None, first.state, first.take("labels"))


@pytest.mark.parametrize("case", json.loads((STORED / "expected.json").read_text()), ids=lambda case: case["name"])
def test_what_format_1_stored_still_opens_at_its_step(case):
    client = Client()
    if "link" in case:
        client.send(ask.OpenLink(case["link"]))
    else:
        client.open({case["name"]: (STORED / case["name"]).read_bytes()})
    assert (client.notice, client.step.phase, client.step.trials) == (None, case["phase"], case["trials"])
    assert client.step.sse == pytest.approx(case["sse"], rel=1e-9)


def rewritten(run, **changes):
    arrays = dict(np.load(io.BytesIO(run)))
    state = json.dumps(json.loads(arrays["randomswap"].tobytes()) | changes)
    file = io.BytesIO()
    np.savez(file, **arrays | {"randomswap": np.frombuffer(state.encode(), np.uint8)})
    return file.getvalue()


def test_a_replay_that_differs_says_so_and_shows_the_saved_solutions():
    first = under_way(with_swaps)
    loaded = Client()
    kept = first.view.moment.kept
    loaded.open({"run": rewritten(first.take("run"), mse=1.0)})
    assert "comes out differently" in loaded.notice
    assert loaded.step.centroids.tolist() == kept.centroids.tolist()
    again = Client()
    again.open({"run": loaded.take("run")})
    assert again.step.centroids.tolist() == kept.centroids.tolist()


def test_damage_is_named_and_the_run_on_screen_stays():
    client = under_way(with_swaps)
    link = client.take("link")
    run = client.take("run")
    state = client.state
    for text in link[:-3], link[:50] + link[51:], "", "%%%":
        assert client.send(ask.OpenLink(text)) and "This link is damaged" in client.notice
    for content, words in [
        (run[:-40], "is damaged"),
        (run[:200] + b"x" + run[201:], "is damaged"),
        (rewritten(run, settings={"k": -1}), "is damaged"),
        (rewritten(run, settings={"start": [[1, 2, 3]], "k": 1}), "must have"),
        (rewritten(run, format=4), "newer randomswap"),
    ]:
        assert client.open({"a.randomswap": content}) and words in client.notice
    assert client.open({"bad.csv": "x,y\n"}) and client.notice == "bad.csv: it holds no numbers."
    assert client.state == state


def rows(content, separator=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=separator))


def test_labels_come_with_the_users_own_rows_and_no_formula():
    client = under_way(with_table)
    header, *body, skipped = rows(client.take("labels"), ";")
    assert (header, skipped) == (["id", "'=name", "x", "y", "w", "cluster"], ["41", "'=1+1", "", "-3", "1", ""])
    assert [";".join(row[:-1]) for row in body] == TABLE.splitlines()[1:-1]
    assert [int(row[-1]) for row in body] == client.view.moment.kept.labels.tolist()


def test_centroids_are_in_the_files_own_units():
    client = under_way(with_table)
    client.set(algorithm="kmeans")
    client.go()
    table = pd.read_csv(io.BytesIO(client.take("labels")), sep=";", decimal=",").dropna()
    means = [np.average(own[["x", "y"]], axis=0, weights=own.w) for _, own in table.groupby("cluster")]
    np.testing.assert_allclose(
        pd.read_csv(io.BytesIO(client.take("centroids")), sep=";", decimal=",")[["x", "y"]], means
    )


def test_the_history_has_a_row_for_each_trial():
    client = Client()
    with_swaps(client)
    client.go()
    table = pd.read_csv(io.BytesIO(client.take("history")))
    done = client.step
    assert (len(table), table.by_hand.idxmax(), table.kept_mse.iloc[-1]) == (5001, 3, pytest.approx(done.nmse))
    assert table.outcome.isin(["accepted", "successful"]).sum() == done.accepted
    assert table.kept_mse.tolist() == pytest.approx(table.mse.cummin().tolist())


def test_the_quantised_image_has_the_palette_and_the_psnr_on_screen():
    client = Client()
    client.set(data="china", k=5)
    client.go(3)
    pixels = np.asarray(Image.open(io.BytesIO(client.take("image"))).convert("RGB")).reshape(-1, 3)
    np.testing.assert_array_equal(pixels, np.rint(client.step.centroids)[client.step.labels])
    error = np.mean((pixels - datasets.load("china").points) ** 2)
    assert client.shown["Rebuilt"].psnr == f"{10 * np.log10(255**2 / error):.2f}"


def test_the_python_lines_keep_weights_that_came_beside_a_frame():
    points = np.random.default_rng(1).normal(size=(60, 2))
    names = {"frame": pd.DataFrame(points, columns=["x", "y"]), "weights": np.arange(1.0, 61)}
    client = Client(names["frame"], 3, weights=names["weights"])
    client.go()
    exec(client.take("python"), names)
    assert names["result"].sse == client.step.sse


def test_a_page_takes_the_rounds_that_fit_unless_more_were_asked_for(monkeypatch):
    monkeypatch.setattr("randomswap.explorer.files.page.MOST_STEPS", 30)
    client = Client()
    words = "A page of these data holds 30 steps, which is up to round 3."
    assert "Download" not in client.send(ask.PageWanted(300)) and client.notice == words
    assert client.send(ask.PageWanted(300, fit=True))["Download"].note == words


def test_a_large_picture_comes_back_at_its_own_size_from_a_saved_run_too(monkeypatch):
    monkeypatch.setattr("randomswap.datasets.images.decoding.WORKING_PIXELS", 100)
    first = under_way(lambda client: client.open({"a.png": PICTURES["a.png"]}))
    loaded = Client()
    loaded.open({"run": first.take("run")})
    content = first.take("image")
    image = Image.open(io.BytesIO(content))
    assert (image.size, image.mode, loaded.take("image")) == ((32, 24), "P", content)


def test_a_picture_with_fewer_colours_than_k_comes_back_unchanged():
    client = Client()
    pixels = np.tile(np.eye(3, dtype=np.uint8) * 99, (5, 2, 1))
    client.open({"a.png": png(pixels)})
    client.set(k=9)
    assert client.notice == "The picture has only 3 colours, so k is 3, and it comes back unchanged."
    np.testing.assert_array_equal(Image.open(io.BytesIO(client.take("image"))).convert("RGB"), pixels)
