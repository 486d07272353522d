"""What the page can ask for. Each takes the room and a JSON object, and may answer with one."""

import random
from collections.abc import Callable
from typing import Any, TypeVar

from kabal import positions, reviews, saves
from kabal.companion import Happening
from kabal.page.race import SIDES, Race
from kabal.page.room import SOLO, Room
from kabal.page.seat import Seat
from kabal.page.settings import rules_from
from kabal.page.views import line_view, verdict_view
from kabal.thinking import SEARCH_MEMORY, Thought
from kabal.wording.phrases import game_name, rules_text
from kabal.wording.reviews import hidden_text
from kabal_engine import verdicts
from kabal_engine.budget import Budget
from kabal_engine.cards import DECK, Card, shuffled
from kabal_engine.errors import KabalError
from kabal_engine.legacy import KLONDIKE, game_named, game_of
from kabal_engine.notation import Json, as_face_up, as_list, names
from kabal_engine.problems import Problem, Trouble
from kabal_engine.rescues import RANDOM_DEALS, first_winnable

SOLVING_SECONDS = 3.0
MOST_GAMES_LISTED = 100

Value = TypeVar("Value")


def _field(data: Json, name: str, kind: type[Value]) -> Value:
    if type(data.get(name)) is not kind:
        raise KabalError(f'"{name}" is missing, or of the wrong kind.')
    value: Value = data[name]
    return value


def _seat(room: Room, data: Json) -> Seat:
    return room.seat(str(data.get("seat", SOLO)))


def _race(room: Room) -> Race:
    if not room.race:
        raise KabalError("There is no race.")
    return room.race


def film(room: Room, data: Json) -> None:
    room.claim(_field(data, "target", str), _field(data, "device", str)[:40])


def correct(room: Room, data: Json) -> None:
    seat, place, value = _seat(room, data), _field(data, "place", str), data.get("value")
    real = value if type(value) is int else Card.parse(str(value))
    companion = seat.companion
    read = next((card for card in DECK if str(card) == place), None)
    with seat.lock:
        position, sight = companion.position, companion.sight
        is_spread = sight and sight.spread and read in sight.spread.order
        if read and read in getattr(position, "foundations", ()) and read != real:
            place = f"foundation:{read.suit}"
        if position and not is_spread:
            seat.ask(lambda: companion.follower.correct(place, real))
        if read and isinstance(real, Card):
            # If that name was itself a correction, the camera goes on reading the one before it.
            first = next((seen for seen, told in companion.misread.items() if told == read), read)
            companion.misread[first] = real
        if (is_spread or not position) and seat.picture is not None:
            seat.hear(seat.watcher.look(seat.picture, None))
    room.changed()


def undo(room: Room, data: Json) -> None:
    seat = _seat(room, data)
    with seat.lock:
        companion = seat.companion
        told = companion.follower.last_told
        seat.ask(companion.follower.undo)
        companion.misread = {read: real for read, real in companion.misread.items() if real != told}


def play(room: Room, data: Json) -> None:
    moves, seat = [str(move) for move in as_list(data.get("moves"), '"moves"')], room.solo
    seat.ask(lambda: seat.companion.follower.play(moves))


def enter(room: Room, data: Json) -> None:
    """A typed position, or the face-up cards of a fresh deal."""
    follower = room.solo.companion.follower
    if "text" in data:
        position = positions.from_text(_field(data, "text", str))
    else:
        game, cards = game_named(data.get("game")), list(as_face_up(data.get("cards"), '"cards"'))
        position = positions.checked(game.sense.showing(cards, follower.rules_for(game)))
    room.solo.ask(lambda: follower.start(position, [Problem(Trouble.NEW_GAME)]))


def new_game(room: Room, _data: Json) -> None:
    seat = room.solo
    seat.companion.misread = {}
    seat.ask(seat.companion.follower.clear_away)


def rules(room: Room, data: Json) -> None:
    game = game_named(data.get("game"))
    chosen = room.settings.rules[game.name] = rules_from(game, data.get("rules"))
    room.solo.ask(lambda: room.solo.companion.follower.change_rules(chosen))
    with room.solo.lock:
        if room.solo.order:
            room.solo.hear(Happening(order=room.solo.order, doubts=room.solo.companion.doubts))
    room.settings.save()


def spoilers(room: Room, data: Json) -> None:
    room.solo.companion.spoilers = room.settings.spoilers = _field(data, "spoilers", bool)
    room.solo.ask(lambda: None)
    room.settings.save()


def line(room: Room, data: Json) -> Json:
    """For the game as it lies, or with `game`, for the spread deck dealt that way."""
    decks = [
        one.position for one in room.solo.decks if game_of(one.position).name == data.get("game")
    ]
    position = decks[0] if decks else room.solo.companion.position
    if not position:
        raise KabalError("There is no game yet.")
    brain = game_of(position).brain()
    found = verdicts.verdict(position, Budget(SOLVING_SECONDS, SEARCH_MEMORY))
    whole = brain.arrangement(position, random.Random(0))  # a line may name a card that was deduced
    steps = line_view(position if decks else whole, found.moves)
    return verdict_view(Thought(position, verdict=found)) | {"steps": steps}


def winnable(room: Room, data: Json) -> Json:
    seat, game = room.solo, game_named(data.get("game"))
    chosen = seat.companion.follower.rules_for(game)
    number = first_winnable(random.randrange(RANDOM_DEALS), chosen, 1.0)
    with seat.lock:
        order = seat.companion.follower.deck = tuple(shuffled(number))
        seat.hear(Happening(order=order))
    room.changed()
    return {"number": number, "order": names(order)}


def games(_room: Room, _data: Json) -> Json:
    listed = []
    for number, path in reversed(list(enumerate(saves.game_files(), 1))[-MOST_GAMES_LISTED:]):
        try:
            saved = saves.load_game(path)
        except KabalError as error:
            listed.append({"number": number, "error": str(error)})
            continue
        record = saved.record
        listed.append(
            {
                "number": number,
                "started": saved.started.isoformat(),
                "title": f"{game_name(record.game.name)}: {rules_text(record.position.rules)}",
                "result": record.result,
                "moves": record.move_count,
            }
        )
    return {"games": listed}


def review(_room: Room, data: Json) -> Json:
    """Until the hidden cards are given, the answer asks for them."""
    record = saves.load_game(saves.numbered_game(_field(data, "number", int))).record
    shown, position = as_face_up(data.get("hidden", []), '"hidden"'), record.position
    if not shown and (count := reviews.cards_needed(record)):
        left = [card for card in DECK if card not in record.game.sense.matcher.named(position)]
        return {"text": hidden_text(position), "needed": count, "cards": names(tuple(left))}
    found = reviews.review(record, shown, SOLVING_SECONDS, SEARCH_MEMORY)
    moves = [record.game.parse_move(move) for move in found.moves]
    return {
        "text": found.text,
        "proved": found.proved,
        "steps": line_view(found.turning_point, moves),
    }


def race(room: Room, data: Json) -> None:
    players = [str(name) for name in as_list(data.get("names"), '"names"')]
    minutes = data.get("minutes")
    if minutes is not None and type(minutes) not in (int, float):
        raise KabalError("The minutes must be a number.")
    chosen = room.solo.companion.follower.rules_for(KLONDIKE)
    shares = _field(data, "shared", bool)
    room.set_race(Race(players, chosen, minutes, room.changed, shares_camera=shares))


def start_race(room: Room, _data: Json) -> None:
    _race(room).begin()
    room.changed()


def racer(room: Room, data: Json) -> None:
    """One player's word: on hints, or on being stuck."""
    if (side := data.get("side")) not in SIDES:
        raise KabalError("A race has a left and a right player.")
    for name, sides in (("hints", _race(room).want_hints), ("stuck", _race(room).gave_up)):
        if name in data:
            (sides.add if data[name] is True else sides.discard)(side)
    room.changed()


def end_race(room: Room, _data: Json) -> None:
    room.set_race(None)


REQUESTS: dict[str, Callable[[Room, Json], Any]] = {
    request.__name__: request
    for request in (
        *(film, correct, undo, play, enter, new_game, rules, spoilers),
        *(line, winnable, games, review, race, start_race, racer, end_race),
    )
}
