"""The games, each described once."""

from dataclasses import dataclass
from functools import cache

from kabal_engine.errors import KabalError, quoted
from kabal_engine.rules.cards import DECK, LAST_FREECELL_DEAL, Card, shuffled_as_microsoft
from kabal_engine.rules.description import Game, Goal, Rules, Stock, Suits, Value, house_rule, peaks


@dataclass(frozen=True)
class KlondikeRules(Rules):
    game = Game(
        name="klondike",
        also_called=("kabal", "sjuerkabal", "7-kabale"),
        columns=(1, 2, 3, 4, 5, 6, 7),
        hides=True,
        stock=Stock.TO_WASTE,
    )
    presets = {
        "classic": {"draw": 3, "passes": None, "take_back": False, "any_in_gap": False},
        "vegas": {"draw": 1, "passes": 1, "take_back": False, "any_in_gap": False},
        "vegas_3": {"draw": 3, "passes": 3, "take_back": False, "any_in_gap": False},
        "relaxed": {"draw": 1, "passes": None, "take_back": True, "any_in_gap": True},
    }

    draw: int = house_rule(1, (1, 2, 3))
    passes: int | None = house_rule(None, (1, 3, None), is_open=True)
    take_back: bool = house_rule(False)
    any_in_gap: bool = house_rule(False)


_STRICT: dict[str, Value] = {"table_first": True, "must_match": True}
_FREE: dict[str, Value] = {"table_first": False, "must_match": False}


@dataclass(frozen=True)
class PyramidRules(Rules):
    game = Game(
        name="pyramid",
        also_called=("pyramidekabal", "13-kabale", "13-kabalen"),
        rows=peaks(1, 7),
        stock=Stock.TO_WASTE,
        goal=Goal.PAIR_OFF,
    )
    presets = {
        "danish": _STRICT | {"passes": 1, "covering_pair": False, "open_stock": False},
        "relaxed": _FREE | {"passes": 3, "covering_pair": True, "open_stock": False},
        "microsoft": _FREE | {"passes": 3, "covering_pair": False, "open_stock": True},
    }

    passes: int | None = house_rule(1, (1, 3, None), is_open=True)
    table_first: bool = house_rule(True)
    must_match: bool = house_rule(True)
    covering_pair: bool = house_rule(False)
    open_stock: bool = house_rule(False)


@dataclass(frozen=True)
class FreeCellRules(Rules):
    game = Game(
        name="freecell",
        also_called=("free cell", "frikabal"),
        shuffle=shuffled_as_microsoft,
        last_deal=LAST_FREECELL_DEAL,
        columns=(7, 7, 7, 7, 6, 6, 6, 6),
        has_cells=True,
    )
    presets = {"classic": {"cells": 4}, "relaxed": {"cells": 6}}

    cells: int = house_rule(4, (0, 1, 2, 3, 4, 5, 6))


@dataclass(frozen=True)
class SpiderRules(Rules):
    game = Game(
        name="spider",
        also_called=("edderkoppkabal", "edderkopkabale"),
        decks=2,
        columns=(6, 6, 6, 6, 5, 5, 5, 5, 5, 5),
        hides=True,
        stock=Stock.TO_COLUMNS,
        builds=Suits.ANY,
        goal=Goal.FINISH_RUNS,
    )
    presets = {
        "classic": {"suits": 4, "deal_on_empty": False},
        "relaxed": {"suits": 1, "deal_on_empty": True},
    }

    suits: int = house_rule(4, (1, 2, 4))
    deal_on_empty: bool = house_rule(False)

    @property
    def moves_together(self) -> Suits:
        return {1: Suits.ANY, 2: Suits.ONE_COLOUR, 4: Suits.SAME}[self.suits]

    @property
    def other_packs(self) -> tuple[tuple[Card, ...], ...]:
        """Programs deal two suits as spades and hearts, and one suit as spades alone."""
        kinds = [suits for suits in ("SH", "S") if len(suits) >= self.suits]
        return tuple(tuple(c for c in DECK if c.suit in one) * (8 // len(one)) for one in kinds)


@dataclass(frozen=True)
class GolfRules(Rules):
    game = Game(
        name="golf",
        also_called=("golfkabal", "golfkabale"),
        is_rare=True,
        columns=(5,) * 7,
        stock=Stock.TO_WASTE,
        builds=Suits.NEVER,
        fills_gaps=False,
        goal=Goal.PLAY_OFF,
    )
    presets = {"classic": {"wrap": False}, "relaxed": {"wrap": True}}

    wrap: bool = house_rule(False)


@dataclass(frozen=True)
class TriPeaksRules(Rules):
    game = Game(
        name="tripeaks",
        also_called=("tri peaks", "tri-peaks", "three peaks"),
        is_rare=True,
        rows=peaks(3, 4),
        hides=True,
        stock=Stock.TO_WASTE,
        goal=Goal.PLAY_OFF,
    )

    wrap: bool = house_rule(True)


@dataclass(frozen=True)
class YukonRules(Rules):
    game = Game(
        name="yukon",
        is_rare=True,
        columns=(1, 2, 3, 4, 5, 6, 7),
        extra=(0, 4, 4, 4, 4, 4, 4),
        hides=True,
        lifts_any=True,
    )
    any_in_gap = False


@dataclass(frozen=True)
class AcesUpRules(Rules):
    game = Game(
        name="acesup",
        also_called=("aces up", "aces-up", "idiot's delight", "idioten"),
        is_rare=True,
        columns=(1,) * 4,
        stock=Stock.TO_COLUMNS,
        builds=Suits.NEVER,
        goal=Goal.OUTRANK,
    )
    deal_on_empty = True


GAMES: dict[str, type[Rules]] = {
    rules.game.name: rules
    for rules in (
        *(KlondikeRules, PyramidRules, FreeCellRules, SpiderRules),
        *(GolfRules, TriPeaksRules, YukonRules, AcesUpRules),
    )
}
USUAL_GAME = KlondikeRules.game.name
COMMON_GAMES = [name for name, rules in GAMES.items() if not rules.game.is_rare]


@cache
def packs_of(game: Game) -> tuple[tuple[Card, ...], ...]:
    """The ordinary one, and then those that some house rule allows."""
    others = (pack for rules in GAMES[game.name]().variations() for pack in rules.other_packs)
    return tuple(dict.fromkeys([game.pack, *others]))


def rules_type(name: object) -> type[Rules]:
    """The rules of the game that goes by this name."""
    plain = str(name).strip().lower()
    for rules in GAMES.values():
        if plain in (rules.game.name, *rules.game.also_called):
            return rules
    raise KabalError(
        "Kabal does not play {name}. It plays {games}.", name=quoted(name), games=", ".join(GAMES)
    )


def games_named(name: str | None) -> list[Game]:
    """That one, or with None all."""
    return [rules.game for rules in ([rules_type(name)] if name else GAMES.values())]
