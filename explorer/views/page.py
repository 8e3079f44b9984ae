"""The page around the views. It builds each one when it is first opened."""

import math
from typing import Any, ClassVar

import panel as pn
import param
from panel.custom import JSComponent
from panel.viewable import Children

from ..store import DATA, Store
from .component import script, styles
from .explore import Explore
from .learn import Learn
from .race import Race
from .survey import Survey
from .theatre import Cue
from .theory import Theory, TheoryStore


class Page(JSComponent):
    slots: Any = Children()
    tab = param.Selector(objects=["Explore", "Race", "Time and variation", "Table", "Theory", "Learn"])
    room: ClassVar[float] = math.inf  # how many may be open at once
    open: ClassVar[set["Page"]] = set()

    _esm = script("page.js")
    _stylesheets = styles("page.css")

    def __init__(self) -> None:
        self._data: dict[str, Any] = {}
        self._explore = Explore(self._store())
        slots = [self._explore, *(pn.Column(sizing_mode="stretch_both", margin=0) for _ in range(4))]
        super().__init__(slots=slots, margin=0, sizing_mode="stretch_both")

    def _store(self, kind: type[Store] = Store) -> Store:
        """A view opens on the data that were chosen last, in any view."""
        store = kind(**self._data)
        store.param.watch(lambda *_: setattr(self, "_data", {name: getattr(store, name) for name in DATA}), list(DATA))
        return store

    def _follow(self, store: Store) -> dict[str, Any]:
        """The changes that bring a store to those data. Where they have no k of their own, it is that of Explore."""
        explore, wanted = self._explore, self._data.copy()
        shown = explore.lanes and all(explore.settings[name] == value for name, value in wanted.items())
        if shown and explore.lanes[0].source.stand_in:
            wanted["k"] = explore.lanes[0].k
        return wanted if any(getattr(store, name) != value for name, value in wanted.items()) else {}

    def _views(self) -> list[Any]:
        return [self._explore, *(view for slot in self.slots[1:] for view in slot)]

    @param.depends("tab", watch=True)
    def _switch(self) -> None:
        _, race, survey, theory, learn = self.slots
        for view in self._views():
            view.leave()
        if self.tab == "Race":
            if not len(race):
                race.append(Race(self._store()))
            if changes := self._follow(race[0].store):
                race[0].receive("set", changes)
        elif self.tab == "Learn":
            if not len(learn):
                learn.append(Learn(self._open_step))
        elif self.tab == "Theory":
            if not len(theory):
                theory.append(Theory(self._store(TheoryStore)))
            theory[0].store.choose(self._follow(theory[0].store))
            theory[0].enter()
        elif self.tab != "Explore":
            if not len(survey):
                survey.append(Survey(self._store(), self._open_run))
            survey[0].store.choose(self._follow(survey[0].store))
            survey[0].enter(table=self.tab == "Table")

    def _cleanup(self, root: Any = None) -> None:
        for view in self._views():  # by now Panel has forgotten that they are children
            view.close()
        Page.open.discard(self)
        super()._cleanup(root)

    def _open_step(self, settings: dict[str, Any], place: tuple[int, int]) -> None:
        self.tab = "Explore"
        self._explore.store.restore(
            settings | {name: getattr(self._explore.store, name) for name in ("own", "drawing")}
        )
        self._explore.prepare(Cue(place=place))

    def _open_run(self, run: dict[str, Any]) -> None:
        """Show a run of the survey at its end, where its numbers are those of the table."""
        self.tab = "Explore"
        self._explore.store.restore(Store().param.values())
        self._explore.receive("set", run)
        self._explore.receive("finish", None)


def welcome() -> pn.viewable.Viewable:
    """A new visitor's page."""
    if document := pn.state.curdoc:  # a session cannot go on after frames were lost, so the page offers a reload
        document.config.update(reconnect_session=False, notify_connection_status=False)
    if len(Page.open) >= Page.room:
        return pn.pane.Markdown(f"This server is full, with {Page.room} visitors. Reload the page in a moment.")
    Page.open.add(page := Page())
    return page
