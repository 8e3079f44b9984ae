"""A run as one web page that needs no server: its recorded replies, and the player that shows them."""

import base64
import gzip
import html
import os
from importlib.metadata import distribution
from itertools import count
from pathlib import Path

from ...datasets.browser import IN_BROWSER
from ..messages.encoding import encode
from ..messages.frames import batch
from ..messages.outline import outline
from ..messages.painter import Painter
from ..messages.replies import Field, Form, Frame, Frames, Reply, RunsReady, Section
from ..messages.scene import run_info, scene
from ..runs.long_work import Work
from ..runs.recording import Place, Recording
from ..settings.groups import LAYERS, Values

ROUNDS = 300  # by default
MOST_STEPS = 20_000
MOST_LABELS = 3 * 10**8  # steps × points
LABELS_PER_COORDINATE = 5  # that take as much room as one coordinate of a centroid

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; \
style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<body>
<script type="application/gzip" id="run">{run}</script>
<script>{bokeh}</script>
<script type="module">{script}</script>
</html>
"""


def bokeh_script() -> str:
    """Return the source of BokehJS. A static site has no Bokeh in its Python, and brings the script to a folder."""
    if IN_BROWSER:
        folder = os.environ["RANDOMSWAP_DATA"]
    else:
        folder = str(distribution("bokeh").locate_file("bokeh/server/static/js"))
    return Path(folder, "bokeh.min.js").read_text("utf-8")


def page(painter: Painter, settings: Values, last: int, fit: bool) -> Work[tuple[bytes, str]]:
    """Record a run, and write it as one web page. This is long work, which yields the share that is done.

    Args:
        painter: The painter of the run.
        settings: The value of each setting, of which the page takes the layers that are shown.
        last: The last round to record. If the run's end comes next, that is recorded too.
        fit: Whether fewer rounds will do, if a page cannot hold these.

    Returns:
        The HTML, and a note for the user if it ends early.

    Raises:
        ValueError: If the rounds are too many, and `fit` is false or not even the first one fits.
    """
    run = painter.run
    recording = run.recording
    labels_per_step = max(run.source.n, LABELS_PER_COORDINATE * run.k * run.source.d)
    most_steps = min(MOST_STEPS, MOST_LABELS // labels_per_step)
    places, shortfall = yield from _record(recording, last, most_steps)
    if shortfall and not (fit and places):
        raise ValueError(shortfall)

    frames = []
    for place in places:
        frames.append(painter.frame(*place))
        yield len(frames) / len(places)

    last_round = places[-1][0]
    replies = _replies(painter, settings, frames, last_round)
    text = _PAGE.format(
        title=html.escape(f"{run.algorithm.title} on {run.source.title}, k = {run.k}, seed {run.seed}"),
        run=base64.b64encode(gzip.compress(encode(replies), mtime=0)).decode(),
        bokeh=bokeh_script(),
        script=(Path(__file__).parent / "static" / "exported.js").read_text("utf-8"),
    )
    note = ""
    if shortfall:
        note = f"{shortfall.capitalize()}."
    elif recording.mistake:
        note = f"The run ends early, at a mistake in {recording.mistake}"
    return text.encode(), note


def _record(recording: Recording, last: int, most_steps: int) -> Work[tuple[list[Place], str]]:
    """Run up to round `last`. Return the steps of the whole rounds that fit, and a message if not all do."""
    places: list[Place] = []
    for round in count():
        for _ in recording.reach(round + 1):
            yield 0.0
        is_end = recording.complete and round == len(recording) - 1
        if round > last and not (is_end and recording.done):
            break
        phases = recording.count(round)
        if len(places) + phases > most_steps:
            last_to_fit = max(round - 1, 0)
            return places, f"a page of these data holds {most_steps:,} steps, which is up to round {last_to_fit:,}"
        places += [(round, phase) for phase in range(phases)]
        yield
        if is_end:
            break
    return places, ""


def _replies(painter: Painter, settings: Values, frames: list[Frame], last_round: int) -> list[Reply]:
    """Make the replies that a server would send to show these frames."""
    run = painter.run
    layer_names = [*LAYERS, "worksheet", "classes"]
    layers: list[Field] = [{"name": name, "label": "", "value": settings[name]} for name in layer_names]
    return [
        Form([Section("", layers)]),
        scene(run.source, painter.view),
        RunsReady(0, [run_info(run, painter.view)], (0, 0)),
        outline(0, 0, run.recording, 0, last_round),
        Frames(0, 0, batch(frames)),
    ]
