"""One player's game: takes settled pictures, keeps and saves the game, and says what is new."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kabal import saves
from kabal.reading import Note, Reading, look_at, note, reading_of
from kabal_engine.cards import DECK, Card
from kabal_engine.errors import KabalError
from kabal_engine.following.decks import without_spoilers
from kabal_engine.following.follower import Change, Follower
from kabal_engine.following.record import Event, Kind, Result
from kabal_engine.games import AnyPosition
from kabal_engine.notation import Json
from kabal_engine.observing import ASSUMED_READING, Told
from kabal_engine.problems import Problem, Trouble

if TYPE_CHECKING:
    from kabal_vision.marks import Array
    from kabal_vision.sight import Sight

# The follower makes up for the rest of what one frame lacks.
_ALWAYS_TOLD = (
    Trouble.JOKER,
    Trouble.SECOND_DECK,
    Trouble.OTHER_BACK,
    Trouble.CUT_OFF,
    Trouble.PYRAMID_CUT_OFF,
    Trouble.TOO_DARK,
)


@dataclass(frozen=True)
class Update:
    frame: int
    reading: Reading  # of that frame alone
    position: AnyPosition | None = None  # set when the followed position has changed
    moves: tuple[str, ...] = ()  # what led to it
    order: tuple[Card, ...] = ()  # set when a deck or stock has been spread
    news: tuple[Note, ...] = ()
    problems: tuple[Note, ...] = ()
    doubts: tuple[Note, ...] = ()


class Companion:
    def __init__(self, house_rules: Json, *, save: bool, spoilers: bool) -> None:
        from kabal_vision.tracking import Tracker

        self.follower = Follower(house_rules)
        self.sight: Sight | None = None
        self.position: AnyPosition | None = None  # as the player is to know it
        self._tracker, self._spoilers = Tracker(house_rules.get("game")), spoilers
        self._saves = save
        self._saved: saves.SavedGame | None = None
        self._save_error: tuple[Note, ...] = ()
        self._order: tuple[Card, ...] = ()
        self._next_order: tuple[Card, ...] = ()
        self._said: object = ((), ())
        self._news: list[Note] = []
        if save:
            self._resume()

    @property
    def is_waiting(self) -> bool:
        return self.follower.is_waiting or self._next_order not in ((), self._order)

    def look(self, number: int, picture: Array, seconds: float | None) -> Update | None:
        """`seconds` is None for a still."""
        from kabal_vision.sight import cards_in, sight_of

        sighting = look_at(picture, was_mirrored=bool(self.sight and self.sight.is_mirrored))
        follower, cards = self.follower, cards_in(picture, sighting)
        is_between_games = cards.spread and not cards.on_table
        change = follower.take([] if is_between_games else self._tracker.looks(cards), seconds)
        table = self._tracker.believe(follower.look) if follower.look else self._tracker.likeliest
        self.sight = sight = sight_of(picture, cards, None if is_between_games else table)
        reading = reading_of(sight, follower.house_rules, Told())
        order = self._new_order(reading, seconds)
        if len(order) == len(DECK):
            follower.deck = order
        elif order and (stocked := follower.take_stock(order)):
            change = Change(change.moves, change.news + stocked.news) if change else stocked
        elif order:
            order = ()

        is_followed = follower.look is not None or (follower.record and sight.table)
        doubts = follower.doubts() if is_followed and not cards.spread else sight.doubts
        problems = follower.problems + [
            problem for problem in sight.problems if not is_followed or problem.kind in _ALWAYS_TOLD
        ]
        if follower.record and follower.record.result is Result.WON and not cards.spread:
            problems = []
        update = self._update(number, reading, change, problems, doubts)
        return replace(update or Update(number, reading), order=order) if order else update

    def _new_order(self, reading: Reading, seconds: float | None) -> tuple[Card, ...]:
        """That of a spread, once: and in video, only when two frames running agree on it."""
        is_whole = reading.order and len(set(reading.order)) == len(reading.order)
        before, self._next_order = self._next_order, (is_whole and reading.order) or ()
        if self._next_order in ((), self._order) or (
            seconds is not None and before != self._next_order
        ):
            return ()
        self._order = self._next_order
        return self._order

    def _update(
        self,
        number: int,
        reading: Reading,
        change: Change | None,
        problems: list[Problem],
        doubts: list[Problem],
    ) -> Update | None:
        news, self._news = [*self._news, *map(note, change.news if change else ())], []
        if change:
            self.save()
        before = self.position
        if self.follower.look or change:
            self.position = self._view(is_in_doubt=bool(doubts))
        is_moved = self.position and (
            not before or replace(self.position, assumed=before.assumed) != before
        )
        notes = (*map(note, problems), *self._save_error), tuple(map(note, doubts))
        # While a second frame is awaited, what the first one says is not yet worth saying.
        if not (is_moved or news) and (notes == self._said or self.follower.is_confirming):
            return None
        self._said = notes
        moves = change.moves if change and is_moved else ()
        position = self.position if is_moved else None
        return Update(number, reading, position, moves, (), tuple(news), *notes)

    def _view(self, *, is_in_doubt: bool) -> AnyPosition | None:
        record = self.follower.record
        if not record:
            return None
        position: AnyPosition = record.position if self._spoilers else without_spoilers(record)
        return replace(position, assumed=position.assumed + (ASSUMED_READING,) * is_in_doubt)

    def conclude(self, *, is_certain: bool, is_stopped: bool) -> tuple[Note, ...]:
        """Takes in what thinking about the present position found, and gives the news of it."""
        record = self.follower.record
        if not record or record.result is Result.WON:
            return ()
        # With a known deck the win is there from the start, but has still to be played.
        is_certain = is_certain and without_spoilers(record) == record.position
        is_new = is_certain and not record.is_certain, is_stopped and not record.is_stopped
        record.is_certain |= is_certain
        record.is_stopped = is_stopped
        if any(is_new):
            self.save()
        if is_new[0] and self.follower.announces_certain_win():
            return (note(Problem(Trouble.CERTAIN_WIN)),)
        return (note(Problem(Trouble.STOPPED)),) * is_new[1]

    def save(self) -> None:
        record, saved = self.follower.record, self._saved
        if not self._saves or not record:
            return
        games = [saved] if saved else []
        if not saved or saved.record is not record:
            # A table that was only half dealt, or never played, is not worth keeping.
            is_kept = not saved or saved.record.move_count or saved.record.is_deck_known
            self._saved = saves.new_game(record) if is_kept else replace(games.pop(), record=record)
            games.append(self._saved)
        try:
            for game in games:
                saves.save(game)
            self._save_error = ()
        except KabalError as error:
            self._save_error = (Note(Trouble.NOT_SAVED.value, f"The game is not saved. {error}"),)

    def _resume(self) -> None:
        for path in saves.game_files()[-1:]:
            try:
                saved = saves.load_game(path)
            except KabalError as error:
                self._news.append(Note(Trouble.DAMAGED_SAVE.value, str(error)))
                return
            record, asked = saved.record, self.follower.house_rules
            is_over = record.is_cleared_away or record.result is Result.WON
            if is_over or asked.get("game", record.game.name) != record.game.name:
                return
            position = record.position
            changes = record.game.own_rules(asked)
            if (changes.get("passes") or position.pass_number) < position.pass_number:
                changes["passes"] = position.pass_number
            if (rules := replace(position.rules, **changes)) != position.rules:
                record.add(Event(Kind.PLAY, replace(position, rules=rules)))
            self._saved, self.follower = saved, Follower(asked, record)
