"""Doing a visitor's work off the event loop, at the pace that their browser can paint."""

import math
from collections.abc import Callable
from threading import Condition, Thread
from time import monotonic

from .playhead import Goal, Playhead
from .recording import Kind
from .speeds import FRAME, SPEEDS, USUAL, watching

IN_FLIGHT = 10  # frames that may be on their way; more would make Pause lag
READ_AHEAD = 10.0  # seconds that may go into recording what nobody has asked to see yet

MOVES: dict[str, Callable[[Playhead], None]] = {
    "step": Playhead.step,
    "back": Playhead.back,
    "restart": lambda playhead: playhead.seek(0),
    "accepted": lambda playhead: playhead.head_for(Goal(math.inf, kind=Kind.ACCEPTED)),
    "successful": lambda playhead: playhead.head_for(Goal(math.inf, kind=Kind.SUCCESSFUL)),
    "finish": lambda playhead: playhead.head_for(Goal(math.inf)),
}


class Player:
    """Runs jobs in order, and moves the playhead between them, on a thread that lives only while there is work.

    `submit`, `settled` and `close` may be called from anywhere; the other methods are for jobs.
    """

    def __init__(self, show: Callable[[], None], fail: Callable[[Exception], None]) -> None:
        self.playhead: Playhead | None = None
        self.playing, self.speed = False, USUAL
        self.sent = self.painted = 0
        self._watched: int | None = None  # a round to play phase by phase, and then stop
        self._show, self._fail = show, fail
        self._jobs: list[Callable[[], object]] = []
        self._lock, self._working, self._busy, self._closed = Condition(), False, False, False
        self._due = self._shown = self._read_ahead = 0.0
        self._stale = False

    def submit(self, job: Callable[[], object]) -> None:
        with self._lock:
            self._jobs.append(job)
            self._lock.notify_all()
            if not self._working:
                self._working = True
                Thread(target=self._work, name="randomswap-player", daemon=True).start()

    def settled(self) -> Playhead:
        """The playhead, once the jobs so far are done."""
        with self._lock:
            self._lock.wait_for(lambda: not self._working or not (self._jobs or self._busy))
        if self.playhead is None:
            raise ValueError("there is no run: the explorer says why")
        return self.playhead

    def close(self) -> None:
        self._closed = True

    @property
    def moving(self) -> bool:
        return self.playing or bool(self.playhead and self.playhead.goal)

    def load(self, playhead: Playhead, play: bool = False, watch: bool = False) -> None:
        self.playhead, self.playing, self._stale = playhead, play or watch, True
        self._watched = playhead.round if watch else None
        self._due, self._read_ahead = monotonic() + 5 * FRAME, READ_AHEAD

    def command(self, name: str, value: float = 0.0) -> None:
        if name == "painted":
            self.painted = max(self.painted, int(value))
            return
        if (playhead := self.playhead) is None:
            return
        self._stale, self._due = True, 0.0
        if name == "show":
            return
        self._watched = None
        if name == "speed":
            self.speed = min(max(int(value), 0), len(SPEEDS) - 1)
            playhead.goal = None if self.playing else playhead.goal
            return
        self.playing, playhead.goal = name == "play", None
        if name == "cancel":
            self._read_ahead = 0.0
        if name == "seek":
            playhead.seek(value)
        elif name in MOVES:
            MOVES[name](playhead)
        elif self.playing and playhead.at_end:
            playhead.seek(0)

    def _work(self) -> None:
        while True:
            with self._lock:
                self._busy = False
                self._lock.notify_all()
                if self._closed or not (self._jobs or (wait := self._wait()) < math.inf):
                    self._working = False
                    return
                if not self._jobs:
                    self._lock.wait(wait)  # pyright: ignore[reportPossiblyUnboundVariable]
                jobs, self._jobs = self._jobs, []
                self._busy = bool(jobs)
            for job in [*jobs, self._advance]:
                try:
                    job()
                except Exception as error:  # the page must say so, and go on answering
                    self.playhead, self.playing = None if job == self._advance else self.playhead, False
                    self._fail(error)

    def _wait(self) -> float:
        """The seconds until there is something to do."""
        if (playhead := self.playhead) is None:
            return math.inf
        has_room = self.sent - self.painted < IN_FLIGHT
        if playhead.goal and has_room:
            return 0.0
        if self._read_ahead > 0 and not playhead.complete:  # at half pace while a browser on this machine may paint
            return min(max(self._due - monotonic(), 0.0), FRAME / 10) if self.playing else 0.0
        return max(self._due - monotonic(), 0.0) if self.playing and has_room else math.inf

    def _advance(self) -> None:
        if (playhead := self.playhead) is None:
            return
        now, has_room = monotonic(), self.sent - self.painted < IN_FLIGHT
        if self.playing and has_room and not playhead.goal and now >= self._due:
            pause = (list(SPEEDS.values())[self.speed] if self._watched is None else watching)(playhead)
            self._due, self._stale = max(self._due, now - FRAME) + pause, True
        if playhead.goal:
            while playhead.goal and not self._jobs and monotonic() < now + FRAME:
                playhead.pursue()
            playhead.catch_up()
            self._stale = True
        elif not self._stale and self._read_ahead > 0 and not playhead.complete:
            while not playhead.complete and monotonic() < now + FRAME / 10:
                playhead.record()
            self._read_ahead -= monotonic() - now
            self._stale = playhead.complete or (has_room and not self.playing and now > self._shown + 5 * FRAME)
        self.playing &= not playhead.at_end and playhead.judged != self._watched
        if self._stale:
            self._stale, self._shown, self.sent = False, monotonic(), self.sent + 1
            self._show()
