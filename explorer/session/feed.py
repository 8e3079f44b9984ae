"""What a browser's player gets of the runs that it shows: their outlines, and the frames that it asks for."""

import math
import random
from contextlib import suppress
from time import monotonic

from ...datasets import limits
from ..algorithms.run import AlgorithmRun
from ..messages.frames import batch
from ..messages.outline import outline
from ..messages.replies import Frames
from ..runs import memory
from ..runs.long_work import SLICE
from ..runs.projection import Projection
from ..runs.recording import ADVICE, LAST
from . import shared
from .view import Replies

READ_AHEAD = 10.0  # seconds that may go into recording what nobody has asked to see yet


class Feed:
    def __init__(self, runs: list[AlgorithmRun], view: Projection) -> None:
        self.serial = random.getrandbits(31)  # so that a player cannot mistake one of an earlier server for it
        self.painters = [shared.painter_of(run, view) for run in runs]
        self.view = view
        self._recordings = [run.recording for run in runs]
        self._sent = [0] * len(runs)

    def outlines(self) -> Replies:
        """Of the rounds that have not been sent."""
        for i, recording in enumerate(self._recordings):
            yield (news := outline(self.serial, i, recording, self._sent[i]))
            self._sent[i] += len(news.kinds)

    def record(self, last: int, every: float = 0.08, most: float = math.inf) -> Replies:
        """All runs together, round by round, for `most` seconds of work. Outlines go out `every` so many."""
        spent = told = 0.0
        while spent < most and (behind := [r for r in self._recordings if len(r) <= last and not r.complete]):
            before = (recording := min(behind, key=len)).seconds
            try:
                memory.check(sum(one.size for one in self._recordings), ADVICE)
                yield recording.extend()
            except limits.Exceeded:
                yield from self.outlines()  # what has been recorded can still be played
                raise
            if (spent := spent + recording.seconds - before) > told + every:
                told = spent
                yield from self.outlines()
        yield from self.outlines()

    def read_ahead(self) -> Replies:
        with suppress(limits.Exceeded):  # time enough to say so when those rounds are wanted
            yield from self.record(LAST, 0.4, READ_AHEAD)

    def frames(self, places: list[tuple[int, int, int]]) -> Replies:
        """In one batch if they are quick to make. Else the first ones do not wait for the rest."""
        made = [[] for _ in self.painters]
        due = monotonic() + SLICE
        for count, (i, round, phase) in enumerate(places, 1):
            if i >= len(made) or round >= len(self._recordings[i]):
                raise ValueError("that step has not been recorded")
            made[i].append(shared.frame_of(self.painters[i], round, phase))
            if count == len(places) or (count >= len(made) and monotonic() > due):
                yield from (Frames(self.serial, i, batch(frames)) for i, frames in enumerate(made) if frames)
                made = [[] for _ in made]
                due = monotonic() + 20 * SLICE
            if count < len(places):
                yield
