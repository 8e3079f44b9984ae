"""The page around the views."""

from typing import Any

from panel.custom import JSComponent
from panel.viewable import Child

from ..store import Store
from .component import script, styles
from .explore import Explore


class Page(JSComponent):
    view: Any = Child()

    _esm = script("page.js")
    _stylesheets = styles("page.css")

    def __init__(self) -> None:
        super().__init__(view=Explore(Store()), margin=0, sizing_mode="stretch_both")
