"""The JSON object that a link and a saved run both hold, from which a run is replayed.

docs/data.md has the format. Whatever a release wrote must open in every later one.
"""

import math
from typing import Any, NamedTuple

from ...core import validation
from ..algorithms import PLAIN, NotLoaded
from ..algorithms.run import AlgorithmRun
from ..runs.moment import Moment
from ..runs.source import OWN
from ..settings.declarations import Settings
from ..settings.groups import DATA, HANDS, REMARKS, VIEW
from . import migrations
from .intake import described

FORMAT = 3
HIGHEST_PLACE = 10**7  # for a round or a phase


class NewerFormat(ValueError):
    """A later release wrote the state. The message lacks its subject, which `refusal` adds."""


class SavedState(NamedTuple):
    """The state of a link or a saved run, once it has been read and checked."""

    settings: dict[str, Any]  # all of them
    place: tuple[int, int]  # round and phase
    mse: float  # of the step there, by which a replay is checked
    own: dict[str, Any] | None  # the description of the user's own data
    lacking: str = ""  # why it cannot be replayed, so that `settings` name another algorithm

    def matches(self, moment: Moment) -> bool:
        """Tell whether a replay has come to the step that was saved."""
        return moment.round == self.place[0] and math.isclose(moment.step.nmse, self.mse, rel_tol=1e-9)


def state_of(settings: dict[str, Any], run: AlgorithmRun, moment: Moment) -> dict[str, Any]:
    """Return the JSON object that replays a run up to a moment."""
    return {
        "format": FORMAT,
        "settings": _settings_to_store(settings, run),
        "place": moment.place,
        "mse": moment.step.nmse,
        "own": _own_data_facts(settings, run),
    }


def _settings_to_store(settings: dict[str, Any], run: AlgorithmRun) -> dict[str, Any]:
    """Pick the settings that decide a run. Defaults are spelled out, so that a later change of one does no harm."""
    names = {*DATA, *HANDS, *VIEW, *REMARKS, "algorithm", "seed", "kmeans_first"} - {"own"}
    if settings["data"] != "drawing":
        names.remove("drawing")
    names |= {name for name in ("before_swap", "swap_after") if settings[name]}
    stored = {name: settings[name] for name in sorted(names)}
    stored["k"] = run.k

    algorithm = run.algorithm
    for name in algorithm.options:
        value = run.options[name]
        is_start_by_hand = name == "init" and value == OWN
        if not is_start_by_hand:
            stored[name] = value
    if algorithm.custom:
        stored["options"] = {f"{algorithm.name}.{option}": value for option, value in run.custom_options.items()}
    if algorithm.planned:  # without the rounds that swaps by hand have added
        stored[algorithm.planned] = settings[algorithm.planned]
    return stored


def _own_data_facts(settings: dict[str, Any], run: AlgorithmRun) -> dict[str, Any] | None:
    if settings["data"] != OWN:
        return None
    facts = described(run.source.data)
    if settings["own"].saved_as:
        facts["saved"], facts["saved_crc"] = settings["own"].saved_as
    return facts


def parse_state(state: Any, lenient: bool = False) -> SavedState:
    """Check a stored JSON object, and bring it up to the current format.

    A damaged object may raise any exception, which `refusal` turns into a message for the user.

    Args:
        state: What `state_of` made, in this release or an earlier one.
        lenient: Whether a built-in algorithm may stand in for a custom one that is not loaded.

    Raises:
        NewerFormat: If a later release wrote it.
        NotLoaded: If its custom algorithm is not loaded, unless `lenient`.
    """
    if state["format"] > FORMAT:
        raise NewerFormat("was made by a newer randomswap; upgrade to open it")
    stored = migrations.run_settings(state["settings"], state["format"])
    round, phase = (validation.integer("place", number, 0, HIGHEST_PLACE) for number in state["place"])

    settings = Settings()
    lacking = ""
    try:
        settings.take(stored)
    except NotLoaded as error:
        if not lenient:
            raise
        settings.take(stored | {"algorithm": PLAIN.name, "chosen": []})
        lacking = str(error)
        round = 0
        phase = 0

    facts = state["own"]
    if facts:
        file_names = [str(name) for name in facts["files"]]
        facts = facts | {"files": file_names, "fingerprint": int(facts["fingerprint"])}
    if (settings.data == OWN) != bool(facts):
        raise ValueError("its data are not described")
    return SavedState(settings.values(), (round, phase), float(state["mse"]), facts, lacking)


def refusal(subject: str, error: Exception, advice: str) -> ValueError:
    """Return the error that tells a user why `subject`, a link or a file, does not open."""
    if isinstance(error, NotLoaded):
        return error
    if isinstance(error, NewerFormat):
        return ValueError(f"{subject} {error}")
    return ValueError(f"{subject} is damaged or incomplete; {advice}")
