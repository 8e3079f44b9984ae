"""The base class of all views. A view answers the requests of one tab of the page.

    View                    settings, a form, and a handler for each type of request
      PlaybackView          makes runs of the settings, for the browser's player
        SingleRunView       one run, with swaps by hand and Undo
          ExploreView
          LearnView
        RaceView
      MeasuringView         measures many runs, and shows only the results
        CompareView
        TheoryView

To add a view, subclass the nearest base, whose docstring says what to provide. Then give it a name in `VIEWS` of
`session.py` and in `ViewName` of `messages/requests.py`.

A handler takes a request, and is a generator (or returns one, or returns None). It may yield:

- a `Reply`, for the browser. Replies with no pause between them travel as one message.
- an `Aside`, to begin work in the background, or to end it.
- anything else, usually nothing, which is a pause. Long work must pause every few milliseconds.

At a pause other work may run, also of the same view, or the handler may be dropped, which is how it is cancelled.
So the view must be in a usable state at each pause.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ...core import Run
from ...core.engine.backend import COMPILED
from ...datasets.builtin.downloads import DownloadError
from ..messages.replies import Form, Notice, Reply
from ..messages.requests import Cancel, Envelope
from ..runs.long_work import Work
from ..runs.recording import Place
from ..runs.source import Source
from ..runs.warm_up import warm_up
from ..settings.chosen_data import source_of
from ..settings.declarations import Settings
from ..settings.groups import DATA, Values
from .notices import PROGRESS_SECONDS, Offline, Throttle, notice_of
from .scheduler import Aside, Cancelled

Replies = Work[None]  # what a handler returns
Handlers = dict[type, Callable[[Any], Iterable[Any] | None]]  # by the type of the request


@dataclass
class Visit:
    """What the views of one visitor share."""

    reply_now: Callable[[Reply], None]  # see `Scheduler.reply_now`
    data: Values = field(default_factory=dict)  # the data that were chosen last, in any view
    explore_k: tuple[Values, int] | None = None  # Explore's data and k, if those data have no true clusters
    custom_options: Values = field(default_factory=dict)  # as they were set in Explore, until Race takes them
    handover: tuple[Values, Place] | None = None  # the settings and the step that Explore is to open next
    in_notebook: bool = False  # then Python wants to know each step that is shown
    opening: Values = field(default_factory=dict)  # the settings that Explore opens with, if not the usual


class View:
    """The base of all views: it finds each request's handler, and turns errors into notices.

    A subclass must provide:

    - `__init__(visit)`. The session calls it when the first request for the view arrives, so it must be quick.
      It passes its settings to `super().__init__`, and adds to `handlers`.
    - a handler of `OpenView`, which the browser sends whenever the visitor comes to the tab. If the view has
      controls it needs one of `ChangeSettings`, and if it has no player one of `Stop`, which is sent on leaving.
    - `form`.

    It may override `recover`. To refuse a request, a handler raises a ValueError, whose text the visitor reads.
    """

    def __init__(self, visit: Visit, settings: Settings) -> None:
        self.visit = visit
        self.settings = settings
        self.handlers: Handlers = {Cancel: self._on_cancel}

    # For a subclass to provide.

    def form(self) -> Form:
        """Describe the view's controls, with their present values. Handlers yield this, and so does `recover`."""
        raise NotImplementedError

    def recover(self) -> Replies:
        """Put the view and its page in order. It is called after a handler has raised, and after a `Cancel`."""
        yield self.form()

    # Answering requests.

    def answer(self, envelope: Envelope) -> Replies:
        """Return the work that answers a request.

        This is called as the request arrives, on any thread. The work runs later, when the request's turn comes.
        """
        return self.guarded(self.handle(envelope))

    def handle(self, envelope: Envelope) -> Replies:
        """Run the request's handler."""
        request = envelope.request
        handler = self.handlers.get(type(request))
        if handler is None:
            raise ValueError(f"this view has no use for {type(request).__name__}")
        work = handler(request)
        if work is not None:
            yield from work

    def guarded(self, work: Work[Any], recovers: bool = True) -> Replies:
        """Do the work. If it fails, call `recover` (unless told not to), and yield a notice of the error."""
        try:
            yield from work
        except Cancelled:
            pass
        except Exception as error:  # the page must say so, and go on answering
            if recovers:
                yield from self.guarded(self.recover(), recovers=False)
            yield notice_of(error)

    def aside(self, name: str, work: Work[Any], idle: bool = False) -> Aside:
        """Make the `Aside` that a handler yields to do this work in the background. Its errors become notices."""
        return Aside(name, self.guarded(work, recovers=False), idle)

    def _on_cancel(self, _: Cancel) -> Replies:
        """The session has dropped the cancelled work already."""
        yield from self.recover()
        yield Notice()

    # Data.

    def share_data(self) -> None:
        """From now on, let the other views follow the data that are chosen here."""
        self.settings.param.watch(lambda *_: self.visit.data.update(self.chosen_data()), list(DATA))

    def chosen_data(self) -> Values:
        """Return the settings that decide the points."""
        return {name: getattr(self.settings, name) for name in DATA}

    def changes_to_follow(self) -> Values:
        """Return the changes that bring this view to the data that were chosen last, in any view."""
        wanted = self.visit.data.copy()
        if self.visit.explore_k:
            data, k = self.visit.explore_k
            if data == wanted:
                wanted["k"] = k
        differs = any(getattr(self.settings, name) != value for name, value in wanted.items())
        return wanted if differs else {}

    def load_data(self, values: Values, progress: Callable[..., Reply]) -> Work[Source]:
        """Make or download the data of these settings.

        Args:
            values: The settings, of which those in `DATA` count.
            progress: Makes a reply of a text and, if it is known, the share that is done.

        Raises:
            Offline: If the data could not be downloaded.
        """
        yield progress("Preparing the data")
        yield
        throttle = Throttle(PROGRESS_SECONDS)

        def on_download(file: str, share: float | None) -> None:
            if throttle.allows():
                self.visit.reply_now(progress(f"Downloading {file}", share))

        try:
            return source_of(values, on_download)
        except DownloadError as error:
            raise Offline(values["data"], error) from None

    def compile_kernels(
        self, source: Source, algorithms: list[Callable[..., Run]], progress: Callable[..., Reply]
    ) -> Replies:
        """Compile what these algorithms need for these data. `progress` is as in `load_data`."""
        if not COMPILED:
            return
        for share in warm_up(algorithms, source.d):
            yield progress("Compiling for this machine, which takes some seconds the first time", share)
            yield
