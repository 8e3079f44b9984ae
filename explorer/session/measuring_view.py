"""The base class of the views that measure many runs."""

from collections.abc import Callable
from typing import Any

from ...core import Run
from ..messages.replies import Bookmark, Status
from ..messages.requests import OpenView
from ..runs.long_work import Work
from ..runs.source import OWN, Source
from ..settings.declarations import Settings
from ..settings.groups import Values
from .notices import Offline
from .scheduler import Aside
from .view import Replies, View, Visit

UPDATE_INTERVAL = 0.35  # seconds between two updates of the results
STOP_MEASURING = Aside("measuring")  # a handler yields this to end what `start_measuring` has begun


def working(text: str, share: float | None = None) -> Status:
    """Make the status of work under way, of which `share` (0 to 1) is done, if that is known."""
    return Status(f"{text}…", share, busy=True)


class MeasuringView(View):
    """A `View` that measures in the background, and sends results as they come. It has no player and no steps.

    `CompareView` and `TheoryView` are built on it. It calls no hooks of its own, so a subclass provides what `View`
    asks for: `form`, and the handlers of `OpenView` (which calls `take_opening_settings`), `ChangeSettings`, `Start`
    and `Stop`. They yield `bookmark()` after each change, and `start_measuring(work)` or `STOP_MEASURING`.
    """

    def __init__(self, visit: Visit, settings: Settings) -> None:
        super().__init__(visit, settings)
        self.share_data()

    def take_opening_settings(self, request: OpenView) -> None:
        """Take the settings of the bookmark, or else follow the data that were chosen in another view."""
        if request.bookmark:
            self.settings.take(request.bookmark)
        else:
            self.settings.choose(self.changes_to_follow())

    def bookmark(self) -> Bookmark:
        """Make the reply that lets a new session come back to these settings."""
        values = self.settings.values()
        if values["data"] == OWN or OWN in values["sets"]:  # a new session would not have them
            return Bookmark({})
        return Bookmark({name: value for name, value in values.items() if name != "own"})

    def start_measuring(self, work: Work[Any]) -> Aside:
        """Make the `Aside` that does this work in place of any earlier measuring. A failure clears the status."""

        def measure() -> Replies:
            try:
                yield from work
            except Exception:
                yield Status("")
                raise

        return self.aside(STOP_MEASURING.name, measure())

    def prepare_source(
        self, values: Values, algorithms: list[Callable[..., Run]], instead: Values
    ) -> Work[Source | None]:
        """Load the data of these settings, and compile the algorithms for them.

        If the set cannot be downloaded, return None after a notice. That offers the settings `instead`, or if they
        are empty the set's generated counterpart.
        """
        try:
            source = yield from self.load_data(values, working)
        except Offline as error:
            if instead:
                error.notice.settings = instead
            yield error.notice
            return None
        yield from self.compile_kernels(source, algorithms, working)
        return source
