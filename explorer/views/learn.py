"""The Learn view: a card drives the stage, and the core checks the learner. Its jobs run on the player's thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...core import checks
from ..learning import places, reading, walking
from ..learning.facts import Facts, Sight
from ..learning.reading import Card, Lesson
from ..playhead import Playhead
from ..recording import Moment
from ..store import LAYERS, Store
from . import form
from .component import script, styles
from .explore import Explore
from .theatre import Cue


class Learn(Explore):
    _esm = script("learn.js")
    _stylesheets = styles("form.css", "stage.css", "transport.css", "explore.css", "hands.css", "learn.css")

    foresees = False  # or the timeline would give answers away

    def __init__(self, leave_for: Callable[[dict[str, Any], tuple[int, int]], None]) -> None:
        self._leave_for, self._lessons, self._card = leave_for, list[Lesson](), Card("", {})
        self._facts: Facts | None = None  # of the card on screen
        self._shown: dict[str, Any] = {}
        self._broken = ""  # why lessons are left out
        self._verdict: dict[str, Any] | None = None  # of an answer, until the stage has played its step
        super().__init__(Store())
        self._jobs |= {job.__name__: job for job in (self.card, self.answer, self.reveal, self.hint, self.resume)}

    def open(self) -> None:
        self.player.submit(partial(self._do, self.card, [0, 0]))

    def receive(self, name: str, value: Any) -> None:
        if name == "explore" and (playhead := self.player.playhead):
            by_hand_only = not self.settings["swaps"] and not playhead.at_end
            more = {"swaps": Store.param.swaps.default} if by_hand_only else {}
            self._leave_for(self.settings | more, (playhead.round, playhead.phase))
        else:
            super().receive(name, value)

    def bookmark(self) -> dict[str, Any]:
        names = [name for name, value in self._card.settings.items() if name != "name" and self.settings[name] != value]
        return {"card": self._shown.get("place", [0, 0]), "changes": {name: self.settings[name] for name in names}}

    def resume(self, kept: dict[str, Any]) -> None:
        def go_on() -> None:
            if at := kept.get("at"):
                self.store.take(kept.get("changes", {}))
                self.prepare(Cue(place=(int(at[0]), int(at[1]))))

        self.card(kept["card"], go_on)

    def form(self) -> list[dict[str, Any]]:
        fields = form.Fields(self.store, self.lanes)
        layers = {"title": "Show", "hidden": True, "fields": fields.named(*LAYERS, "worksheet")}
        return [{"title": "", "fields": fields.named(*self._card.controls)}, layers]

    def change(self, changes: dict[str, Any], cue: Cue | None = None) -> None:
        """A control of the card keeps to the card's step."""
        super().change(
            changes, cue if cue and cue.place != (0, 0) else Cue(place=partial(places.find, self._card.show))
        )

    def card(self, place: list[int], then: Callable[[], None] = lambda: None) -> None:
        broken = list[ValueError]()
        if not (lessons := self._lessons or reading.lessons(reading.folder(), broken.append)):
            raise broken[0]
        self._lessons, self._broken = lessons, self._broken or "; ".join(map(str, broken))
        lesson = min(checks.integer("the lesson", place[0], 0), len(self._lessons) - 1)
        number = min(checks.integer("the card", place[1], 0), len(self._lessons[lesson].cards) - 1)
        card = self._card = self._lessons[lesson].cards[number]
        everywhere = [[i, j] for i, one in enumerate(self._lessons) for j in range(len(one.cards))]
        turn, self._facts, self._verdict = everywhere.index([lesson, number]), None, None

        def arrived(moment: Moment) -> None:
            facts = self._facts = Facts(here := Sight.of(self.lanes[0], moment), here, walking.other(card))
            self._shown = {
                "lessons": [one.title for one in self._lessons],
                "place": [lesson, number],
                "ways": [None, *everywhere, None][turn : turn + 3],  # back, here and on
                "count": len(self._lessons[lesson].cards),
                "title": card.title,
                "broken": self._broken,
                "text": walking.filled(card.text, facts),
                "options": [walking.filled(text, facts) for text, _ in card.options],
                "hint": bool(card.goal and card.hint),
            }
            self.player.speed = card.speed - 1
            then()

        self.store.param.update({name: value for name, value in card.settings.items() if name != "name"})
        self.prepare(Cue(place=partial(places.find, card.show), then=arrived))

    def answer(self, chosen: int) -> None:
        """From the card's own step, whatever has been done to the stage since. -1 is no answer."""

        def play() -> None:
            assert self._facts
            card, lane = self._card, self.lanes[0]
            place = places.find(card.answer or "end", lane.recording)
            facts = self._facts._replace(here=Sight.of(lane, lane.recording.moment(*place)))
            right = next((i for i, (_, condition) in enumerate(card.options) if facts.hold(condition)), None)
            lead = "" if chosen < 0 else "Right." if chosen == right else "Not this time."
            self._verdict = {"right": right, "outcome": [lead, walking.filled(card.outcome, facts)]}
            self._shown |= {"chosen": chosen}
            self.player.play_until(place)

        self.card(self._shown["place"], play)

    def reveal(self, _: Any) -> None:
        if self._verdict:
            self.player.command("pause")
            self.playhead.go(*places.find(self._card.answer or "end", self.lanes[0].recording))

    def hint(self, _: Any) -> None:
        if (hint := self._card.hint) == "swap":
            here = Sight.of(self.lanes[0], self._hands.held())
            if self._facts and self._facts._replace(here=here).overshoots(self._card.goal):
                self.card(self._shown["place"], partial(self.hint, None))
            else:
                self._hands.make(*walking.good_swap(here))
        elif hint:
            changes = {name: value for name, value in hint.items() if name != "show"}
            self.store.choose(changes)
            self.prepare(Cue(place=partial(places.find, hint.get("show", self._card.show))))

    def extras(self, playhead: Playhead, due: bool) -> dict[str, Any]:
        parts, moment, goal = super().extras(playhead, due), playhead.moments()[0], self._card.goal
        if self._facts is None:
            return parts
        if self._verdict and not self.player.moving:
            self._shown, self._verdict = self._shown | self._verdict, None
        if goal and moment.kept is moment.step and "outcome" not in self._shown:
            facts = self._facts._replace(here=Sight.of(self.lanes[0], moment))
            standing = "" if goal.startswith("phase") else f"Now: {facts.standing(goal)}."
            self._shown |= {"standing": standing + " That is too many, so start over." * facts.overshoots(goal)}
            if facts.hold(goal):
                self._shown |= {"standing": "", "outcome": ["Done.", walking.filled(self._card.outcome, facts)]}
        return parts | {"card": self._shown.copy()}
