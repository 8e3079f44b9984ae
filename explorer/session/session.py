"""Requests in, replies out."""

from collections.abc import Callable

from ..algorithms.settings import Settings
from ..messages.requests import Cancel, Envelope, FramesWanted, RoundsWanted
from .compare import CompareView
from .explore import ExploreView
from .learn import LearnView
from .race import RaceView
from .scheduler import Rank, Scheduler, Sent, Task
from .theory import TheoryView
from .view import View, Visit

VIEWS = {"explore": ExploreView, "race": RaceView, "compare": CompareView, "theory": TheoryView, "learn": LearnView}


class Session:
    """Its host calls `work` for as long as it has a `rank`, and passes on what it sends."""

    def __init__(self, send: Callable[[list[Sent]], object], settings: Settings | None = None) -> None:
        """Given `settings`, it is a notebook's: Explore opens with them, and follows the step on screen."""
        self._scheduler = Scheduler(send)
        self._visit, self.views = Visit(self._scheduler.tell), dict[str, View]()
        if settings:
            self.views["explore"] = ExploreView(self._visit, settings)

    def receive(self, envelope: Envelope) -> None:
        """From any thread. It does no work."""
        name, request, queue = envelope.view, envelope.request, "requests"
        if name not in self.views:
            self.views[name] = VIEWS[name](self._visit)
        if isinstance(request, Cancel):
            self._scheduler.cancel(lambda task: task.request == request.id)
        elif isinstance(request, FramesWanted | RoundsWanted):  # the player must not wait behind a slow request
            queue = "frames" if isinstance(request, FramesWanted) else "rounds"
            if isinstance(request, RoundsWanted) or request.urgent:
                self._scheduler.clear(name, queue)
        self._scheduler.add(Task(envelope.id, name, queue, self.views[name].answer(envelope)))

    @property
    def rank(self) -> Rank | None:
        return task.rank if (task := self._scheduler.next()) else None

    def work(self) -> None:
        self._scheduler.work()

    def close(self) -> None:
        self._scheduler.cancel(lambda _: True)
        self.views = {}
