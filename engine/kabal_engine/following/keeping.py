"""Keeps the record of one game after another, and takes the player's own word on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.following import decks
from kabal_engine.following.corrections import corrected
from kabal_engine.following.evidence import Memory
from kabal_engine.following.record import Event, Kind, Record, Result
from kabal_engine.legacy import Game, game_of
from kabal_engine.notation import Json
from kabal_engine.observing import (
    ASSUMED_DOWN,
    ASSUMED_IN_HAND,
    ASSUMED_ORDER,
    ASSUMED_PASS,
    ASSUMED_READING,
    ASSUMED_STOCK,
)
from kabal_engine.problems import Problem, Trouble

_RESIZING = ("stock", "down", "foundation", "row")


@dataclass(frozen=True)
class Change:
    moves: tuple[str, ...] = ()
    news: tuple[Problem, ...] = ()


class Keeper:
    def __init__(self, house_rules: Json, record: Record | None = None) -> None:
        self.house_rules, self.record = dict(house_rules), record
        self.usual_rules: dict[str, Any] = {}  # by game, for the next deal
        self.deck: Sequence[Card] = ()  # the order that the next deal is expected to have
        self.memory = Memory()
        self._has_announced = False
        self._floor = 0  # the events of the line before this one are beyond any take-back by sight
        self._undoable: list[tuple[int, Card | None]] = []  # each one's place, and the card told
        if record:
            self.usual_rules[record.game.name] = record.position.rules

    def rules_for(self, game: Game) -> Any:
        return self.usual_rules.get(game.name) or game.rules(**game.own_rules(self.house_rules))

    def announces_certain_win(self) -> bool:
        """True once in each game."""
        is_first, self._has_announced = not self._has_announced, True
        return is_first

    def clear_away(self) -> Change:
        """The game is over. A certain win counts."""
        record, self.record = self.record, None
        is_won_now = bool(record and record.is_certain and record.result is Result.PLAYING)
        if record:
            record.is_cleared_away = True
        return Change(news=(Problem(Trouble.WON),) * is_won_now)

    def start(self, table: Any, news: Sequence[Problem] = (), *, is_known: bool = False) -> Change:
        ended = self.clear_away()
        self.record, self.memory = Record(is_deck_known=is_known), Memory()
        self._has_announced, self._floor = False, 0
        return self._commit([Event(Kind.START, table)], [*ended.news, *news])

    def take_stock(self, order: Sequence[Card]) -> Change | None:
        """The stock of the game under way was spread face up."""
        table = self.record and decks.with_stock(self.record.position, order)
        if not self.record or not table or vars(table) == vars(self.record.position):
            return None
        self.record.is_deck_known = True
        return self._commit([Event(Kind.PLAY, table)], [Problem(Trouble.KNOWN_STOCK)])

    def play(self, moves: Sequence[str]) -> Change:
        """Moves that the player reports, where no camera sees them."""
        game, table, events = self._game().game, self._game().position, []
        for move in moves:
            table = game.play(table, game.parse_move(move))
            events.append(Event(Kind.PLAY, table, (move,)))
        return self._on_request(events, None) if events else Change()

    def correct(self, place: str, value: Card | int) -> Change:
        """Raises BrokenRules, and changes nothing, if the result would be no position."""
        record = self._game()
        table, swapped = corrected(record.position, place, value)
        # A review can carry names back through the game, but not a change in the size of a pile.
        kind = Kind.MEND if place.startswith(_RESIZING) else Kind.PLAY
        event = Event(kind, record.game.checked(table), swapped=swapped)
        told = value if isinstance(value, Card) else None
        if told:
            self.memory.tell(told)
        return self._on_request([event], told)

    def change_rules(self, rules: Any) -> Change | None:
        """For the game under way too, if it is of that kind."""
        game, record = game_of(rules), self.record
        self.usual_rules[game.name] = rules
        if not record or record.game is not game or record.position.rules == rules:
            return None
        number = min(record.position.pass_number, rules.passes or record.position.pass_number)
        table = replace(record.position, rules=rules, pass_number=number)
        return self._on_request([Event(Kind.PLAY, table)], None)

    @property
    def can_undo(self) -> bool:
        return bool(self.record and self._undoable)

    @property
    def last_told(self) -> Card | None:
        return self._undoable[-1][1] if self._undoable else None

    def undo(self) -> Change:
        """Takes back the last thing that the player asked for, unless play has gone on since."""
        if not self.record or not self._undoable:
            raise KabalError("There is nothing to undo.")
        *earlier, (place, told) = self._undoable
        line = self.record.line
        self.memory.forget([told] if told else [])
        event = Event(Kind.TAKE_BACK, line[place - 1].position, undone=len(line) - place)
        change = self._commit([event], [])
        self._undoable, self._floor = earlier, len(line) - 1
        return change

    def _game(self) -> Record:
        if not self.record:
            raise KabalError("There is no game yet.")
        return self.record

    def _on_request(self, events: list[Event], told: Card | None) -> Change:
        undoable = [*self._undoable, (len(self._game().line), told)]
        change = self._commit(events, [])
        self._undoable, self._floor = undoable, len(self._game().line) - 1
        return change

    def _commit(self, events: list[Event], news: list[Problem]) -> Change:
        record, game = self._game(), game_of(events[-1].position)
        before = record.position if record.line else None
        for event in events:
            # Where a misplay was put right within one look, the table in between is no position.
            if not game.broken_rules(table := _tidied(event.position)):
                record.add(replace(event, position=game.checked(table)))
        position, self._undoable = record.position, []
        self.usual_rules[game.name] = position.rules
        is_sure = set(position.assumed) <= {ASSUMED_ORDER}
        record.is_certain = is_sure and game.sense.is_as_good_as_won(position)
        record.is_stopped = record.is_cleared_away = False
        if before and before.rules != position.rules:
            changed = vars(position.rules).items() - vars(before.rules).items()
            news.append(Problem(Trouble.RULES_CHANGED, rules=tuple(sorted(changed))))
        if game.is_won(position):
            news.append(Problem(Trouble.WON))
        elif record.is_certain and self.announces_certain_win():
            news.append(Problem(Trouble.CERTAIN_WIN))
        return Change(tuple(move for event in events for move in event.moves), tuple(news))


def _tidied(table: Any) -> Any:
    """Without the assumptions that no longer make a difference."""

    def matters(name: str) -> bool:
        if name.startswith(ASSUMED_DOWN):
            return any(column.down for column in getattr(table, "columns", ()))
        if name == ASSUMED_ORDER:
            return None in table.waste + table.stock
        if name in (ASSUMED_STOCK, ASSUMED_IN_HAND, ASSUMED_PASS):
            return bool(table.waste + table.stock)
        return name != ASSUMED_READING

    return replace(table, assumed=tuple(filter(matters, table.assumed)), is_one_look=False)
