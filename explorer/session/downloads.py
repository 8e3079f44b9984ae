"""Links and files going out of Explore."""

import re
from collections.abc import Callable
from pathlib import PurePath

from ...core import validation
from ..algorithms.run import AlgorithmRun
from ..files import film, links, recipe, saved_runs, tables
from ..files.model import ModelFile
from ..files.page import page
from ..messages.frames import batch
from ..messages.replies import Download, Film, Link, Notice
from ..messages.requests import FileWanted, FilmWanted, LinkWanted, PageWanted
from ..runs.moment import Moment
from ..runs.source import OWN, Source
from . import run_cache
from .notices import busy, with_progress
from .playback_view import PlaybackView
from .view import Handlers, Replies

LONGEST_STEM = 60  # characters of a file's name that come from the data's title

_ENDINGS = {
    "run": ".randomswap",
    "labels": "-labels.csv",
    "centroids": "-centroids.csv",
    "model": "-model.json",
    "history": "-history.csv",
    "python": "-run.py",
    "image": "-quantised.png",
    "stage": "-stage.png",
}
_OF_KEPT_SOLUTION = ("labels", "centroids", "image", "model")


class Downloads:
    """Explore's handlers for taking away the run on screen: as a link, a file, a page or a film.

    Args:
        view: Explore.
        solve: Takes a run that has not begun towards its end.
    """

    def __init__(self, view: PlaybackView, solve: Callable[[], Replies]) -> None:
        self._view = view
        self._solve = solve
        self.handlers: Handlers = {
            LinkWanted: self._link,
            FileWanted: self._file,
            PageWanted: self._page,
            FilmWanted: self._film,
        }

    def _link(self, _: LinkWanted) -> Replies:
        view = self._view
        yield Link(links.make_link(view.shown, view.run, view.moment), own=view.shown["data"] == OWN)

    def _file(self, request: FileWanted) -> Replies:
        is_chance_start = self._view.place[0] == 0 and not self._view.shown["start"]
        must_solve = is_chance_start and request.what in _OF_KEPT_SOLUTION and not self._view.shown["solutions"]
        if must_solve:  # such a start says nothing of the data
            yield from self._solve()
        run = self._view.run
        moment = self._view.moment
        is_on_trial = moment.kept is not moment.step
        yield busy("Making the file")
        yield
        note = ""
        if is_on_trial and request.what in _OF_KEPT_SOLUTION:
            note = f"The file holds the kept solution, and not the {run.algorithm.round} that is under way."
        elif must_solve:
            reached = "its end" if moment.step.phase == "done" else f"{run.algorithm.round} {moment.round:,}"
            note = f"The run had not begun, so it was taken to {reached} first."
        content = self._content(request.what, run, moment)
        yield from send_file(run.source, _ENDINGS[request.what], content, note)

    def _content(self, what: str, run: AlgorithmRun, moment: Moment) -> bytes | None:
        clusters = self._view.clusters
        names = clusters.names(self._view.shown["names"])
        match what:
            case "run":
                return saved_runs.save_run(self._view.shown, run, moment)
            case "labels":
                return tables.labels_of(clusters, names)
            case "centroids":
                return tables.centroids(clusters, names)
            case "model":
                return ModelFile.of(clusters).named(names).written()
            case "history":
                last_whole_round = moment.round if moment.ends_round else moment.round - 1
                return tables.history(run, last_whole_round)
            case "python":
                return recipe.lines(run).encode()
            case "image" if run.source.image:
                return run.source.image.quantised(moment.kept.centroids, moment.labels(moment.kept))[0]
            case _:
                return None  # the browser paints the stage itself

    def _page(self, request: PageWanted) -> Replies:
        view = self._view
        source = view.run.source
        last = self._checked_round("last", request.last)
        work = page(view.feed.painters[0], view.shown, last, request.fit)

        def make_page() -> Replies:
            content, note = yield from with_progress(work, "Making the page")
            yield from send_file(source, ".html", content, note)

        yield view.aside("download", make_page())

    def _film(self, request: FilmWanted) -> Replies:
        painter = self._view.feed.painters[0]
        recording = self._view.run.recording
        first = self._checked_round("first", request.first)
        last = self._checked_round("last", request.last, least=first)

        def make_film() -> Replies:
            yield from with_progress(recording.reach(last), "Running up to that round")
            frames = []
            for place in film.places(recording, first, last):
                frames.append(run_cache.frame_of(painter, *place))
                yield
            yield Film(batch(frames), _file_stem(painter.run.source) + ".gif")

        yield self._view.aside("download", make_film())

    def _checked_round(self, which: str, typed: float, least: int = 0) -> int:
        number = int(typed) if typed == int(typed) else typed
        return validation.integer(f"the {which} {self._view.run.algorithm.round}", number, least)


def _file_stem(source: Source) -> str:
    return safe_stem(source.name if source.entry else source.title)


def safe_stem(file_name: str) -> str:
    """Return a file's name without its ending, in signs that every system allows."""
    safe_name = re.sub(r"[^\w-]+", "-", PurePath(file_name).stem).strip("-")
    return safe_name[:LONGEST_STEM] or "data"


def send_file(source: Source, ending: str, content: bytes | None, note: str = "") -> Replies:
    """Clear the notice of progress, and have the browser save a file that is named after the data."""
    yield Notice()
    yield Download(_file_stem(source) + ending, content, note)
