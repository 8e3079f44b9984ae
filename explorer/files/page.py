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
from ..messages.replies import Field, Form, Frames, RunsReady, Section
from ..messages.scene import run_info, scene
from ..runs.long_work import Work
from ..settings.groups import LAYERS, Values

ROUNDS = 300  # by default
MOST_STEPS, MOST_LABELS = 20_000, 3 * 10**8  # the second is steps × points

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
    """A static site has no Bokeh in its Python, and brings the script to a folder instead."""
    folder = (
        os.environ["RANDOMSWAP_DATA"] if IN_BROWSER else distribution("bokeh").locate_file("bokeh/server/static/js")
    )
    return Path(str(folder), "bokeh.min.js").read_text("utf-8")


def page(painter: Painter, settings: Values, last: int, fit: bool) -> Work[tuple[bytes, str]]:
    """The rounds up to `last`, and the run's end if that comes next. Yields the share that is done.

    If they are too many, it takes those that `fit`, and gives a note of that; or else it refuses.
    """
    run = painter.run
    recording = painter.run.recording
    places = []
    note = ""
    most = min(MOST_STEPS, MOST_LABELS // max(run.source.n, 5 * run.k * run.source.d))
    for round in count():
        for _ in recording.reach(round + 1):
            yield 0.0
        is_end = recording.complete and round == len(recording) - 1
        if round > last and not (is_end and recording.done):
            break
        if len(places) + recording.count(round) > most:
            note = f"a page of these data holds {most:,} steps, which is up to round {max(round - 1, 0):,}"
            if not (fit and places):
                raise ValueError(note)
            break
        yield places.extend((round, phase) for phase in range(recording.count(round)))
        if is_end:
            break
    frames = []
    for place in places:
        frames.append(painter.frame(*place))
        yield len(frames) / len(places)
    layers: list[Field] = [
        {"name": name, "label": "", "value": settings[name]} for name in (*LAYERS, "worksheet", "classes")
    ]
    replies = [
        Form([Section("", layers)]),
        scene(run.source, painter.view),
        RunsReady(0, [run_info(run, painter.view)], (0, 0)),
        outline(0, 0, recording, 0, places[-1][0]),
        Frames(0, 0, batch(frames)),
    ]
    text = _PAGE.format(
        title=html.escape(f"{run.algorithm.title} on {run.source.title}, k = {run.k}, seed {run.seed}"),
        run=base64.b64encode(gzip.compress(encode(replies), mtime=0)).decode(),
        bokeh=bokeh_script(),
        script=(Path(__file__).parent / "static" / "exported.js").read_text("utf-8"),
    )
    mistake = f"The run ends early, at a mistake in {recording.mistake}" if recording.mistake else ""
    return text.encode(), f"{note.capitalize()}." if note else mistake
