"""The server of the `randomswap` command, for this machine or for a room."""

import gc
import mimetypes
import os
import re
import sys
import webbrowser
from pathlib import Path

import panel as pn
from bokeh.server.server import BaseServer
from bokeh.server.tornado import BokehTornado
from panel.io.application import build_applications
from panel.io.server import get_static_routes
from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets
from tornado.web import ErrorHandler, RequestHandler
from tornado.websocket import WebSocketHandler

from ...datasets import limits
from ..algorithms.plugins import Plugins
from ..lessons import reading
from ..messages.requests import Envelope, OpenView
from . import page
from .component import Host

ROOM_MEGABYTES = 20
ROOM_CELLS = 4_000_000
ROOM_PIXELS = 50_000_000
ROOM_VISITORS = 100
ROOM_MEMORY = 250, 2000  # MB for one visitor, and for all
GRACE = 5000  # milliseconds for which a session without a browser is kept
PATIENCE = 7 * 24 * 3600  # seconds that a page may take to load


class _Application(BokehTornado):
    def log_request(self, handler: RequestHandler) -> None:
        """Bokeh writes a message in parts, and each would wait 40 ms for the receipt of the one before."""
        super().log_request(handler)
        if isinstance(handler, WebSocketHandler):  # later, since Tornado is about to switch that back
            IOLoop.current().call_later(0.01, lambda: handler.ws_connection and handler.set_nodelay(True))


def serve(port: int, show: bool, room: list[str], lessons: Path | None, plugins: list[Path]) -> None:
    """`room` holds the names or addresses by which other machines will ask for this one."""
    if missing := [path for path in plugins if not path.is_file()]:
        raise ValueError(f"there is no file {missing[0]}")
    page.plugins = Plugins(plugins)
    for mistake in page.plugins.refreshed()[1]:
        print(f"{mistake}. Mend it, and reload the page.", file=sys.stderr, flush=True)
    if lessons:
        reading.lessons(lessons)
        os.environ["RANDOMSWAP_LESSONS"] = str(lessons.resolve())
    server = listening(port, room)
    names = " and ".join(f"http://{name}:{port}" for name in room)
    print(f"Open to the network, at {names}" if room else f"The explorer is at http://localhost:{port}", flush=True)
    Host().receive(Envelope(0, "explore", OpenView()))  # so that the first visitor finds the kernels loaded
    gc.freeze()  # Panel collects garbage after each visit, and need not go through the libraries
    gc.set_threshold(20_000)  # frames come and go by the thousand, and hold no cycles
    sys.setswitchinterval(0.001)  # the event loop must win back the GIL after each part of a message
    server.start()
    if show:
        server.io_loop.add_callback(webbrowser.open, f"http://localhost:{port}")
    server.io_loop.start()


def listening(port: int, room: list[str]) -> BaseServer:
    if not all(re.fullmatch(r"[\w.-]+", name) for name in room):
        raise ValueError("--room takes this machine's name or IPv4 address alone, such as 192.168.1.20")
    if room:
        limits.MEGABYTES = ROOM_MEGABYTES
        limits.CELLS = ROOM_CELLS
        limits.PIXELS = ROOM_PIXELS
        limits.MEMORY, limits.ALL_MEMORY = ROOM_MEMORY
        limits.SAVED_MEGABYTES = ROOM_MEGABYTES
        page.capacity = ROOM_VISITORS
    mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say text/plain, which no browser runs
    names = ["localhost", "127.0.0.1", *(name.encode("idna").decode().lower() for name in room)]
    application = _Application(
        build_applications({"/": str(Path(__file__).parents[1] / "app.py")}),
        extra_websocket_origins=[f"{name}:{port}" for name in names],
        extra_patterns=get_static_routes({}),
        unused_session_lifetime_milliseconds=GRACE,
        check_unused_sessions_milliseconds=GRACE // 2,
        session_token_expiration=PATIENCE,
        ico_path=str(Path(pn.__file__).parent / "dist" / "images" / "favicon.ico"),
    )
    # Tornado trusts a socket whose Origin is its Host, so any name that resolves to this machine would be served.
    others = rf"(?!(?:{'|'.join(map(re.escape, names))})$).*"
    application.add_handlers(others, [(".*", ErrorHandler, {"status_code": 403})])
    (http := HTTPServer(application)).add_sockets(bind_sockets(port, "0.0.0.0" if room else "localhost"))
    return BaseServer(IOLoop.current(), application, http)
