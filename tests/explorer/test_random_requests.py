"""A session under seeded random requests, with every frame checked against the library's own steps."""

import random

import numpy as np
import param
import pytest
from messaging import Client

from randomswap import core
from randomswap.core.run.driver import context_of
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.settings.declarations import Settings

ROUNDS = 12  # are looked at, so that the far ends of the options stay quick
SETS = [{"data": "dozen"}, {"data": "blobs", "size": 2}, {"data": "blobs", "size": 90, "outliers": 0.3}]
SETS += [{"data": "drawing", "drawing": [[i % 4, i % 3, 0] for i in range(20)]}]


def ends(name):
    setting = Settings.param[name]
    if isinstance(setting, param.Selector):
        return list(setting.objects)
    return [False, True] if isinstance(setting, param.Boolean) else [*setting.bounds, None]


def random_request(chance, name):
    spot = (chance.uniform(-1, 1), chance.uniform(-1, 1))
    centroid = chance.randrange(4)
    options = {option: chance.choice(ends(option)) for option in ALGORITHMS[name].options if chance.random() < 0.7}
    return chance.choice(
        [
            *[ask.ChangeSettings({"algorithm": name, **options})] * 5,
            ask.ChangeSettings(chance.choice(SETS)),
            ask.ChangeSettings({"k": chance.choice([1, 2, 3, 12, 1000, None]), "seed": chance.choice(ends("seed"))}),
            ask.ChangeSettings({"kmeans_first": True}),
            ask.SwapCentroid(centroid, spot),
            ask.PlaceCentroid(chance.choice([None, centroid]), chance.choice([None, spot])),
            ask.Undo(),
            ask.FileWanted(chance.choice(["run", "labels", "centroids", "history", "python"])),
        ]
    )


def librarys_steps(run):
    """By place, for the first rounds."""
    data, found = run.source.data, {}
    for step in run.algorithm.function(data.points, run.size, seed=run.seed, truth=data.centroids, **run.arguments):
        if (round := context_of(step).round + (step.phase == core.Phase.DONE)) > ROUNDS:
            break
        found[round, sum(place[0] == round for place in found)] = step
    return found


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_frame_is_a_step_of_the_library(name, seed):
    chance = random.Random(f"{name} {seed}")
    client = Client()
    client.set(data="dozen", algorithm=name)
    for _ in range(40):
        request = random_request(chance, name)
        client.send(request)
        steps = librarys_steps(client.view.run)
        for place in chance.sample(list(steps), min(len(steps), 6)):
            frame = client.go(*place)
            step = steps[place]
            assert ((frame.round, frame.phase), frame.nmse) == (place, step.nmse), request
            np.testing.assert_array_equal(frame.drawing.labels // 2, step.labels)
            np.testing.assert_array_equal(frame.drawing.partition.centroids, client.view.feed.view(step.centroids))
        assert not any("went wrong" in str(getattr(reply, "text", "")) for reply in client.replies), request
        client.replies.clear()
