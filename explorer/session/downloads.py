"""Links and files going out."""

import re
from pathlib import PurePath

from ...core import validation
from ..files import film, recipe, saving, tables
from ..files.model import ModelFile
from ..files.page import page
from ..messages.frames import batch
from ..messages.replies import Download, Film, Link, Notice
from ..messages.requests import FileWanted, FilmWanted, LinkWanted, PageWanted
from ..runs.source import OWN, Source
from . import shared
from .playback import PlaybackView
from .view import Replies, busy, reported


class Downloads:
    def __init__(self, view: PlaybackView) -> None:
        self._view = view
        self.handlers = {
            LinkWanted: self._link,
            FileWanted: self._file,
            PageWanted: self._page,
            FilmWanted: self._film,
        }

    def _link(self, _: LinkWanted) -> Replies:
        view = self._view
        yield Link(saving.link(view.shown, view.run, view.moment), view.shown["data"] == OWN)

    def _file(self, request: FileWanted) -> Replies:
        run, moment = self._view.run, self._view.moment
        source, kept = run.source, moment.kept
        yield from (busy("Making the file"), None)
        names = (clusters := self._view.clusters).names(self._view.shown["names"])
        ending, make = {
            "run": (".randomswap", lambda: saving.saved(self._view.shown, run, moment)),
            "labels": ("-labels.csv", lambda: tables.labels(source, clusters.labels, names)),
            "centroids": ("-centroids.csv", lambda: tables.centroids(clusters, names)),
            "model": ("-model.json", lambda: ModelFile.of(clusters).named(names).written()),
            "history": ("-history.csv", lambda: tables.history(run, moment.round - (not moment.ends_round))),
            "python": ("-run.py", lambda: recipe.lines(run).encode()),
            "image": (
                "-quantised.png",
                lambda: source.image and source.image.quantised(kept.centroids, moment.labels(kept))[0],
            ),
            "stage": ("-stage.png", lambda: None),  # the browser has it
        }[request.what]
        torn = kept is not moment.step and request.what in ("labels", "centroids", "image", "model")
        note = f"The file holds the kept solution, and not the {run.algorithm.round} that is under way." * torn
        yield from give(source, ending, make(), note)

    def _page(self, request: PageWanted) -> Replies:
        view, source = self._view, self._view.run.source
        making = page(view.feed.painters[0], view.shown, self._round("last", request.last), request.fit)

        def make() -> Replies:
            yield from give(source, ".html", *(yield from reported(making, "Making the page")))

        yield view.aside("download", make())

    def _film(self, request: FilmWanted) -> Replies:
        painter = self._view.feed.painters[0]
        recording = self._view.run.recording
        last = self._round("last", request.last, first := self._round("first", request.first))

        def make() -> Replies:
            yield from reported(recording.reach(last), "Running up to that round")
            frames = []
            for place in film.places(recording, first, last):
                yield frames.append(shared.frame_of(painter, *place))
            yield Film(batch(frames), _stem(painter.run.source) + ".gif")

        yield self._view.aside("download", make())

    def _round(self, which: str, typed: float, least: int = 0) -> int:
        number = int(typed) if typed == int(typed) else typed
        return validation.integer(f"the {which} {self._view.run.algorithm.round}", number, least)


def _stem(source: Source) -> str:
    name = source.name if source.entry else PurePath(source.title).stem
    return re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "data"


def give(source: Source, ending: str, content: bytes | None, note: str = "") -> Replies:
    yield from (Notice(), Download(_stem(source) + ending, content, note))
