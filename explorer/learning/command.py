"""`randomswap lessons`: a copy of the lessons to change, and a check of it."""

import shutil
from pathlib import Path

from ..notation import count
from ..terminal import say
from .reading import OURS, lessons
from .walking import faults


def copy_or_check(folder: Path) -> None:
    if not any(folder.glob("*.md")):
        shutil.copytree(OURS, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        say(f"The lessons are in {folder}. Run this again to check them, and show them with --lessons {folder}.")
        return
    cards = [(f"{lesson.title}, card “{card.title}”", card) for lesson in lessons(folder) for card in lesson.cards]
    say(*(found := [f"{where}: {fault}." for where, card in cards for fault in faults(card)]))
    if found:
        raise ValueError(f"{count(len(found), 'fault')} in {count(len(cards), 'card')}")
    say(f"All that {count(len(cards), 'card')} claim is true.")
