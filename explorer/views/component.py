"""The Panel component that carries messages between a session and the browser: see `frontend/connection/panel.ts`."""

import asyncio
import logging
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import panel as pn
import param
from panel.custom import JSComponent

from ..messages.encoding import encode
from ..messages.requests import Envelope
from ..session.scheduler import Sent
from ..session.session import Session
from ..settings.declarations import Settings
from . import workers

BUNDLE = Path(__file__).parent / "static" / "explorer.js"
if not BUNDLE.exists():
    raise ImportError("randomswap was installed without its front end; install it again, and read what the build says")

_decoder = msgspec.json.Decoder(Envelope)


class Host(JSComponent):
    """Holds one `Session`, passes it the browser's requests, and sends its replies back.

    Args:
        settings: Only for a notebook, whose one view opens with them.
        race: Whether that view is the race, and not Explore.
    """

    embedded = param.Boolean(doc="Whether it shares its page, and so shows only one view and leaves keys alone.")
    race = param.Boolean(doc="Whether that view is the race, and not Explore.")

    _bundle = BUNDLE

    def __init__(self, settings: Settings | None = None, race: bool = False) -> None:
        embedded = settings is not None
        sizing_mode = "stretch_width" if embedded else "stretch_both"
        super().__init__(embedded=embedded, race=race, margin=0, sizing_mode=sizing_mode)
        self.session = Session(self._send, settings, race)
        self.on_replies: Callable[[list[Sent]], object] = lambda _: None  # is called on a worker's thread
        self._call_safely: Callable[..., object] | None = None  # None until a browser listens

    def receive(self, envelope: Envelope) -> None:
        """Queue a request, and have a worker see to it."""
        self.session.receive(envelope)
        workers.wake(self.session)

    def call_soon(self, function: Callable[[], object]) -> None:
        """Call a function on a thread that may change the page, unless no browser is listening yet."""
        if self._call_safely:
            self._call_safely(function)

    def _handle_msg(self, data: Any) -> None:
        """Panel calls this with each message from the browser."""
        is_served = pn.state.curdoc and pn.state.curdoc.session_context
        if is_served:
            self._call_safely = operator.call
        else:  # a notebook's document has no lock, so there only the kernel's own thread may send
            self._call_safely = asyncio.get_running_loop().call_soon_threadsafe
        try:
            self.receive(_decoder.decode(data))
        except msgspec.MsgspecError as error:
            logging.getLogger(__name__).warning("A request was ignored: %s", error)

    def _send(self, replies: list[Sent]) -> None:
        try:
            self.on_replies(replies)
            if self._call_safely:
                self._call_safely(self._send_msg, encode(replies))
        except Exception:  # the thread serves other visitors too
            logging.getLogger(__name__).exception("Replies could not be sent")
