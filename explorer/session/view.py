"""What all views of a session have in common."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from ...core import Run
from ...core.custom.mistakes import Mistake
from ...core.engine.backend import COMPILED
from ...datasets.browser import IN_BROWSER
from ...datasets.builtin.catalogue import ENTRIES
from ...datasets.builtin.downloads import DownloadError
from ...datasets.limits import Exceeded
from ..messages.replies import Form, Notice, Reply
from ..messages.requests import Cancel, Envelope
from ..runs.long_work import Work, mapped
from ..runs.recording import Place
from ..runs.source import Source
from ..runs.warm_up import warm_up
from ..settings.chosen_data import source_of
from ..settings.declarations import Settings
from ..settings.groups import DATA, Values
from .scheduler import Aside, Cancelled

Replies = Work[None]
LOCALLY = "That is too much for a browser. With randomswap installed on your machine, run the command: randomswap"


@dataclass
class Visit:
    """What the views of one visitor share."""

    tell: Callable[[Reply], None]  # see `Scheduler.tell`
    data: Values = field(default_factory=dict)  # the data that were chosen last, in any view
    k: tuple[Values, int] | None = None  # Explore's, with its data, if those have none of their own
    options: Values = field(default_factory=dict)  # of own algorithms, as set in Explore, until Race takes them
    handover: tuple[Values, Place] | None = None  # a step for Explore to open
    in_notebook: bool = False  # then Python wants to know each step that is shown
    opening: Values = field(default_factory=dict)  # what Explore opens with, if not the usual


class Offline(Exception):
    """A set could not be downloaded."""

    def __init__(self, name: str, error: DownloadError) -> None:
        entry = ENTRIES[name]
        self.notice = Notice(
            f"{entry.title} is not {'on this site' if IN_BROWSER else 'on this machine, and could not be downloaded'}.",
            detail=str(error),
            offer=f"Use “{ENTRIES[entry.counterpart or name].title}”, a generated set like it",
            settings={"data": entry.counterpart},
        )


class Every:
    """True at most once in so many seconds."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._due = 0.0

    def __bool__(self) -> bool:
        if due := monotonic() >= self._due:
            self._due = monotonic() + self._seconds
        return due


class View:
    """A handler takes a request and yields replies. A ValueError in it becomes a notice, and loses nothing."""

    def __init__(self, visit: Visit, settings: Settings) -> None:
        self.visit = visit
        self.settings = settings
        self.handlers: dict[type, Callable[[Any], Iterable[Any] | None]] = {Cancel: self._cancelled}

    def form(self) -> Form:
        raise NotImplementedError

    def answer(self, envelope: Envelope) -> Replies:
        """Called as a request arrives. What it returns runs when that request's turn comes."""
        return self.guarded(self.handle(envelope))

    def handle(self, envelope: Envelope) -> Replies:
        if (handler := self.handlers.get(type(envelope.request))) is None:
            raise ValueError(f"this view has no use for {type(envelope.request).__name__}")
        yield from handler(envelope.request) or ()

    def aside(self, name: str, work: Work[Any], idle: bool = False) -> Aside:
        return Aside(name, self.guarded(work, recovers=False), idle)

    def recover(self) -> Replies:
        """After work that was cancelled or has failed."""
        yield self.form()

    def _cancelled(self, _: Cancel) -> Replies:
        yield from self.recover()
        yield Notice()

    def guarded(self, work: Work[Any], recovers: bool = True) -> Replies:
        try:
            yield from work
        except Cancelled:
            pass
        except Exception as error:  # the page must say so, and go on answering
            if recovers:
                yield from self.guarded(self.recover(), recovers=False)
            yield notice_of(error)

    def share_data(self) -> None:
        """Let the other views follow the data that are chosen here."""
        self.settings.param.watch(lambda *_: self.visit.data.update(self.chosen_data()), list(DATA))

    def chosen_data(self) -> Values:
        return {name: getattr(self.settings, name) for name in DATA}

    def to_follow(self) -> Values:
        """The changes that bring this view to the data that were chosen last."""
        wanted = self.visit.data.copy()
        if self.visit.k and self.visit.k[0] == wanted:
            wanted["k"] = self.visit.k[1]
        return wanted if any(getattr(self.settings, name) != value for name, value in wanted.items()) else {}

    def load_data(self, values: Values, report: Callable[..., Reply]) -> Work[Source]:
        """`report` makes a reply of what is going on, and of the share of it that is done."""
        yield from (report("Preparing the data"), None)
        often = Every(0.1)
        try:
            return source_of(
                values, lambda file, share: self.visit.tell(report(f"Downloading {file}", share)) if often else None
            )
        except DownloadError as error:
            raise Offline(values["data"], error) from None

    def compile(self, source: Source, functions: list[Callable[..., Run]], report: Callable[..., Reply]) -> Replies:
        for share in warm_up(functions, source.d) if COMPILED else ():
            yield from (report("Compiling for this machine, which takes some seconds the first time", share), None)


def busy(text: str, share: float | None = None) -> Notice:
    return Notice(text, busy=True, share=share)


def reported(work: Work[Any], text: str) -> Work[Any]:
    """With a notice now and then, which shows the share that is done if the work yields that."""
    often = Every(0.1)
    return mapped(work, lambda share: busy(text, share if isinstance(share, float) else None) if often else None)


def notice_of(error: Exception) -> Notice:
    if isinstance(error, Offline):
        return error.notice
    if isinstance(error, Mistake):
        return Notice(str(error), detail=error.code)
    if not isinstance(error, ValueError) or not (text := str(error).strip().rstrip(".")):
        logging.getLogger(__name__).error("A visitor's work failed", exc_info=error)
        return Notice("Something went wrong. Change a setting to start again.", detail=repr(error))
    starts_with_word = (text.split()[0].isalpha() and text[1:2] != " ") or text[:2] == "a "  # and with no name
    locally = LOCALLY * (IN_BROWSER and isinstance(error, Exceeded))
    return Notice(f"{text[0].upper() + text[1:] if starts_with_word else text}.", detail=locally)
