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
from ..algorithms.plugins import load
from ..messages.encoding import encode
from ..messages.replies import Link, Notice, Outline
from ..messages.requests import Envelope, OpenView, Stop
from ..runs.long_work import complete
from ..session.explore import ExploreView
from ..session.scheduler import Sent, Urgency
from ..session.session import Session
from .course import ONLY_NUMPY, Course

ROUNDS, SERIAL = 98, 1  # of the opening run, whose frames are recorded beforehand
OPENING = Envelope(1, "explore", OpenView())
FILE = "mine.py"
ADVICE = {"ModuleNotFoundError": f". The {ONLY_NUMPY}", "EOFError": ". Use an option in place of input()"}


class WorkerHost:
    def __init__(self, folder: str, send: Callable[[bytes], object], blame: Callable[[str], object]) -> None:
        """`blame` is told of each mistake in the visitor's code, as `_described` has it."""
        self._folder = Path(folder)
        self._send = send
        self._blame = blame
        self._codes = dict[str, str]()  # by algorithm: the visitor's code that it came from
        self.course = msgspec.json.decode((self._folder / "course.json").read_bytes(), type=Course)
        self.course.install(self._folder)
        self.kept: list[Sent] | None = None  # replies that are not to be sent
        self.session = Session(self._pass_on)
        self.session.greet(self.course.opening, self.course.load_plugins(self._folder))

    @property
    def explore(self) -> ExploreView:
        return cast(ExploreView, self.session.views["explore"])

    def open_quietly(self) -> list[Sent]:
        """Come to where a page is that has played the recorded opening. Gives the replies that it has had."""
        self.kept = replies = []
        self.session.receive(OPENING)
        while (rank := self.session.rank) and rank[0] != Urgency.IDLE:
            self.session.work()
        self.kept = None
        self.explore.feed.serial = SERIAL
        complete(self.explore.run.recording.reach(ROUNDS))
        return replies

    def receive(self, text: str) -> None:
        self.session.receive(msgspec.json.decode(text, type=Envelope))

    def work(self) -> bool:
        """Whether there is more."""
        self.session.work()
        return self.session.rank is not None

    def run(self, code: str) -> str:
        """Register the editor's code. Gives the names of its algorithms, or its mistake, as JSON."""
        for name in self.session.views.keys() & {"explore", "race"}:  # the earlier code is to print and say no more
            self.session.receive(Envelope(0, cast(Any, name), Stop()))
            self._send(encode([Sent(0, name, Notice())]))
        (path := self._folder / FILE).write_text(code, "utf-8")
        try:
            self._codes |= dict.fromkeys(names := load(path), code)
        except Mistake as mistake:
            return _described(str(mistake))
        return json.dumps({"names": names})

    def _pass_on(self, replies: list[Sent]) -> None:
        if self.kept is not None:
            self.kept += replies
            return
        for _, _, reply in replies:
            if isinstance(reply, Link) and (code := self._codes.get(self.explore.run.algorithm.name)):
                reply.text += "&code=" + base64.urlsafe_b64encode(zlib.compress(code.encode(), 9)).decode().rstrip("=")
            text = (
                reply.text
                if isinstance(reply, Notice)
                else reply.mistake[0]
                if isinstance(reply, Outline) and reply.mistake
                else ""
            )
            if f"{FILE}, line" in text or (text and isinstance(reply, Outline) and self._codes):
                self._blame(_described(text))
        self._send(encode(replies))


def _described(mistake: str) -> str:
    mistake += "".join(advice for sign, advice in ADVICE.items() if sign in mistake)
    found = re.search(rf"{FILE}, line (\d+): (.*)", mistake)
    return json.dumps({"line": int(found[1]), "cause": found[2]} if found else {"line": 0, "cause": mistake})
