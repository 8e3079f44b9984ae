"""The Learn view: a card drives the stage, and the core checks the learner."""

from functools import partial
from typing import Any

from msgspec import convert, structs

from ..algorithms import named
from ..algorithms.run import AlgorithmRun
from ..lessons import places, reading, walking
from ..lessons.facts import Facts, Sight
from ..messages.replies import Bookmark, Card, CardVerdict, Curve, Form, GoToExplore, Notice, Play, Section
from ..messages.requests import Answer, Hint, OpenCard, OpenInExplore
from ..results import drawings
from ..runs.long_work import Work
from ..runs.moment import Moment
from ..runs.recording import Place
from ..runs.source import OWN
from ..settings.declarations import Settings
from ..settings.groups import LAYERS, TEACHING, Values
from .form import Fields
from .history import History
from .playback import Where
from .single import SingleRunView
from .view import Replies, Visit, reported


class LearnView(SingleRunView):
    foresees = False  # or the timeline would give answers away

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit, Settings())
        self._lessons = list[reading.Lesson]()
        self._broken = list[ValueError]()
        self._card = reading.LessonCard("", {})
        self._where = OpenCard(0, 0)
        self._open: tuple[Card, Facts] | None = None  # once the card's step is on screen
        self._answered: int | None = None
        self._judging: tuple[AlgorithmRun, Place] | None = None  # the run and the step that its verdict is about
        self.handlers |= {OpenCard: self._turn_to, Answer: self._answer, Hint: self._hint, OpenInExplore: self._leave}

    def is_watched(self) -> bool:
        return bool(self._card.goal) or super().is_watched()

    def begin(self) -> Replies:
        return self._turn_to(OpenCard(0, 0))

    def bookmark(self) -> dict[str, Any]:
        changes = {name: self.shown[name] for name, value in self._card.settings.items() if self.shown[name] != value}
        changes.pop("own", None)  # a hint's file, which a new session will have to do without
        return {"lesson": self._where.lesson, "card": self._where.card, "changes": changes, "answer": self._answered}

    def resume(self, bookmark: dict[str, Any], at: tuple[int, int, float] | None) -> Replies:
        yield from self._turn_to(convert(bookmark | {"type": "OpenCard"}, OpenCard))
        if (answer := convert(bookmark.get("answer"), int | None)) is not None:
            yield from self._settle(answer)
        if at:
            self.settings.take(bookmark.get("changes", {}))
            yield from self.load_unrecorded(at[:2], lambda _: None)

    def form(self) -> Form:
        fields = Fields(self.settings, self.runs)
        layers = Section("Show", fields.named(*LAYERS, "worksheet", "classes"), hidden=True)
        return Form([Section("", fields.named(*self._card.controls)), layers])

    def change(self, changes: Values, where: Where = (0, 0)) -> Replies:
        """A control of the card keeps to the card's step."""
        if changes.keys() & self._card.controls and self.shown["chosen"]:  # which may have changed the algorithm
            kept = ["options" if "." in name else name for name in self._card.controls]
            self.settings.restore(self._card.settings | {name: self.shown[name] for name in kept})
        return super().change(changes, partial(places.find, self._card.show) if where == (0, 0) else where)

    def _turn_to(self, wanted: OpenCard) -> Replies:
        if not self._lessons or self._broken:  # what a lesson lacked may have come
            self._broken = []
            self._lessons = reading.lessons(reading.folder(), self._broken.append)
        if not (lessons := self._lessons):
            raise self._broken[0]
        cards = lessons[lesson := min(wanted.lesson, len(lessons) - 1)].cards
        card = self._card = cards[number := min(wanted.card, len(cards) - 1)]
        self._where = OpenCard(lesson, number)
        self._open = None
        self._answered = None
        other = yield from reported(walking.other(card), "Running what this card compares with")
        self.settings.param.update(card.settings)
        yield from self.load(partial(places.find, card.show))
        self.history = History()
        self._judging = (self.run, self.place)
        facts = Facts(here := Sight.of(self.run, self.moment), here, other)
        everywhere = [(i, j) for i, one in enumerate(lessons) for j in range(len(one.cards))]
        turn = everywhere.index((lesson, number))
        shown = Card(
            lessons=[one.title for one in lessons],
            place=(lesson, number),
            ways=[None, *everywhere, None][turn : turn + 3],
            count=len(cards),
            title=card.title,
            broken="; ".join(map(str, self._broken)),
            text=walking.filled(card.text, facts),
            options=[walking.filled(text, facts) for text, _ in card.options],
            hint=bool(card.goal and card.hint),
            speed=card.speed - 1,
        )
        self._open = (shown := self._judged(shown, facts)), facts
        yield shown

    def _judged(self, shown: Card, facts: Facts) -> Card:
        """With how a task stands at the step of these facts."""
        goal, moment = self._card.goal, facts.here.moment
        won = shown.outcome and self._judging and self._judging[1] <= moment.place
        if not goal or won or moment.kept is not moment.step:
            return shown
        if facts.hold(goal):
            self._judging = self.run, moment.place
            return structs.replace(shown, standing="", outcome=("Done.", walking.filled(self._card.outcome, facts)))
        standing = "" if goal.startswith("phase") else f"Now: {facts.standing(goal)}."
        return structs.replace(
            shown, outcome=None, standing=standing + " That is too many, so start over." * facts.overshoots(goal)
        )

    def present(self, again: bool = False) -> Replies:
        """A verdict does not outlast the run that it is about."""
        yield from super().present(again)
        ranking = (yield from reported(self.run.source.ranking(), "Solving each k")) if self._card.curve else None
        yield from [Notice()] * bool(ranking)
        live, marked = "k" in self._card.controls, not self._card.goal  # the mark would give a task away
        yield Curve(ranking and drawings.gap_curve(ranking, self.run.k, live, marked))
        if self._open and self._judging and self._judging[0] is not self.run:
            shown, facts = self._open
            self._judging = (self.run, self.place)
            self._answered = None
            shown = structs.replace(shown, outcome=None, chosen=None, verdict=None)
            self._open = (shown := self._judged(shown, facts._replace(here=Sight.of(self.run, self.moment)))), facts
            yield from (shown, Bookmark(self.bookmark()))

    def seen(self, moments: list[Moment]) -> Replies:
        yield from super().seen(moments)
        if self._open:
            shown, facts = was, _ = self._open
            for moment in moments:
                shown = self._judged(shown, facts._replace(here=Sight.of(self.run, moment)))
            self._open = shown, facts
            yield from [shown] * (shown != was)

    def _answer(self, answer: Answer) -> Replies:
        """From the card's own step, whatever has been done to the stage since."""
        yield from self._turn_to(self._where)
        yield Play((yield from self._settle(answer.chosen)))

    def _settle(self, chosen: int) -> Work[Place]:
        """The card with its verdict, which the browser holds back until the step that decides it."""
        assert self._open
        shown, facts = self._open
        card = self._card
        recording = self.run.recording
        yield structs.replace(shown, chosen=chosen)
        place = yield from places.find(card.answer or "end", recording)
        ending = facts._replace(here=Sight.of(self.run, recording.moment(*place)))
        right = next((i for i, (_, condition) in enumerate(card.options) if ending.hold(condition)), None)
        lead = "" if chosen < 0 else "Right." if chosen == right else "Not this time."
        verdict = CardVerdict(place, right, (lead, walking.filled(card.outcome, ending)))
        self._open = (shown := structs.replace(shown, chosen=chosen, verdict=verdict)), facts
        yield from self.feed.outlines()
        self._answered = chosen
        yield from (shown, Bookmark(self.bookmark()))
        return place

    def _hint(self, request: Hint) -> Replies:
        if (hint := self._card.hint) == "swap" and self._open:
            if self._open[1]._replace(here=Sight.of(self.run, self.held())).overshoots(self._card.goal):
                yield from self._turn_to(self._where)
            yield from self.swap(*walking.good_swap(Sight.of(self.run, self.held())))
        elif isinstance(hint, dict):
            algorithm = named(hint.get("algorithm") or self.settings.algorithm)
            self.settings.choose(algorithm.qualified({name: value for name, value in hint.items() if name != "show"}))
            yield from self.load(partial(places.find, hint.get("show", self._card.show)))

    def _leave(self, _: OpenInExplore) -> Replies:
        values = {name: value for name, value in self.shown.items() if name not in ("own", "drawing")}
        values |= {"own": self.shown["own"]} if self.shown["data"] == OWN else {}
        values |= TEACHING
        planned = self.run.algorithm.planned
        if planned and not values[planned] and self.moment.step.phase != "done":  # its only rounds were by hand
            values[planned] = Settings.param[planned].default
        self.visit.handover = values, self.place
        yield GoToExplore()
