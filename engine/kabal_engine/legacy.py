"""The per-game table of functions, over the rules engine, for callers that have yet to drop it."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from kabal_engine import dealing, moves, play, unknowns, validity
from kabal_engine.description import Rules
from kabal_engine.errors import KabalError
from kabal_engine.games import KlondikeRules, PyramidRules, rules_type
from kabal_engine.notation import Json
from kabal_engine.solvers import solver_for
from kabal_engine.table import Table

AnyRules = Rules
AnyTable = Table
AnyPosition = Table


class Game:
    checked = staticmethod(validity.checked)
    broken_rules = staticmethod(validity.broken_rules)
    laid_out = staticmethod(dealing.laid_out)
    other_layings = staticmethod(dealing.other_layings)
    deal = staticmethod(dealing.deal)
    as_seen = staticmethod(dealing.as_seen)
    legal_moves = staticmethod(play.legal_moves)
    parse_move = staticmethod(moves.parse_move)
    is_won = staticmethod(play.is_won)
    play = staticmethod(play.play)

    def __init__(self, rules: type[Rules]) -> None:
        self.name, self.rules = rules.game.name, rules

    def unknown_count(self, table: Table) -> int:
        return table.unknown_count

    def own_rules(self, house_rules: Json) -> Json:
        return self.rules.own(house_rules)

    def brain(self) -> Any:
        names = "arrangement", "filled", "every_arrangement"
        shared = {name: getattr(unknowns, name) for name in names}
        return SimpleNamespace(**vars(solver_for(self.rules.game)), **shared)


KLONDIKE, PYRAMID = Game(KlondikeRules), Game(PyramidRules)
GAMES = {game.name: game for game in (KLONDIKE, PYRAMID)}


def game_named(name: object) -> Game:
    rules = rules_type(name)
    return GAMES.get(rules.game.name) or Game(rules)


def game_of(thing: object) -> Game:
    if not isinstance(thing, Table | Rules):
        raise KabalError("A position is needed, not {kind}.", kind=type(thing).__name__)
    return game_named(thing.game.name)


def unchecked(table: Any, **changes: Any) -> Any:
    return replace(table, **changes)
