"""Reading a workbook in a process of its own, which is ended if it takes too much memory.

calamine lays out a whole sheet before it tells its size, and aborts its process when memory runs out. A few kilobytes
can ask for gigabytes, which would end a server with all its visitors.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Generator
from contextlib import suppress
from threading import Event, Thread
from time import sleep
from typing import Any

from .. import limits
from . import sheet_stream

_SHARE_OF_MEMORY = 0.5  # for the process; the values that it sends take the rest
_WATCH_SECONDS = 0.005


def stream(content: bytes, chosen: str | None) -> Generator[Any, None, None]:
    """Yield what `sheet_stream.stream` does. Close the generator to end the process.

    Raises:
        limits.Exceeded: If the workbook needs too much memory.
    """
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-S", sheet_stream.__file__]  # with just the libraries that we can import
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
    assert process.stdin and process.stdout
    grew_too_large = Event()
    Thread(target=_watch, args=(process, grew_too_large), daemon=True).start()
    try:
        with process.stdin:
            pickle.dump((content, chosen), process.stdin)
        while not isinstance(item := pickle.load(process.stdout), BaseException):
            yield item
        raise item
    except MemoryError:
        raise limits.out_of_memory() from None
    except (EOFError, pickle.UnpicklingError, BrokenPipeError):
        if process.wait() == -signal.SIGABRT or grew_too_large.is_set():
            raise limits.out_of_memory() from None
        raise RuntimeError("its reader has crashed") from None
    finally:
        process.kill()
        process.stdout.close()
        process.wait()


def _watch(process: subprocess.Popen[bytes], grew_too_large: Event) -> None:
    import psutil

    with suppress(psutil.Error):
        started = psutil.Process(process.pid)
        while process.returncode is None:
            family = [started]
            if sys.platform == "win32":  # where the Python of a virtual environment starts the real one
                family += started.children()
            if sum(member.memory_info().rss for member in family) > _SHARE_OF_MEMORY * limits.MEMORY * 1e6:
                grew_too_large.set()
                process.kill()
                return
            sleep(_WATCH_SECONDS)
