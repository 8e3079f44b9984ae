"""A run as one web page that needs no server: its recorded frames, and the scripts that show them."""

import base64
import gzip
import html
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bokeh
import numpy as np

from ..lane import Lane
from ..packing import pack
from ..player import Player
from ..playhead import Playhead
from ..speeds import SPEEDS
from ..store import LAYERS
from . import history, stage, transport
from .component import script, styles
from .worksheet import worksheet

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
<style>{styles}</style>
<body>
<script type="application/gzip" id="run">{run}</script>
<script>{bokeh}</script>
<script type="module">{script}</script>
</html>
"""


def page(lane: Lane, settings: dict[str, Any], last: int, working: Callable[[float], object]) -> bytes:
    """The rounds up to `last`, and the run's end if that comes next. `working` is told the share that is done."""
    playhead = Playhead([recording := lane.recording])
    while len(recording) <= min(last, MOST_STEPS) + 1 and not recording.complete:
        working(0.0)
        recording.extend()
    if not recording.complete or len(recording) > last + 2:
        playhead = Playhead([recording := recording.until(last)])
    places, most = [], min(MOST_STEPS, MOST_LABELS // max(lane.source.n, 5 * lane.k * lane.source.d))
    for round in range(len(recording)):
        places += [(round, phase) for phase in range(len(recording.steps(round)))]
        if len(places) > most:
            raise ValueError(f"a page of these data holds {most:,} steps, which is up to round {max(round - 1, 0):,}")
    frames, before = [], {}
    for place in places:
        working(len(frames) / len(places))
        playhead.go(*place)
        frame = stage.frame(lane, moment := recording.moment(*place))
        frames.append([_packed(frame, before), transport.place(playhead), worksheet(lane, moment)])
        before = frame
    title = f"{lane.algorithm.title} on {lane.source.title}, k = {lane.k}, seed {lane.seed}"
    run = {
        "title": title,
        "scene": stage.scene(lane.source),
        "cast": [stage.cast(lane)],
        "layers": {name: settings.get(name, True) for name in (*LAYERS, "worksheet")},
        "marks": [*transport.marks(playhead), [trial for trial in lane.chosen if trial <= last]],
        "history": history.explore(lane, playhead),
        "state": transport.state(Player(print, print), playhead, [lane])
        | {"length": playhead.known + (not recording.ended)},
        "frames": frames,
        "programmes": [_programme(speed, playhead, places) for speed in SPEEDS.values()],
    }
    return _PAGE.format(
        title=html.escape(title),
        styles="".join(styles("stage.css", "transport.css", "explore.css", "hands.css", "page.css")),
        run=base64.b64encode(gzip.compress(pack(run), mtime=0)).decode(),
        bokeh=(Path(bokeh.__file__).parent / "server/static/js/bokeh.min.js").read_text("utf-8"),
        script=script("standalone.js"),
    ).encode()


def _packed(frame: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    """So that it compresses: places as exact as the stage's points, and bytes by how they differ from the last."""
    packed = frame | {name: _rounded(frame[name]) for name in ("partition", "before", "swap") if name in frame}
    for name, new in frame.items():
        if isinstance(new, bytes) and len(old := before.get(name, b"")) == len(new):
            packed[name] = (np.frombuffer(new, np.uint8) ^ np.frombuffer(old, np.uint8)).tobytes()
    return packed


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(item) for name, item in value.items()}
    return np.array(value, np.float32) if isinstance(value, list) else value


def _programme(speed: Callable[[Playhead], float], playhead: Playhead, places: list[Any]) -> list[tuple[int, float]]:
    """The frames that a speed shows, each with the seconds that it stays."""
    numbers, shown = {place: number for number, place in enumerate(places)}, []
    playhead.go(0, 0)
    while (playhead.round, playhead.phase) != places[-1]:
        pause = speed(playhead)
        shown.append((numbers[playhead.round, playhead.phase], round(pause, 2)))
    return shown
