"""A run as one web page that needs no server: its recorded replies, and the player that shows them."""

import base64
import gzip
import html
from importlib.metadata import distribution
from pathlib import Path

from ..algorithms.settings import LAYERS, Values
from ..messages.encoding import encode
from ..messages.frames import batch
from ..messages.outline import outline
from ..messages.painter import Painter
from ..messages.replies import Field, Form, Frames, RunsReady, Section
from ..messages.scene import run_info, scene
from ..runs.work import Work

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


def page(painter: Painter, settings: Values, last: int) -> Work[bytes]:
    """The rounds up to `last`, and the run's end if that comes next. Yields the share that is done."""
    run, recording = painter.run, painter.run.recording
    for _ in recording.reach(min(last, MOST_STEPS) + 2):
        yield 0.0
    last = len(recording) - 1 if recording.complete and len(recording) <= last + 2 else last
    places, most = [], min(MOST_STEPS, MOST_LABELS // max(run.source.n, 5 * run.k * run.source.d))
    for round in range(last + 1):
        places += [(round, phase) for phase in range(recording.count(round))]
        if len(places) > most:
            raise ValueError(f"a page of these data holds {most:,} steps, which is up to round {max(round - 1, 0):,}")
        yield 0.0
    frames = []
    for place in places:
        frames.append(painter.frame(*place))
        yield len(frames) / len(places)
    layers: list[Field] = [{"name": name, "label": "", "value": settings[name]} for name in (*LAYERS, "worksheet")]
    replies = [
        Form([Section("", layers)]),
        scene(run.source, painter.view),
        RunsReady(0, [run_info(run, painter.view)], (0, 0)),
        outline(0, 0, recording, 0, last),
        Frames(0, 0, batch(frames)),
    ]
    return _PAGE.format(
        title=html.escape(f"{run.algorithm.title} on {run.source.title}, k = {run.k}, seed {run.seed}"),
        run=base64.b64encode(gzip.compress(encode(replies), mtime=0)).decode(),
        bokeh=Path(str(distribution("bokeh").locate_file("bokeh/server/static/js/bokeh.min.js"))).read_text("utf-8"),
        script=(Path(__file__).parent / "static" / "exported.js").read_text("utf-8"),
    ).encode()
