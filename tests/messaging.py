"""Using the Explore view through its messages, without a browser."""

import base64

from randomswap.explorer import Explorer


class Session:
    def __init__(self, *arguments, **options):
        self.explorer = Explorer(*arguments, **options)
        self.view, self.shown = self.explorer._view, {}
        self.view._post = self.shown.update
        self.view.player.settled()

    def send(self, name, value=None):
        """Gives all that the page shows afterwards."""
        self.view.receive(name, value)
        while True:
            self.view.receive("painted", self.view.player.sent)
            if not self.view.player.settled().goal:
                return self.shown

    def open(self, files, purpose="open"):
        for i, (name, content) in enumerate(files.items()):
            data = base64.b64encode(content if isinstance(content, bytes) else content.encode()).decode()
            self.send("piece", {"file": i, "offset": 0, "name": name, "data": data})
        return self.send(purpose)

    def take(self, what):
        shown = self.send("take", what)
        return shown.pop("link")["text"] if what == "link" else shown.pop("download")["content"]

    def place(self, point):
        return self.view.lanes[0].source.projection(point).tolist()

    @property
    def step(self):
        return self.explorer.step

    @property
    def state(self):
        step = self.step
        return step.phase, step.trials, step.accepted, step.ci, step.sse, step.centroids.tolist(), step.labels.tolist()

    @property
    def notice(self):
        return (self.shown.get("notice") or {}).get("text")
