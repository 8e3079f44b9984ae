"""Puts the compiled back end together."""

from ..hartigan import moves
from ..hartigan.greedy_start import ShortlistGreedySearch
from ..hartigan.targets import ShortlistTargetFinder
from ..interface import Backend
from ..mixture.passes import BlockMixturePass
from . import balls, draws, full_search, geometry, guide, textbook
from .store import TreeStore

BACKEND = Backend(
    point_store=TreeStore,
    greedy_search=ShortlistGreedySearch,
    target_finder=ShortlistTargetFinder,
    mixture_pass=BlockMixturePass,
    moves=moves,
    draws=draws,
    guide=guide,
    balls=balls,
    full_search=full_search,
    textbook=textbook,
    geometry=geometry,
)
