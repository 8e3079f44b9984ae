"""From a folder of Markdown files to lessons."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..algorithms import ALGORITHMS
from ..settings.declarations import Settings
from . import markdown
from .card import LessonCard, add_settings, add_text
from .folder import Folder

OURS = Path(__file__).with_name("texts")  # the built-in lessons


@dataclass
class Lesson:
    """What one Markdown file holds."""

    title: str
    cards: list[LessonCard]
    file: str  # its name
    files: list[str] = field(default_factory=list)  # that name, and those of the files that it uses


class _CachedLesson(NamedTuple):
    """A lesson, with what it depended on when it was read."""

    lesson: Lesson
    folder: Folder
    algorithms: list[Any]


_cache = dict[Path, _CachedLesson]()


def folder() -> Path:
    """Return the folder of the lessons to show: the one that RANDOMSWAP_LESSONS names, or else the built-in one."""
    return Path(os.environ.get("RANDOMSWAP_LESSONS") or OURS)


def lessons(where: Path, refuse: Callable[[ValueError], object] | None = None) -> list[Lesson]:
    """Read the lessons of a folder.

    Args:
        where: The folder. Each file in it that ends in .md is a lesson.
        refuse: Is given the error of each lesson that cannot be read, which is then left out.

    Returns:
        The lessons, in the order of their files' names.

    Raises:
        ValueError: If there are no such files, or one cannot be read and there is no `refuse`.
    """
    paths = sorted(where.glob("[!.]*.md"))  # macOS puts a ._ file beside each one on a memory stick
    if not paths:
        raise ValueError(f"the folder {where.name} holds no lessons, which are files that end in .md")
    readable = []
    for path in paths:
        try:
            readable.append(_up_to_date(path))
        except ValueError as error:
            if refuse is None:
                raise
            refuse(error)
    return readable


def _up_to_date(path: Path) -> Lesson:
    """Return a lesson, and read it anew only if it, a file that it uses, or an algorithm has changed."""
    algorithms = list(ALGORITHMS.values())
    cached = _cache.get(path)
    if cached and cached.algorithms == algorithms and not cached.folder.has_changed():
        return cached.lesson
    folder = Folder(path.parent)
    folder.watch(path)
    lesson = _read(path, folder)
    _cache[path] = _CachedLesson(lesson, folder, algorithms)
    return lesson


def _read(path: Path, folder: Folder) -> Lesson:
    import yaml

    lesson = Lesson(path.stem, [], path.name)
    try:
        source = path.read_text("utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
        for tags, token in markdown.blocks(source):
            _add_block(lesson, tags, token, folder)
        if not lesson.cards:
            raise ValueError("it has no card, which begins with a line such as ## Title")
    except (ValueError, TypeError, yaml.YAMLError) as error:
        where = path.name
        if lesson.cards:
            where += f", card “{lesson.cards[-1].title}”"
        cause = "it is not saved as UTF-8" if isinstance(error, UnicodeError) else " ".join(str(error).split())
        raise ValueError(f"{where}: {cause}") from None
    lesson.files = [path.name, *sorted(folder.names)]
    return lesson


def _add_block(lesson: Lesson, tags: list[str], token: Any, folder: Folder) -> None:
    import yaml

    if "h1" in tags:
        lesson.title = token.content
    elif "h2" in tags:
        inherited = lesson.cards[-1].settings if lesson.cards else Settings().values()
        lesson.cards.append(LessonCard(token.content, inherited))
    elif lesson.cards:  # what comes before the first card is not shown
        card = lesson.cards[-1]
        if markdown.is_settings(token):
            add_settings(card, yaml.safe_load(token.content.expandtabs()) or {}, folder)
        else:
            text = markdown.text(token, folder, card.complaints.append)
            bullet = token.markup if token.type == "inline" else ""
            add_text(card, tags, text, bullet)
