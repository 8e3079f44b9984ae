"""Starting servers, and using the page as a visitor does."""

import base64
import io
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from randomswap.explorer.views.component import BUNDLE

COMMAND = sys.executable, "-c", "from randomswap.explorer.cli import main; main()", "--no-browser"


@contextmanager
def serving(*command, cwd=None, port=0, **environment):
    """Run a command that ends in its port flag, and give its origin once it listens."""
    with socket.create_server(("127.0.0.1", port)) as probe:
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


@contextmanager
def hosting(folder, handler=SimpleHTTPRequestHandler):
    """Serve a folder as a static site. Gives its origin, and a growing list of the requests that it has had."""
    asked = []

    class Handler(handler):
        def log_message(self, *_):
            asked.append(self.requestline)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://localhost:{server.server_port}", asked
        finally:
            server.shutdown()


def five_clusters(d):
    """Make 99 points in d dimensions, for a file that opens with k = 5."""
    random = np.random.default_rng(1)
    return 20.0 * np.arange(99)[:, None] % 100 + random.normal(size=(99, d))


def on_screen(points, size, places=None):
    """Find the pixels at which a stage of this size draws the points, or other places among them."""
    size = np.array(size)
    low = points.min(axis=0)
    high = points.max(axis=0)
    # Both axes have one scale, and the box of the points is in the middle.
    scale = ((size - min(64, 0.12 * size[1])) / (high - low)).min()
    if places is None:
        places = points
    return size / 2 + (places - (low + high) / 2) * scale * (1, -1)


class View:
    """A page, or a part of one, whose controls are found by the names that a visitor sees."""

    def __init__(self, root):
        self.root = root

    def started(self):
        """Wait until the first step is shown."""
        expect(self.value("caption").first).to_contain_text("Start.", timeout=180_000)  # it may have to compile
        return self

    def value(self, name):
        """Find the visible element with this `data-value` mark."""
        return self.root.locator(f"[data-value={name}]:visible")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.root.get_by_label(label, exact=True).filter(visible=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def choose(self, label, value):
        """Pick an option of a list by its text, or type a number into a field."""
        if isinstance(value, str):
            self.field(label).select_option(label=value)
        else:
            self.field(label).fill(str(value))
            self.field(label).press("Enter")

    def says(self, text):
        """Expect the text in the caption of the step."""
        expect(self.value("caption").first).to_contain_text(text)

    def shows(self, text):
        """Expect the text to be visible anywhere in the view."""
        expect(self.root.get_by_text(text).filter(visible=True).first).to_be_visible()

    def canvas(self, name):
        """Read the RGBA pixels of a canvas, after the next paint."""
        read = "async c => (await new Promise(requestAnimationFrame), c.toDataURL())"
        url = self.root.locator(f"canvas.{name}:visible").first.evaluate(read)
        return np.array(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))).astype(int)

    def chart(self, name):
        """Read the data of each kind of mark in this view's chart. Other views have charts of the same name."""
        boxes = self.root.locator(".plot:visible")
        read = """([boxes, name]) => {
            const own = (view) => view.model.name === name && boxes.some((box) => box.contains(view.el));
            const marks = globalThis.Bokeh?.index.roots.find(own)?.model.renderers;
            return marks && Object.fromEntries(marks.map((mark) => [mark.name, mark.data_source.data]));
        }"""
        return boxes.page.wait_for_function(read, arg=[boxes.element_handles(), name]).json_value()


class Visitor(View):
    """A browser tab of its own. Its errors, and any request that would leave this machine, are kept in `faults`."""

    def __init__(self, browser, url, size=(1366, 768), **options):
        self.page = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options).new_page()
        self.faults = []
        super().__init__(self.page)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note_error)
        self.page.route(lambda url: not url.startswith(("http://localhost:", "file:", "blob:", "data:")), self._refuse)
        self.page.goto(url)

    def spot(self, points, point):
        """Find where on the page the stage draws a point of a 2-D set."""
        box = self.page.locator("canvas.marks:visible").bounding_box()
        return (on_screen(points, (box["width"], box["height"]), point) + (box["x"], box["y"])).tolist()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def evaluate(self, function, argument):
        """Call `function(module, argument)` on the page's bundle."""
        load = "await import(URL.createObjectURL(new Blob([code], {type: 'text/javascript'})))"
        call = f"async ([code, argument]) => ({function})({load}, argument)"
        return self.page.evaluate(call, [BUNDLE.read_text("utf-8"), argument])

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        self.page.mouse.up()

    def open(self, *paths, button="Open a file"):
        """Press the button, and give the files to the file chooser."""
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files(paths)

    def open_five_clusters(self, path, d=2):
        """Write `five_clusters` to the path, and take that file through the preview to the stage."""
        np.savetxt(path, five_clusters(d), delimiter="," if path.suffix == ".csv" else " ")
        self.open(path)
        self.press("Use these data")
        self.says("With 5 centroids")
        return path

    def download(self, button):
        """Press a button of the share dialog, and give the path of the file that it downloads."""
        self.press("Save or share")
        with self.page.expect_download(timeout=90_000) as download:
            self.press(button)
        self.press("Close")
        return download.value.path()

    def _note_error(self, message):
        if message.type == "error":
            self.faults.append(f"{message.text} {message.location}")

    def _refuse(self, route):
        self.faults.append(f"outside request: {route.request.url}")
        route.abort()
