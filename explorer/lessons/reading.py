"""From a folder of Markdown files to lessons."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..algorithms import ALGORITHMS, named
from ..messages.replies import Text
from ..settings.declarations import Settings
from . import facts, markdown, places
from .folder import Folder, changed_at

OURS = Path(__file__).with_name("texts")
_SETTINGS = set(Settings.param) - {
    "name",
    "options",
    "own",
    "best",
    "names",
    "solutions",
    "rivals",
    "studied",
    "sets",
    "seeds",
}

SPEEDS, USUAL = 7, 3  # counted from 1: see frontend/player/speeds.ts


@dataclass
class LessonCard:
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
    complaints: list[str] = field(default_factory=list)  # for its author, of what is left out

    @property
    def custom(self) -> bool:
        """Whether a user's own algorithm has a part in it."""
        plans = self.settings, self.hint, self.other
        return any(named(one["algorithm"]).custom for one in plans if isinstance(one, dict) and one.get("algorithm"))


@dataclass
class Lesson:
    title: str
    cards: list[LessonCard]
    file: str
    files: list[str] = field(default_factory=list)  # that one, and those that it uses


def folder() -> Path:
    return Path(os.environ.get("RANDOMSWAP_LESSONS") or OURS)


def lessons(where: Path, refuse: Callable[[ValueError], object] | None = None) -> list[Lesson]:
    """Without those that `refuse` is told about."""
    if not (paths := sorted(where.glob("[!.]*.md"))):  # macOS puts a ._ file beside each one on a memory stick
        raise ValueError(f"the folder {where.name} holds no lessons, which are files that end in .md")
    found = []
    for path in paths:
        try:
            found.append(_current(path))
        except ValueError as error:
            if refuse is None:
                raise
            refuse(error)
    return found


_known = dict[Path, tuple[Folder, list[Any], Lesson]]()


def _current(path: Path) -> Lesson:
    """Read anew if it, a file that it uses, or an algorithm has changed."""
    folder, algorithms, lesson = _known.get(path, (None, [], None))
    if (
        not (folder and lesson)
        or algorithms != [*ALGORITHMS.values()]
        or any(changed_at(file) != time for file, time in folder.used.items())
    ):
        (folder := Folder(path.parent)).used[path] = changed_at(path)
        _known[path] = folder, [*ALGORITHMS.values()], (lesson := _read(path, folder))
    return lesson


def _read(path: Path, folder: Folder) -> Lesson:
    import yaml

    lesson = Lesson(path.stem, [], path.name)
    try:
        for tags, token in markdown.blocks(path.read_text("utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")):
            if "h1" in tags:
                lesson.title = token.content
            elif "h2" in tags:
                lesson.cards.append(
                    LessonCard(token.content, (lesson.cards or [LessonCard("", Settings().values())])[-1].settings)
                )
            elif lesson.cards and markdown.is_settings(token):
                _direct(lesson.cards[-1], yaml.safe_load(token.content.expandtabs()) or {}, folder)
            elif lesson.cards:
                text = markdown.text(token, folder, lesson.cards[-1].complaints.append)
                _write(lesson.cards[-1], tags, text, token.markup if token.type == "inline" else "")
        if not lesson.cards:
            raise ValueError("it has no card, which begins with a line such as ## Title")
    except (ValueError, TypeError, yaml.YAMLError) as error:
        cause = "it is not saved as UTF-8" if isinstance(error, UnicodeError) else " ".join(str(error).split())
        raise ValueError(f"{path.name}{''.join(f', card “{c.title}”' for c in lesson.cards[-1:])}: {cause}") from None
    lesson.files = [path.name, *sorted(folder.names)]
    return lesson


def _write(card: LessonCard, tags: list[str], text: Text, bullet: str) -> None:
    if "li" in tags and "table" not in tags and text and text[-1][1] == "code" and {*text[-1][0]} & {*"<=>"}:
        facts.clauses(text[-1][0], card.custom)
        card.options.append((text[:-1], text[-1][0]))
    else:
        words = card.outcome if "blockquote" in tags else card.text
        if {"h3", "h4"} & {*tags}:
            text = [(piece, tag or "strong") for piece, tag in text]
        text = [(f"{bullet} ", "")] * bool(bullet) + text
        standing = {tag for _, tag in words[-1:] + text[:1]} & {"table", "/table", "formula", "src", "img", "pre"}
        words += [("", "br")] * bool(words and "table" not in tags and not standing) + text


def _direct(card: LessonCard, lines: Any, folder: Folder) -> None:
    if not isinstance(lines, dict):
        raise ValueError("each line of its settings must be a name, a colon, a space and a value")
    for name in lines.keys() & {"show", "claim", "answer", "goal", "hint", "other", "controls", "speed", "curve"}:
        setattr(card, name, lines.pop(name))
    card.settings = changed(card.settings, folder.resolved(card.settings, lines))
    card.other, card.hint = (folder.resolved(card.settings, more) for more in (card.other, card.hint))
    for more in filter(None, [card.other, None if card.hint == "swap" else card.hint]):
        changed(card.settings, more)
    for place in card.show, card.answer or "end":
        places.parts(place, card.custom)
    for condition in filter(None, [card.claim, card.goal]):
        facts.clauses(condition, card.custom)
    if card.speed not in range(1, SPEEDS + 1):
        raise ValueError(f"speed must be from 1 to {SPEEDS}")
    if not isinstance(card.curve, bool):
        raise ValueError("curve must be true or false")
    algorithm = named(card.settings["algorithm"])
    if isinstance(card.controls, list):
        card.controls = [*algorithm.qualified(dict.fromkeys(card.controls))]
    if not isinstance(card.controls, list) or not set(card.controls) <= {*_SETTINGS, *algorithm.controls}:
        raise ValueError("controls must be a list of settings, such as [k, seed]")


def changed(settings: dict[str, Any], changes: Any) -> dict[str, Any]:
    """The settings after these changes, of which `show` is none."""
    if not isinstance(changes, dict):
        raise ValueError(f"{changes!r} should be settings, such as {{k: 8}}")
    algorithm = named(changes.get("algorithm", settings["algorithm"]) or Settings.param["algorithm"].default)
    changes = algorithm.qualified(changes)
    if unknown := sorted(map(str, changes.keys() - _SETTINGS - {"show", "own", *algorithm.controls})):
        raise ValueError(f"{unknown[0]!r} is no setting")
    new = Settings(**settings)
    wanted = {name: value for name, value in changes.items() if name != "show"}
    new.choose(
        wanted | {name: Settings.param[name].default for name in wanted.keys() & _SETTINGS if wanted[name] is None}
    )
    return new.values()
