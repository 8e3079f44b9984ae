"""Going through a card without a page: the runs that it needs, and a check of all that it says."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..algorithms import BY_HAND, named
from ..algorithms.run import AlgorithmRun
from ..messages.replies import Text
from ..runs.long_work import Work, complete
from ..runs.stand_in import with_truth
from ..settings.chosen_data import source_of
from . import places
from .card import LessonCard, changed_settings
from .facts import Facts
from .markdown import PLACEHOLDER, VERBATIM
from .sight import Sight

MOST_HINTS = 20  # swaps that a check makes to reach a goal


def _run_to(settings: dict[str, Any], place: str) -> Work[Sight]:
    source = yield from with_truth(source_of(settings), settings["k"])
    run = AlgorithmRun(source, settings["algorithm"], settings)
    round, phase = yield from places.find(place, run.recording)
    if run.recording.mistake:
        raise run.recording.mistake
    return Sight.of(run, run.recording.moment(round, phase))


def sight(settings: dict[str, Any], place: str) -> Sight:
    """Make the run of these settings, as far as the step of this name."""
    return complete(_run_to(settings, place))


def other(card: LessonCard) -> Work[Sight | None]:
    """Make the run that a card compares with, if it has one."""
    if not card.other:
        return None
    settings = changed_settings(card.settings, card.other)
    return (yield from _run_to(settings, card.other.get("show", "end")))


def filled(text: Text, facts: Facts) -> Text:
    """Replace each placeholder in a text, such as `{ci}`, by its value."""

    def fill(words: str) -> str:
        return PLACEHOLDER.sub(lambda match: facts.written(match[1]), words)

    return [(words if tag in VERBATIM else fill(words), tag) for words, tag in text]


def good_swap(here: Sight) -> tuple[int, list[float]]:
    """Find a swap that should lower the CI.

    Returns:
        The index of a centroid in a crowded cluster, and the centre of a missed one.

    Raises:
        ValueError: If there are no such clusters.
    """
    counts = here.centroids_per_cluster
    true_clusters = np.array([here.true_cluster_at(centroid) for centroid in here.step.centroids])
    spares = np.flatnonzero(counts[true_clusters] > 1)
    missed = np.flatnonzero(counts == 0)
    if not len(spares) or not len(missed):
        raise ValueError("there is no crowded cluster and missed one to swap between")
    return int(spares[0]), here.require("centroids")[missed[0]].tolist()


def faults(card: LessonCard) -> Iterator[str]:
    """Go through a card as a learner would, and yield a few words on each thing that is untrue or cannot be done."""
    yield from card.complaints
    try:
        yield from _faults_in_its_runs(card)
    except (ValueError, OSError) as error:
        yield str(error)


def _faults_in_its_runs(card: LessonCard) -> Iterator[str]:
    opening = sight(card.settings, card.show)
    facts = Facts(here=opening, card=opening, other=complete(other(card)))
    filled(card.text, facts)  # this raises an error if a placeholder has no value
    for text, _ in card.options:
        filled(text, facts)

    if card.options:
        facts = facts._replace(here=sight(card.settings, card.deciding_step))
        conditions = [condition for _, condition in card.options]
        right = sum(facts.hold(condition) for condition in conditions)
        if right != 1:
            yield f"{right} of its answers are right, with {facts.standing(conditions[0])}"

    if card.goal and facts.hold(card.goal):
        yield "its goal is met from the start"
    if card.goal and card.hint:
        facts = _after_hint(card, card.goal, facts)
        if not facts.hold(card.goal):
            yield f"its hint does not meet its goal, with {facts.standing(card.goal)}"

    # The outcome and the claim are about the card's last step: that of its answer or its hint.
    filled(card.outcome, facts)
    if card.claim and not facts.hold(card.claim):
        yield f"its claim `{card.claim}` fails, with {facts.standing(card.claim)}"


def _after_hint(card: LessonCard, goal: str, facts: Facts) -> Facts:
    """Follow a card's hint: take its settings, or make good swaps until the goal is met."""
    if card.hint != "swap":
        settings = changed_settings(card.settings, card.hint)
        return facts._replace(here=sight(settings, card.hint.get("show", card.show)))

    settings = card.settings
    algorithm = facts.here.run.algorithm
    if algorithm.hands_over_to:
        settings = settings | {"algorithm": algorithm.hands_over_to}
    elif not algorithm.resume:
        start = facts.here.step.centroids.tolist()
        settings = changed_settings(settings, {"algorithm": BY_HAND.name, "start": start})
    rounds_without_trial = facts.here.moment.context.round - facts.here.step.trials
    swap_after = rounds_without_trial if named(settings["algorithm"]).has_lead_in else 0
    settings = dict(settings, swap_after=swap_after)
    for _ in range(MOST_HINTS):
        trial = facts.here.step.trials + 1
        index, position = good_swap(facts.here)
        settings = settings | {"chosen": [*settings["chosen"], [trial, index, position]]}
        facts = facts._replace(here=sight(settings, str(swap_after + trial)))
        if facts.hold(goal):
            break
    return facts
