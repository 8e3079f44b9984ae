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

# The limits of a server that is open to a room.
ROOM_MEGABYTES = 20  # of a file
ROOM_CELLS = 4_000_000  # of a table
ROOM_PIXELS = 50_000_000  # of an image
ROOM_VISITORS = 100
ROOM_MEMORY = 250  # MB for one visitor
ROOM_ALL_MEMORY = 2000  # MB for all of them

GRACE = 5000  # milliseconds for which a session without a browser is kept
PATIENCE = 7 * 24 * 3600  # seconds that a page may take to load


class _Application(BokehTornado):
    """Bokeh's application, with websockets that send each part of a message at once.

    Otherwise each part would wait 40 ms for the receipt of the one before.
    """

    def log_request(self, handler: RequestHandler) -> None:
        super().log_request(handler)
        if not isinstance(handler, WebSocketHandler):
            return

        def send_without_delay() -> None:
            if handler.ws_connection:
                handler.set_nodelay(True)

        IOLoop.current().call_later(0.01, send_without_delay)  # later, since Tornado is about to switch that back


def serve(port: int, show: bool, room: list[str], lessons: Path | None, plugins: list[Path]) -> None:
    """Serve the explorer until the process is ended.

    Args:
        port: The port to listen on.
        show: Whether to open the page in this machine's browser.
        room: The names or addresses by which other machines will ask for this one. With none, they cannot.
        lessons: A folder of lessons, in place of the built-in ones.
        plugins: Python files with custom algorithms.

    Raises:
        ValueError: If a plugin's file is missing, a lesson cannot be read, or `room` holds anything but names.
        OSError: If the port cannot be had.
    """
    _load_plugins(plugins)
    if lessons:
        reading.lessons(lessons)  # so that a mistake in them is reported here, and not to a visitor
        os.environ["RANDOMSWAP_LESSONS"] = str(lessons.resolve())
    server = listening(port, room)
    if room:
        addresses = " and ".join(f"http://{name}:{port}" for name in room)
        print(f"Open to the network, at {addresses}", flush=True)
    else:
        print(f"The explorer is at http://localhost:{port}", flush=True)
    Host().receive(Envelope(0, "explore", OpenView()))  # so that the first visitor finds the kernels loaded
    _tune_interpreter()
    server.start()
    if show:
        server.io_loop.add_callback(webbrowser.open, f"http://localhost:{port}")
    server.io_loop.start()


def _load_plugins(paths: list[Path]) -> None:
    for path in paths:
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
    page.plugins = Plugins(paths)
    _, mistakes = page.plugins.refreshed()
    for mistake in mistakes:
        print(f"{mistake}. Mend it, and reload the page.", file=sys.stderr, flush=True)


def _tune_interpreter() -> None:
    gc.freeze()  # Panel collects garbage after each visit, and need not go through the libraries
    gc.set_threshold(20_000)  # frames come and go by the thousand, and hold no cycles
    sys.setswitchinterval(0.001)  # the event loop must win back the GIL after each part of a message


def listening(port: int, room: list[str]) -> BaseServer:
    """Make a server that has its port, and has not been started. The arguments are as in `serve`."""
    if not all(re.fullmatch(r"[\w.-]+", name) for name in room):
        raise ValueError("--room takes this machine's name or IPv4 address alone, such as 192.168.1.20")
    if room:
        _set_room_limits()
    mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say text/plain, which no browser runs
    room_names = [name.encode("idna").decode().lower() for name in room]  # as a browser will spell them
    application = _make_application(port, ["localhost", "127.0.0.1", *room_names])
    http_server = HTTPServer(application)
    http_server.add_sockets(bind_sockets(port, "0.0.0.0" if room else "localhost"))
    return BaseServer(IOLoop.current(), application, http_server)


def _set_room_limits() -> None:
    limits.MEGABYTES = ROOM_MEGABYTES
    limits.SAVED_MEGABYTES = ROOM_MEGABYTES
    limits.CELLS = ROOM_CELLS
    limits.PIXELS = ROOM_PIXELS
    limits.MEMORY = ROOM_MEMORY
    limits.ALL_MEMORY = ROOM_ALL_MEMORY
    page.capacity = ROOM_VISITORS


def _make_application(port: int, host_names: list[str]) -> _Application:
    """Make the application that serves `app.py`, to browsers that ask for it by one of these names."""
    application = _Application(
        build_applications({"/": str(Path(__file__).parents[1] / "app.py")}),
        extra_websocket_origins=[f"{name}:{port}" for name in host_names],
        extra_patterns=get_static_routes({}),
        unused_session_lifetime_milliseconds=GRACE,
        check_unused_sessions_milliseconds=GRACE // 2,
        session_token_expiration=PATIENCE,
        ico_path=str(Path(pn.__file__).parent / "dist" / "images" / "favicon.ico"),
    )
    # Tornado trusts a socket whose Origin is its Host, so any name that resolves to this machine would be served.
    any_of_ours = "|".join(map(re.escape, host_names))
    any_other_name = rf"(?!(?:{any_of_ours})$).*"
    application.add_handlers(any_other_name, [(".*", ErrorHandler, {"status_code": 403})])
    return application
