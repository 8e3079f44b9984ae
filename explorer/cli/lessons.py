"""`randomswap lessons`: a copy of the lessons to change, and a check of it."""

import shutil
from pathlib import Path

from ..lessons.reading import OURS, lessons
from ..lessons.walking import faults
from ..runs.notation import count
from .terminal import say


def copy_or_check(folder: Path) -> None:
    if not any(folder.glob("*.md")):
        shutil.copytree(OURS, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        say(f"The lessons are in {folder}. Run this again to check them, and show them with --lessons {folder}.")
        return
    broken = list[ValueError]()
    cards = [(f"{one.file}, card “{card.title}”", card) for one in lessons(folder, broken.append) for card in one.cards]
    found = [*map(str, broken), *(f"{where}: {fault}." for where, card in cards for fault in faults(card))]
    say(*found, *(f"{where}: without a hint, its goal is not tried." for where, c in cards if c.goal and not c.hint))
    if found:
        raise ValueError(count(len(found), "fault"))
    say(f"No fault in {count(len(cards), 'card')}.")
