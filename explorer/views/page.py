"""The page around the views. It builds each one when it is first opened."""

from typing import Any

import panel as pn
import param
from panel.custom import JSComponent
from panel.viewable import Children

from ..store import LAYERS, Store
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
        self._explore = Explore(Store())
        slots = [
            self._explore,
            *(pn.Column(sizing_mode="stretch_both", margin=0, styles={"height": "100%"}) for _ in range(2)),
        ]
        super().__init__(slots=slots, margin=0, sizing_mode="stretch_both")

    @param.depends("tab", watch=True)
    def _switch(self) -> None:
        _, race, survey = self.slots
        for view in self._explore, *race, *survey:
            view.leave()
        data = self._explore.store.data
        if self.tab == "Race" and not len(race):
            race.append(Race(Store(data=data)))
        elif self.tab in ("Time and variation", "Table"):
            if not len(survey):
                survey.append(Survey(Store(data=data), self._open_run))
            survey[0].enter(table=self.tab == "Table")

    def _open_run(self, run: dict[str, Any]) -> None:
        """Show a run of the survey at its end, where its numbers are those of the table."""
        usual = {name: value for name, value in Store().param.values().items() if name not in ("name", *LAYERS)}
        self.tab = "Explore"
        self._explore.receive("set", usual | {name: run[name] for name in ("data", "algorithm", "seed")})
        self._explore.receive("finish", None)
