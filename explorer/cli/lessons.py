"""`randomswap lessons`: a copy of the lessons to change, and a check of it."""

import argparse
import shutil
from pathlib import Path

from ..lessons.reading import OURS, lessons
from ..lessons.walking import faults
from ..runs.notation import count
from . import plugins
from .terminal import say


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    plugins.declare(parser)


def run(arguments: argparse.Namespace) -> None:
    plugins.load_all(arguments)  # a card may name a custom algorithm
    copy_or_check(arguments.folder)


def copy_or_check(folder: Path) -> None:
    """Copy the usual lessons to a folder that has none, or else check the lessons that it has.

    Raises:
        ValueError: If they have faults, each of which has been printed.
    """
    if any(folder.glob("*.md")):
        _check(folder)
    else:
        shutil.copytree(OURS, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        say(f"The lessons are in {folder}. Run this again to check them, and show them with --lessons {folder}.")


def _check(folder: Path) -> None:
    unreadable: list[ValueError] = []
    cards = []
    for lesson in lessons(folder, unreadable.append):
        cards += [(f"{lesson.file}, card “{card.title}”", card) for card in lesson.cards]

    problems = [str(error) for error in unreadable]
    remarks = []
    for where, card in cards:
        problems += [f"{where}: {fault}." for fault in faults(card)]
        if card.goal and not card.hint:
            remarks.append(f"{where}: without a hint, its goal is not tried.")
    say(*problems, *remarks)
    if problems:
        raise ValueError(count(len(problems), "fault"))
    say(f"No fault in {count(len(cards), 'card')}.")
