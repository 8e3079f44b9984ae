"""Starting servers, and using the page as a visitor does."""

import base64
import io
import os
import socket
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from PIL import Image
from playwright.sync_api import expect


@contextmanager
def serving(*command, cwd=None, **environment):
    """Run a command that ends in its port flag, and give its origin once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen([*command, str(port)], cwd=cwd, env=os.environ | environment)
    try:
        while True:
            assert server.poll() is None, "the server ended"
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://localhost:{port}"
    finally:
        server.terminate()
        server.wait()


class View:
    def __init__(self, root):
        self.root = root

    def started(self):
        expect(self.value("caption").first).to_contain_text("Start.", timeout=180_000)  # it may have to compile
        return self

    def value(self, name):
        return self.root.locator(f"[data-value={name}]:visible")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.root.get_by_label(label, exact=True).filter(visible=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def choose(self, label, value):
        if isinstance(value, str):
            self.field(label).select_option(label=value)
        else:
            self.field(label).fill(str(value))
            self.field(label).press("Enter")

    def says(self, text):
        expect(self.value("caption").first).to_contain_text(text)

    def shows(self, text):
        expect(self.root.get_by_text(text).filter(visible=True).first).to_be_visible()

    def canvas(self, name):
        """Its RGBA pixels, after the next paint."""
        read = "async c => (await new Promise(requestAnimationFrame), c.toDataURL())"
        url = self.root.locator(f"canvas.{name}:visible").first.evaluate(read)
        return np.array(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))).astype(int)


class Visitor(View):
    def __init__(self, browser, url, size=(1366, 768), **options):
        self.page = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options).new_page()
        self.faults = []
        super().__init__(self.page)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on(
            "console", lambda note: note.type == "error" and self.faults.append(f"{note.text} {note.location}")
        )
        self.page.route(lambda url: not url.startswith("http://localhost:"), self._refuse)
        self.page.goto(url)

    def _refuse(self, route):
        self.faults.append(f"outside request: {route.request.url}")
        route.abort()
