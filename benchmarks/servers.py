"""Servers on loopback: of this code, and of the release that it is compared with."""

import io
import os
import socket
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "1760b44"


@contextmanager
def server(release: bool = False) -> Iterator[tuple[str, int]]:
    """The address and the process id of the `randomswap` command. Both versions get the same libraries."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-c", "from randomswap.explorer.cli import main; main()", "--no-browser", "--port"]
    environment = os.environ | ({"PYTHONPATH": str(_unpacked())} if release else {})
    with subprocess.Popen([*command, str(port)], stdout=subprocess.DEVNULL, env=environment) as process:
        try:
            while process.poll() is None:
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://localhost:{port}", process.pid
        finally:
            process.kill()


def _unpacked() -> Path:
    if not (folder := ROOT / "build" / RELEASE).exists():
        archive = ["git", "archive", "--prefix=randomswap/", RELEASE, "core", "datasets", "explorer"]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(archive, cwd=ROOT))) as files:
            files.extractall(folder, filter="data")
    return folder
