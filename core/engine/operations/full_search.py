"""Nearest neighbours by a full search. `interface.FullSearch` describes these operations."""

from ..backend import BACKEND

votes = BACKEND.full_search.votes
removal_rises = BACKEND.full_search.removal_rises
