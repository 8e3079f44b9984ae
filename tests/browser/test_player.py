"""The player's moves and speeds, against the library's steps."""

import base64

import numpy as np
import pytest
from messaging import Client

from randomswap import core, datasets
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.messages.encoding import encode
from randomswap.explorer.runs.recording import LAST

DATA = datasets.load("overlap-3", n=500)
SHORT = {"data": "overlap-3", "size": 500, "seed": 3, "swaps": 60, "repeats": 4, "population": 3, "generations": 1}

PLAYER = """(m, [message, commands]) => {
  const player = new m.Player({ send() {}, latest: 0 }, () => {}, true);
  for (const reply of m.decode(Uint8Array.from(atob(message), (c) => c.charCodeAt(0)).buffer)) player.receive(reply, 0);
  const seen = commands.map((command) => (player.command(...command), player.frames.map((frame) => frame.nmse)));
  const played = m.SPEEDS.map(([, speed]) => {
    const [{ rounds }, places] = [player, [player.rounds.at(0, 0)]];
    while (!rounds.isEnd(places.at(-1)) && places.length < 9999) places.push(speed(rounds, places.at(-1))[0]);
    return places;
  });
  return { seen, played };
}"""


@pytest.fixture
def play(visit):
    def play(commands, view="explore", **settings):
        """The nMSEs on screen after each command, and the places that each speed goes through."""
        client = Client(view=view)
        client.replies.clear()
        client.set(**SHORT | settings)
        serial = client.at[0]
        client.send(ask.RoundsWanted(serial, LAST))
        for i, recording in enumerate(run.recording for run in client.view.runs):
            places = [(i, round, phase) for round in range(len(recording)) for phase in range(recording.count(round))]
            client.send(*(ask.FramesWanted(serial, places[j : j + 99]) for j in range(0, len(places), 99)))
        result = visit("about:blank").evaluate(PLAYER, [base64.b64encode(encode(client.replies)).decode(), commands])
        return result["seen"], result["played"]

    return play


def steps_of(algorithm=core.random_swap, **options):
    return list(algorithm(DATA.points, 15, seed=3, truth=DATA.centroids, **options))


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, {}) for name in ALGORITHMS if name != "xmeans"]
    + [("random_swap", {"iterations": None, "init": "k-means++"}), ("random_swap", {"swaps": 0})],
)
def test_stepping_forth_and_back_shows_the_librarys_steps_and_every_speed_moves_on(play, name, options):
    entry = ALGORITHMS[name]
    own = {option: value for option, value in SHORT.items() if option in entry.options}
    errors = [[step.nmse] for step in steps_of(entry.function, **entry.fixed | own | options)]
    commands = [["restart"]] + [["step"]] * len(errors) + [["back"]] * len(errors)
    seen, played = play(commands, algorithm=name, **options)
    assert seen == [*errors, *errors[::-1], errors[0]]
    assert all(places == sorted(places) and len(set(map(tuple, places))) == len(places) for places in played)
    assert len(played[0]) == len(errors)


def test_every_step_has_a_place_to_seek(play):
    steps = steps_of(swaps=60)
    order = np.random.default_rng(0).permutation(len(steps)).tolist()
    assert play([["seek", i / 8] for i in order])[0] == [[steps[i].nmse] for i in order]


@pytest.mark.parametrize("counter", ["accepted", "successful"])
def test_next_visits_each_swap_of_its_kind_and_then_the_end(play, counter):
    steps = steps_of(swaps=60)
    gains = [[new.nmse] for old, new in zip(steps, steps[1:]) if getattr(new, counter) > getattr(old, counter)]
    assert play([[counter]] * (len(gains) + 1))[0] == [*gains, [steps[-1].nmse]]


def test_of_two_runs_the_shorter_waits_at_its_end(play):
    seen, _ = play([["seek", 49.5]], view="race")
    assert seen == [[steps_of(core.kmeans)[-1].nmse, steps_of(swaps=60)[49 * 8 + 4].nmse]]
