"""Users' own algorithms in the views, the notebook, lessons and the command line."""

import csv
import json
import runpy
import sys
from itertools import count, islice
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pytest
from messaging import Client
from PIL import Image
from sklearn.cluster import DBSCAN, KMeans

from randomswap import core, datasets, explorer
from randomswap.explorer import Explorer, Race, cli
from randomswap.explorer.algorithms import ALGORITHMS, plugins
from randomswap.explorer.experiments import race_workers
from randomswap.explorer.lessons import reading, walking
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.runs.loading import given
from randomswap.explorer.session.explore import ExploreView
from randomswap.explorer.session.view import Visit
from randomswap.explorer.views import workers

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = {"size": 300, "clusters": 5}
DATA = datasets.load("blobs", n=300, k=5)


@core.algorithm
def jiggle(points, k, rng, *, rounds: Annotated[int, 0, 99] = 4, way: Literal["up", "down"] = "up", size=0.5):
    """Nudge every centroid."""
    centroids = points[rng.choice(len(points), k, replace=False)]
    yield "seed", centroids
    for _ in range(rounds):
        centroids = centroids + size * (1 if way == "up" else -1)
        yield "swap", centroids
        centroids = centroids + rng.normal(size=centroids.shape)
        yield "reject", centroids


def either(step, rng, *, share: float = 0.5):
    if rng.random() < share:
        return 0, rng.choice(step.points)
    return 1, rng.choice(step.points)


def showing(algorithm, **changes):
    client = Client()
    client.set(algorithm=explorer.register(algorithm).__name__, **SMALL)
    if changes:
        client.set(**changes)
    return client


def fields(client):
    return {field["name"]: field for section in client.shown["Form"].sections for field in section.fields}


def every_frame(client):
    frames = [client.go(0, 0)]
    while client.step.phase != "done":
        frames.append(client.forward())
    return frames


@pytest.mark.parametrize("name", ["bisecting", "minibatch", "breathing", "swap_rule", "jiggle"])
def test_every_frame_of_an_example_is_its_step_with_its_line(name):
    [name] = [explorer.register(jiggle).__name__] if name == "jiggle" else plugins.load(EXAMPLES / f"{name}.py")
    own = ALGORITHMS[name].custom.thing
    core.check_algorithm(own)
    client = Client()
    client.set(algorithm=name, swaps=15, **SMALL)
    options = {"seed": 1, "truth": DATA.centroids}
    is_rule = ALGORITHMS[name].swaps
    steps = [
        *(
            core.random_swap(DATA.points, 5, swaps=15, choose=own, **options)
            if is_rule
            else own(DATA.points, 5, **options)
        )
    ]
    frames = every_frame(client)
    code = client.shown["RunsReady"].runs[0].code
    assert len(frames) == len(steps) > 8 and client.notice is None
    for frame, step in zip(frames, steps):
        assert frame.nmse == pytest.approx(step.nmse) and np.array_equal(frame.drawing.labels // 2, step.labels)
        assert frame.drawing.partition.centroids == pytest.approx(client.view.feed.view(step.centroids))
        if is_rule and step.phase == "swap":
            assert code[frame.line].strip().startswith("return")
        elif not is_rule and step.phase != "done":
            assert f'yield "{step.phase}"' in code[frame.line] and frame.marks.verdict is None


def test_breathing_finds_every_cluster():
    blobs = datasets.load("blobs", n=1500)
    own = runpy.run_path(EXAMPLES / "breathing.py")["breathing_kmeans"]
    assert own(blobs.points, 15, seed=1, truth=blobs.centroids).finish().ci == 0


def test_options_are_controls_and_travel_in_links():
    client = showing(jiggle, **{"jiggle.rounds": 7, "jiggle.way": "down"})
    form = fields(client)
    assert (form["algorithm"]["note"], form["jiggle.rounds"]["bounds"]) == ("Nudge every centroid.", [0, 99])
    assert [form[f"jiggle.{name}"]["value"] for name in ("rounds", "way", "size")] == [7, "down", 0.5]
    assert client.go().nmse == jiggle(DATA.points, 5, seed=1, rounds=7, way="down").finish().nmse
    client.go(3, 1)
    other = Client()
    other.send(ask.OpenLink(client.take("link")))
    assert other.state == client.state and other.notice is None
    client.set(**{"jiggle.rounds": 100})
    assert client.notice == "Rounds must be a whole number from 0 to 99."


def test_what_is_stored_of_an_algorithm_that_is_not_loaded_says_so_and_runs_nothing():
    client = showing(jiggle)
    client.go()
    link = client.take("link")
    saved = client.take("run")
    del ALGORITHMS["jiggle"]
    other = Client()
    other.send(ask.OpenLink(link))
    assert "“jiggle” is not loaded" in other.notice
    other.open({"mine.randomswap": saved})
    assert "“jiggle” is not loaded" in other.notice and other.step.sse == client.step.sse
    other.set(algorithm=str(EXAMPLES / "minibatch.py"))
    assert "is not loaded" in other.notice and "minibatch_kmeans" not in ALGORITHMS


def test_a_rule_lights_the_return_that_it_took_and_takes_swaps_by_hand():
    client = showing(either, swaps=30)
    code = client.shown["RunsReady"].runs[0].code
    frames = [client.go(trial, 0) for trial in (30, *range(1, 30))]
    assert all(f"return {frame.marks.swap.centroid}," in code[frame.line] for frame in frames)
    client.go(4)
    client.send(ask.SwapCentroid(3, (0.1, 0.2)))
    chosen = {trial: (index, place) for trial, index, place in client.view.shown["chosen"]}
    assert (
        client.go().nmse
        == core.random_swap(DATA.points, 5, seed=1, swaps=30, choose=either, chosen=chosen).finish().nmse
    )


@pytest.mark.parametrize("algorithm", [jiggle, either])
def test_the_python_lines_repeat_the_run(algorithm):
    option = "size" if algorithm is jiggle else "share"
    client = showing(algorithm, swaps=9, **{f"{algorithm.__name__}.{option}": 0.9})
    client.go()
    lines = client.take("python").decode().replace(f"from test_custom import {algorithm.__name__}", "")
    found = {algorithm.__name__: algorithm}
    exec(lines, found)
    assert found["result"].sse == client.step.sse


def late(points, k, rng, *, at: int = 3):
    for round in count():
        yield "move", points[:k] + 1 / (at - round)


def test_the_steps_before_a_mistake_stay():
    client = showing(late)
    client.go()
    message, code, line = client.shown["Outline"].mistake
    assert (message, line) == (
        f"test_custom.py, line {line}: ZeroDivisionError: division by zero",
        late.__code__.co_firstlineno + 2,
    )
    assert code.startswith("yield") and (client.frame.round, client.shown["Outline"].end) == (2, "cut")
    assert client.take("history").count(b"\n") == 4
    client.set(**{"late.at": 0})
    assert "ZeroDivisionError" in client.notice and fields(client)["late.at"]["value"] == 3


def test_a_run_that_yields_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr("randomswap.explorer.algorithms.run.MOST_ROUNDS", 500)
    client = showing(late, **{"late.at": -1})
    client.post(ask.RoundsWanted(client.at[0], 10**6))
    client.send(ask.Stop(), ask.RoundsWanted(client.at[0], 0))
    assert len(client.view.run.recording) < 500
    assert client.go().round == 500 and "Does its loop ever end?" in client.shown["Outline"].mistake[0]


def test_a_loop_that_never_yields_is_stopped_at_its_line(monkeypatch):
    def stuck(points, k, rng):
        yield "start", points[:k]
        while True:
            k += 1

    monkeypatch.setattr(workers, "ENDLESS", 0.1)
    view = Explorer(DATA).set(algorithm=stuck)
    assert view.step.phase == "start"
    assert "Does this loop ever end?" in view._host.session.views["explore"].run.recording.mistake.cause


def test_the_table_has_own_algorithms_and_estimators_and_survives_a_mistake():
    for one in jiggle, late, KMeans(n_init=3), DBSCAN(eps=1e-9):
        explorer.register(one)
    client = Client(view="explore")
    client.set(**SMALL)
    client.visit("race")
    client.set(rivals=["jiggle", "KMeans"], **SMALL)
    assert [run.title for run in client.shown["RunsReady"].runs] == ["Jiggle", "KMeans"]
    client.name = "compare"
    client.send(
        ask.OpenView(table=True), ask.ChangeSettings({"sets": ["blobs"], "seeds": 2, "studied": [*ALGORITHMS][-4:]})
    )
    rows = {row.algorithm: row for row in client.shown["ComparisonTable"].groups[0].rows}
    assert [rows[name].cells[0] for name in ("late", "DBSCAN")] == ["failed"] * 2
    assert [len(rows[name].runs) for name in ("jiggle", "KMeans")] == [2, 2] and rows["KMeans"].runs[0][1] == 0


def test_a_plugin_follows_its_file_and_a_broken_edit_changes_nothing(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("def kmeans(step, rng):\n    return 0, step.points[0]\n")
    files = plugins.Plugins([path])
    assert files.refreshed() == ({"algorithm": "my_kmeans"}, [])
    path.write_text("def kmeans(step, rng):\n    return 1, step.points[0]\n")
    assert (
        files.refreshed() == ({"algorithm": "my_kmeans"}, []) and "return 1" in ALGORITHMS["my_kmeans"].custom.lines[1]
    )
    path.write_text("def kmeans(step, rng):\n    return 2, step.points[0\n")
    client = Client()
    client.session.greet(*files.refreshed())
    client.set(algorithm="my_kmeans")
    assert client.notice.startswith("mine.py, line 2: SyntaxError") and client.go(1, 0).marks.swap.centroid == 1


def test_a_reload_follows_a_renamed_function_and_keeps_the_data(tmp_path):
    path = tmp_path / "mine.py"
    code = "def first(step, rng):\n    return 0, step.points[0]\n"
    path.write_text(code)
    files = plugins.Plugins([path])
    files.refreshed()
    before = Client()
    before.set(algorithm="first", seed=4, **SMALL)
    marks = {"explore": before.shown["Bookmark"].state}
    before.visit("race")
    before.set(rivals=["first", "kmeans"], seed=4)
    marks["race"] = before.shown["Bookmark"].state
    path.write_text(code.replace("first", "second"))
    for view, bookmark in marks.items():
        after = Client(view="theory")
        after.session.greet(*files.refreshed())
        after.visit(view, bookmark=bookmark, at=(3, 0, 1.0))
        assert (after.view.run.algorithm.name, after.view.run.seed, after.view.run.source.n) == ("second", 4, 300)
        assert after.notice is None and "first" not in ALGORITHMS
    before.set(seed=5)
    assert "“first” is not loaded" in before.notice


def test_code_that_is_run_while_a_page_reconnects_gets_its_file():
    before = Client()
    files = {"mine.csv": "".join(f"{i},{i % 3}\n" for i in range(0, 90, 2))}
    before.open(files)
    before.send(ask.ClosePreview(True))
    explorer.register(either)
    after = Client(view="theory")
    after.name = "explore"
    after.send(ask.OpenView(bookmark=before.shown["Bookmark"].state), ask.ChangeSettings({"algorithm": "either"}))
    assert ["mine.csv"] in [getattr(reply, "asks", None) for reply in after.replies]
    after.send(ask.FilePiece(0, 0, "mine.csv", files["mine.csv"].encode()), ask.OpenFiles(again=True))
    assert (after.view.run.algorithm.name, after.view.run.source.n, after.notice) == ("either", 45, None)


@pytest.mark.parametrize("pieces", range(1, 7))
def test_the_points_are_sent_wherever_a_first_load_is_dropped(pieces):
    view = ExploreView(Visit(print))
    opening = view.answer(ask.Envelope(1, "explore", ask.OpenView()))
    replies = [*islice(opening, pieces)]
    change = view.answer(ask.Envelope(2, "explore", ask.ChangeSettings({"seed": 2})))
    assert "Scene" in [type(reply).__name__ for reply in [*replies, *opening, *change]]


def test_an_option_goes_along_to_the_race_and_gives_way_to_a_new_default():
    client = showing(either, **{"either.share": 0.9})
    client.visit("race")
    client.set(rivals=["either", "kmeans"])
    assert client.view.run.custom_options == {"share": 0.9}
    for default, used in (0.5, 0.9), (0.2, 0.2):
        explorer.register(lambda step, rng, share=default: (0, step.points[0]), "either")
        client.set(rivals=["either", "kmeans"])
        assert client.view.run.custom_options == {"share": used} and fields(client)["either.share"]["value"] == used


def test_a_decorated_rule_is_told_to_drop_its_decorator():
    with pytest.raises(ValueError, match="either is a swap rule"):
        core.algorithm(either)


def test_python_drives_a_view_and_watches_its_step():
    view = Explorer(DATA, algorithm=jiggle, rounds=6, seed=2)
    seen = []
    steps = [*jiggle(DATA.points, 5, seed=2, rounds=6)]
    assert view.step.sse == steps[0].sse
    view.param.watch(lambda event: seen.append(event.new.sse), "step")
    view.seek(2).seek("3 swap").seek("end").set(algorithm="kmeans", init=DATA.centroids)
    assert seen == [
        steps[4].sse,
        steps[5].sse,
        steps[-1].sse,
        next(core.kmeans(DATA.points, 5, init=DATA.centroids)).sse,
    ]
    for wrong, message in (
        ({"k": 0}, "Clusters k"),
        ({"rounds": 3}, "no setting"),
        ({"algorithm": "nope"}, "not loaded"),
    ):
        with pytest.raises(ValueError, match=message):
            view.set(**wrong)


def test_a_race_shares_its_start_and_gives_each_its_options():
    race = Race(DATA, [either, "random_swap", jiggle], swaps=12, share=1.0, rounds=2)
    assert np.array_equal(race.step[0].centroids, race.step[1].centroids)
    rule = core.random_swap(DATA.points, 5, seed=1, swaps=12, choose=lambda *given: either(*given, share=1.0))
    assert race.seek("end").step[0].sse == rule.finish().sse and [step.trials for step in race.step] == [12, 12, 0]


@pytest.mark.parametrize("kind", ["name", "dataset", "array", "frame"])
def test_features_are_picked_and_standardised(kind):
    import pandas as pd

    iris = datasets.load("iris")
    data = {
        "name": "iris",
        "dataset": iris,
        "array": iris.points,
        "frame": pd.DataFrame(iris.points, columns=[*"abcd"]),
    }
    picked = iris.points[:, [0, 2]]
    step = Explorer(data[kind], 3, features=[1, 3], standardise=True).step
    assert step.points == pytest.approx((picked - picked.mean(axis=0)) / picked.std(axis=0))


def test_the_notebook_comes_to_a_rule_that_beats_random_swap():
    cells = json.loads((EXAMPLES / "better-swap.ipynb").read_text("utf-8"))["cells"]
    found = {}
    code_cells = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    exec("\n".join(code_cells), found)
    assert found["ours"] < 0.2 * found["by_chance"] and found["ours"] < found["missed"](found["aimed"])
    assert found["missed"](found["naive"]) > 2 and found["race"].step[0].ci < found["race"].step[1].ci


LESSON = r"""
# Mine
## One
```
data: {file: towns.csv, features: [x, y]}
algorithm: jiggle
rounds: 2
k: 2
show: 2 swap
controls: [rounds]
claim: phase = swap
```
It costs $5 or $6, with $\frac{k}{n}$ and <b>{n}</b> points. ![A map](map.png)

$$e = mc^2$$

| Fact | Value |
| --- | --- |
| k | {k} |
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = tmp_path / "course"
    folder.mkdir()
    for where in folder, tmp_path:
        (where / "towns.csv").write_text("x,y,z\n" + "".join(f"{i * i},{i % 3}.5,0.1\n" for i in range(9)))
        Image.new("RGB", (2, 2)).save(where / "map.png")
    (folder / "link.csv").symlink_to(tmp_path / "towns.csv")
    monkeypatch.setenv("RANDOMSWAP_LESSONS", str(folder))
    explorer.register(jiggle)

    def write_lesson(text):
        (folder / "one.md").write_text(text)
        return folder

    return write_lesson


def test_a_lesson_has_its_own_data_formulas_tables_pictures_and_algorithm(course):
    assert [*walking.faults(reading.lessons(course(LESSON))[0].cards[0])] == []
    client = Client(view="learn")
    text = client.shown["Card"].text
    assert text[:3] == [("It costs $5 or $6, with ", ""), (r"\frac{k}{n}", "math"), (" and <b>9</b> points. ", "")]
    assert text[3][0].startswith("data:image/png;base64,") and ("e = mc^2", "formula") in text
    assert text[-3:] == [("", "td"), ("2", ""), ("", "/table")] and client.step.points.shape == (9, 2)
    client.set(**{"jiggle.rounds": 5})
    assert client.go().round == 6
    client.send(ask.OpenInExplore())
    assert client.visit("explore") and client.step.phase == "done" and client.notice is None


def test_a_lesson_shows_lists_headings_and_python(course):
    text = "## A\n```python\nk: 3\n```\n### B\n1. c\n2. d\n\n- call `e`\n\n```python\nf = {g}\n```"
    [card] = reading.lessons(course(text))[0].cards
    gap = ("", "br")
    assert card.settings["k"] == 3 and card.text[:2] == [("B", "strong"), gap] and card.options == []
    assert "".join(words for words, _ in card.text[2:-1]) == "1. c2. d• call e"
    assert Client(view="learn").shown["Card"].text[-1] == ("f = {g}", "pre")


@pytest.mark.parametrize("name", ["../towns.csv", "link.csv", "{root}/towns.csv", "towns.csv, truth: ../towns.csv"])
def test_a_lesson_reaches_no_data_outside_its_folder(course, name, tmp_path):
    with pytest.raises(ValueError, match="outside the lesson's folder"):
        reading.lessons(course(LESSON.replace("towns.csv", name.format(root=tmp_path))))


@pytest.mark.parametrize("name", ["../map.png", "%2e%2e/map.png", "https://example.org/map.png", "towns.csv"])
def test_a_picture_that_may_not_be_shown_leaves_its_description(course, name):
    [card] = reading.lessons(course(LESSON.replace("map.png", name)))[0].cards
    assert (
        ("A map", "") in card.text and "src" not in dict(map(reversed, card.text)) and len([*walking.faults(card)]) == 1
    )


@pytest.fixture
def command(monkeypatch, tmp_path):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["randomswap", *map(str, arguments)])
        cli.main()

    monkeypatch.chdir(tmp_path)
    np.savetxt("points.txt", DATA.points)
    return run


def rows_of(name):
    return [*csv.DictReader(Path(name).read_text("utf-8-sig").splitlines())]


def test_cluster_export_and_experiment_take_a_plugin(command):
    command("cluster", "points.txt", "-k", 5, "--plugin", EXAMPLES / "bisecting.py", "-o", "out.csv")
    labels = ALGORITHMS["bisecting_kmeans"].custom.thing(DATA.points, 5, seed=1).finish().labels
    assert [int(row["cluster"]) for row in rows_of("out.csv")] == labels.tolist()
    command("export", "points.txt", "-k", 5, "--plugin", EXAMPLES / "minibatch.py", "-o", "run.html")
    assert "<title>Minibatch kmeans on" in Path("run.html").read_text("utf-8")
    command(
        "experiment", "good_swap", "--runs", 3, "--trials", 50, "--plugin", EXAMPLES / "swap_rule.py", "-o", "t.csv"
    )
    assert all(int(row["successful"]) > 3 * 50 * float(row["predicted"]) for row in rows_of("t.csv"))


def test_a_race_ranks_entries_and_survives_the_bad_ones(command):
    Path("a.py").write_text((EXAMPLES / "swap_rule.py").read_text())
    Path("b.py").write_text(
        "import os\ndef split_the_worst(step, rng):\n    os._exit(1)\ndef slow(step, rng):\n    while True: pass"
    )
    Path("c.py").write_text("def wrong(step, rng)\n")
    command(
        "race",
        "a.py",
        "b.py",
        "c.py",
        "--data",
        "points.txt",
        "-k",
        5,
        "--seeds",
        3,
        "--time-limit",
        4,
        "--against",
        "kmeans",
        "-o",
        "t.csv",
    )
    best, second, *failed = rows_of("t.csv")
    assert (best["entry"], best["rank"], best["ci"], second["entry"]) == ("a.py: split_the_worst", "1", "0.0", "kmeans")
    errors = [core.kmeans(DATA.points, 5, seed=seed).finish().nmse for seed in (1, 2, 3)]
    assert min(errors) <= float(second["mse_low"]) * 1.000001 and float(second["mse"]) == pytest.approx(np.mean(errors))
    assert {row["entry"]: row["problem"][:25] for row in failed} == {
        "b.py: split_the_worst": "its process ended without",
        "b.py: slow": "it took more than 4 s",
        "c.py": "c.py, line 1: SyntaxError",
    }


def test_a_race_goes_on_when_a_dead_workers_pipe_breaks_as_on_windows(monkeypatch):
    def poll(self, timeout):
        raise BrokenPipeError(109, "The pipe has been ended")

    monkeypatch.setattr("multiprocessing.connection.Connection.poll", poll)
    results = race_workers.scores(race_workers.Entrant("kmeans"), [given(DATA), given(DATA)], range(2), limit=5)
    assert list(results) == ["its process ended without an answer"] * 4
