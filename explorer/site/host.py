"""What a site's Web Worker runs: see `frontend/worker.ts`. Only here is a visitor's code run, in their own browser."""

import base64
import json
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import msgspec

from ...core.custom.mistakes import Mistake
from ..algorithms.custom import protect_registered
from ..algorithms.plugins import load
from ..messages.encoding import encode
from ..messages.replies import Link, Notice, Outline
from ..messages.requests import Envelope, OpenView, Stop
from ..runs.long_work import complete
from ..session.explore import ExploreView
from ..session.scheduler import Sent, Urgency
from ..session.session import Session
from .course import ONLY_NUMPY, Course

# The opening run's first rounds are recorded when the site is built: see `opening.py`.
OPENING_REQUEST = Envelope(1, "explore", OpenView())
OPENING_ROUNDS = 98
OPENING_SERIAL = 1

EDITOR_FILE = "mine.py"
ADVICE = {"ModuleNotFoundError": f". The {ONLY_NUMPY}", "EOFError": ". Use an option in place of input()"}


class WorkerHost:
    """Holds a visitor's session. `frontend/worker.ts` calls this class and its methods by their names.

    Args:
        folder: Where the course's files have been unpacked.
        send: Takes each batch of encoded replies to the page.
        blame: Is told of each mistake in the visitor's code, as JSON with its `line` and its `cause`.
    """

    def __init__(self, folder: str, send: Callable[[bytes], object], blame: Callable[[str], object]) -> None:
        self._folder = Path(folder)
        self._send = send
        self._blame = blame
        self._code_by_algorithm = dict[str, str]()  # the visitor's code that registered each
        self._held_back: list[Sent] | None = None  # while this is a list, replies go into it and not to the page
        self.course = msgspec.json.decode((self._folder / "course.json").read_bytes(), type=Course)
        self.course.install(self._folder)
        self.session = Session(self._pass_on)
        self.session.greet(self.course.opening, self.course.load_plugins(self._folder))
        protect_registered()

    @property
    def explore(self) -> ExploreView:
        return cast(ExploreView, self.session.views["explore"])

    def open_quietly(self) -> list[Sent]:
        """Catch up with a page that has played the recorded opening. Return the replies, and do not send them."""
        replies = list[Sent]()
        self._held_back = replies
        self.session.receive(OPENING_REQUEST)
        while self._has_urgent_work():
            self.session.work()
        self._held_back = None
        self.explore.feed.serial = OPENING_SERIAL
        complete(self.explore.run.recording.reach(OPENING_ROUNDS))
        return replies

    def _has_urgent_work(self) -> bool:
        rank = self.session.rank
        return rank is not None and rank[0] != Urgency.IDLE

    def receive(self, text: str) -> None:
        """Take a request from the page, as JSON."""
        self.session.receive(msgspec.json.decode(text, type=Envelope))

    def work(self) -> bool:
        """Do a slice of the session's work, and tell whether there is more."""
        self.session.work()
        return self.session.rank is not None

    def run(self, code: str) -> str:
        """Register the editor's code. Return JSON: the `names` of its algorithms, or a mistake's `line` and `cause`."""
        for view in self.session.views.keys() & {"explore", "race"}:  # the earlier code is to print and say no more
            self.session.receive(Envelope(0, cast(Any, view), Stop()))
            self._send(encode([Sent(0, view, Notice())]))
        path = self._folder / EDITOR_FILE
        path.write_text(code, "utf-8")
        try:
            names = load(path)
        except Mistake as mistake:
            return _mistake_as_json(str(mistake))
        for name in names:
            self._code_by_algorithm[name] = code
        return json.dumps({"names": names})

    def _pass_on(self, replies: list[Sent]) -> None:
        if self._held_back is not None:
            self._held_back += replies
            return
        for _, _, reply in replies:
            if isinstance(reply, Link):
                self._add_code(reply)
            elif mistake := self._visitors_mistake(reply):
                self._blame(_mistake_as_json(mistake))
        self._send(encode(replies))

    def _add_code(self, link: Link) -> None:
        """Make a link to a run of the visitor's algorithm carry that algorithm's code."""
        if code := self._code_by_algorithm.get(self.explore.run.algorithm.name):
            compressed = zlib.compress(code.encode(), level=9)
            link.text += "&code=" + base64.urlsafe_b64encode(compressed).decode().rstrip("=")

    def _visitors_mistake(self, reply: object) -> str | None:
        """Return the message of a reply that reports a mistake in the editor's code."""
        in_the_editor = f"{EDITOR_FILE}, line"
        if isinstance(reply, Notice) and in_the_editor in reply.text:
            return reply.text
        if isinstance(reply, Outline) and reply.mistake:
            message = reply.mistake[0]
            if in_the_editor in message or self._code_by_algorithm:  # not every mistake in a run names a line
                return message
        return None


def _mistake_as_json(message: str) -> str:
    for error_name, advice in ADVICE.items():
        if error_name in message:
            message += advice
    if match := re.search(rf"{EDITOR_FILE}, line (\d+): (.*)", message):
        return json.dumps({"line": int(match[1]), "cause": match[2]})
    return json.dumps({"line": 0, "cause": message})
