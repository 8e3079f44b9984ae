"""Recording the replies that a site plays while its Python loads.

This runs as a process of its own, since installing a course changes the limits and the catalogue for good.
"""

import sys
from pathlib import Path

from msgspec import structs

from ..messages.encoding import encode
from ..messages.frames import batch
from ..messages.outline import outline
from ..messages.replies import Frames, Notice, Outline, RunsReady
from ..runs.recording import Place, Recording
from ..session.scheduler import Sent
from .host import OPENING_REQUEST, OPENING_ROUNDS, OPENING_SERIAL, WorkerHost

MOST_FRAMES = 800  # the player keeps no more
MOST_LABELS = 5_000_000  # in all frames together, for the size of the file


def record_replies(folder: str) -> bytes:
    """Open the course in `folder` as a visitor would, and return the encoded replies with the first frames."""
    host = WorkerHost(folder, print, print)
    replies = []
    for _, _, reply in host.open_quietly():
        if isinstance(reply, Notice) and reply.text and not reply.busy:
            raise SystemExit(reply.text)
        if isinstance(reply, RunsReady):
            replies.append(structs.replace(reply, serial=OPENING_SERIAL))
        elif not isinstance(reply, Outline | Frames):  # those are made below, for the recorded rounds
            replies.append(reply)

    [painter] = host.explore.feed.painters
    recording = host.explore.run.recording
    places = _first_places(recording, most=min(MOST_FRAMES, MOST_LABELS // len(painter.view.points)))
    last_round, _ = places[-1]
    so_far = outline(OPENING_SERIAL, 0, recording, 0, last_round)
    replies.append(structs.replace(so_far, end=None, wait=None))  # Python will go on from there
    replies.append(Frames(OPENING_SERIAL, 0, batch([painter.frame(*place) for place in places])))
    return encode([Sent(OPENING_REQUEST.id, OPENING_REQUEST.view, reply) for reply in replies])


def _first_places(recording: Recording, most: int) -> list[Place]:
    """Return the steps of the first round, and of each further opening round that fits within `most` steps."""
    places = []
    for round in range(min(OPENING_ROUNDS + 1, len(recording))):
        steps = recording.count(round)
        if not places or len(places) + steps <= most:
            places += [(round, phase) for phase in range(steps)]
    return places


if __name__ == "__main__":
    course_folder, output = sys.argv[1:]
    Path(output).write_bytes(record_replies(course_folder))
