"""From a folder of Markdown files to lessons."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..algorithms.settings import Settings
from ..messages.replies import Text
from . import facts, places

OURS = Path(__file__).with_name("texts")
PLACEHOLDER = re.compile(r"\{([\w.]+)\}")
_SETTINGS = set(Settings.param) - {"name", "own", "best", "names", "solutions", "rivals", "studied", "sets", "seeds"}

SPEEDS, USUAL = 7, 3  # counted from 1: see frontend/player/speeds.ts


@dataclass
class Card:
    title: str
    settings: dict[str, Any]  # all of them
    show: str = "start"
    claim: str | None = None  # what its words take for granted
    answer: str | None = None  # the step that decides its question
    goal: str | None = None
    hint: Any = None  # "swap", or settings and perhaps a step that meet the goal
    other: dict[str, Any] | None = None  # settings and perhaps a step, of a run to compare with
    controls: list[str] = field(default_factory=list)
    speed: int = USUAL
    curve: bool = False  # whether the curve over k stands beside the stage
    text: Text = field(default_factory=list)
    options: list[tuple[Text, str]] = field(default_factory=list)  # each with the condition that makes it right
    outcome: Text = field(default_factory=list)  # said after the answer, or when the goal is met


@dataclass
class Lesson:
    title: str
    cards: list[Card]
    file: str


def folder() -> Path:
    return Path(os.environ.get("RANDOMSWAP_LESSONS") or OURS)


def lessons(where: Path, refuse: Callable[[ValueError], object] | None = None) -> list[Lesson]:
    """Without those that `refuse` is told about."""
    if not (paths := sorted(where.glob("[!.]*.md"))):  # macOS puts a ._ file beside each one on a memory stick
        raise ValueError(f"the folder {where.name} holds no lessons, which are files that end in .md")
    found = []
    for path in paths:
        try:
            found.append(_read(path, path.stat().st_mtime_ns))
        except ValueError as error:
            if refuse is None:
                raise
            refuse(error)
    return found


@lru_cache(maxsize=100)
def _read(path: Path, changed_at: int) -> Lesson:
    import yaml

    lesson = Lesson(path.stem, [], path.name)
    try:
        for tags, token in _blocks(path.read_text("utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")):
            if "h1" in tags:
                lesson.title = token.content
            elif "h2" in tags:
                lesson.cards.append(Card(token.content, (lesson.cards or [Card("", Settings().values())])[-1].settings))
            elif lesson.cards and token.type == "fence":
                _direct(lesson.cards[-1], yaml.safe_load(token.content.expandtabs()) or {})
            elif lesson.cards:
                _write(lesson.cards[-1], tags, _text(token))
        if not lesson.cards:
            raise ValueError("it has no card, which begins with a line such as ## Title")
    except (ValueError, TypeError, yaml.YAMLError) as error:
        cause = "it is not saved as UTF-8" if isinstance(error, UnicodeError) else " ".join(str(error).split())
        raise ValueError(f"{path.name}{''.join(f', card “{c.title}”' for c in lesson.cards[-1:])}: {cause}") from None
    return lesson


def _blocks(source: str) -> Iterator[tuple[list[str], Any]]:
    from markdown_it import MarkdownIt

    tags = []
    for token in MarkdownIt("commonmark", {"html": False}).parse(source):
        tags = [*tags, token.tag] if token.nesting > 0 else tags[:-1] if token.nesting else tags
        if token.type in ("inline", "fence"):
            yield tags, token


def _text(token: Any) -> Text:
    pieces, tag = [], ""
    for child in token.children:
        if child.tag in ("strong", "em"):
            tag = child.tag if child.nesting > 0 else ""
        elif words := " " if child.tag == "br" else child.content:
            pieces.append((words, "code" if child.type == "code_inline" else tag))
    for term in PLACEHOLDER.findall(token.content):
        facts.fact(term)
    return pieces


def _write(card: Card, tags: list[str], text: Text) -> None:
    if "li" in tags and text and text[-1][1] == "code":
        facts.clauses(text[-1][0])
        card.options.append((text[:-1], text[-1][0]))
    else:
        words = card.outcome if "blockquote" in tags else card.text
        words += [("", "br")] * bool(words) + text


def _direct(card: Card, lines: Any) -> None:
    if not isinstance(lines, dict):
        raise ValueError("each line of its settings must be a name, a colon, a space and a value")
    for name in lines.keys() & {"show", "claim", "answer", "goal", "hint", "other", "controls", "speed", "curve"}:
        setattr(card, name, lines.pop(name))
    card.settings = changed(card.settings, lines)
    for more in filter(None, [card.other, None if card.hint == "swap" else card.hint]):
        changed(card.settings, more)
    for place in card.show, card.answer or "end":
        places.parts(place)
    for condition in filter(None, [card.claim, card.goal]):
        facts.clauses(condition)
    if card.speed not in range(1, SPEEDS + 1):
        raise ValueError(f"speed must be from 1 to {SPEEDS}")
    if not isinstance(card.curve, bool):
        raise ValueError("curve must be true or false")
    if not isinstance(card.controls, list) or not set(card.controls) <= _SETTINGS:
        raise ValueError("controls must be a list of settings, such as [k, seed]")


def changed(settings: dict[str, Any], changes: Any) -> dict[str, Any]:
    """The settings after these changes, of which `show` is none."""
    if not isinstance(changes, dict):
        raise ValueError(f"{changes!r} should be settings, such as {{k: 8}}")
    if unknown := sorted(map(str, changes.keys() - _SETTINGS - {"show"})):
        raise ValueError(f"{unknown[0]!r} is no setting")
    new = Settings(**settings)
    wanted = {name: value for name, value in changes.items() if name != "show"}
    new.choose({name: Settings.param[name].default if value is None else value for name, value in wanted.items()})
    return new.values()
