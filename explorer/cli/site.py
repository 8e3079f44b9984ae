"""`randomswap site`: the whole explorer as a folder for any static host."""

import argparse
from pathlib import Path

from ..files.writing import write
from ..runs.loading import is_a_name
from ..site import building, runtime
from ..site.gathering import Gathering
from . import plugins, reading
from .terminal import say


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a new one, or that of an earlier site")
    add(
        "--lessons",
        type=Path,
        default=argparse.SUPPRESS,  # or it would hide a --lessons that comes before the subcommand
        metavar="FOLDER",
        help="your own, in place of the usual ones",
    )
    add(
        "--data",
        nargs="+",
        action="extend",
        default=[],
        metavar="SET",
        help="files, or benchmark sets; it opens on the first",
    )
    plugins.declare(parser)
    reading.declare(parser)


def run(arguments: argparse.Namespace) -> None:
    """Build the site, and write it to its folder."""
    folder = arguments.output
    _check_folder(folder)
    gathering = _gather(arguments)
    for name in runtime.lacking():
        say(f"Fetching {name}, once.")
        runtime.fetch(name)

    files = building.site(gathering.files)
    folder.mkdir(parents=True, exist_ok=True)
    write({folder / name: content for name, content in files.items()})
    megabytes = sum(map(len, files.values())) / 1e6
    say(*gathering.notes)
    say(f"The site is in {folder}, and has {megabytes:.1f} MB. To try it: python -m http.server -d {folder}")


def _check_folder(folder: Path) -> None:
    """Refuse a folder whose files are not those of an earlier site. Hidden ones, such as .git, do not count."""
    has_files = folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir())
    if has_files and not building.is_site(folder):
        raise ValueError(f"{folder} holds other files; give a new folder, or that of an earlier site")


def _gather(arguments: argparse.Namespace) -> Gathering:
    """Collect the plugins, data and lessons that the site is to hold."""
    gathering = Gathering()
    for path in plugins.paths(arguments):
        gathering.plugin(path)
    for name in dict.fromkeys(arguments.data):
        if is_a_name(name):
            gathering.named(name.lower())
        else:
            gathering.file(Path(name), reading.read_points(name, arguments), reading.read_options(arguments))
    if arguments.lessons:
        gathering.lessons(arguments.lessons)
    return gathering
