"""A message for a script, sent down Bokeh's socket in one write.

Bokeh would take five, and the event loop must win back the GIL after each: with a class, that is half its time.
"""

import asyncio
import json
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from tornado.iostream import StreamClosedError

_TEXT, _BINARY = 0x81, 0x82


def _frame(kind: int, payload: bytes) -> bytes:
    """As RFC 6455 has a server send it."""
    size = len(payload)
    head = (">BB", size) if size < 126 else (">BBH", 126, size) if size < 2**16 else (">BBQ", 127, size)
    return struct.pack(head[0], kind, *head[1:]) + payload


def line(document: Any, model: str) -> Callable[[bytes], object] | None:
    """What sends from any thread to the model with this id, if the document is on a socket of Tornado's."""
    connections = getattr(getattr(document.session_context, "session", None), "_subscribed_connections", ())
    sockets = [connection._socket for connection in connections]
    if len(sockets) != 1 or not getattr(socket := sockets[0], "ws_connection", None):
        return None
    entries = [["model", {"id": model}], ["data", {"type": "bytes", "data": {"id": "data"}}]]
    event = {"type": "event", "name": "esm_event", "values": {"type": "map", "entries": entries}}
    content = {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]}
    parts = {"msgid": "frame", "msgtype": "PATCH-DOC", "num_buffers": 1}, {}, content, {"id": "data"}
    envelope, loop = b"".join(_frame(_TEXT, json.dumps(part).encode()) for part in parts), asyncio.get_running_loop()
    stream = socket.ws_connection.stream
    stream.set_nodelay(True)

    def write(message: bytes, turn: asyncio.Future[Any]) -> None:
        with turn.result(), suppress(StreamClosedError):
            stream.write(message)

    def queue(message: bytes) -> None:
        if (turn := socket.write_lock.acquire()).done():
            write(message, turn)
        else:  # Bokeh is between the parts of a message
            turn.add_done_callback(partial(write, message))

    return lambda data: loop.call_soon_threadsafe(queue, envelope + _frame(_BINARY, data))
