"""The form of an entry."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from inspect import signature
from typing import Any

import param

from ...core import Run, Step
from ..runs.moment import Moment
from ..runs.setup import Setup
from .narration import Sentence
from .picture import Picture

START = {"place k centroids, assign the points": "seed init"}


@dataclass(frozen=True, kw_only=True)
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
    picture: Callable[[Setup, Moment], Picture] | None = None
    swaps: bool = False
    judges: bool | Callable[[Setup], bool] = False  # whether its rounds end in `keep` or `discard`
    badges: tuple[str, str] = ("best so far", "not the best")  # what the stage calls these
    planned: str = ""  # the option that is its number of rounds, if any
    finds_k: str = ""  # if it chooses k: the option that is its upper limit, and by default twice the visitor's k
    follows_kmeans: bool = False  # whether it can begin where k-means got stuck
    draws_own_start: bool = False  # whether its starts differ from those that k-means draws from the same seed
    resume: Callable[[Setup, Step], Run] | None = None  # goes on from a round's end; with it, it takes swaps by hand
    onward: Callable[[Setup, Moment], tuple[str, dict[str, Any]] | None] | None = None  # a button, and what it sets

    @cached_property
    def options(self) -> dict[str, Any]:
        """Those that the visitor may choose, with their defaults."""
        parameters = signature(self.function).parameters.values()
        skipped = ("points", "k", "weights", "seed", "truth", "chosen", "threads", *self.fixed)
        return {p.name: None if p.default is p.empty else p.default for p in parameters if p.name not in skipped}
