"""Cards without a page: the runs that they need, and a check of all that they say."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.engine.operations.full_search import votes
from ..algorithms import BY_HAND
from ..algorithms.run import AlgorithmRun
from ..messages.replies import Text
from ..runs.long_work import Work, complete
from ..runs.stand_in import with_truth
from ..settings.chosen_data import source_of
from . import places
from .facts import Facts, Sight
from .markdown import PLACEHOLDER, VERBATIM
from .reading import LessonCard, changed

MOST_HINTS = 20


def _looking(settings: dict[str, Any], place: str) -> Work[Sight]:
    run = AlgorithmRun((yield from with_truth(source_of(settings), settings["k"])), settings["algorithm"], settings)
    found = yield from places.find(place, run.recording)
    if run.recording.mistake:
        raise run.recording.mistake
    return Sight.of(run, run.recording.moment(*found))


def sight(settings: dict[str, Any], place: str) -> Sight:
    return complete(_looking(settings, place))


def other(card: LessonCard) -> Work[Sight | None]:
    return (
        (yield from _looking(changed(card.settings, card.other), card.other.get("show", "end"))) if card.other else None
    )


def filled(text: Text, facts: Facts) -> Text:
    def fill(words: str) -> str:
        return PLACEHOLDER.sub(lambda match: facts.written(match[1]), words)

    return [(words if tag in VERBATIM else fill(words), tag) for words, tag in text]


def good_swap(here: Sight) -> tuple[int, list[float]]:
    """A centroid of a crowded cluster, and the centre of a missed one."""
    truth = here.having("centroids")
    centroids = here.step.centroids
    owners = np.array([votes(c[None], truth).argmax() for c in centroids])
    claims = here.claims
    spares = np.flatnonzero(claims[owners] > 1)
    missed = np.flatnonzero(claims == 0)
    if not len(spares) or not len(missed):
        raise ValueError("there is no crowded cluster and missed one to swap between")
    return int(spares[0]), truth[missed[0]].tolist()


def faults(card: LessonCard) -> Iterator[str]:
    """What is untrue or cannot be done in a card. Its claim is about its last step: that of its answer or hint."""
    yield from card.complaints
    try:
        facts = Facts(shown := sight(card.settings, card.show), shown, complete(other(card)))
        for text in card.text, *(text for text, _ in card.options):
            filled(text, facts)
        if card.options:
            facts = facts._replace(here=sight(card.settings, card.answer or "end"))
            if (right := sum(facts.hold(condition) for _, condition in card.options)) != 1:
                yield f"{right} of its answers are right, with {facts.standing(card.options[0][1])}"
        if card.goal and facts.hold(card.goal):
            yield "its goal is met from the start"
        if card.goal and card.hint and not (facts := _hinted(card, card.goal, facts)).hold(card.goal):
            yield f"its hint does not meet its goal, with {facts.standing(card.goal)}"
        filled(card.outcome, facts)
        if card.claim and not facts.hold(card.claim):
            yield f"its claim `{card.claim}` fails, with {facts.standing(card.claim)}"
    except (ValueError, OSError) as error:
        yield str(error)


def _hinted(card: LessonCard, goal: str, facts: Facts) -> Facts:
    if card.hint != "swap":
        return facts._replace(here=sight(changed(card.settings, card.hint), card.hint.get("show", card.show)))
    settings = card.settings
    if not facts.here.run.algorithm.resume:
        settings = changed(settings, {"algorithm": BY_HAND.name, "start": facts.here.step.centroids.tolist()})
    for _ in range(MOST_HINTS):
        swap = [trial := facts.here.step.trials + 1, *good_swap(facts.here)]
        settings = settings | {"chosen": [*settings["chosen"], swap]}
        if (facts := facts._replace(here=sight(settings, str(trial)))).hold(goal):
            break
    return facts
