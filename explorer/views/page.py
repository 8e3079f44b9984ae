"""The page around the views. It builds each one when it is first opened."""

from typing import Any

import panel as pn
import param
from panel.custom import JSComponent
from panel.viewable import Children

from ..store import Store
from .component import script, styles
from .explore import Explore
from .race import Race
from .survey import Survey


class Page(JSComponent):
    slots: Any = Children()
    tab = param.Selector(objects=["Explore", "Race", "Time and variation", "Table"])

    _esm = script("page.js")
    _stylesheets = styles("page.css")

    def __init__(self) -> None:
        self._explore = Explore(self._store("blobs"))
        slots = [self._explore, *(pn.Column(sizing_mode="stretch_both", margin=0) for _ in range(2))]
        super().__init__(slots=slots, margin=0, sizing_mode="stretch_both")

    def _store(self, data: str) -> Store:
        """Compare opens on the data set that was chosen last, in any view."""
        self._data, store = data, Store(data=data)
        store.param.watch(lambda event: setattr(self, "_data", event.new), "data")
        return store

    def _views(self) -> list[Any]:
        return [self._explore, *self.slots[1], *self.slots[2]]

    @param.depends("tab", watch=True)
    def _switch(self) -> None:
        _, race, survey = self.slots
        for view in self._views():
            view.leave()
        if self.tab == "Race":
            if not len(race):
                race.append(Race(self._store(self._data)))
            if race[0].store.data != self._data:
                race[0].receive("set", {"data": self._data})
        elif self.tab != "Explore":
            if not len(survey):
                survey.append(Survey(self._store(self._data), self._open_run))
            survey[0].store.data = self._data
            survey[0].enter(table=self.tab == "Table")

    def _cleanup(self, root: Any = None) -> None:
        for view in self._views():  # by now Panel has forgotten that they are children
            view.close()
        super()._cleanup(root)

    def _open_run(self, run: dict[str, Any]) -> None:
        """Show a run of the survey at its end, where its numbers are those of the table."""
        self.tab = "Explore"
        self._explore.store.restore(Store().param.values())
        self._explore.receive("set", {name: run[name] for name in ("data", "algorithm", "seed")})
        self._explore.receive("finish", None)
