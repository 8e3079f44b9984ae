"""The Learn view: a card drives the stage, and the core checks the learner."""

from functools import partial
from typing import Any, NamedTuple

from msgspec import convert, structs

from ..algorithms import named
from ..algorithms.run import AlgorithmRun
from ..lessons import places, reading, walking
from ..lessons.card import OTHER, changed_settings
from ..lessons.facts import Facts, Sight
from ..messages.replies import Bookmark, Card, CardVerdict, Curve, Form, GoToExplore, Notice, Play, Section
from ..messages.requests import Answer, Hint, OpenCard, OpenInExplore
from ..results import k_curve
from ..runs.long_work import Work
from ..runs.moment import Moment
from ..runs.recording import Place
from ..runs.source import OWN
from ..settings.declarations import Settings
from ..settings.groups import LAYERS, TEACHING, Values
from .form import Fields
from .history import History
from .notices import with_progress
from .playback_view import FIRST_STEP, BookmarkedStep, Where
from .single_run_view import SingleRunView
from .view import Replies, Visit


class _CardOnScreen(NamedTuple):
    """A card as the browser has it, and the facts at the card's own step."""

    reply: Card
    facts: Facts


class _JudgedStep(NamedTuple):
    """The step that a card's verdict is about."""

    run: AlgorithmRun
    place: Place


class LearnView(SingleRunView):
    """The `SingleRunView` behind the Learn tab. A lesson's card chooses the settings and the step.

    A card may ask a question, which a later step decides. Or it may set a task, whose goal is checked at each step
    that the player shows.
    """

    foresees = False  # or the timeline would give answers away

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit, Settings())
        self._lessons: list[reading.Lesson] = []
        self._unreadable: list[ValueError] = []  # why lessons are left out
        self._card = reading.LessonCard("", {})
        self._position = OpenCard(0, 0)  # of that card
        self._on_screen: _CardOnScreen | None = None  # None until the card's step has been loaded
        self._answered: int | None = None
        self._judged: _JudgedStep | None = None
        self.handlers |= {
            OpenCard: self._open_card,
            Answer: self._answer_question,
            Hint: self._give_hint,
            OpenInExplore: self._open_in_explore,
        }

    def is_watched(self) -> bool:
        return bool(self._card.goal) or super().is_watched()

    def begin(self) -> Replies:
        return self._open_card(OpenCard(0, 0))

    def bookmark(self) -> dict[str, Any]:
        changes = {name: self.shown[name] for name, value in self._card.settings.items() if self.shown[name] != value}
        changes.pop("own", None)  # a hint's file, which a new session will have to do without
        position = self._position
        return {"lesson": position.lesson, "card": position.card, "changes": changes, "answer": self._answered}

    def resume(self, bookmark: dict[str, Any], at: BookmarkedStep | None) -> Replies:
        yield from self._open_card(convert(bookmark | {"type": "OpenCard"}, OpenCard))
        answer = convert(bookmark.get("answer"), int | None)
        if answer is not None:
            yield from self._judge_answer(answer)
        if at:
            self.settings.take(bookmark.get("changes", {}))
            yield from self.load_unrecorded(at[:2], lambda _: None)

    def form(self) -> Form:
        fields = Fields(self.settings, self.runs)
        controls = Section("", fields.named(*self._card.controls))
        layers = Section("Show", fields.named(*LAYERS, "worksheet", "classes"), hidden=True)
        return Form([controls, layers])

    def change(self, changes: Values, where: Where = FIRST_STEP) -> Replies:
        """A control of the card keeps to the card's step, and takes back any swaps by hand."""
        card = self._card
        if changes.keys() & card.controls and self.shown["chosen"]:  # a swap may have changed the algorithm too
            kept = ["options" if "." in name else name for name in card.controls]
            self.settings.restore(card.settings | {name: self.shown[name] for name in kept})
        if where == FIRST_STEP:
            where = partial(places.find, card.show)
        return super().change(changes, where)

    def present(self, again: bool = False) -> Replies:
        yield from super().present(again)
        yield from self._send_curve()
        if self._on_screen and self._judged and self._judged.run is not self.run:
            # A verdict does not outlast the run that it is about.
            reply, facts = self._on_screen
            self._judged = _JudgedStep(self.run, self.place)
            self._answered = None
            reply = structs.replace(reply, outcome=None, chosen=None, verdict=None)
            reply = self._judge_task(reply, self._facts_at(self.moment, facts))
            self._on_screen = _CardOnScreen(reply, facts)
            yield from (reply, Bookmark(self.bookmark()))

    def _send_curve(self) -> Replies:
        """Send the curve over k, or take it away if the card has none."""
        if not self._card.curve:
            yield Curve([])
            return
        ranking = yield from with_progress(self.run.source.ranking(), "Solving each k")
        yield Notice()
        is_live = "k" in self._card.controls
        is_marked = not self._card.goal  # the mark would give a task away
        yield Curve(k_curve.gap_curves(ranking, self.run.k, is_live, is_marked))

    def _facts_at(self, moment: Moment, facts: Facts) -> Facts:
        return facts._replace(here=Sight.of(self.run, moment))

    # Cards.

    def _open_card(self, wanted: OpenCard) -> Replies:
        self._read_lessons()
        lesson = min(wanted.lesson, len(self._lessons) - 1)
        cards = self._lessons[lesson].cards
        number = min(wanted.card, len(cards) - 1)
        card = cards[number]
        self._card = card
        self._position = OpenCard(lesson, number)
        self._on_screen = None
        self._answered = None

        other = yield from with_progress(walking.other(card), "Running what this card compares with")
        self.settings.param.update(card.settings)
        yield from self.load(partial(places.find, card.show))
        self.history = History()
        self._judged = _JudgedStep(self.run, self.place)
        here = Sight.of(self.run, self.moment)
        facts = Facts(here=here, card=here, other=other)
        reply = self._judge_task(self._card_reply(lesson, number, facts), facts)
        self._on_screen = _CardOnScreen(reply, facts)
        yield reply

    def _read_lessons(self) -> None:
        if not self._lessons or self._unreadable:  # what a lesson lacked may have come
            self._unreadable = []
            self._lessons = reading.lessons(reading.folder(), self._unreadable.append)
        if not self._lessons:
            raise self._unreadable[0]

    def _card_reply(self, lesson: int, number: int, facts: Facts) -> Card:
        cards = self._lessons[lesson].cards
        card = cards[number]
        return Card(
            lessons=[each.title for each in self._lessons],
            place=(lesson, number),
            ways=self._back_here_and_on(lesson, number),
            count=len(cards),
            title=card.title,
            broken="; ".join(map(str, self._unreadable)),
            text=walking.filled(card.text, facts),
            options=[walking.filled(text, facts) for text, _ in card.options],
            hint=bool(card.goal and card.hint),
            speed=card.speed - 1,  # a lesson counts the speeds from 1
        )

    def _back_here_and_on(self, lesson: int, number: int) -> list[tuple[int, int] | None]:
        """Return the positions of a card and of its two neighbours, with None beyond the ends of the course."""
        positions: list[tuple[int, int] | None] = [None]
        for index, each in enumerate(self._lessons):
            positions += [(index, card) for card in range(len(each.cards))]
        positions.append(None)
        here = positions.index((lesson, number))
        return positions[here - 1 : here + 2]

    # Tasks.

    def on_steps_shown(self, moments: list[Moment]) -> Replies:
        yield from super().on_steps_shown(moments)
        if not self._on_screen:
            return
        before, facts = self._on_screen
        reply = before
        for moment in moments:
            reply = self._judge_task(reply, self._facts_at(moment, facts))
        self._on_screen = _CardOnScreen(reply, facts)
        if reply != before:
            yield reply

    def _judge_task(self, reply: Card, facts: Facts) -> Card:
        """Return the card with how its task stands at the step of these facts."""
        goal = self._card.goal
        moment = facts.here.moment
        was_done_earlier = reply.outcome and self._judged and self._judged.place <= moment.place
        if not goal or was_done_earlier or moment.kept is not moment.step:
            return reply
        if self.run.chosen and not self._card.counts_swaps:
            return structs.replace(reply, outcome=None, standing="Swaps by hand do not count here, so start over.")
        if facts.hold(goal):
            self._judged = _JudgedStep(self.run, moment.place)
            outcome = ("Done.", walking.filled(self._card.outcome, facts))
            return structs.replace(reply, standing="", outcome=outcome)
        standing = "" if goal.startswith("phase") else f"Now: {facts.standing(goal)}."
        if facts.overshoots(goal):
            standing += " That is too many, so start over."
        return structs.replace(reply, outcome=None, standing=standing)

    def _give_hint(self, _: Hint) -> Replies:
        """Do the task's next step for the learner: a good swap, or the settings that the card suggests."""
        hint = self._card.hint
        if self.run.chosen and not self._card.counts_swaps:
            yield from self._open_card(self._position)
        if hint == "swap" and self._on_screen:
            facts = self._facts_at(self.go_to_swap_start(), self._on_screen.facts)
            if facts.overshoots(self._card.goal):
                yield from self._open_card(self._position)
            centroid, position = walking.good_swap(Sight.of(self.run, self.go_to_swap_start()))
            yield from self.swap(centroid, position)
        elif isinstance(hint, dict):
            algorithm = named(hint.get("algorithm") or self.settings.algorithm)
            changes = {name: value for name, value in hint.items() if name != "show"}
            self.settings.choose(algorithm.qualified(changes))
            yield from self.load(partial(places.find, hint.get("show", self._card.show)))

    # Questions.

    def _answer_question(self, answer: Answer) -> Replies:
        """Play from the card's own step to the deciding one, whatever has been done to the stage since."""
        yield from self._open_card(self._position)
        deciding_place = yield from self._judge_answer(answer.chosen)
        yield Play(until=deciding_place)

    def _judge_answer(self, chosen: int) -> Work[Place]:
        """Send the card with its verdict, and return the deciding step. The browser holds it back until there."""
        assert self._on_screen
        reply, facts = self._on_screen
        card = self._card
        recording = self.run.recording
        yield structs.replace(reply, chosen=chosen)
        place = yield from places.find(card.deciding_step, recording)
        ending = self._facts_at(recording.moment(*place), facts)
        if card.answer == OTHER and card.other:
            place = yield from self._show_other_run(card.other)
        right = _right_option(card, ending)
        verdict = CardVerdict(place, right, (_comment(chosen, right), walking.filled(card.outcome, ending)))
        reply = structs.replace(reply, chosen=chosen, verdict=verdict)
        self._on_screen = _CardOnScreen(reply, facts)
        yield from self.feed.outlines()
        self._answered = chosen
        yield from (reply, Bookmark(self.bookmark()))
        return place

    def _show_other_run(self, other: Values) -> Work[Place]:
        """Put the run that the card compares with on the stage, and return its step."""
        self._judged = None  # or the answer would be taken back with the old run
        self.settings.param.update(changed_settings(self._card.settings, other))
        yield from self.load_unrecorded(partial(places.find, other.get("show", "end")), lambda _: None)
        self._judged = _JudgedStep(self.run, self.place)
        return self.place

    def _open_in_explore(self, _: OpenInExplore) -> Replies:
        values = {name: value for name, value in self.shown.items() if name not in ("own", "drawing")}
        if self.shown["data"] == OWN:
            values["own"] = self.shown["own"]
        values |= TEACHING
        planned = self.run.algorithm.planned  # the setting that says how many rounds it has
        if planned and not values[planned] and self.moment.step.phase != "done":  # its only rounds were by hand
            values[planned] = Settings.param[planned].default
        self.visit.handover = (values, self.place)
        yield GoToExplore()


def _right_option(card: reading.LessonCard, facts: Facts) -> int | None:
    for index, (_, condition) in enumerate(card.options):
        if facts.hold(condition):
            return index
    return None


def _comment(chosen: int, right: int | None) -> str:
    if chosen < 0:  # the learner has only asked to be shown
        return ""
    return "Right." if chosen == right else "Not this time."
