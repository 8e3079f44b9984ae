"""What the views that measure many runs have in common."""

from collections.abc import Callable
from threading import Lock, Thread
from time import monotonic
from typing import Any

from ...datasets.downloads import DownloadError
from .. import runner
from ..source import Source
from ..store import Store, source_of
from .component import Component, Superseded, offline

Plan = dict[str, Any]  # the settings of a piece of work


class Laboratory(Component):
    """Each plan gets a thread of its own, and ends the one before."""

    def __init__(self, store: Store) -> None:
        super().__init__(sizing_mode="stretch_both")
        self.store, self.plan = store, None
        self._working, self._due = Lock(), 0.0

    def leave(self) -> None:
        self.plan = None

    def close(self) -> None:
        self.plan = None

    def begin(self, plan: Plan, work: Callable[[Plan], None]) -> None:
        def check() -> None:
            if plan is not self.plan:
                raise Superseded

        def attempt() -> None:
            with self._working, runner.watched(runner.Audience(check, shares=True)):
                try:
                    work(plan)
                except Superseded:
                    pass
                except Exception as error:
                    (self.refuse if isinstance(error, ValueError) else self.fail)(error)
                    self.publish(progress={"text": ""})

        self.plan, self._due = plan, 0.0
        Thread(target=attempt, name="randomswap-laboratory", daemon=True).start()

    def report(self, text: str, share: float | None = None) -> None:
        with self._posting:  # so that it cannot come after the word that the work has stopped
            runner.audience().check()
            self.publish(progress={"text": f"{text}…", "share": share, "busy": True})

    def is_due(self) -> bool:
        """Whether it is time to show the results again."""
        if due := monotonic() > self._due:
            self._due = monotonic() + 0.35
        return due

    def load(self, settings: Plan, algorithms: list[Any], instead: dict[str, Any] | None = None) -> Source | None:
        """If the set cannot be had, say so, and offer its counterpart or the settings `instead`."""
        self.report("Preparing the data")
        try:
            source = source_of(settings, lambda file, share: self.report(f"Downloading {file}", share))
        except DownloadError as error:
            self.publish(notice=offline(settings["data"], error) | ({"settings": instead} if instead else {}))
            return None
        for share in source.warm_up(algorithms):
            self.report("Compiling the clustering code, which is not timed", share)
        return source
