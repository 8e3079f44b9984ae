"""A visitor's session: requests in, replies out."""

from collections.abc import Callable

from ..messages.replies import Notice
from ..messages.requests import Cancel, Envelope, FramesWanted, RoundsWanted
from ..settings.declarations import Settings
from ..settings.groups import Values
from .compare import CompareView
from .explore import ExploreView
from .learn import LearnView
from .notices import notice_of
from .race import RaceView
from .scheduler import QueuedWork, Rank, Scheduler, Sent
from .theory import TheoryView
from .view import View, Visit

VIEWS: dict[str, Callable[[Visit], View]] = {
    "explore": ExploreView,
    "race": RaceView,
    "compare": CompareView,
    "theory": TheoryView,
    "learn": LearnView,
}


class Session:
    """One visitor's views, and the work that they have been asked for.

    It has no thread. Its host passes requests to `receive`, and calls `work` for as long as it has a `rank`.

    Args:
        send: Is called with each list of replies, on the thread that calls `work`.
        settings: Only for a notebook, whose one view opens with them.
        race: Whether that view is the race, and not Explore.
    """

    def __init__(
        self, send: Callable[[list[Sent]], object], settings: Settings | None = None, race: bool = False
    ) -> None:
        self._scheduler = Scheduler(send)
        self._visit = Visit(self._scheduler.reply_now, in_notebook=settings is not None)
        self._warnings: list[Notice] = []  # these follow the answer to the next request
        self.views: dict[str, View] = {}  # those that have been opened, by name
        if settings is None:
            return
        if race:
            self.views["race"] = RaceView(self._visit, settings)
        else:
            self.views["explore"] = ExploreView(self._visit, settings)

    def greet(self, settings: Values, mistakes: list[ValueError]) -> None:
        """Prepare for the visitor's first request.

        Args:
            settings: What Explore opens with, in place of the defaults.
            mistakes: What is wrong with the owner's plugins. The visitor is told of the first.
        """
        self._visit.opening = settings
        if "data" in settings:
            self._visit.data["data"] = settings["data"]
        self._warnings = []
        if mistakes:
            notice = notice_of(mistakes[0])
            notice.text = f"{notice.text.rstrip('.')}. What was loaded before still runs."
            self._warnings.append(notice)

    def receive(self, envelope: Envelope) -> None:
        """Queue a request. This does none of its work, and may be called from any thread."""
        name = envelope.view
        request = envelope.request
        if name not in self.views:
            self.views[name] = VIEWS[name](self._visit)

        # The player has queues of its own, so that it does not wait behind a slow request.
        queue = "requests"
        if isinstance(request, Cancel):
            self._scheduler.cancel(lambda task: task.request == request.id)
        elif isinstance(request, RoundsWanted):
            queue = "rounds"
            self._scheduler.clear(name, queue)
        elif isinstance(request, FramesWanted):
            queue = "frames"
            if request.urgent:
                self._scheduler.clear(name, queue)

        work = self.views[name].answer(envelope)
        self._scheduler.add(QueuedWork(envelope.id, name, queue, work))
        if self._warnings:
            warnings = (notice for notice in self._warnings)
            self._scheduler.add(QueuedWork(envelope.id, name, queue, warnings))
            self._warnings = []

    @property
    def rank(self) -> Rank | None:
        """How urgent its next work is, or None if it has none."""
        task = self._scheduler.next()
        return task.rank if task else None

    def work(self) -> None:
        """Do a few milliseconds of the most urgent work, and send its replies. Only one thread at a time may."""
        self._scheduler.work()

    def close(self) -> None:
        """Drop all work, and let go of the views with their runs."""
        self._scheduler.cancel(lambda _: True)
        self.views = {}
