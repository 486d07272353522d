"""A followed game as a log of events, corrections included."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.formats import from_json, to_json
from kabal_engine.legacy import Game, game_of
from kabal_engine.notation import Json, as_face_up, as_object, names


class Kind(StrEnum):
    START = "start"
    PLAY = "play"  # moves, or with none, cards that came into view
    TAKE_BACK = "take_back"
    MEND = "mend"  # no play leads here from the event before


class Result(StrEnum):
    PLAYING = "playing"
    WON = "won"
    STOPPED = "stopped"
    LEFT = "left"


@dataclass(frozen=True)
class Event:
    kind: Kind
    position: Any  # after it
    moves: tuple[str, ...] = ()
    undone: int = 0  # how many events a take-back undid
    swapped: tuple[Card, ...] = ()  # two names that every earlier event has the wrong way round

    @cached_property
    def written(self) -> Json:
        """Kept, since the whole game is written again after every move."""
        extras = {"moves": self.moves, "undone": self.undone, "swapped": names(self.swapped)}
        given = {name: value for name, value in extras.items() if value}
        return {"event": self.kind, **given, "position": to_json(self.position)}


@dataclass(eq=False)
class Record:
    is_deck_known: bool = False  # from a spread, so it names cards that never showed in play
    is_certain: bool = False  # to be won
    is_stopped: bool = False
    is_cleared_away: bool = False
    events: list[Event] = field(default_factory=list)
    line: list[Event] = field(default_factory=list)  # the events that were not taken back

    def add(self, event: Event) -> None:
        del self.line[len(self.line) - event.undone :]
        self.line.append(event)
        self.events.append(event)

    @property
    def position(self) -> Any:
        return self.line[-1].position

    @property
    def game(self) -> Game:
        return game_of(self.position)

    @property
    def move_count(self) -> int:
        return sum(len(event.moves) for event in self.line)

    @property
    def result(self) -> Result:
        if self.game.is_won(self.position) or (self.is_certain and self.is_cleared_away):
            return Result.WON
        if self.is_stopped:
            return Result.STOPPED
        return Result.LEFT if self.is_cleared_away else Result.PLAYING


_FLAGS = ("deck_known", "certain", "stopped", "cleared_away")


def record_to_json(record: Record) -> Json:
    flags = {name: getattr(record, f"is_{name}") for name in _FLAGS}
    return flags | {"events": [event.written for event in record.events]}


def record_from_json(data: Json) -> Record:
    record = Record(*(data.get(name) is True for name in _FLAGS))  # type: ignore[arg-type]
    if not isinstance(data.get("events"), list) or not data["events"]:
        raise KabalError("It has no events.")
    for number, entry in enumerate(data["events"], 1):
        try:
            record.add(_event(as_object(entry, "It"), record))
        except KabalError as error:
            raise KabalError(f"Event {number}: {error}") from None
    return record


def _event(data: Json, before: Record) -> Event:
    table = from_json(data.get("position"), {"game": before.game.name} if before.line else {})
    kind, moves, undone = data.get("event"), data.get("moves", []), data.get("undone", 0)
    swapped = as_face_up(data.get("swapped", []), '"swapped"')
    if (
        kind not in tuple(Kind)
        or not (isinstance(moves, list) and all(isinstance(move, str) for move in moves))
        or not (type(undone) is int and 0 <= undone < max(len(before.line), 1))
        or len(swapped) not in (0, 2)
    ):
        raise KabalError("It is not an event that Kabal writes.")
    return Event(Kind(kind), game_of(table).checked(table), tuple(moves), undone, swapped)
