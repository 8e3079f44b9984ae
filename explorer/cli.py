"""The `randomswap` command."""

import argparse
from pathlib import Path

import panel as pn

from ..datasets import load
from ..datasets.catalog import ENTRIES
from . import batch
from .learning.command import copy_or_check
from .theory import command


def main() -> None:
    parser = argparse.ArgumentParser(prog="randomswap", description="Open the explorer in a browser.")
    parser.add_argument("--port", type=int, default=5006, help="the port to listen on, on this machine only")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("download", help="fetch the benchmark sets, for use offline")
    batch.declare(commands.add_parser("cluster", help="cluster a table or a picture, without a browser"))
    command.declare(commands.add_parser("experiment", help="run an experiment of the Theory view, and write its table"))
    lessons = commands.add_parser("lessons", help="copy the lessons to a new folder, or check those that are there")
    lessons.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    if not 0 < arguments.port < 2**16:
        parser.error("--port must be from 1 to 65535")
    try:
        if arguments.command == "cluster":
            batch.cluster(arguments)
        elif arguments.command == "experiment":
            command.experiment(arguments)
        elif arguments.command == "lessons":
            copy_or_check(arguments.folder)
        elif arguments.command == "download":
            for name in (name for name, entry in ENTRIES.items() if entry.counterpart):
                print(name, load(name))
        else:
            serve(arguments.port, show=not arguments.no_browser)
    except KeyboardInterrupt:
        parser.exit(130, "\n")
    except ValueError as error:
        parser.exit(1, f"randomswap: {error}\n")
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        cause = cause if arguments.command else f"port {arguments.port}: {error.strerror}; choose another with --port"
        parser.exit(1, f"randomswap: {cause}\n")


def serve(port: int, show: bool) -> None:
    origins = [f"localhost:{port}", f"127.0.0.1:{port}"]
    app = {"/": str(Path(__file__).with_name("app.py"))}
    pn.serve(app, port=port, address="localhost", websocket_origin=origins, show=show, warm=True)  # pyright: ignore
