"""What each game supplies, so that nothing above the engine need ask which game it is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cache
from random import Random
from typing import Any

from kabal_engine.answers import Advice, Verdict
from kabal_engine.budget import Budget
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.following.matching import Matcher
from kabal_engine.klondike import memory as klondike_memory
from kabal_engine.klondike import moves as klondike_moves
from kabal_engine.klondike import notation as klondike_notation
from kabal_engine.klondike import observation as klondike_observation
from kabal_engine.klondike import position as klondike
from kabal_engine.klondike import text as klondike_text
from kabal_engine.klondike.following import KlondikeMatcher
from kabal_engine.notation import Json, quoted
from kabal_engine.observing import Told
from kabal_engine.problems import Problem
from kabal_engine.pyramid import memory as pyramid_memory
from kabal_engine.pyramid import moves as pyramid_moves
from kabal_engine.pyramid import notation as pyramid_notation
from kabal_engine.pyramid import observation as pyramid_observation
from kabal_engine.pyramid import position as pyramid
from kabal_engine.pyramid import text as pyramid_text
from kabal_engine.pyramid.following import PyramidMatcher
from kabal_engine.text import Entry

AnyRules = klondike.Rules | pyramid.Rules
AnyTable = klondike.Table | pyramid.Table
AnyPosition = klondike.Position | pyramid.Position


@dataclass(frozen=True)
class Brain:
    """A game's searches."""

    advise: Callable[[Any, Budget], Advice]
    solve: Callable[..., Verdict]  # with every card known
    lost_whatever: Callable[[Any, Budget], Verdict | None]
    won_whatever: Callable[[Any, Budget], Verdict | None]
    arrangement: Callable[[Any, Random | None], Any]
    filled: Callable[[Any, list[Card]], Any]  # with those for its unknown cards, in its own order
    every_arrangement: Callable[[Any, int], list[Any] | None]


@dataclass(frozen=True)
class Sense:
    """How a game is made out from what a camera sees of it."""

    complete: Callable[[Any, Any, Told], Any]  # from one observation to a table
    matcher: type[Matcher]
    merged: Callable[[Any, Any], Any]
    in_hindsight: Callable[[Any, Any], Any]
    corrected: Callable[[Any, str, Card | int], Any]  # None for a place that the game lacks
    showing: Callable[[list[Card], Any], Any]  # the fresh deal with those cards face up
    is_fresh: Callable[[Any], bool]  # as dealt, but for turns of the stock
    is_as_good_as_won: Callable[[Any], bool]


@dataclass(frozen=True)
class Game:
    name: str
    rules: type[Any]
    table: type[Any]
    checked: Callable[[Any], AnyPosition]  # from a table to a position, or BrokenRules
    broken_rules: Callable[[Any], list[Problem]]
    unknown_count: Callable[[Any], int]  # of the cards in play
    laid_out: Callable[[list[Card], Any], AnyTable]
    other_layings: Callable[[list[Card], Any], list[AnyTable]]  # as some people deal instead
    deal: Callable[[int, Any], Any]
    as_seen: Callable[..., Any]
    legal_moves: Callable[[Any], Iterable[Any]]
    parse_move: Callable[[str], Any]
    play: Callable[[Any, Any], Any]
    is_won: Callable[[Any], bool]
    to_json: Callable[[Any], Json]
    from_json: Callable[[Json, Json], AnyTable]  # with house rules that override its own
    to_text: Callable[[Any], list[str]]  # the piles only
    from_text: Callable[[list[Entry]], Json]
    sense: Sense
    brain: Callable[[], Brain]  # loaded on first use, as Numba is slow to import

    def own_rules(self, house_rules: Json) -> Json:
        names = {field.name for field in fields(self.rules)}
        return {name: value for name, value in house_rules.items() if name in names}


@cache
def _klondike_brain() -> Brain:
    from kabal_engine.klondike import advice, proofs, unknowns
    from kabal_engine.klondike.search.solving import solve

    advice.warm_up()
    return Brain(
        advice.advise,
        solve,
        proofs.lost_whatever,
        lambda _position, _budget: None,  # a winning line names every card
        unknowns.arrangement,
        unknowns.filled,
        unknowns.every_arrangement,
    )


@cache
def _pyramid_brain() -> Brain:
    from kabal_engine.pyramid import advice, proofs, unknowns
    from kabal_engine.pyramid.search.solving import solve

    advice.warm_up()
    return Brain(
        advice.advise,
        solve,
        proofs.lost_whatever,
        proofs.won_whatever,
        unknowns.arrangement,
        unknowns.filled,
        unknowns.every_arrangement,
    )


def _sense(observation: Any, matcher: type[Matcher], memory: Any) -> Sense:
    return Sense(
        *(observation.complete, matcher, memory.merged, memory.in_hindsight, memory.corrected),
        *(observation.showing, memory.is_fresh, memory.is_as_good_as_won),
    )


def _game(
    position: Any, moves: Any, notation: Any, text: Any, sense: Sense, brain: Callable[[], Brain]
) -> Game:
    return Game(
        notation.GAME,
        *(position.Rules, position.Table, position.Position.of, position.broken_rules),
        position.unknown_count,
        *(position.laid_out, position.other_layings, position.deal, position.as_seen),
        *(moves.legal_moves, moves.parse_move, moves.play, moves.is_won),
        *(notation.to_json, notation.from_json, text.to_text, text.from_text),
        sense,
        brain,
    )


KLONDIKE = _game(
    *(klondike, klondike_moves, klondike_notation, klondike_text),
    _sense(klondike_observation, KlondikeMatcher, klondike_memory),
    _klondike_brain,
)
PYRAMID = _game(
    *(pyramid, pyramid_moves, pyramid_notation, pyramid_text),
    _sense(pyramid_observation, PyramidMatcher, pyramid_memory),
    _pyramid_brain,
)
GAMES = {game.name: game for game in (KLONDIKE, PYRAMID)}


def game_named(name: object) -> Game:
    if str(name).strip().lower() not in GAMES:
        raise KabalError(f"Kabal plays {' and '.join(GAMES)}, not {quoted(name)}.")
    return GAMES[str(name).strip().lower()]


def game_of(thing: object) -> Game:
    """The game that a table, or a set of rules, belongs to."""
    for game in GAMES.values():
        if isinstance(thing, game.table | game.rules):
            return game
    raise KabalError(f"A position or rules are needed, not {type(thing).__name__}.")


def unchecked(table: object, **changes: Any) -> Any:
    """As a plain table, which unlike a position may be changed into one that breaks the rules."""
    return game_of(table).table(**vars(table) | changes)
