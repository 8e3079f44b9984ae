"""How new rows differ from those that a model was fitted on, in words."""

import numpy as np

from ...core.arrays import Floats
from ..analysis.preparation.fitted import Preparation
from ..analysis.profile import FitProfile
from ..analysis.totals import Totals
from ..runs.notation import count, percent, plain

EVIDENCE = 4  # standard errors, below which a difference may be chance
LEAST_SHIFT = 0.2  # standard deviations of a column
LEAST_WIDENING = 1.5  # times its standard deviation, or the inverse
LEAST_CHANGE = 0.2  # of a cluster's share, as a share of that
LISTED = 5


def drift(preparation: Preparation, fit: FitProfile | None, totals: Totals) -> list[str]:
    """Say how many rows are far, and which clusters and columns have changed since the fit."""
    rows = int(totals.sizes.sum())
    far = f"{totals.far:,} far from every cluster"
    lines = [f"{count(rows, 'row')} assigned; {far}."]
    if fit is None:  # a model of an earlier release
        return lines
    shares = _changed_shares(fit, totals, rows)
    columns = _moved_columns(preparation, fit, totals, rows)
    lines.append(_sentence("These clusters have other shares than in the fit", shares, "No cluster's share"))
    lines.append(_sentence("These columns have moved", columns, "No column"))
    return lines


def _sentence(lead: str, changes: list[str], subject: str) -> str:
    if not changes:
        return f"{subject} differs plainly from the fit."
    more = f"; and {len(changes) - LISTED:,} more" if len(changes) > LISTED else ""
    return f"{lead}: {'; '.join(changes[:LISTED])}{more}."


def _largest_first(sizes: Floats, is_plain: np.ndarray) -> list[int]:
    return [i for i in np.argsort(-sizes, kind="stable").tolist() if is_plain[i]]


def _changed_shares(fit: FitProfile, totals: Totals, rows: int) -> list[str]:
    old = np.array(fit.shares)
    new = totals.sizes / rows
    pooled = (old * fit.rows + new * rows) / (fit.rows + rows)
    error = np.sqrt(pooled * (1 - pooled) * (1 / fit.rows + 1 / rows))
    change = np.abs(new - old)
    is_plain = change > np.maximum(EVIDENCE * error, LEAST_CHANGE * old)
    return [f"cluster {j} has {percent(new[j])}, and had {percent(old[j])}" for j in _largest_first(change, is_plain)]


def _moved_columns(preparation: Preparation, fit: FitProfile, totals: Totals, rows: int) -> list[str]:
    centres, spreads = totals.moments
    old_spreads = np.maximum(fit.spreads, 1e-9 * (np.abs(fit.centres) + 1e-9))
    error = np.sqrt(1 / fit.rows + 1 / rows)
    shifts = np.abs(centres - fit.centres) / old_spreads
    ratios = np.maximum(spreads, 1e-3 * old_spreads) / old_spreads
    widenings = np.where(np.array(fit.spreads) > 0, np.abs(np.log(ratios)), 0)
    has_shifted = shifts > max(LEAST_SHIFT, EVIDENCE * error)
    has_widened = (widenings > max(np.log(LEAST_WIDENING), EVIDENCE * error)) & (rows > 30)

    changes = []
    for i in _largest_first(shifts + widenings, has_shifted | has_widened):
        title = preparation.titles[i]
        old = fit.means[i]
        new = totals.means[-1, i]
        if not has_shifted[i]:
            changes.append(f"“{title}” spreads {plain(ratios[i])} times as widely")
        elif preparation.kinds[i] == "date":
            changes.append(f"“{title}” is {'later' if centres[i] > fit.centres[i] else 'earlier'}")
        elif old is None or np.isnan(new) or plain(old) == plain(new):
            changes.append(f"“{title}” is {'higher' if centres[i] > fit.centres[i] else 'lower'}")
        else:
            changes.append(f"“{title}” has a mean of {plain(new)}, and had {plain(old)}")
    return changes
