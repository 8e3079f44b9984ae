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
    """Stands in for the page: it sends requests to a session of its own, and keeps the replies."""

    def __init__(self, data=None, k=None, view="explore", **options):
        assert data is None or view == "explore", "these data would be a notebook's, and reach only Explore"
        settings = None if data is None else Settings(k=k, data="own", own=given(data, **options))
        self.session = Session(self._receive, settings)
        self.name = view
        self.id = 0
        self.replies = []
        self.shown = {}  # the latest reply of each type, by the type's name
        self.at = None  # the run's serial number, the round and the phase that a page would be showing
        self.frame = None
        self.send(ask.OpenView())

    def _receive(self, replies):
        encode(replies)
        for _, _, reply in replies:
            self.replies.append(reply)
            kind = type(reply).__name__
            self.shown[kind] = reply
            if kind == "RunsReady":
                self.at = reply.serial, *reply.place
            if kind == "Frames":
                self.frame = reply.frames[0]

    def _has_work(self):
        rank = self.session.rank
        return bool(rank) and rank[0] != Urgency.IDLE

    def post(self, request):
        """Send a request without letting the session work on it. Gives the request's id."""
        self.id += 1
        text = msgspec.json.encode(ask.Envelope(self.id, self.name, request, self.at))
        self.session.receive(msgspec.json.decode(text, type=ask.Envelope))
        return self.id

    def send(self, *requests):
        """Send the requests, let the session finish them, and give the latest reply of each type."""
        for request in requests:
            self.post(request)
        while self._has_work():
            self.session.work()
        return self.shown

    def visit(self, view, **options):
        """Switch to the view of this name."""
        self.name = view
        return self.send(ask.OpenView(fresh=view not in self.session.views, **options))

    def set(self, **changes):
        """Change settings, as the form does."""
        return self.send(ask.ChangeSettings(changes))

    def go(self, round=LAST, phase=LAST):
        """Move to a step, by default the run's last, and give its frame."""
        serial = self.at[0]
        self.send(ask.RoundsWanted(serial, round))
        self.send(ask.FramesWanted(serial, [(0, min(round, len(self.view.run.recording) - 1), phase)]))
        self.at = serial, self.frame.round, self.frame.phase
        self.send(ask.StepsShown(serial, [self.at[1:]]))
        return self.frame

    def forward(self):
        """Move on by one step, and give its frame."""
        moment = self.view.moment
        if moment.ends_round:
            return self.go(moment.round + 1, 0)
        return self.go(moment.round, moment.phase + 1)

    def open(self, files):
        """Upload files, given as a dict from each name to its text or bytes."""
        contents = [content if isinstance(content, bytes) else content.encode() for content in files.values()]
        pieces = [ask.FilePiece(i, 0, name, content) for i, (name, content) in enumerate(zip(files, contents))]
        return self.send(*pieces, ask.OpenFiles())

    def take(self, what):
        """Give the text of the link, or the bytes of the download of this name."""
        if what == "link":
            return self.send(ask.LinkWanted()).pop("Link").text
        return self.send(ask.FileWanted(what)).pop("Download").content

    def place(self, point):
        """Convert a point of the data to the stage's coordinates."""
        return tuple(self.view.feed.view(point).tolist())

    @property
    def view(self):
        return self.session.views[self.name]

    @property
    def step(self):
        return self.view.moment.step

    @property
    def state(self):
        """Plain values that are equal when two clients are at the same step of the same run."""
        step = self.step
        return step.phase, step.trials, step.accepted, step.ci, step.sse, step.centroids.tolist(), step.labels.tolist()

    @property
    def notice(self):
        """The text of the latest notice, or None if it is empty."""
        return self.shown["Notice"].text or None
