"""What a browser's player gets of the runs that it shows: their outlines, and the frames that it asks for."""

import math
import random
from contextlib import suppress
from time import monotonic

from ...datasets import limits
from ..algorithms.run import AlgorithmRun
from ..messages.frames import Frame, batch
from ..messages.outline import outline
from ..messages.replies import Frames
from ..runs import memory
from ..runs.long_work import SLICE
from ..runs.projection import Projection
from ..runs.recording import ADVICE, LAST, Recording
from . import run_cache
from .view import Replies

# All in seconds.
READ_AHEAD = 10.0  # that may go into recording what nobody has asked to see yet
OUTLINE_INTERVAL = 0.08  # between outlines, while the player waits for rounds
READ_AHEAD_OUTLINE_INTERVAL = 0.4  # and while it does not
BATCH_INTERVAL = 20 * SLICE  # between batches of frames, after the first


class PlayerFeed:
    """Supplies a player with some runs, seen in one projection. Other runs or another projection need a new feed."""

    def __init__(self, runs: list[AlgorithmRun], view: Projection) -> None:
        self.serial = random.getrandbits(31)  # random, so that a player cannot take an earlier server's for it
        self.painters = [run_cache.painter_of(run, view) for run in runs]
        self.view = view
        self._recordings = [run.recording for run in runs]
        self._rounds_sent = [0] * len(runs)

    def outlines(self) -> Replies:
        """Yield each run's outline of the rounds that have been recorded and not yet sent."""
        for index, recording in enumerate(self._recordings):
            new_rounds = outline(self.serial, index, recording, self._rounds_sent[index])
            yield new_rounds
            self._rounds_sent[index] += len(new_rounds.kinds)

    def record(self, last: int, interval: float = OUTLINE_INTERVAL, most_seconds: float = math.inf) -> Replies:
        """Record all runs abreast up to round `last`, and send their outlines after each `interval` of work."""
        spent = 0.0
        spent_at_last_outline = 0.0
        while spent < most_seconds:
            recording = self._furthest_behind(last)
            if recording is None:
                break
            seconds_before = recording.seconds
            try:
                memory.check(sum(each.size for each in self._recordings), ADVICE)
                recording.extend()
                yield
            except limits.Exceeded:
                yield from self.outlines()  # what has been recorded can still be played
                raise
            spent = spent + recording.seconds - seconds_before
            if spent > spent_at_last_outline + interval:
                spent_at_last_outline = spent
                yield from self.outlines()
        yield from self.outlines()

    def _furthest_behind(self, last: int) -> Recording | None:
        """Return the shortest of the recordings that have reached neither round `last` nor their end."""
        behind = [recording for recording in self._recordings if len(recording) <= last and not recording.complete]
        return min(behind, key=len, default=None)

    def read_ahead(self) -> Replies:
        """Record rounds that nobody has asked for yet."""
        with suppress(limits.Exceeded):  # time enough to say so when those rounds are wanted
            yield from self.record(LAST, READ_AHEAD_OUTLINE_INTERVAL, READ_AHEAD)

    def frames(self, places: list[tuple[int, int, int]]) -> Replies:
        """Yield the frames at these places, each of which is a run's index, a round and a phase.

        They go in one batch for each run if they are quick to make. Otherwise the first do not wait for the rest.
        """
        unsent: list[list[Frame]] = [[] for _ in self.painters]
        deadline = monotonic() + SLICE
        for made, (index, round, phase) in enumerate(places, 1):
            if index >= len(self.painters) or round >= len(self._recordings[index]):
                raise ValueError("that step has not been recorded")
            unsent[index].append(run_cache.frame_of(self.painters[index], round, phase))
            is_last = made == len(places)
            has_one_for_each_run = made >= len(self.painters)
            if is_last or (has_one_for_each_run and monotonic() > deadline):
                yield from self._batches(unsent)
                unsent = [[] for _ in self.painters]
                deadline = monotonic() + BATCH_INTERVAL
            if not is_last:
                yield

    def _batches(self, frames_by_run: list[list[Frame]]) -> Replies:
        for index, frames in enumerate(frames_by_run):
            if frames:
                yield Frames(self.serial, index, batch(frames))
