"""A server on loopback, for the benchmarks of the page."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class RunningServer(NamedTuple):
    address: str
    pid: int


@contextmanager
def server() -> Iterator[RunningServer]:
    """Start the `randomswap` command, and yield its address and its process id."""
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
            yield RunningServer(f"http://localhost:{port}", process.pid)
        finally:
            process.kill()
