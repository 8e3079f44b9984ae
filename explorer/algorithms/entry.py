"""The form of an entry."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from inspect import signature
from typing import Any, Literal

import param

from ...core import Run, Step, random_swap
from ..runs.moment import Moment
from ..runs.setup import Setup
from .narration import Sentence
from .overlay import Overlay

START = {"place k centroids, assign the points": "seed init"}
INSTEAD_OF = " instead of"  # after the name of a chosen option: the default that it had then


@dataclass(frozen=True)
class CustomCode:
    """What an entry has when it is made of a user's own code."""

    thing: Any  # a decorated algorithm, a swap rule or an estimator
    kind: Literal["algorithm", "rule", "estimator"]
    file: str
    first: int  # the number of its first line there, or 0
    lines: list[str]
    controls: dict[str, param.Parameter]  # by option. Their settings are called “algorithm.option”

    def values(self, name: str, chosen: dict[str, Any]) -> dict[str, Any]:
        """Of each option. An edit of the code that changes its default, or leaves no room for its value, resets it."""

        def value(setting: str, control: param.Parameter) -> Any:
            wanted, default = (chosen.get(setting + ending, control.default) for ending in ("", INSTEAD_OF))
            return control.default if default != control.default or misfit(control, wanted) else wanted

        return {option: value(f"{name}.{option}", control) for option, control in self.controls.items()}


def misfit(setting: Any, value: Any) -> str | None:
    """What is allowed, if this value is not."""
    if value is None and setting.allow_None:
        return None
    if isinstance(setting, param.Number):
        (low, high), whole = getattr(setting, "bounds"), isinstance(setting, param.Integer)  # noqa: B009
        if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
            return f"{setting.label} must be a {'whole ' * whole}number from {low:,} to {high:,}."
    elif type(setting) is param.Selector and value not in (allowed := list(setting.objects)):
        return f"{setting.label} must be one of {', '.join(map(str, allowed))}."
    elif type(setting) is param.Boolean and not isinstance(value, bool):
        return f"{setting.label} must be true or false."
    return None


@dataclass(frozen=True, kw_only=True, eq=False)
class Algorithm:
    name: str
    title: str
    initials: str  # which mark it in charts
    about: str
    function: Callable[..., Run]
    round: str  # what one of its rounds is called
    code: dict[str, str]  # lines of pseudocode, and the phases that light them; those of a swap begin with `trial-`
    settings: dict[str, param.Parameter] = field(default_factory=dict)  # controls for options that only it has
    fixed: dict[str, Any] = field(default_factory=dict)  # options that are not for the visitor to choose
    sentences: dict[str, Sentence] = field(default_factory=dict)  # for its own phases, or instead of the usual
    lead: Callable[[Moment], str] | None = None  # what a caption begins with
    counters: Callable[[Moment], dict[str, int]] | None = None  # by default its rounds, or the three kinds of swap
    picture: Callable[[Setup, Moment], Overlay] | None = None
    swaps: bool = False
    judges: bool | Callable[[Setup], bool] = False  # whether its rounds end in `keep` or `discard`
    badges: tuple[str, str] = ("best so far", "not the best")  # what the stage calls these
    planned: str = ""  # the option that is its number of rounds, if any
    finds_k: str = ""  # if it chooses k: the option that is its upper limit, and by default twice the visitor's k
    follows_kmeans: bool = False  # whether it can begin where k-means got stuck
    draws_own_start: bool = False  # whether its starts differ from those that k-means draws from the same seed
    resume: Callable[[Setup, Step], Run] | None = None  # goes on from a round's end; with it, it takes swaps by hand
    onward: Callable[[Setup, Moment], tuple[str, dict[str, Any]] | None] | None = None  # a button, and what it sets
    custom: CustomCode | None = None  # then `function` takes the values of its controls as `custom_options`

    @property
    def kernels(self) -> Callable[..., Run]:
        """A function that has what it needs compiled, and runs no user's code."""
        return random_swap if self.custom else self.function

    @property
    def controls(self) -> dict[str, param.Parameter]:
        return {f"{self.name}.{option}": one for option, one in self.custom.controls.items()} if self.custom else {}

    def qualified(self, settings: dict[str, Any]) -> dict[str, Any]:
        """With the plain names of its own options spelled out."""
        return {full if (full := f"{self.name}.{name}") in self.controls else name: v for name, v in settings.items()}

    @cached_property
    def options(self) -> dict[str, Any]:
        """Those that the visitor may choose, with their defaults."""
        named = (p for p in signature(self.function).parameters.values() if p.kind != p.VAR_KEYWORD)
        skipped = (
            "points",
            "k",
            "weights",
            "seed",
            "truth",
            "chosen",
            "choose",
            "custom_options",
            "threads",
            *self.fixed,
        )
        return {p.name: None if p.default is p.empty else p.default for p in named if p.name not in skipped}
