"""Notices for the visitor: of work that is under way, and of what has gone wrong."""

import logging
from time import monotonic
from typing import Any

from ...core.custom.mistakes import Mistake
from ...datasets.browser import IN_BROWSER
from ...datasets.builtin.catalogue import ENTRIES
from ...datasets.builtin.downloads import DownloadError
from ...datasets.limits import Exceeded
from ..messages.replies import Notice
from ..runs.long_work import Work, mapped

PROGRESS_SECONDS = 0.1  # between two notices of progress
RUN_IT_LOCALLY = (
    "That is too much for a browser. With randomswap installed on your machine, run the command: randomswap"
)


class Offline(Exception):
    """A set of the catalogue could not be downloaded. Its `notice` offers a generated set instead."""

    def __init__(self, name: str, error: DownloadError) -> None:
        entry = ENTRIES[name]
        counterpart = ENTRIES[entry.counterpart or name]
        where = "on this site" if IN_BROWSER else "on this machine, and could not be downloaded"
        self.notice = Notice(
            f"{entry.title} is not {where}.",
            detail=str(error),
            offer=f"Use “{counterpart.title}”, a generated set like it",
            settings={"data": entry.counterpart},
        )


class Throttle:
    """Lets something happen at most once in so many seconds."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._next_time = 0.0

    def allows(self) -> bool:
        """Tell whether it may happen now. If so, the wait begins again."""
        if monotonic() < self._next_time:
            return False
        self._next_time = monotonic() + self._seconds
        return True


def busy(text: str, share: float | None = None) -> Notice:
    """Make a notice of work under way, of which `share` (0 to 1) is done, if that is known."""
    return Notice(text, busy=True, share=share)


def with_progress(work: Work[Any], text: str) -> Work[Any]:
    """Do the work, with a notice now and then. It shows the share that is done, if the work yields that."""
    throttle = Throttle(PROGRESS_SECONDS)

    def progress(pause: Any) -> Notice | None:
        if not throttle.allows():
            return None
        return busy(text, pause if isinstance(pause, float) else None)

    return mapped(work, progress)


def notice_of(error: Exception) -> Notice:
    """Put an error into words. Any but a ValueError or a failed download is a bug of ours, and is logged."""
    if isinstance(error, Offline):
        return error.notice
    if isinstance(error, Mistake):
        return Notice(str(error), detail=error.code)
    text = str(error).strip().rstrip(".") if isinstance(error, ValueError) else ""
    if not text:
        logging.getLogger(__name__).error("A visitor's work failed", exc_info=error)
        return Notice("Something went wrong. Change a setting to start again.", detail=repr(error))
    advice = RUN_IT_LOCALLY if IN_BROWSER and isinstance(error, Exceeded) else ""
    return Notice(f"{_capitalised(text)}.", detail=advice)


def _capitalised(text: str) -> str:
    """Begin with a capital letter, unless the text begins with a name, such as `k` or `data.csv`."""
    is_one_letter = text[1:2] == " "
    starts_with_word = text.split()[0].isalpha() and not is_one_letter
    if starts_with_word or text.startswith("a "):
        return text[0].upper() + text[1:]
    return text
