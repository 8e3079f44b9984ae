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
        "--lessons", type=Path, default=argparse.SUPPRESS, metavar="FOLDER", help="your own, in place of the usual ones"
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


def site(arguments: argparse.Namespace) -> None:
    folder = arguments.output
    gathering = Gathering()
    held = [path for path in folder.iterdir() if not path.name.startswith(".")] if folder.exists() else []
    if held and not (folder / building.MARK).exists():
        raise ValueError(f"{folder} holds other files; give a new folder, or that of an earlier site")
    for path in plugins.paths(arguments):
        gathering.plugin(path)
    for name in dict.fromkeys(arguments.data):
        if is_a_name(name):
            gathering.named(name.lower())
        else:
            gathering.file(Path(name), reading.read_files(name, arguments), reading.options(arguments))
    if arguments.lessons:
        gathering.lessons(arguments.lessons)
    for name in runtime.lacking():
        say(f"Fetching {name}, once.")
        runtime.fetch(name)
    files = building.site(gathering.files)
    folder.mkdir(parents=True, exist_ok=True)
    write({folder / name: content for name, content in files.items()})
    size = sum(map(len, files.values())) / 1e6
    say(
        *gathering.notes,
        f"The site is in {folder}, and has {size:.1f} MB. To try it: python -m http.server -d {folder}",
    )
