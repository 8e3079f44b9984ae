"""Ranking the entrants of `randomswap race` by their scores."""

from typing import Any

import numpy as np

from ..runs.source import Source
from .intervals import wilson
from .race_workers import Score

ALL = "all"  # in place of a data set's name, in the rows for all sets together
RESAMPLES = 2000  # of the bootstrap
MSE_DECIMALS = 4  # MSEs that agree to 0.01% are a tie, which the time decides

Scores = list[list[Score | str]]  # of one entrant, by set and seed; a string is the cause of a failure


def ranking(results: dict[str, Scores], sources: list[Source], names: list[str]) -> list[dict[str, Any]]:
    """Rank the entrants by mean CI, then by MSE, and then by time.

    Args:
        results: Each entrant's scores, by its title.
        sources: The data sets.
        names: What the table calls those sets.

    Returns:
        A row for each entrant on all sets together, if there are several, and then on each set. An entrant that
        failed comes last, with a `problem` and no rank. docs/custom-algorithms.md lists the columns.
    """
    lowest = [
        _lowest_mse([scores[i] for scores in results.values()], source.data.k) for i, source in enumerate(sources)
    ]
    groups = {}
    if len(names) > 1:
        groups[ALL] = range(len(names))
    for i, name in enumerate(names):
        groups[name] = [i]

    table = []
    for data, sets in groups.items():
        rows = []
        for title, scores in results.items():
            summary = _summary([scores[i] for i in sets], [lowest[i] for i in sets])
            rows.append({"data": data, "rank": "", "entry": title} | summary)
        rows.sort(key=_standing)
        for rank, row in enumerate(rows, 1):
            if not row["problem"]:
                row["rank"] = rank
        table += rows
    return table


def _lowest_mse(by_entrant: list[list[Score | str]], k: int | None) -> float:
    """Return the lowest MSE that a run with this k reached on one set, or 1 if there is none to divide by."""
    errors = []
    for scores in by_entrant:
        errors += [score.mse for score in scores if isinstance(score, Score) and score.k == k]
    return min(errors, default=0.0) or 1.0


def _standing(row: dict[str, Any]) -> tuple[bool, float, float, float]:
    excess = round(row.get("mse_above_best", 0), MSE_DECIMALS)
    return bool(row["problem"]), row.get("ci", 0), excess, row.get("seconds", 0)


def _summary(scores: Scores, lowest: list[float]) -> dict[str, Any]:
    """Return an entrant's means over the seeds with their 95% intervals, or else its first problem."""
    for on_one_set in scores:
        for score in on_one_set:
            if isinstance(score, str):
                return {"problem": score}

    ci, mse, seconds, k = np.array(scores, float).transpose(2, 0, 1)  # each of shape (sets, seeds)
    sets, seeds = ci.shape
    columns = {"ci": ci, "mse_above_best": mse / np.array(lowest)[:, None] - 1}
    if sets == 1:  # the MSEs of different sets have different units
        columns["mse"] = mse
    columns["seconds"] = seconds

    resampled_seeds = np.random.default_rng(0).integers(seeds, size=(RESAMPLES, seeds))
    row: dict[str, Any] = {"runs": ci.size, "k": k.mean()}
    for name, values in columns.items():
        by_seed = values.mean(axis=0)
        low, high = np.percentile(by_seed[resampled_seeds].mean(axis=1), [2.5, 97.5])
        row |= {name: values.mean(), f"{name}_low": low, f"{name}_high": high}

    solved = ci == 0
    low, high = wilson(solved.sum(), ci.size)
    return row | {"success": solved.mean(), "success_low": float(low), "success_high": float(high), "problem": ""}
