"""One player's game: takes settled pictures and the player's word, and says what is new."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kabal.reading import look_at
from kabal.saves import Saver
from kabal_engine.cards import DECK, Card
from kabal_engine.following.decks import without_spoilers
from kabal_engine.following.follower import Follower
from kabal_engine.following.keeping import Change
from kabal_engine.following.record import Result
from kabal_engine.legacy import AnyPosition
from kabal_engine.notation import Json
from kabal_engine.observing import ASSUMED_READING
from kabal_engine.problems import Problem, Trouble

if TYPE_CHECKING:
    from kabal_vision.arrays import Array
    from kabal_vision.layouts.layout import Layout
    from kabal_vision.sight import Sight

# The follower makes up for the rest of what one frame lacks.
_ALWAYS_TOLD = (
    *(Trouble.JOKER, Trouble.SECOND_DECK, Trouble.OTHER_BACK),
    *(Trouble.CUT_OFF, Trouble.PYRAMID_CUT_OFF, Trouble.TOO_DARK),
)


@dataclass(frozen=True)
class Happening:
    position: AnyPosition | None = None  # set when the followed position has changed
    moves: tuple[str, ...] = ()  # what led to it
    order: tuple[Card, ...] = ()  # set when a deck or stock has been spread
    news: tuple[Problem, ...] = ()
    problems: tuple[Problem, ...] = ()
    doubts: tuple[Problem, ...] = ()


class Companion:
    def __init__(
        self, house_rules: Json, *, save: bool, spoilers: bool = True, has_neighbour: bool = False
    ) -> None:
        from kabal_vision.tracking.tracker import Tracker

        self._saver = Saver() if save else None
        record, self._news = (
            self._saver.resume(house_rules.get("game")) if self._saver else (None, [])
        )
        self.follower, self.spoilers = Follower(house_rules, record), spoilers
        if record:
            rules = replace(record.position.rules, **record.game.own_rules(house_rules))
            self.follower.change_rules(rules)
        self.sight: Sight | None = None
        self.position: AnyPosition | None = None  # as the player is to know it
        self.problems: tuple[Problem, ...] = ()  # those that stand
        self.doubts: tuple[Problem, ...] = ()
        self.misread: dict[Card, Card] = {}  # what the player says that the camera gets wrong
        self._tracker, self._has_neighbour = Tracker(house_rules.get("game")), has_neighbour
        self._order: tuple[Card, ...] = ()
        self._next_order: tuple[Card, ...] = ()

    @property
    def is_waiting(self) -> bool:
        """Whether another look at the same table could change anything."""
        return self.follower.is_waiting or self._next_order not in ((), self._order)

    def look(self, picture: Array, seconds: float | None) -> Happening | None:
        """`seconds` is None for a still."""
        from kabal_vision.layouts.neighbours import without_neighbours
        from kabal_vision.sight import cards_in, sight_of

        follower, tracker = self.follower, self._tracker
        detections = look_at(picture, was_mirrored=bool(self.sight and self.sight.is_mirrored))
        if self._has_neighbour:
            known = tracker.ground if follower.look else None
            detections = without_neighbours(detections, picture.shape[1], picture.shape[0], known)
        cards = cards_in(picture, detections, self.misread)
        is_between_games = cards.spread and not cards.on_table
        change = follower.take([] if is_between_games else tracker.looks(cards), seconds)
        if follower.look:
            table: Layout | None = tracker.believe(follower.look)
        else:
            table = tracker.likeliest(stands_alone=not follower.is_confirming)
        self.sight = sight = sight_of(picture, cards, None if is_between_games else table)
        order = self._new_order(sight, seconds)
        if len(order) == len(DECK):
            follower.deck = order
        elif order and (stocked := follower.take_stock(order)):
            change = Change(change.moves, change.news + stocked.news) if change else stocked
        else:
            order = ()

        is_followed = follower.look is not None or (follower.record and sight.table)
        doubts = follower.doubts() if is_followed and not cards.spread else sight.doubts
        problems = follower.problems + [
            problem for problem in sight.problems if not is_followed or problem.kind in _ALWAYS_TOLD
        ]
        if follower.record and follower.record.result is Result.WON and not cards.spread:
            problems = []
        # While a second frame is awaited, what the first one says is not yet worth saying.
        if follower.is_confirming and not order:
            return None
        found = self._happening(change, problems, doubts, is_seen=follower.look is not None)
        return replace(found or Happening(doubts=self.doubts), order=order) if order else found

    def _new_order(self, sight: Sight, seconds: float | None) -> tuple[Card, ...]:
        """That of a spread, once: and in video, only when two frames running agree on it."""
        order = sight.spread.order if sight.spread else ()
        before, self._next_order = self._next_order, order * (len(set(order)) == len(order))
        is_confirmed = seconds is None or before == self._next_order
        if self._next_order in ((), self._order) or not is_confirmed:
            return ()
        self._order = self._next_order
        return self._order

    def after(self, change: Change | None) -> Happening | None:
        """The player asked the follower for something, and this was the change."""
        doubts = self.follower.doubts() if self.follower.record else []
        return self._happening(change, [], doubts, is_seen=True)

    def _happening(
        self,
        change: Change | None,
        problems: list[Problem],
        doubts: list[Problem],
        *,
        is_seen: bool,
    ) -> Happening | None:
        news, self._news = (*self._news, *(change.news if change else ())), []
        record, before, said = self.follower.record, self.position, (self.problems, self.doubts)
        if change and self._saver:
            self._saver.save(record)
        if not record:
            self.position = None
        elif is_seen or change:
            position = record.position if self.spoilers else without_spoilers(record)
            doubted = (ASSUMED_READING,) * bool(doubts)
            self.position = replace(position, assumed=position.assumed + doubted)
        is_moved = self.position and (
            not before or replace(self.position, assumed=before.assumed) != before
        )
        self.problems = (*problems, *(self._saver.problems if self._saver else ()))
        self.doubts = tuple(doubts)
        if not (is_moved or news) and said == (self.problems, self.doubts):
            return None
        moves = change.moves if change and is_moved else ()
        position = self.position if is_moved else None
        return Happening(position, moves, (), news, self.problems, self.doubts)

    def conclude(self, *, is_certain: bool, is_stopped: bool) -> tuple[Problem, ...]:
        """Takes in what thinking about the present position found, and gives the news of it."""
        record = self.follower.record
        if not record or record.result is Result.WON:
            return ()
        # With a known deck the win is there from the start, but has still to be played.
        is_certain &= not record.is_certain and without_spoilers(record) == record.position
        has_stopped = is_stopped and not record.is_stopped
        record.is_certain, record.is_stopped = record.is_certain or is_certain, is_stopped
        if self._saver and (is_certain or has_stopped):
            self._saver.save(record)
        if is_certain and self.follower.announces_certain_win():
            return (Problem(Trouble.CERTAIN_WIN),)
        return (Problem(Trouble.STOPPED),) * has_stopped
