"""The server of the `randomswap` command, for this machine or for a room."""

import gc
import os
from pathlib import Path
from typing import Any

import panel as pn

from ..datasets import limits
from .learning import reading
from .views.page import Page

ROOM_MEGABYTES, ROOM_CELLS, ROOM_PIXELS, ROOM_VISITORS = 20, 4_000_000, 50_000_000, 100
GRACE = 5000  # milliseconds for which the session of a closed tab is kept


def serve(port: int, show: bool, room: list[str] | None, lessons: Path | None) -> None:
    """`room` holds the names or addresses by which other machines will ask for this one."""
    if lessons:
        reading.lessons(lessons)
        os.environ["RANDOMSWAP_LESSONS"] = str(lessons.resolve())
    if any(not name or set(name) & set("*/: ") for name in room or ()):
        raise ValueError("--room takes this machine's name or IPv4 address alone, such as 192.168.1.20")
    if room:
        limits.MEGABYTES, limits.CELLS, limits.PIXELS = ROOM_MEGABYTES, ROOM_CELLS, ROOM_PIXELS
        Page.room = ROOM_VISITORS
        print("Open to the network, at", " and ".join(f"http://{name}:{port}" for name in room), flush=True)
    gc.freeze()  # Panel collects garbage after each visit, and need not go through the libraries
    options: dict[str, Any] = {
        "address": "0.0.0.0" if room else "localhost",
        "websocket_origin": [f"{name}:{port}" for name in ("localhost", "127.0.0.1", *(room or ()))],
        "unused_session_lifetime_milliseconds": GRACE,
        "check_unused_sessions_milliseconds": GRACE // 2,
    }
    pn.serve({"/": str(Path(__file__).with_name("app.py"))}, port=port, show=show, warm=True, **options)
