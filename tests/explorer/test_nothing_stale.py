"""The run that is shown is the one that the settings describe, and what a visitor has made stays."""

import io
import json
import random
from functools import partial

import msgspec
import numpy as np
import pandas as pd
import pytest
from messaging import Client

from randomswap import core, datasets, explorer
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.algorithms.run import AlgorithmRun
from randomswap.explorer.lessons import reading
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.runs import loading
from randomswap.explorer.runs.long_work import complete
from randomswap.explorer.runs.recording import LAST

SHOPS = "shop,x,y,code\n" + "".join(f"s{i},{i % 3 * 20 + i / 10},{i * 7 % 5},{i % 2}\n" for i in range(30))
CHANGES = [
    *({"algorithm": name} for name in ("kmeans", "kmeans", "random_swap", "xmeans", "hartigan")),
    *({"seed": seed} for seed in (2, 3, 4)),
    *({"k": k} for k in (2, 5, None)),
    {"iterations": 3},
    {"kmeans_first": True},
    {"init": "corner"},
    {"data": "dozen"},
    {"data": "blobs", "size": 80, "clusters": 4},
]


def first_rounds(run):
    complete(run.recording.reach(3))
    rounds = range(min(len(run.recording), 4))
    return [run.recording.moment(round, LAST).step.centroids.tolist() for round in rounds]


@pytest.mark.parametrize("seed", range(12))
def test_after_any_actions_the_run_is_that_of_its_settings_and_of_its_link(seed):
    chance = random.Random(seed)
    client = Client()
    client.set(data="dozen", algorithm="kmeans", swaps=8)
    for _ in range(30):
        action = chance.choice(["change"] * 4 + ["swap", "swap", "finish", "undo", "redo"])
        if action == "change":
            client.set(**chance.choice(CHANGES))
        elif action == "swap":
            client.send(ask.SwapCentroid(0, (chance.uniform(-1, 1), chance.uniform(-1, 1))))
        elif action == "finish":
            client.go()
        else:
            client.send(ask.Undo(redo=action == "redo"))

        shown = client.view.shown
        run = client.view.run
        assert shown == client.view.settings.values()
        assert shown["chosen"] or not shown["start"]  # nobody has placed one, so it lasts only as long as the swaps
        assert first_rounds(run) == first_rounds(AlgorithmRun(run.source, shown["algorithm"], shown))
        linked = Client()
        linked.send(ask.OpenLink(client.take("link")))
        assert (linked.notice, linked.state) == (None, client.state)


@pytest.mark.parametrize("between", [{"algorithm": "kmeans"}, {"iterations": 3}, {"kmeans_first": True}, None])
@pytest.mark.parametrize("algorithm", ["kmeans", "xmeans"])
def test_a_new_seed_after_a_swap_by_hand_starts_from_that_seed(algorithm, between):
    client = Client()
    client.set(algorithm=algorithm, k=9)
    client.go()
    client.send(ask.SwapCentroid(0, (0.1, 0.1)))
    if between:
        client.set(**between)
    else:  # someone else opens the link
        link = client.take("link")
        client = Client()
        client.send(ask.OpenLink(link))
    client.set(algorithm="kmeans")
    client.set(seed=7)
    client.go()
    expected = core.kmeans(datasets.load("blobs").points, 9, seed=7).finish()
    assert client.step.centroids.tolist() == expected.centroids.tolist()


def with_shops():
    client = Client()
    client.open({"shops.csv": SHOPS})
    client.send(ask.ClosePreview(True))
    return client


def reloaded(client, files=None):
    bookmark = json.loads(msgspec.json.encode(client.shown["Bookmark"].state))
    again = Client()
    again.session.close()
    again.send(ask.OpenView(bookmark=bookmark))
    if files:
        again.open(files)
    return again


def test_a_saved_run_is_not_taken_for_another_of_the_same_table():
    maker = with_shops()
    first = maker.take("run")
    maker.set(standardise=True)
    maker.set(k=2)
    second = maker.take("run")
    client = Client()
    client.open({"shops.randomswap": first})
    assert reloaded(client, {"shops.randomswap": second}).state == maker.state
    client.set(k=5)
    assert reloaded(client, {"renamed.randomswap": first}).state == client.state


def test_a_card_that_standardises_keeps_its_k(tmp_path):
    (tmp_path / "shops.csv").write_text(SHOPS)
    (tmp_path / "a.md").write_text("## A\n```\ndata: shops.csv\nk: 4\n```\n## B\n```\nstandardise: true\n```\n")
    before, after = (card.settings for card in reading.lessons(tmp_path)[0].cards)
    assert (before["k"], after["k"]) == (4, 4)
    np.testing.assert_allclose(after["own"].data.points.std(axis=0), 1)


def jump(step, rng, to=0):
    return 0, step.centroids[1] + to


def test_partials_and_lambdas_of_one_function_each_run_as_themselves():
    before = set(ALGORITHMS)
    rules = [partial(jump, to=1), partial(jump, to=2), lambda s, r: jump(s, r, 3), lambda s, r: jump(s, r, 4)]
    try:
        race = explorer.Race("dozen", rules).seek("1 swap")
        views = [explorer.Explorer("dozen", algorithm=rule) for rule in rules]
        for steps in race.step, [view.set(seed=2).seek("1 swap").step for view in views]:
            jumps = [step.centroids[0, 0] - step.centroids[1, 0] for step in steps]
            assert jumps == pytest.approx([1, 2, 3, 4])
    finally:
        for name in set(ALGORITHMS) - before:
            del ALGORITHMS[name]


def named_shops():
    client = with_shops()
    client.visit("explore", results=True)
    client.set(k=4)
    client.send(ask.NameCluster(0, "Small"))
    return client


def k_and_names(client):
    return client.view.run.k, [name for _, name in client.view.shown["names"]]


def test_names_and_k_outlast_a_new_type_and_a_look_at_other_data():
    client = named_shops()
    client.send(ask.ShowColumns(), ask.ReviseTable(column="code", kind="text"), ask.ClosePreview(True))
    assert (client.view.run.source.d, *k_and_names(client)) == (2, 4, ["Small"])
    client.set(data="dozen")
    assert k_and_names(client) == (3, [])
    client.set(data="own")
    assert k_and_names(client) == (4, ["Small"])


def test_undo_goes_back_as_far_after_a_reload_as_before_it():
    client = Client()
    states = []
    actions = [
        lambda: client.set(k=7),
        lambda: (client.open({"shops.csv": SHOPS}), client.send(ask.ClosePreview(True))),
        lambda: client.set(standardise=True),
        lambda: client.send(ask.ShowColumns(), ask.ReviseTable(column="code", role="feature"), ask.ClosePreview(True)),
        lambda: client.set(seed=5),
    ]
    for action in actions:
        states.append(client.state)
        action()
    assert len(client.view.history.past) == len(actions)
    again = reloaded(client, {"shops.csv": SHOPS})
    for state in reversed(states):
        again.send(ask.Undo())
        assert (again.notice, again.state) == (None, state)

    client.set(data="dozen")
    without_file = reloaded(client)
    without_file.send(ask.Undo())
    assert without_file.state == states[1]


def test_labels_that_are_asked_for_before_the_run_are_the_solved_ones(tmp_path):
    client = with_shops()
    labels = pd.read_csv(io.BytesIO(client.take("labels"))).cluster
    (tmp_path / "shops.csv").write_text(SHOPS)
    assert labels.tolist() == explorer.cluster(tmp_path / "shops.csv").labels.tolist() == client.step.labels.tolist()


def test_a_model_assigns_new_rows_until_it_is_closed(tmp_path):
    model = named_shops().take("model")
    rows = "X,y,code\n1,2,0\n41,1,1\n9000,1,1\n"
    (tmp_path / "model.json").write_bytes(model)
    (tmp_path / "new.csv").write_text(rows)
    expected = explorer.load_model(tmp_path / "model.json").assign(tmp_path / "new.csv")

    client = Client()
    assert "4 clusters" in client.open({"model.json": model})["Assignment"].about
    client.open({"wrong.csv": "a,b\n1,2\n3,5\n"})
    assert "wrong.csv: it lacks “x”" in client.notice
    assert "3 rows assigned; 1 far" in client.open({"new.csv": rows})["Assignment"].summary
    found = pd.read_csv(io.BytesIO(client.send(ask.AssignedRowsWanted())["Download"].content))
    assert (found.cluster.tolist(), found.far.tolist()) == (expected.cluster.tolist(), expected.far.tolist())
    assert "Preview" not in client.shown
    client.send(ask.CloseModel())
    assert "Preview" in client.open({"new.csv": rows})
    assert "new.csv: 3 rows" in client.open({"model.json": model})["Assignment"].summary


def learner(lesson, card):
    client = Client(view="learn")
    client.send(ask.OpenCard(lesson - 1, card - 1))
    return client


def test_a_swap_by_hand_does_not_finish_a_task_about_kmeans():
    client = learner(1, 4)
    client.send(ask.SwapCentroid(0, (0.1, 0.1)))
    client.go()
    assert client.shown["Card"].outcome is None and "do not count" in client.shown["Card"].standing
    client.send(ask.Hint())
    client.go()
    assert "5,000" not in str(client.shown["Card"].outcome) and client.view.run.algorithm.name == "kmeans"


def test_the_answer_of_a_card_may_be_its_other_run():
    client = learner(12, 1)
    client.send(ask.Answer(1))
    assert (len(client.step.centroids), client.shown["Card"].verdict.right) == (12, 1)


def test_lesson_11_quotes_its_own_table():
    client = learner(11, 2)
    text = "".join(words for words, _ in client.shown["Card"].text)
    sheet = client.frame.worksheet
    assert all(f" {square} to the" in text for square in sheet.squares[sheet.changed.index(True)])


@pytest.mark.filterwarnings("ignore:.* skipped")
def test_a_skipped_row_is_never_a_typical_one():
    frame = pd.DataFrame({"x": np.arange(12) % 2 * 20 + np.arange(12) / 9, "y": np.arange(12) % 3 / 2})
    frame["flag"] = pd.array(np.arange(12) % 2 > 0, "boolean")
    frame.loc[[0, 1, 4]] = None
    narrowed = loading.chosen(datasets.read(frame), None, None, None, ["x"])["own"]
    saved = Client()
    saved.open({"run": Client(frame, 2).take("run")})
    for source in narrowed, saved.view.run.source:
        assert source.table_rows.tolist() == [2, 3, 5, 6, 7, 8, 9, 10, 11]

    weighed = pd.DataFrame({"x": [1, 2, 3, 11, 12, 13], "w": [1, 0, 1, 1, 0, 1]})
    assert not {1, 4} & set(explorer.cluster(weighed, 2, weight="w").profiles.typical)
