"""The `randomswap` command."""

import argparse
import warnings
from importlib.metadata import version
from pathlib import Path

from ...core.custom.mistakes import Mistake
from . import assign, cluster, download, experiment, export, plugins, race, site
from .lessons import copy_or_check


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="randomswap", description="Open the explorer in a browser.")
    add = parser.add_argument
    add("--version", action="version", version=f"randomswap {version('randomswap')}")
    add("--port", type=int, default=5006, help="the port to listen on (default: 5006)")
    add("--no-browser", action="store_true", help="only print the address")
    add("--room", action="append", metavar="NAME", help="serve the network too, under this machine's name or address")
    add("--lessons", type=Path, metavar="FOLDER", help="your own lessons, in place of the usual ones")
    plugins.declare(parser)
    parser.set_defaults(work=_serve)
    commands = parser.add_subparsers(dest="command")

    def add_command(name: str, work: object, help: str) -> argparse.ArgumentParser:
        (own := commands.add_parser(name, help=help, description=help)).set_defaults(work=work)
        return own

    add_command("download", download.download, "fetch the benchmark sets, for use offline")
    cluster.declare(add_command("cluster", cluster.cluster, "cluster a table or a picture, without a browser"))
    assign.declare(add_command("assign", assign.assign, "give new rows the clusters of a saved model"))
    export.declare(add_command("export", export.export, "write a run as one web page that needs no server"))
    experiment.declare(add_command("experiment", experiment.experiment, "run an experiment, and write its table"))
    lessons = "copy the lessons to a new folder, or check those that are there"
    (checking := add_command("lessons", _lessons, lessons)).add_argument("folder", type=Path)
    plugins.declare(checking)
    site.declare(add_command("site", site.site, "write the whole explorer as a static site"))
    race.declare(add_command("race", race.race, "rank files of algorithms against the built-in ones"))
    return parser


def _lessons(given: argparse.Namespace) -> None:
    plugins.loaded(given)
    copy_or_check(given.folder)


def _serve(given: argparse.Namespace) -> None:
    from ..views.server import serve  # the other commands need no Panel

    serve(given.port, not given.no_browser, given.room or [], given.lessons, plugins.paths(given))


def main() -> None:
    arguments = (parser := make_parser()).parse_args()
    if not 0 < arguments.port < 2**16:
        parser.error("--port must be from 1 to 65535")
    warnings.filterwarnings("ignore", ".* skipped: ")  # a command prints all of a file's notes
    try:
        arguments.work(arguments)
    except KeyboardInterrupt:
        parser.exit(130, "\n")
    except argparse.ArgumentError as error:
        parser.error(str(error))
    except ValueError as error:
        code = f"    {error.code}\n" if isinstance(error, Mistake) and error.code else ""
        parser.exit(1, f"randomswap: {error}\n{code}")
    except OSError as error:
        cause = error if arguments.command else f"port {arguments.port}: {error.strerror}; choose another with --port"
        parser.exit(1, f"randomswap: {f'{error.filename}: {error.strerror}' if error.filename else cause}\n")
