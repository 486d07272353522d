"""One player's game, and the next. Every change to its record goes through here, and is saved."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from uuid import uuid4

from kabal.storage.saves import Store
from kabal.storage.settings import Settings
from kabal.wording.problems import refusal
from kabal_engine.analysis.outlooks import concluded
from kabal_engine.errors import KabalError
from kabal_engine.observation.observations import ASSUMED_READING
from kabal_engine.records import requests
from kabal_engine.records.decks import KnownDeck, dealt_as, with_stock, without_spoilers
from kabal_engine.records.drafts import Draft
from kabal_engine.records.record import (
    NO_GAME,
    Event,
    EventKind,
    Record,
    Result,
    Stamp,
    news_between,
)
from kabal_engine.records.tables import is_fresh
from kabal_engine.rules.cards import DECK, Card
from kabal_engine.rules.deals import deal, laid_out
from kabal_engine.rules.description import Rules
from kabal_engine.rules.games import COMMON_GAMES, rules_type
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.problems import BrokenRules, Problem, Trouble
from kabal_engine.rules.table import Table
from kabal_engine.rules.validity import broken_rules, checked
from kabal_engine.search.answers import Advice, HintStyle

LONGEST_THOUGHT = 180.0  # seconds. A longer pause between two moves is a break, and counts as this.


@dataclass(frozen=True)
class News:
    problem: Problem
    key: str = field(default_factory=lambda: uuid4().hex)


class CurrentGame:
    """A request that names the step that it was made `at` does nothing once that has passed."""

    def __init__(
        self,
        store: Store | None = None,
        settings: Settings | None = None,
        only_game: str | None = None,
    ) -> None:
        """With `only_game`, no other kind of game is looked for or resumed."""
        self.store, self.settings, self.only_game = store, settings or Settings(), only_game
        self.record: Record | None = None
        self.deck: KnownDeck | None = None
        self.draft: Draft | None = None  # what the player has made of this step, if no position
        self.news: list[News] = []  # about the present step
        self.problems: tuple[Problem, ...] = ()
        self.is_pinned = False  # to this game and its rules, as in a race
        self.clock: Callable[[], float] | None = time.monotonic  # None for a film or for photos
        self._moved_at = time.monotonic()
        if self.settings.damage:
            self.tell(Problem(Trouble.DAMAGED_SAVE, detail=self.settings.damage))
        if store:
            id, self.deck, is_noted = store.current()
            if store.damage:
                self.tell(Problem(Trouble.DAMAGED_SAVE, detail=store.damage))
            try:
                saved = store.load(id) if id else None
                # A win that was on show is shown again.
                is_on = saved and (is_noted if saved.result is Result.WON else not saved.is_left)
                if saved and is_on and only_game in (None, saved.table.game.name):
                    self.record = self._opened(store, saved)
            except KabalError as error:
                self.tell(Problem(Trouble.DAMAGED_SAVE, detail=error))

    @property
    def stamp(self) -> Stamp:
        return self.record.stamp if self.record else NO_GAME

    @property
    def position(self) -> Table | None:
        """As the player is to know it."""
        if not (record := self.record):
            return None
        table = record.table if self.settings.spoilers else without_spoilers(record)
        return replace(table, assumed=record.assumed)

    @property
    def deals(self) -> tuple[Table, ...]:
        """The games that the known deck makes known: the one asked for, or the common ones."""
        if not (deck := self.deck):
            return ()
        asked = deck.game or self.only_game
        games = map(self.rules_for, [asked] if asked else COMMON_GAMES)
        tables = [
            laid_out(deck.order, one) for one in games if len(one.game.pack) == len(deck.order)
        ]
        if deck.is_stock and self.record:
            tables = [self.record.table]
        doubted = (ASSUMED_READING,) if deck.is_doubted else ()
        return tuple(replace(table, assumed=table.assumed + doubted) for table in tables)

    def rules_for(self, game: str) -> Rules:
        """Those of the next game of that kind."""
        return self.settings.rules.get(game) or rules_type(game)()

    def play(self, moves: Sequence[str], at: Stamp | None = None) -> bool:
        return self._request(at, lambda record: requests.playing(record, moves))

    def correct(self, place: str, value: Card | int, at: Stamp | None = None) -> bool:
        return self.edit(lambda draft: draft.corrected(place, value), at)

    def edit(
        self, change: Callable[[Draft], Draft], at: Stamp | None = None, seen: Draft | None = None
    ) -> bool:
        """Of the draft, or else the table that is `seen`, or else the game.

        What breaks a rule stays a draft. The record gets it once it is a position.
        """
        with self.changing():
            if at not in (None, self.stamp):
                return False
            record = self.record
            if not (start := self.draft or seen or (record and Draft(record.table))):
                raise KabalError("There is no game yet.")
            draft = change(start)
            if broken_rules(draft.table):
                self.draft = draft
            elif record and not draft.is_new_game:
                self.add([requests.mending(record, draft)])
            else:
                self._begin_corrected(draft)
            return True

    def undo(self, at: Stamp | None = None) -> bool:
        if self.draft and at in (None, self.stamp):
            before = self.draft.before
            self.draft = before if before and before.before else None
            return True
        with self.changing():
            last = self.record and self.record.line[-1]
            is_undone = self._request(at, lambda record: [requests.undoing(record)])
            if is_undone and last and last.replaced:
                self.prefer(RuleOverrides(last.table.game.name, values=dict(last.replaced)))
            return is_undone

    def change_rules(self, changes: RuleOverrides, at: Stamp | None = None) -> bool:
        """For the next game, and for this one if it is of that kind and not finished."""
        with self.changing():
            if at not in (None, self.stamp):
                return False
            if self.is_pinned:
                raise KabalError("The rules cannot change during a race.")
            if (record := self.record) and record.table.game.name == changes.game:
                usual = self.rules_for(changes.game)
                replaced = sorted(vars(usual).items() - vars(changes.applied(usual)).items())
                events = requests.ruling(record, changes.applied(record.rules))
                self.add([replace(event, replaced=tuple(replaced)) for event in events])
            self.prefer(changes)
            return True

    def note_hint(self, moves: Sequence[object], at: Stamp | None = None) -> None:
        """The player was shown these moves, so the game counts as one with hints."""
        with self.changing():
            if self.record and moves and at in (None, self.stamp):
                self.record = self.record.with_hint(moves)

    def note_help(self, at: Stamp | None = None) -> None:
        """The player's own move was weighed. That is a hint too, but does not excuse the move."""
        with self.changing():
            record = self.record
            if record and at in (None, self.stamp) and not record.has_hint:
                self.record = record.with_hint(())

    def note_line_of_deck(self) -> None:
        """The game that is dealt from it will count as one with hints."""
        if self.deck and not self.deck.is_line_read:
            self.expect(replace(self.deck, is_line_read=True))

    def note_outlook(self, at: Stamp, advice: Advice, earlier: Advice | None, step: int) -> None:
        """What the search found. The `earlier` advice was given at `step`."""
        with self.changing():
            if self.record and at == self.stamp and self.record.result is not Result.WON:
                self.update(*concluded(self.record, advice, earlier, step))

    def play_on(self) -> None:
        """For the most cards, for the rest of this game."""
        with self.changing():
            self.record = self.record and replace(self.record, plays_on=True)

    def set_spoilers(self, spoilers: bool) -> None:
        self.settings.spoilers = spoilers
        self._save_settings()

    def set_style(self, style: HintStyle) -> None:
        self.settings.style = style
        self._save_settings()

    def prefer(self, changes: RuleOverrides) -> None:
        """For the games to come. A deal that was proved to come out is so by the old rules only."""
        assert changes.game
        usual = self.rules_for(changes.game)
        self.settings.rules[changes.game] = rules = changes.applied(usual)
        if self.deck and self.deck.game == changes.game and rules != usual:
            self.withdraw_deal(self.deck)
        self._save_settings()

    def withdraw_deal(self, deck: KnownDeck | None) -> None:
        """If that is the winnable deal that is waiting to be laid out."""
        with self.changing():
            if deck and deck is self.deck and deck.number is not None:
                self.deck = None
                self.tell(Problem(Trouble.DEAL_WITHDRAWN))

    def take_spread(self, order: tuple[Card, ...], *, is_doubted: bool) -> bool:
        """False if those cards are neither a whole deck nor this game's stock."""
        with self.changing():
            record = self.record
            is_open = record and record.result is not Result.WON
            stocked = with_stock(record.table, order) if record and is_open and order else None
            if record and stocked and stocked != record.table:
                known = replace(record, is_deal_known=True).added(Event(EventKind.SEEN, stocked))
                self.update(known, [Problem(Trouble.KNOWN_STOCK)])
            if is_taken := bool(stocked) or len(order) == len(DECK):
                self.deck = KnownDeck(order, is_doubted=is_doubted)
            return is_taken

    def expect(self, deck: KnownDeck | None) -> None:
        with self.changing():
            self.deck = deck

    def deal(self, number: int, rules: Rules) -> None:
        with self.changing():
            self.begin(deal(number, rules), is_deal_known=True, number=number)
            self.tell(Problem(Trouble.NEW_GAME))

    def start(self, table: Table, news: Trouble = Trouble.NEW_GAME) -> None:
        """From a typed table. If it is a deal of the deck that was expected, that is known."""
        with self.changing():
            dealt = dealt_as(self.deck.order, table) if self.deck else None
            self.begin(dealt or table, is_deal_known=bool(dealt))
            self.tell(Problem(news), *[Problem(Trouble.KNOWN_DEAL)] if dealt else [])

    def new_game(self) -> None:
        with self.changing():
            self._leave()
            self.draft = None
            if self.deck and self.deck.is_stock:  # a whole deck still waits to be dealt
                self.deck = None

    def resume(self, id: str) -> None:
        with self.changing():
            if self.store and id != self.stamp.game:
                if self.store.load(id).result is Result.WON:
                    raise KabalError("This game is won already.")
                self._leave()
                self.deck = None
                self.record = replace(self._opened(self.store, self.store.load(id)), is_left=False)
                self._lap()

    def close(self) -> None:
        """Lets go of the game. Nothing that happens later is saved."""
        if self.store:
            self.store.release()
        self.store = None

    # What follows is for entering what a picture showed, within `changing`.

    @contextmanager
    def changing(self) -> Iterator[None]:
        """At its end the game is saved, and what belongs to an earlier step is dropped."""
        record, deck, stamp, news = self.record, self.deck, self.stamp, list(self.news)
        try:
            yield
        except BrokenRules as error:
            raise refusal(error.problems) from None
        if self.stamp != stamp:
            self.news, self.draft = [one for one in self.news if one not in news], None
        if self.record != record or self.deck is not deck:
            self._save(has_moved=self.stamp != stamp)

    def tell(self, *problems: Problem) -> None:
        self.news += map(News, problems)

    def update(self, record: Record, news: Sequence[Problem] = ()) -> None:
        """To a later state of the same game."""
        before, self.record = self.record, record
        assert before and before.id == record.id
        if record.step != before.step and self.deck and self.deck.is_stock:
            self.deck = None
        if not record.counts and record.is_worth_counting:
            self.record = record = replace(record, counts=True)
        if record.move_count != before.move_count and before.seconds is not None:
            # The clock starts with the first move, as a deal may lie long before anyone sits down.
            seconds = before.seconds + self._lap() * bool(before.move_count)
            self.record = replace(record, seconds=round(seconds, 3) if self.clock else None)
        self.tell(*news, *news_between(before, record))

    def add(self, events: Sequence[Event]) -> None:
        if self.record:
            self.update(self.record.added(*events))

    def begin(
        self,
        table: Table,
        *,
        is_deal_known: bool,
        number: int | None = None,
        replaces: bool = False,
    ) -> None:
        """If it `replaces` the last game, that was only this deal half laid, and is not kept."""
        if is_deal_known and number is None and self.deck and self.deck.number is not None:
            is_as_numbered = table == deal(self.deck.number, table.rules)
            number = self.deck.number if is_as_numbered else None
        record = Record.of(checked(table))
        record = replace(record, counts=False, seconds=0.0 if is_fresh(table) else None)
        if is_deal_known and self.deck and self.deck.is_line_read and number == self.deck.number:
            record = record.with_hint(())
        last = self.stamp.game
        self._leave()
        id = self.store.claim_new() if self.store else uuid4().hex
        if replaces and self.store:
            self.store.discard(last)
        self.record = replace(record, id=id, is_deal_known=is_deal_known, deal_number=number)
        self.deck = None

    def _lap(self) -> float:
        """The seconds of play since the last call."""
        before, self._moved_at = self._moved_at, self.clock() if self.clock else 0
        return min(self._moved_at - before, LONGEST_THOUGHT)

    def _begin_corrected(self, draft: Draft) -> None:
        self.start(draft.table, Trouble.NEW_GAME if is_fresh(draft.table) else Trouble.JOINED)
        assert self.record
        named = Event(EventKind.SEEN, self.record.table, misreads=draft.misreads)
        self.update(replace(self.record, doubts=draft.doubts).added(named))

    def _save_settings(self) -> None:
        try:
            self.settings.save()
        except KabalError as error:
            self.tell(Problem(Trouble.NOT_SAVED, detail=error))

    def _request(self, at: Stamp | None, events: Callable[[Record], Sequence[Event]]) -> bool:
        with self.changing():
            if at not in (None, self.stamp):
                return False
            if not self.record:
                raise KabalError("There is no game yet.")
            self.add(events(self.record))
            return True

    def _opened(self, store: Store, saved: Record) -> Record:
        if store.claim(saved.id):
            return store.load(saved.id)  # its last writer may have moved since it was read
        self.tell(Problem(Trouble.COPIED))
        return replace(saved, id=store.claim_new())

    def _leave(self) -> None:
        if self.is_pinned:
            raise KabalError("A race is played to its end with the same two games.")
        if (record := self.record) and record.result is not Result.WON:
            self.update(replace(record, is_left=True))
            with suppress(KabalError):  # saving the next game says so
                if self.store and self.store.has(record.id):
                    self.store.save(self.record)
        self.record = None
        if self.store:
            self.store.release()

    def _save(self, *, has_moved: bool) -> None:
        """A copy of another Kabal's game is first saved when something happens in it."""
        store, record = self.store, self.record
        try:
            if store and record and (has_moved or self.problems or store.has(record.id)):
                store.save(record)
            if store and (not record or store.has(record.id)):
                store.set_current(self.stamp.game or None, self.deck)
            self.problems = ()
        except KabalError as error:
            self.problems = (Problem(Trouble.NOT_SAVED, detail=error),)
