"""Panel components whose scripts are the modules in `static/`."""

import asyncio
import json
import logging
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import RLock
from typing import Any

import panel as pn
from panel.custom import JSComponent
from panel.io.state import set_curdoc

from ...datasets.catalog import ENTRIES
from ..packing import pack

STATIC = Path(__file__).parent.parent / "static"
_IMPORT = re.compile(r'^import .* from "\./(.*)";\n', re.MULTILINE)


def script(name: str, included: set[str] | None = None) -> str:
    """A module with all that it imports put before it, since a notebook cannot fetch them. They share one scope."""
    included = set() if included is None else included
    if name in included:
        return ""
    included.add(name)
    text = (STATIC / name).read_text("utf-8")
    return "".join(script(other, included) for other in _IMPORT.findall(text)) + _IMPORT.sub("", text)


def styles(*names: str) -> list[str]:
    return [(STATIC / name).read_text("utf-8") for name in ("base.css", *names)]


def offline(name: str, error: OSError) -> dict[str, Any]:
    """The notice for a set that could not be downloaded."""
    entry = ENTRIES[name]
    return {
        "text": f"{entry.title} is not on this machine, and could not be downloaded.",
        "detail": str(error),
        "offer": f"Use “{ENTRIES[entry.counterpart or name].title}”, a generated set like it",
        "settings": {"data": entry.counterpart},
    }


class Superseded(Exception):
    """The settings changed again while the last ones were being worked on."""


class Component(JSComponent):
    """Talks with its script in messages. Each key of a message replaces that part of what the script shows."""

    def __init__(self, **params: Any) -> None:
        super().__init__(margin=0, **params)
        self._latest: dict[str, Any] = {}
        self._post: Callable[[dict[str, Any]], object] | None = None
        self._posting = RLock()

    def publish(self, **parts: Any) -> None:
        """Send from any thread."""
        with self._posting:
            self._latest |= parts
            if self._post:
                self._post(parts)

    def tell(self, **parts: Any) -> None:
        """Send what happens once, and is no part of the state."""
        with self._posting:
            if self._post:
                self._post(parts)

    def fail(self, error: Exception) -> None:
        logging.getLogger(__name__).error("A visitor's work failed", exc_info=error)
        self.publish(notice={"text": "Something went wrong. Change a setting to start again.", "detail": repr(error)})

    def form(self) -> list[dict[str, Any]]:
        raise NotImplementedError

    def refuse(self, error: Exception) -> None:
        text = str(error).rstrip(".")
        text = text[0].upper() + text[1:] if text.split()[0].isalpha() and text[1] != " " or text[:2] == "a " else text
        self.publish(notice={"text": f"{text}."}, form=self.form())

    def receive(self, name: str, value: Any) -> None:
        raise NotImplementedError

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        """Without Panel's count of busy events, which nothing here shows, and which costs more than a click."""
        with set_curdoc(doc):
            self._process_event(event)

    def _handle_msg(self, data: Any) -> None:
        name, value = json.loads(data)
        if name != "hello":
            self.receive(name, value)
            return
        with self._posting:  # what was sent before the script listened is lost, so it gets the whole state
            if (document := pn.state.curdoc) and document.session_context:
                send = self._send_msg
            else:  # a notebook's document has no lock
                send = partial(asyncio.get_running_loop().call_soon_threadsafe, self._send_msg)
            self._post = lambda parts: send(pack(parts))
            self._post({"hello": True, **self._latest})
