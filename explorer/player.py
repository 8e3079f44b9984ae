"""Doing a visitor's work off the event loop, at the pace that their browser can paint."""

import math
from collections.abc import Callable
from functools import partial
from threading import Condition, Thread
from time import monotonic, thread_time

from . import turns
from .playhead import LAST, Goal, Playhead
from .recording import Kind
from .speeds import FRAME, SPEEDS, USUAL, watching

IN_FLIGHT = 10  # frames that may be on their way; more would make Pause lag
RATION = 0.01  # of a processor, with which a visitor may always play on, however long the queue is
LINGER = 2.0  # seconds for which an idle thread waits for the next click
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
        self._until: tuple[int, int] | None = None  # a round and phase to stop playing at
        self._slowly = False  # phase by phase, whatever the speed
        self._show, self._fail = show, fail
        self._jobs: list[Callable[[], object]] = []
        self._lock, self._working, self._busy, self._closed = Condition(), False, False, False
        self._due = self._shown = self._read_ahead = self._ahead = self._turn = self._ration = 0.0
        self._stale = False
        self._cost = 0.0  # the seconds that its dearer frames have lately taken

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
        with self._lock:
            self._closed = True
            self._lock.notify_all()

    @property
    def moving(self) -> bool:
        return self.playing or bool(self.playhead and self.playhead.goal)

    def load(self, playhead: Playhead, play: bool = False, watch: bool = False) -> None:
        self.playhead, self.playing, self._stale = playhead, play or watch, True
        self._until, self._slowly = (playhead.round, LAST) if watch else None, watch
        self._due, self._read_ahead = monotonic() + 5 * FRAME, READ_AHEAD

    def play_until(self, place: tuple[int, int]) -> None:
        self.playing, self._until = True, place

    def command(self, name: str, value: float = 0.0) -> None:
        if name == "painted":
            self.painted = max(self.painted, int(value))
            return
        if (playhead := self.playhead) is None:
            return
        self._stale, self._due = True, 0.0
        if name == "show":
            return
        self._slowly = False
        if name == "speed":
            self.speed = min(max(int(value), 0), len(SPEEDS) - 1)
            playhead.goal = None if self.playing else playhead.goal
            return
        self.playing, self._until, playhead.goal = name == "play", None, None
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
                wait = 0.0 if self._jobs or self._closed else self._wait()
                if wait:
                    self._lock.wait(LINGER if wait == math.inf else wait)
                if self._closed or (wait == math.inf and not self._jobs):
                    self._working = False
                    return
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
        times = [self._ahead] if self._read_ahead > 0 and not playhead.complete and not playhead.goal else []
        if self.moving and self.sent - self.painted < IN_FLIGHT:
            times.append(min(self._turn, self._ration) if playhead.goal else self._due)
        return max(min(times, default=math.inf) - monotonic(), 0.0)

    def _advance(self) -> None:
        if (playhead := self.playhead) is None:
            return
        now, has_room = monotonic(), self.sent - self.painted < IN_FLIGHT
        if self.playing and has_room and not playhead.goal and now >= self._due:
            if self._cost < turns.LIGHT and not self._stale:  # the answer to a click does not wait in line
                turns.in_line(partial(self._play_on, playhead))
            else:
                self._play_on(playhead)
            return
        if playhead.goal and has_room and now >= min(self._turn, self._ration):
            self._take_turn(playhead.pursue, lambda: bool(playhead.goal))
            if not playhead.goal or monotonic() > self._shown + FRAME:
                playhead.catch_up()
                self._stale = True
        elif not (self._stale or playhead.goal or playhead.complete) and self._read_ahead > 0 and now >= self._ahead:
            self._ahead = now + 3 * FRAME
            if turns.is_quiet():
                self._read_ahead -= (spent := self._take_turn(playhead.record, lambda: not playhead.complete))
                self._ahead = self._turn + spent * self.playing  # at half pace while a browser may need to paint
                self._stale = not self.playing and (playhead.complete or (has_room and now > self._shown + 5 * FRAME))
        self._send(playhead, thread_time())

    def _play_on(self, playhead: Playhead) -> None:
        now, began = monotonic(), thread_time()
        pause = (watching if self._slowly else list(SPEEDS.values())[self.speed])(playhead)
        self._due, self._stale = max(self._due, now - FRAME) + pause, self._stale or not playhead.goal
        self._send(playhead, began)

    def _send(self, playhead: Playhead, began: float) -> None:
        """Stop where the playing should, and show what is new. Work on that frame `began` at this thread's time."""
        if (until := self._until) and (playhead.judged >= until[0] or (playhead.round, playhead.phase) >= until):
            playhead.go(*until)
            playhead.furthest, self.playing, self._until = max(playhead.judged, 0), False, None
        self.playing &= not playhead.at_end
        if self._stale:
            self._stale, self._shown, self.sent = False, monotonic(), self.sent + 1
            self._show()
            self._cost = max(spent := thread_time() - began, 0.8 * self._cost)
            self._due = max(self._due, turns.charge_frame(spent))

    def _take_turn(self, work: Callable[[], None], wanted: Callable[[], bool]) -> float:
        now, began = monotonic(), thread_time()
        while wanted() and not self._jobs and monotonic() < now + turns.TURN:
            work()
        spent = thread_time() - began
        if now < self._turn:
            self._ration = max(self._ration, now - turns.TURN / RATION) + spent / RATION
            turns.charge(spent)
        else:
            self._turn = turns.charge(spent)
        return spent
