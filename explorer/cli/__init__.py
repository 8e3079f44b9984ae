"""The `randomswap` command.

Each subcommand has a module, in which `declare` adds its flags to a parser and `run` does its work.
"""

import argparse
import warnings
from importlib.metadata import version
from pathlib import Path

from ...core.custom.mistakes import Mistake
from . import assign, cluster, download, experiment, export, lessons, plugins, race, site

_SUBCOMMANDS = [
    ("download", download, "fetch the benchmark sets, for use offline"),
    ("cluster", cluster, "cluster a table or a picture, without a browser"),
    ("assign", assign, "give new rows the clusters of a saved model"),
    ("export", export, "write a run as one web page that needs no server"),
    ("experiment", experiment, "run an experiment, and write its table"),
    ("lessons", lessons, "copy the lessons to a new folder, or check those that are there"),
    ("site", site, "write the whole explorer as a static site"),
    ("race", race, "rank files of algorithms against the built-in ones"),
]
_INTERRUPTED = 130  # the status that a shell gives to a command that Ctrl-C ends


def make_parser() -> argparse.ArgumentParser:
    """Declare all the flags. The parsed arguments have, as `work`, the function to call with them."""
    parser = argparse.ArgumentParser(prog="randomswap", description="Open the explorer in a browser.")
    add = parser.add_argument
    add("--version", action="version", version=f"randomswap {version('randomswap')}")
    add("--port", type=int, default=5006, help="the port to listen on (default: 5006)")
    add("--no-browser", action="store_true", help="only print the address")
    add("--room", action="append", metavar="NAME", help="serve the network too, under this machine's name or address")
    add("--lessons", type=Path, metavar="FOLDER", help="your own lessons, in place of the usual ones")
    plugins.declare(parser)
    parser.set_defaults(work=_serve)

    subparsers = parser.add_subparsers(dest="command")
    for name, module, purpose in _SUBCOMMANDS:
        subparser = subparsers.add_parser(name, help=purpose, description=purpose)
        subparser.set_defaults(work=module.run)
        module.declare(subparser)
    return parser


def _serve(arguments: argparse.Namespace) -> None:
    from ..views.server import serve  # the other commands need no Panel

    opens_browser = not arguments.no_browser
    serve(arguments.port, opens_browser, arguments.room or [], arguments.lessons, plugins.paths(arguments))


def main() -> None:
    """Do what the command line asks. A user's error ends in a message and a status, and not in a traceback."""
    parser = make_parser()
    arguments = parser.parse_args()
    if not 1 <= arguments.port <= 65535:
        parser.error("--port must be from 1 to 65535")
    warnings.filterwarnings("ignore", ".* skipped: ")  # a command prints all of a file's notes
    try:
        arguments.work(arguments)
    except KeyboardInterrupt:
        parser.exit(_INTERRUPTED, "\n")
    except argparse.ArgumentError as error:
        parser.error(str(error))
    except ValueError as error:
        code = f"    {error.code}\n" if isinstance(error, Mistake) and error.code else ""
        parser.exit(1, f"randomswap: {error}\n{code}")
    except OSError as error:
        parser.exit(1, f"randomswap: {_explain(error, arguments)}\n")


def _explain(error: OSError, arguments: argparse.Namespace) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    if arguments.command:
        return str(error)
    return f"port {arguments.port}: {error.strerror}; choose another with --port"
