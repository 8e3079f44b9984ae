"""Requests in, replies out."""

from collections.abc import Callable

from ..messages.replies import Notice
from ..messages.requests import Cancel, Envelope, FramesWanted, RoundsWanted
from ..settings.declarations import Settings
from ..settings.groups import Values
from .compare import CompareView
from .explore import ExploreView
from .learn import LearnView
from .race import RaceView
from .scheduler import QueuedWork, Rank, Scheduler, Sent
from .theory import TheoryView
from .view import View, Visit, notice_of

VIEWS = {"explore": ExploreView, "race": RaceView, "compare": CompareView, "theory": TheoryView, "learn": LearnView}


class Session:
    """Its host calls `work` for as long as it has a `rank`, and passes on what it sends."""

    def __init__(
        self, send: Callable[[list[Sent]], object], settings: Settings | None = None, race: bool = False
    ) -> None:
        """Given `settings`, it is a notebook's: Explore or the `race` opens with them."""
        self._scheduler = Scheduler(send)
        self._visit = Visit(self._scheduler.tell, in_notebook=bool(settings))
        self.views = dict[str, View]()
        self._news = list[Notice]()
        if settings:
            self.views["race" if race else "explore"] = (RaceView if race else ExploreView)(self._visit, settings)

    def greet(self, settings: Values, mistakes: list[ValueError]) -> None:
        """Open with these settings, and say what is wrong with the owner's files."""
        self._visit.opening = settings
        self._news = [*map(notice_of, mistakes[:1])]
        if "data" in settings:
            self._visit.data |= {"data": settings["data"]}
        for notice in self._news:
            notice.text = f"{notice.text.rstrip('.')}. What was loaded before still runs."

    def receive(self, envelope: Envelope) -> None:
        """From any thread. It does no work."""
        name = envelope.view
        request = envelope.request
        queue = "requests"
        if name not in self.views:
            self.views[name] = VIEWS[name](self._visit)
        if isinstance(request, Cancel):
            self._scheduler.cancel(lambda task: task.request == request.id)
        elif isinstance(request, FramesWanted | RoundsWanted):  # the player must not wait behind a slow request
            queue = "frames" if isinstance(request, FramesWanted) else "rounds"
            if isinstance(request, RoundsWanted) or request.urgent:
                self._scheduler.clear(name, queue)
        self._scheduler.add(QueuedWork(envelope.id, name, queue, self.views[name].answer(envelope)))
        if self._news:
            self._scheduler.add(QueuedWork(envelope.id, name, queue, (notice for notice in self._news)))
            self._news = []

    @property
    def rank(self) -> Rank | None:
        return task.rank if (task := self._scheduler.next()) else None

    def work(self) -> None:
        self._scheduler.work()

    def close(self) -> None:
        self._scheduler.cancel(lambda _: True)
        self.views = {}
