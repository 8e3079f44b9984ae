"""Puts the NumPy back end together."""

from ..interface import Backend
from . import balls, draws, full_search, geometry, guide, moves, textbook
from .greedy_start import PlainGreedySearch
from .mixture import PlainMixturePass
from .moves import PlainTargetFinder
from .store import FlatStore

BACKEND = Backend(
    point_store=FlatStore,
    greedy_search=PlainGreedySearch,
    target_finder=PlainTargetFinder,
    mixture_pass=PlainMixturePass,
    moves=moves,
    draws=draws,
    guide=guide,
    balls=balls,
    full_search=full_search,
    textbook=textbook,
    geometry=geometry,
)
