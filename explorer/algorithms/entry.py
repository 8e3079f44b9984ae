"""The form of an entry: all that the explorer knows about one algorithm.

To add a built-in algorithm, fill in an `Algorithm`, and list it in `__init__.py`. `kmeans.py` has simple ones to copy.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from inspect import signature
from typing import Any, Literal

import param

from ...core import Run, Step, random_swap
from ...core.arrays import Floats
from ..runs.moment import Moment
from ..runs.objectives import MSE, Quantity
from ..runs.setup import Setup
from .controls import current_value
from .narration import Sentence
from .overlay import Overlay

START_LINE = "place k centroids, assign the points"
START = {START_LINE: "seed init"}  # how the `code` of most algorithms begins

Button = tuple[str, dict[str, Any]]  # its label, and the settings that it changes
CustomKind = Literal["algorithm", "rule", "estimator"]

# The parameters of an algorithm's function that the explorer fills in itself.
_SUPPLIED = (
    *("points", "k", "weights", "seed", "truth", "threads"),
    *("chosen", "first_iterations", "choose", "custom_options"),
)


@dataclass(frozen=True)
class CustomCode:
    """What an entry has when it is made of a user's code."""

    thing: Any  # a decorated algorithm, a swap rule or an estimator
    kind: CustomKind
    file: str
    first: int  # the number of its first line there, or 0
    lines: list[str]  # its source, which is shown in place of pseudocode
    controls: dict[str, param.Parameter]  # by option. Their settings are called “algorithm.option”

    def values(self, name: str, chosen: dict[str, Any]) -> dict[str, Any]:
        """Return the value of each option, given the algorithm's name and the setting `options`."""
        return {option: current_value(control, f"{name}.{option}", chosen) for option, control in self.controls.items()}

    def line_index(self, number: int | None) -> int | None:
        """Return where the line with this number in the file is among `lines`, if it is one of them."""
        if number and 0 <= number - self.first < len(self.lines):
            return number - self.first
        return None


@dataclass(frozen=True, kw_only=True, eq=False)
class Algorithm:
    """An algorithm's entry in the menus. The first seven fields are needed, and the others may be left out.

    A run is a sequence of steps, each with a *phase* such as "update". The steps are grouped into *rounds*: the start,
    then each attempt or iteration, and at last the "done" step. Several fields are functions of a `Setup`, which is
    what the run was asked to do, and of a `Moment`, which is the step on screen with what led up to it.

    Attributes:
        name: Its key in links, lessons, saved runs and commands, such as "random_swap". It must never change.
        title: What the menus call it, such as "Random Swap".
        initials: Two characters that mark it in charts.
        about: One short sentence, which is shown below the menu.
        function: The algorithm. It is called as `function(points, k, seed=..., truth=..., **options)`, with an
            engine for the points, and returns a `core.Run`. Its other parameters are its `options`.
        round: What one of its rounds is called, in the singular and in lower case, such as "trial".
        code: Its pseudocode. Each key is a line, and its value lists the phases that light that line, with spaces
            between them, or is "". During a swap the phases begin with "trial-", as in "trial-update".

        settings: A control for each option, by the name of the function's parameter, with the same default. Give it
            a label, a doc and, for a number, bounds. All algorithms share these names, so leave out an option that
            is declared already, such as `init`.
        fixed: Options that the visitor cannot choose, with their values. None stands for the setting of that name.
        parameters: The function's parameter for each setting that has another name, because the name is taken by a
            setting with another default.
        objective: What its steps' `objective` is. The numbers and the charts show that.
        check: Raises a ValueError if a run would be too much for a server.

        sentences: The caption for each phase, as a function of the setup and the moment that returns a sentence.
            A phase that is left out gets the usual one from `narration.SENTENCES`, or else one on how the error
            changed. The key "" serves every phase that is not a member of `core.Phase`.
        lead: Returns the words before a caption, such as "Pass 3". By default they count trials, attempts or
            iterations. The first round is always "Start", and the last "Done".
        counters: Returns the numbers to show beside the error, by their names in the plural. By default that is the
            number of rounds, or with `swaps` the three counts of swaps.
        picture: Returns what to draw on the stage besides the points and the centroids.

        swaps: Whether it makes trial swaps, which end in "accept" or "reject". The page then counts and marks them.
        judges: Whether its rounds end in "keep" or "discard", so that the page offers to go to the next that is
            kept. If that depends on the options, give a function of the setup.
        badges: What the stage says at a "keep" and at a "discard".
        planned: The name of the option that is its number of rounds, if it has one. The timeline then knows its
            length from the start.
        finds_k: If it chooses k itself, the name of the option that is the upper limit. The function gets that
            limit as its `k`, and where it is None, twice the visitor's k.
        is_usual_rival: Whether Compare runs it unasked.
        follows_kmeans: Whether to offer "After k-means", which passes the centroids where k-means got stuck as `init`.
        draws_own_start: Whether it draws other starting centroids than k-means does from the same seed. In a race it
            is then given those of k-means as `init`, so that all begin alike.
        resume: Returns a run that goes on from the last step of a round. With it the visitor can swap centroids by
            hand: the function must then take these swaps as `chosen`, and `planned` must be set.
        hands_over_to: The name of an algorithm that begins with the same rounds as this one, and has `resume`. It
            takes over when a swap is made by hand. Without it, Random Swap starts from the centroids.
        swapper: Returns a function that tries one centroid of a step at a position, for the map of good swaps.
            By default the trials are those of Random Swap.
        onward: Returns a button to offer at this step, as its label and the settings that it changes, or None.
        custom: The user's code, in an entry that `register` has made. `function` then takes the values of its
            controls as `custom_options`. A built-in algorithm leaves this out.
    """

    name: str
    title: str
    initials: str
    about: str
    function: Callable[..., Run]
    round: str
    code: dict[str, str]

    settings: dict[str, param.Parameter] = field(default_factory=dict)
    fixed: dict[str, Any] = field(default_factory=dict)
    parameters: dict[str, str] = field(default_factory=dict)
    objective: Quantity = MSE
    check: Callable[[Setup], None] | None = None

    sentences: dict[str, Sentence] = field(default_factory=dict)
    lead: Callable[[Moment], str] | None = None
    counters: Callable[[Moment], dict[str, int]] | None = None
    picture: Callable[[Setup, Moment], Overlay] | None = None

    swaps: bool = False
    judges: bool | Callable[[Setup], bool] = False
    badges: tuple[str, str] = ("best so far", "not the best")
    planned: str = ""
    finds_k: str = ""
    is_usual_rival: bool = True
    follows_kmeans: bool = False
    draws_own_start: bool = False
    resume: Callable[[Setup, Step], Run] | None = None
    hands_over_to: str = ""
    swapper: Callable[[Setup, Step, int], Callable[[Floats], Step]] | None = None
    onward: Callable[[Setup, Moment], Button | None] | None = None
    custom: CustomCode | None = None

    @cached_property
    def options(self) -> dict[str, Any]:
        """The function's parameters that the visitor may choose, by the names of their settings, with defaults."""
        options = {}
        for name, parameter in signature(self.function).parameters.items():
            if parameter.kind == parameter.VAR_KEYWORD or name in _SUPPLIED or name in self.fixed:
                continue
            options[self.setting_of(name)] = None if parameter.default is parameter.empty else parameter.default
        return options

    def setting_of(self, parameter: str) -> str:
        """Return the name of the setting for one of the function's parameters."""
        return next((setting for setting, name in self.parameters.items() if name == parameter), parameter)

    @property
    def has_lead_in(self) -> bool:
        """Whether rounds come before its first trial, which a swap by hand can cut short."""
        return "first_iterations" in signature(self.function).parameters

    @property
    def kernels(self) -> Callable[..., Run]:
        """An algorithm that needs the same compiled kernels as this one, and runs no user's code."""
        return random_swap if self.custom else self.function

    @property
    def controls(self) -> dict[str, param.Parameter]:
        """The controls of a custom algorithm, by the names of their settings: “algorithm.option”."""
        if not self.custom:
            return {}
        return {f"{self.name}.{option}": control for option, control in self.custom.controls.items()}

    def qualified(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Return these settings, with “algorithm.option” in place of the plain name of each custom option."""
        controls = self.controls
        renamed = {}
        for name, value in settings.items():
            full_name = f"{self.name}.{name}"
            renamed[full_name if full_name in controls else name] = value
        return renamed
