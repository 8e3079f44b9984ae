"""`Explorer` and `Race`, the views for a notebook cell."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Self, cast
from weakref import WeakKeyDictionary

import numpy as np
import panel as pn
import param
from numpy.typing import ArrayLike

from ...core import validation
from ...datasets import Dataset
from ..algorithms import BY_HAND, PLAIN, named
from ..algorithms.custom import default_name, entered
from ..algorithms.entry import Algorithm
from ..messages.replies import Moved, Notice
from ..messages.requests import ChangeSettings, Envelope, OpenView, Request, Seek, SetPlaying, ViewName
from ..runs.loading import chosen
from ..runs.recording import LAST
from ..runs.source import OWN
from ..session.playback_view import PlaybackView
from ..session.race import FEWEST_RIVALS, MOST_RIVALS
from ..session.scheduler import Sent
from ..settings.declarations import MAX_K, MAX_SEED, Settings
from ..settings.groups import Values
from . import workers
from .component import Host

Data = Dataset | ArrayLike | str | None

_FROM_PYTHON = LAST  # the id of a notebook's requests, which is later than whatever the player has been told


@cache
def _load_scripts() -> None:
    pn.extension(inline=True)  # inline, so that nothing is fetched from the web


_things_by_view = WeakKeyDictionary[object, dict[str, Any]]()  # the user's algorithms that each runs, by name


class _UpToDate(param.Parameter):
    """A parameter that, when it is read, first waits for all that has been asked of its view."""

    def __get__(self, view: Any, kind: Any = None) -> Any:
        if isinstance(view, _NotebookView):
            view.catch_up()
        return super().__get__(view, kind)


class _NotebookView(pn.viewable.Viewer):
    """What `Explorer` and `Race` share: a session with one view, which Python steers by the page's own requests."""

    step: Any = _UpToDate(None, doc="The step on screen. In a race, one for each algorithm.")

    def __init__(self, view_name: ViewName, data: Data, reading: Values, settings: Values) -> None:
        super().__init__()
        self._view_name: ViewName = view_name
        self._settings = Settings()
        self._refusal = None  # why the session has refused Python's latest request
        self._published = None  # the runs and the place that `step` is of

        has_start = not isinstance(settings["init"], str | None)
        data_settings = chosen(data, **reading, has_start=has_start)
        self._settings.choose(data_settings)
        if settings["k"] is not None:
            most = min(MAX_K, data_settings["own"].n) if data_settings.get("data") == OWN else MAX_K
            validation.integer("k", settings["k"], 1, most)
        validation.integer("seed", settings["seed"], 0, MAX_SEED)
        self._settings.choose(self._as_changes(settings))

        self._host = Host(self._settings, race=view_name == "race")
        self._host.on_replies = self._on_replies
        self._host.receive(Envelope(0, view_name, OpenView()))

    def set(self, **settings: Any) -> Self:
        """Change settings and options, and start the run anew.

        Args:
            settings: Such as `k`, `seed`, `init`, `algorithm` (in a race, `algorithms`) and the algorithm's options.
                `data` can only be a name of the catalogue: for other points of your own, make a new view.

        Returns:
            This view, so that calls can be chained.

        Raises:
            ValueError: If a setting is unknown, or its value is not allowed. The run then stays as it was.
        """
        return self._ask(ChangeSettings(self._as_changes(settings)))

    def seek(self, place: int | str) -> Self:
        """Go to a step of the run.

        Args:
            place: A round's number, for the end of that round. Or a step as a lesson names it: "start", "end",
                "solved", "accepted", or a phase such as "3 assign". In a race, the first algorithm's step is meant.

        Returns:
            This view, whose `step` is now that one.

        Raises:
            ValueError: If the place cannot be understood, or the run has no step of that name.
        """
        return self._ask(Seek(str(place)))

    def play(self) -> Self:
        """Play, as the button does, and return this view. One that is not on screen yet plays once it is."""
        return self._ask(SetPlaying(True))

    def pause(self) -> Self:
        """Pause, as the button does, and return this view."""
        return self._ask(SetPlaying(False))

    def catch_up(self) -> None:
        """Wait until all that was asked is done, and `step` is the one on screen."""
        if host := vars(self).get("_host"):  # param reads `step` before there is one
            workers.wait_for(host.session)
            self._publish_step()

    def _as_changes(self, arguments: Values) -> Values:
        """Turn a program's arguments into changes of settings, as the page would send them."""
        changes = {name: _as_python(value) for name, value in arguments.items()}
        if "algorithms" in changes:
            rivals = changes.pop("algorithms")
            if isinstance(rivals, str) or not FEWEST_RIVALS <= len(rivals) <= MOST_RIVALS:
                raise ValueError("a race needs a list of two to four algorithms")
            changes["rivals"] = self._names_of(rivals)
        if "algorithm" in changes:
            [changes["algorithm"]] = self._names_of([changes["algorithm"]])
        init = changes.get("init")
        if not isinstance(init, str | None):
            start = validation.centroids("init", init).tolist()
            changes |= {"init": None, "start": start, "k": changes.get("k") or len(start)}
        values = self._settings.values() | changes
        names = values["rivals"] if self._view_name == "race" else [values["algorithm"]]
        algorithms = [named(name) for name in names]
        return _with_custom_options_qualified(_by_settings(changes, algorithms), algorithms)

    def _names_of(self, algorithms: Sequence[Any]) -> list[str]:
        """Register the user's functions and clusterers, so that none takes the name of another that is in use.

        A function that has a name replaces its namesake in other views, since its cell has been run again. A lambda,
        a partial or an object has no name of its own, and gets a number if need be.
        """
        things_here: dict[str, Any] = {}
        names = []
        for algorithm in algorithms:
            if isinstance(algorithm, str):
                names.append(named(algorithm).name)
                continue
            in_use = {name: None for name in algorithms if isinstance(name, str)}
            if getattr(algorithm, "__name__", "<lambda>") == "<lambda>":
                for view, things in list(_things_by_view.items()):
                    if view is not self:
                        in_use |= things
            name = entered(algorithm, _free_name(algorithm, in_use | things_here)).name
            things_here[name] = algorithm
            names.append(name)
        _things_by_view[self] = things_here
        return names

    def _ask(self, request: Request) -> Self:
        """Send a request and wait for it. Where the page would show a notice, raise a ValueError."""
        self._host.receive(Envelope(_FROM_PYTHON, self._view_name, request))
        self.catch_up()
        refusal = self._refusal
        self._refusal = None
        if refusal:
            raise ValueError(refusal)
        return self

    def _on_replies(self, replies: list[Sent]) -> None:
        for request, _, reply in replies:
            if request == _FROM_PYTHON:
                if isinstance(reply, Notice) and reply.text and not reply.busy:
                    self._refusal = reply.text
            elif isinstance(reply, Moved):
                self._host.call_soon(self._publish_step)

    def _publish_step(self) -> None:
        """Set `step`, which calls its watchers, if another step has come on screen."""
        view = cast(PlaybackView, self._host.session.views[self._view_name])
        if not view.runs:
            return
        on_screen = (view.runs, view.place)
        if on_screen != self._published:
            self._published = on_screen
            steps = tuple(run.recording.moment(*view.place).step for run in view.runs)
            self.step = steps if self._view_name == "race" else steps[0]

    def __panel__(self) -> Host:
        return self._host

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        _load_scripts()
        return super()._repr_mimebundle_(include, exclude)


class Explorer(_NotebookView):
    """Watch a clustering step by step in a notebook. Show it as the last line of a cell.

    Steer it with `set`, `seek`, `play` and `pause`.

    Args:
        data: Points of shape (n, d), a DataFrame, a `Dataset`, a file, or the name of a set of the catalogue.
            Without data, the view offers the catalogue. A DataFrame or a file is prepared as `explorer.cluster` does
            it, unless you give `standardise`, `weights`, `truth` or centroids to start from.
        k: The number of clusters. It defaults to the number of centroids in `init` or `truth`, or else the data
            set's own k, or else 8.
        weights: How much each point counts, shape (n,).
        seed: Decides all that is random in the run.
        truth: The true centroids, shape (m, d), which CI is measured against.
        algorithm: An algorithm's name, or whatever `register` takes.
        init: The name of a way to start, or the centroids to start from, shape (k, d).
        standardise: True scales the columns to the same spread, and False leaves them as they are. Either one takes
            the place of a table's preparation.
        features: The columns to cluster by.
        options: The algorithm's options, or any other settings of the page.

    Attributes:
        step: The `Step` on screen. It is a parameter, so `param.watch` can follow it.

    Raises:
        ValueError: If the data cannot be read, a setting is unknown, or a value is not allowed.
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
        settings = {"k": k, "seed": seed, "algorithm": algorithm, "init": init, **options}
        super().__init__("explore", data, reading, settings)


class Race(_NotebookView):
    """Watch two to four algorithms side by side in a notebook, on the same data.

    Those that begin from given centroids all begin from the same ones. It is shown and steered like an `Explorer`.

    Args:
        data: Points of shape (n, d), a DataFrame, a `Dataset`, a file, or the name of a set of the catalogue.
            It is prepared as in `Explorer`.
        algorithms: Two to four, each a name or whatever `register` takes. The default is k-means and random swap.
        k: The number of clusters, with the same default as in `Explorer`.
        weights: How much each point counts, shape (n,).
        seed: Decides all that is random in the runs.
        truth: The true centroids, shape (m, d), which CI is measured against.
        init: The name of a way to start, or the centroids to start from, shape (k, d).
        standardise: Whether to scale the columns to the same spread, in place of a table's preparation.
        features: The columns to cluster by.
        options: The algorithms' options, or any other settings of the page. Each goes to all that take it.

    Attributes:
        step: A tuple with each algorithm's `Step` on screen. It is a parameter, so `param.watch` can follow it.

    Raises:
        ValueError: If there are not two to four algorithms, the data cannot be read, a setting is unknown, or a
            value is not allowed.
    """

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
        settings = {"k": k, "seed": seed, "algorithms": algorithms, "init": init, **options}
        super().__init__("race", data, reading, settings)


def _free_name(algorithm: Any, in_use: dict[str, Any]) -> str:
    base = default_name(algorithm)
    name = base
    number = 1
    while in_use.get(name, algorithm) is not algorithm:
        number += 1
        name = f"{base} {number}"
    return name


def _as_python(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic) else value


def _by_settings(changes: Values, algorithms: list[Algorithm]) -> Values:
    """Give each value to the setting that these algorithms have for a parameter of its name."""
    return {algorithm.setting_of(name): value for algorithm in algorithms for name, value in changes.items()}


def _with_custom_options_qualified(changes: Values, algorithms: list[Algorithm]) -> Values:
    """Rename each option of a custom algorithm to `algorithm.option`, which is its name as a setting.

    The plain name stays beside it if one of the algorithms also has a built-in option of that name.
    """
    custom_options = {}
    built_in_options = set()
    for algorithm in algorithms:
        custom_options |= {name: value for name, value in algorithm.qualified(changes).items() if "." in name}
        built_in_options.update(algorithm.options)
    only_custom = {name.rpartition(".")[2] for name in custom_options} - built_in_options
    return {name: value for name, value in changes.items() if name not in only_custom} | custom_options
