"""Using a session through its messages, with neither Panel nor a browser."""

import msgspec

from randomswap.explorer.messages import requests as ask
from randomswap.explorer.messages.encoding import encode
from randomswap.explorer.runs.loading import given
from randomswap.explorer.runs.recording import LAST
from randomswap.explorer.session.scheduler import Urgency
from randomswap.explorer.session.session import Session
from randomswap.explorer.settings.declarations import Settings


class Client:
    def __init__(self, data=None, k=None, view="explore", **options):
        settings = None if data is None else Settings(k=k, data="own", own=given(data, **options))
        self.session = Session(self._receive, settings)
        self.name = view
        self.id = 0
        self.replies, self.shown = [], {}  # all of them, and the latest of each type
        self.at = self.frame = None
        self.send(ask.OpenView())

    def _receive(self, replies):
        encode(replies)
        for _, _, reply in replies:
            self.replies.append(reply)
            self.shown[kind := type(reply).__name__] = reply
            if kind == "RunsReady":
                self.at = reply.serial, *reply.place
            if kind == "Frames":
                self.frame = reply.frames[0]

    def post(self, request):
        """Send, and do no work yet. Gives the request's id."""
        self.id += 1
        text = msgspec.json.encode(ask.Envelope(self.id, self.name, request, self.at))
        self.session.receive(msgspec.json.decode(text, type=ask.Envelope))
        return self.id

    def send(self, *requests):
        """Gives the latest replies, once all that was asked for is done."""
        for request in requests:
            self.post(request)
        while (rank := self.session.rank) and rank[0] != Urgency.IDLE:
            self.session.work()
        return self.shown

    def visit(self, view, **options):
        self.name = view
        return self.send(ask.OpenView(fresh=view not in self.session.views, **options))

    def set(self, **changes):
        return self.send(ask.ChangeSettings(changes))

    def go(self, round=LAST, phase=LAST):
        """Gives the frame there."""
        serial = self.at[0]
        self.send(ask.RoundsWanted(serial, round))
        self.send(ask.FramesWanted(serial, [(0, min(round, len(self.view.run.recording) - 1), phase)]))
        self.at = serial, self.frame.round, self.frame.phase
        self.send(ask.StepsShown(serial, [self.at[1:]]))
        return self.frame

    def forward(self):
        moment = self.view.moment
        return self.go(moment.round + 1, 0) if moment.ends_round else self.go(moment.round, moment.phase + 1)

    def open(self, files):
        contents = [content if isinstance(content, bytes) else content.encode() for content in files.values()]
        return self.send(*(ask.FilePiece(i, 0, *file) for i, file in enumerate(zip(files, contents))), ask.OpenFiles())

    def take(self, what):
        if what == "link":
            return self.send(ask.LinkWanted()).pop("Link").text
        return self.send(ask.FileWanted(what)).pop("Download").content

    def place(self, point):
        return tuple(self.view.feed.view(point).tolist())

    @property
    def view(self):
        return self.session.views[self.name]

    @property
    def step(self):
        return self.view.moment.step

    @property
    def state(self):
        step = self.step
        return step.phase, step.trials, step.accepted, step.ci, step.sse, step.centroids.tolist(), step.labels.tolist()

    @property
    def notice(self):
        return self.shown["Notice"].text or None
