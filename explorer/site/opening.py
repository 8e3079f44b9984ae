"""Writes the replies that a site plays while its Python loads. A process of its own, since a course changes limits."""

import sys
from pathlib import Path

from msgspec import structs

from ..messages.encoding import encode
from ..messages.frames import batch
from ..messages.outline import outline
from ..messages.replies import Frames, Notice, Outline, RunsReady
from ..session.scheduler import Sent
from .host import OPENING, ROUNDS, SERIAL, WorkerHost

MOST_FRAMES, MOST_LABELS = 800, 5_000_000  # the player keeps no more; and for the size of the file


def recorded(folder: str) -> bytes:
    host = WorkerHost(folder, print, print)
    replies = [sent.reply for sent in host.open_quietly()]
    if said := [reply.text for reply in replies if isinstance(reply, Notice) and reply.text and not reply.busy]:
        raise SystemExit(said[0])
    [painter] = host.explore.feed.painters
    recording = host.explore.run.recording
    most = min(MOST_FRAMES, MOST_LABELS // len(painter.view.points))
    places = []
    for round in range(min(ROUNDS + 1, len(recording))):
        if not places or len(places) + recording.count(round) <= most:
            places += [(round, phase) for phase in range(recording.count(round))]
    replies = [
        structs.replace(reply, serial=SERIAL) if isinstance(reply, RunsReady) else reply
        for reply in replies
        if not isinstance(reply, Outline | Frames)
    ]
    so_far = outline(SERIAL, 0, recording, 0, places[-1][0])
    replies.append(structs.replace(so_far, end=None, wait=None))  # Python will go on from there
    replies.append(Frames(SERIAL, 0, batch([painter.frame(*place) for place in places])))
    return encode([Sent(OPENING.id, OPENING.view, reply) for reply in replies])


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(recorded(sys.argv[1]))
