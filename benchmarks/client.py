"""A server on loopback, and visitors that talk to it as the page's scripts do, but paint nothing."""

import asyncio
import json
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import orjson
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

PATIENCE = 60  # seconds, after which a missing answer ends the benchmark


@contextmanager
def server() -> Iterator[tuple[str, int]]:
    """The address and the process id of the `randomswap` command."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-c", "from randomswap.explorer.cli import main; main()", "--no-browser", "--port"]
    with subprocess.Popen([*command, str(port)], stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://localhost:{port}", process.pid
        finally:
            process.terminate()


class Client:
    def __init__(self) -> None:
        self.shown: dict[str, Any] = {}
        self.updates: list[float] = []  # when each frame of a playing run came
        self._models: dict[str, str] = {}
        self._news, self._view, self._acknowledged = asyncio.Event(), "Explore", 0

    async def open(self, address: str) -> Self:
        page = await AsyncHTTPClient().fetch(address, request_timeout=PATIENCE)
        [token] = re.findall(r'"token":"([^"]+)"', page.body.decode())
        self._socket = await websocket_connect(f"ws{address[4:]}/ws", subprotocols=["bokeh", token])
        assert self._socket.protocol
        self._socket.protocol.set_nodelay(True)  # as browsers do
        await self._socket.read_message()  # the server listens once it has said so
        self._reader = asyncio.create_task(self._read())
        self._write("PULL-DOC-REQ", {})
        await self.until(lambda _: "Explore" in self._models)
        self._event("document_ready", [])
        await self.ask("hello", None, lambda shown: shown.get("frame"))
        return self

    async def go_to(self, view: str) -> None:
        change = {"kind": "ModelChanged", "model": {"id": self._models["Page parameters"]}, "attr": "tab", "new": view}
        self._write("PATCH-DOC", {"events": [change]})
        await self.until(lambda _: view in self._models)
        self._view = view
        self.send("hello")

    def close(self) -> None:
        self._reader.cancel()
        self._socket.close()

    def send(self, name: str, value: Any = None) -> None:
        self._event("data_event", [["model", {"id": self._models[self._view]}], ["data", json.dumps([name, value])]])

    async def ask(self, name: str, value: Any, answered: Callable[[dict[str, Any]], Any]) -> float:
        began = time.perf_counter()
        self.send(name, value)
        await self.until(answered)
        return time.perf_counter() - began

    async def until(self, holds: Callable[[dict[str, Any]], Any]) -> None:
        async with asyncio.timeout(PATIENCE):
            while not holds(self.shown):
                self._news.clear()
                await self._news.wait()

    def _event(self, name: str, entries: list[Any]) -> None:
        event = {"type": "event", "name": name, "values": {"type": "map", "entries": entries}}
        self._write("PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]})

    def _write(self, kind: str, content: dict[str, Any]) -> None:
        for part in {"msgid": str(time.time_ns()), "msgtype": kind}, {}, content:
            self._socket.write_message(json.dumps(part))

    async def _read(self) -> None:
        while (message := await self._socket.read_message()) is not None:
            if isinstance(message, bytes):
                self._show(orjson.loads(message[4 : 4 + int.from_bytes(message[:4], "little")]))
            else:
                found = re.findall(r'"id":"(\w+)","attributes":{"name":"([A-Za-z]+)(\d*)"', message)
                self._models |= {name + " parameters" * bool(number): id for id, name, number in found}
            self._news.set()

    def _show(self, parts: dict[str, Any]) -> None:
        self.shown |= parts
        if (frame := parts.get("frame")) and self._view == "Explore":
            self.updates += [time.perf_counter()] * frame["moving"]
            if frame["serial"] >= self._acknowledged + 5:
                self._acknowledged = frame["serial"]
                self.send("painted", frame["serial"])
