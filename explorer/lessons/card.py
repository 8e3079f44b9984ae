"""One card of a lesson, and how its text and its settings are put together. docs/teaching.md has the format."""

from dataclasses import dataclass, field
from typing import Any

from ..algorithms import named
from ..messages.replies import Text
from ..settings.declarations import Settings
from . import places
from .facts import parse_condition
from .folder import Folder

SPEEDS = 7  # counted from 1: see frontend/player/speeds.ts
USUAL_SPEED = 3
OTHER = "other"  # as an answer, the run that a card compares with
_OF_OTHER_VIEWS = {"rivals", "studied", "sets", "seeds"}
_NOT_FOR_LESSONS = {"name", "options", "own", "before_swap", "best", "names", "solutions", *_OF_OTHER_VIEWS}
_SETTINGS = set(Settings.param) - _NOT_FOR_LESSONS
# The names in a block of settings that are fields of the card, and no settings of its run.
_DIRECTIONS = {"show", "claim", "answer", "goal", "hint", "other", "controls", "speed", "curve"}
_STANDS_ALONE = {"table", "/table", "formula", "src", "img", "pre"}  # pieces with these tags need no line break


@dataclass
class LessonCard:
    """One screen of a lesson: a step of a run, some words about it, and perhaps a question or a task."""

    title: str
    settings: dict[str, Any]  # all of them, and not only those that this card changes
    show: str = "start"  # the step at which it opens
    claim: str | None = None  # a condition that its words take for granted
    answer: str | None = None  # the step that decides its question
    goal: str | None = None  # the condition that completes its task
    hint: Any = None  # "swap", or settings and perhaps a step that meet the goal
    other: dict[str, Any] | None = None  # settings and perhaps a step, of a run to compare with
    controls: list[str] = field(default_factory=list)  # the settings that the learner may change
    speed: int = USUAL_SPEED
    curve: bool = False  # whether the curve over k stands beside the stage
    text: Text = field(default_factory=list)
    options: list[tuple[Text, str]] = field(default_factory=list)  # each with the condition that makes it right
    outcome: Text = field(default_factory=list)  # said after the answer, or when the goal is met
    complaints: list[str] = field(default_factory=list)  # for its author, about what had to be left out

    @property
    def plans(self) -> list[dict[str, Any]]:
        """Its settings, and the changes to them for its hint and for the run that it compares with."""
        return [plan for plan in (self.settings, self.hint, self.other) if isinstance(plan, dict)]

    @property
    def counts_swaps(self) -> bool:
        """Whether swaps by hand may meet its goal. They may not if its task is to change a setting, or to play on."""
        if self.hint == "swap" or "yours" in str(self.goal):
            return True
        return not self.hint and not self.controls and "phase" not in str(self.goal)

    @property
    def deciding_step(self) -> str:
        """The step of its own run at which its answers are judged."""
        return self.show if self.answer == OTHER else self.answer or "end"

    @property
    def custom(self) -> bool:
        """Whether a custom algorithm has a part in it."""
        return any(named(plan["algorithm"]).custom for plan in self.plans if plan.get("algorithm"))


def add_text(card: LessonCard, tags: list[str], text: Text, bullet: str) -> None:
    """Add a block of Markdown to a card: as an answer to its question, to its outcome, or else to its text.

    Args:
        card: The card to change.
        tags: The HTML tags around the block.
        text: The block's pieces.
        bullet: Its number or bullet, if it begins an item of a list.
    """
    if "li" in tags and "table" not in tags and _ends_with_a_condition(text):
        condition, _ = text[-1]
        parse_condition(condition, card.custom)  # only to check it
        card.options.append((text[:-1], condition))
        return

    if "h3" in tags or "h4" in tags:
        text = [(words, tag or "strong") for words, tag in text]
    if bullet:
        text = [(f"{bullet} ", ""), *text]
    target = card.outcome if "blockquote" in tags else card.text
    meeting_pieces = target[-1:] + text[:1]
    is_apart = any(tag in _STANDS_ALONE for _, tag in meeting_pieces)
    if target and "table" not in tags and not is_apart:
        target.append(("", "br"))
    target.extend(text)


def _ends_with_a_condition(text: Text) -> bool:
    if not text:
        return False
    words, tag = text[-1]
    return tag == "code" and any(sign in words for sign in "<=>")


def add_settings(card: LessonCard, block: Any, folder: Folder) -> None:
    """Apply a block of settings, as YAML has parsed it, to a card. Raise ValueError if anything in it is wrong."""
    if not isinstance(block, dict):
        raise ValueError("each line of its settings must be a name, a colon, a space and a value")
    for name in block.keys() & _DIRECTIONS:
        setattr(card, name, block.pop(name))
    card.settings = changed_settings(card.settings, folder.with_data_read(card.settings, block))
    card.other = folder.with_data_read(card.settings, card.other)
    card.hint = folder.with_data_read(card.settings, card.hint)
    _check_directions(card)
    card.controls = _checked_controls(card)


def _check_directions(card: LessonCard) -> None:
    if card.other:
        changed_settings(card.settings, card.other)
    if card.hint and card.hint != "swap":
        changed_settings(card.settings, card.hint)
    if card.answer == OTHER and not card.other:
        raise ValueError("`answer: other` needs the setting `other`")
    for place in card.show, card.deciding_step:
        places.parts(place, card.custom)
    for condition in card.claim, card.goal:
        if condition:
            parse_condition(condition, card.custom)
    if card.speed not in range(1, SPEEDS + 1):
        raise ValueError(f"speed must be from 1 to {SPEEDS}")
    if not isinstance(card.curve, bool):
        raise ValueError("curve must be true or false")


def _checked_controls(card: LessonCard) -> list[str]:
    """Return the card's controls, with a custom algorithm's options under their full names."""
    algorithm = named(card.settings["algorithm"])
    if isinstance(card.controls, list):
        controls = list(algorithm.qualified(dict.fromkeys(card.controls)))
        if set(controls) <= {*_SETTINGS, *algorithm.controls}:
            return controls
    raise ValueError("controls must be a list of settings, such as [k, seed]")


def changed_settings(settings: dict[str, Any], changes: Any) -> dict[str, Any]:
    """Return all the settings after some changes.

    Args:
        settings: All the settings before them.
        changes: New values by name, in which None means the default. `show` may be among them, and is ignored.

    Raises:
        ValueError: If a name is no setting, or its value is not allowed.
    """
    if not isinstance(changes, dict):
        raise ValueError(f"{changes!r} should be settings, such as {{k: 8}}")
    algorithm_name = changes.get("algorithm", settings["algorithm"])
    algorithm = named(algorithm_name or Settings.param["algorithm"].default)
    changes = algorithm.qualified(changes)
    if unknown := changes.keys() - {*_SETTINGS, "show", "own", *algorithm.controls}:
        raise ValueError(f"{min(map(str, unknown))!r} is no setting")

    wanted = {}
    for name, value in changes.items():
        if value is None and name in _SETTINGS:
            wanted[name] = Settings.param[name].default
        elif name != "show":
            wanted[name] = value
    new = Settings(**settings)
    new.choose(wanted)
    return new.values()
