"""Finding nearest sites again after some of them have moved."""

import numpy as np

from ...arrays import Floats, Ints
from .distances import nearer_labels, nearest, squares, take_rows

HALFWAY = 4.001  # twice a distance is four times its square; the rest is for rounding
MANY_SITES = 30  # with no more than these, meeting all of them is as quick as picking some


def relabel(points: Floats, old_sites: Floats, old_labels: Ints, sites: Floats) -> Ints:
    """Return each point's nearest site, given its nearest among the old sites.

    A point stays with its site if that is nearer than halfway to any other. If its site has not moved, it need only
    meet those that have. The rest meet all.
    """
    labels = old_labels.copy()
    has_moved = (sites != old_sites).any(axis=1)
    active = np.flatnonzero(has_moved)
    own_squares = squares(points, take_rows(sites, labels))
    unsure = np.flatnonzero(HALFWAY * own_squares >= _squares_to_rivals(sites, active)[labels])
    if len(active) < len(sites) / 2 and len(sites) > MANY_SITES and len(unsure):
        own_moved = has_moved[labels[unsure]]
        still = unsure[~own_moved]
        unsure = unsure[own_moved]
        still_points = take_rows(points, still)
        rivals = active[nearest(still_points, sites[active])]
        rival_squares = squares(still_points, take_rows(sites, rivals))
        labels[still] = nearer_labels(labels[still], own_squares[still], rivals, rival_squares)
    labels[unsure] = nearest(take_rows(points, unsure), sites)
    return labels


def _squares_to_rivals(sites: Floats, active: np.ndarray) -> Floats:
    """Return each site's squared distance to its nearest rival: any other if it is active, and else an active one."""
    table = squares(sites[active, None], np.asfortranarray(sites))
    table[np.arange(len(active)), active] = np.inf
    gaps = table.min(axis=0, initial=np.inf)
    gaps[active] = table.min(axis=1)
    return gaps
