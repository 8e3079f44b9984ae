"""The views for a notebook cell."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Self, cast

import numpy as np
import panel as pn
import param
from numpy.typing import ArrayLike

from ...core import validation
from ...datasets import Dataset
from ..algorithms import BY_HAND, PLAIN, named
from ..algorithms.custom import entered
from ..messages.replies import Moved, Notice
from ..messages.requests import ChangeSettings, Envelope, OpenView, Request, Seek, SetPlaying
from ..runs.loading import chosen
from ..runs.recording import LAST
from ..runs.source import OWN
from ..session.playback import PlaybackView
from ..session.scheduler import Sent
from ..settings.declarations import MAX_K, MAX_SEED, Settings
from ..settings.groups import Values
from . import workers
from .component import Host

Data = Dataset | ArrayLike | str | None


@cache
def _load_scripts() -> None:
    pn.extension(inline=True)  # inline, so that nothing is fetched from the web


def _entry(algorithm: Any) -> Any:
    return named(algorithm) if isinstance(algorithm, str) else entered(algorithm)


class _Current(param.Parameter):
    """Reading it waits for what has been asked."""

    def __get__(self, view: Any, kind: Any = None) -> Any:
        if isinstance(view, _Playback):
            view.catch_up()
        return super().__get__(view, kind)


class _Playback(pn.viewable.Viewer):
    step: Any = _Current(None, doc="The step on screen. In a race, one for each algorithm.")

    def __init__(self, race: bool, data: Data, reading: Values, settings: Values) -> None:
        super().__init__()
        self._name: Any = "race" if race else "explore"
        self._settings = Settings()
        self._refusal = None
        self._shown = None
        self._settings.choose(start := chosen(data, **reading, has_start=not isinstance(settings["init"], str | None)))
        if (k := settings["k"]) is not None:
            validation.integer("k", k, 1, min(MAX_K, start["own"].n) if start.get("data") == OWN else MAX_K)
        validation.integer("seed", settings["seed"], 0, MAX_SEED)
        self._settings.choose(self._translated(settings))
        self._host = Host(self._settings, race)
        self._host.heard = self._heard
        self._host.receive(Envelope(0, self._name, OpenView()))

    def _translated(self, wishes: Values) -> Values:
        """As the page would send them."""
        changes = {name: one.tolist() if isinstance(one, np.generic) else one for name, one in wishes.items()}
        if "algorithms" in changes:
            if isinstance(given := changes.pop("algorithms"), str) or not 2 <= len(given) <= 4:
                raise ValueError("a race needs a list of two to four algorithms")
            changes["rivals"] = [_entry(one).name for one in given]
        if "algorithm" in changes:
            changes["algorithm"] = _entry(changes["algorithm"]).name
        if not isinstance(init := changes.get("init"), str | None):
            changes |= {"init": None, "start": validation.centroids("init", init).tolist()}
            changes["k"] = changes.get("k") or len(changes["start"])
        plan = self._settings.values() | changes
        entries = [*map(named, plan["rivals"] if self._name == "race" else [plan["algorithm"]])]
        own = {name: value for entry in entries for name, value in entry.qualified(changes).items() if "." in name}
        ours = {option for entry in entries for option in entry.options}
        taken = {name.rpartition(".")[2] for name in own} - ours
        return {name: value for name, value in changes.items() if name not in taken} | own

    def set(self, **settings: Any) -> Self:
        """Change whatever the constructor takes but own data, and start the run anew."""
        return self._ask(ChangeSettings(self._translated(settings)))

    def seek(self, place: int | str) -> Self:
        """Go to the end of a round, or to a step as a lesson names it, such as "end", "solved" or "3 assign"."""
        return self._ask(Seek(str(place)))

    def play(self) -> Self:
        return self._ask(SetPlaying(True))

    def pause(self) -> Self:
        return self._ask(SetPlaying(False))

    def _ask(self, request: Request) -> Self:
        self._host.receive(Envelope(LAST, self._name, request))  # later than whatever the player has been told
        self.catch_up()
        refusal = self._refusal
        self._refusal = None
        if refusal:
            raise ValueError(refusal)
        return self

    def _heard(self, replies: list[Sent]) -> None:
        for request, _, reply in replies:
            if isinstance(reply, Notice) and request == LAST and reply.text and not reply.busy:
                self._refusal = reply.text
            if isinstance(reply, Moved) and request != LAST:
                self._host.soon(self._publish)

    def catch_up(self) -> None:
        """Wait until all that was asked is done, and `step` is the one on screen."""
        if host := vars(self).get("_host"):
            workers.settle(host.session)
            self._publish()

    def _publish(self) -> None:
        view = cast(PlaybackView, self._host.session.views[self._name])
        if view.runs and (shown := (view.runs, view.place)) != self._shown:
            self._shown = shown
            steps = tuple(run.recording.moment(*view.place).step for run in view.runs)
            self.step = steps if self._name == "race" else steps[0]

    def __panel__(self) -> Host:
        return self._host

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        _load_scripts()
        return super()._repr_mimebundle_(include, exclude)


class Explorer(_Playback):
    """Watch the clustering of points, of a DataFrame, of a `Dataset`, of a file, or of a set of the catalogue.

    A DataFrame or a file is prepared as `explorer.cluster` does it, unless `standardise` is True or False.
    `k` defaults to the data set's own, else to 8. `truth` holds the true centroids, which CI is measured against.
    `algorithm` is a name, or whatever `register` takes. `options` are its own, or any other settings of the page.
    """

    def __init__(
        self,
        data: Data = None,
        k: int | None = None,
        *,
        weights: ArrayLike | None = None,
        seed: int = 1,
        truth: ArrayLike | None = None,
        algorithm: Any = BY_HAND.name,
        init: str | ArrayLike | None = None,
        standardise: bool | None = None,
        features: Sequence[Any] | None = None,
        **options: Any,
    ) -> None:
        reading = {"weights": weights, "truth": truth, "standardise": standardise, "features": features}
        super().__init__(False, data, reading, {"k": k, "seed": seed, "algorithm": algorithm, "init": init} | options)


class Race(_Playback):
    """Two to four algorithms side by side, on the same data. The other arguments are those of `Explorer`."""

    def __init__(
        self,
        data: Data = None,
        algorithms: Sequence[Any] = (PLAIN.name, BY_HAND.name),
        k: int | None = None,
        *,
        weights: ArrayLike | None = None,
        seed: int = 1,
        truth: ArrayLike | None = None,
        init: str | ArrayLike | None = None,
        standardise: bool | None = None,
        features: Sequence[Any] | None = None,
        **options: Any,
    ) -> None:
        reading = {"weights": weights, "truth": truth, "standardise": standardise, "features": features}
        super().__init__(True, data, reading, {"k": k, "seed": seed, "algorithms": algorithms, "init": init} | options)
