"""What the views that measure many runs have in common."""

from collections.abc import Callable
from typing import Any

from ...core import Run
from ..messages.replies import Bookmark, Status
from ..messages.requests import OpenView
from ..runs.long_work import Work
from ..runs.source import OWN, Source
from ..settings.declarations import Settings
from ..settings.groups import Values
from .scheduler import Aside
from .view import Offline, Replies, View, Visit

UPDATES = 0.35  # seconds between those of the results


def working(text: str, share: float | None = None) -> Status:
    return Status(f"{text}…", share, busy=True)


class MeasuringView(View):
    def __init__(self, visit: Visit, settings: Settings) -> None:
        super().__init__(visit, settings)
        self.share_data()

    def enter(self, request: OpenView) -> None:
        if request.bookmark:
            self.settings.take(request.bookmark)
        else:
            self.settings.choose(self.to_follow())

    def bookmark(self) -> Bookmark:
        values = self.settings.values()
        gone = values["data"] == OWN or OWN in values["sets"]  # in a new session
        return Bookmark({} if gone else {name: value for name, value in values.items() if name != "own"})

    def measure(self, work: Work[Any]) -> Aside:
        def to_the_end() -> Replies:
            try:
                yield from work
            except Exception:
                yield Status("")
                raise

        return self.aside("measuring", to_the_end())

    def source(self, values: Values, functions: list[Callable[..., Run]], instead: Values) -> Work[Source | None]:
        """If the set cannot be had, say so, and offer the settings `instead`, or else its counterpart."""
        try:
            source = yield from self.load_data(values, working)
        except Offline as error:
            error.notice.settings = instead or error.notice.settings
            yield error.notice
            return None
        yield from self.compile(source, functions, working)
        return source
