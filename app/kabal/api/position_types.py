"""The public position of each game: a valid table, with only the piles that its game has."""

from dataclasses import dataclass, field, fields

from kabal.wording.problems import refusal
from kabal_engine.errors import KabalError
from kabal_engine.rules.cards import Card, Pile
from kabal_engine.rules.games import FreeCellRules, KlondikeRules, PyramidRules, SpiderRules
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.validity import broken_rules


@dataclass(frozen=True)
class _Valid:
    # Where the position came from, which its hints take into account. See `Table`.
    _is_one_look: bool = field(default=False, compare=False, repr=False, kw_only=True)
    _is_game_assumed: bool = field(default=False, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if problems := broken_rules(table_of(self)):
            raise refusal(problems)


@dataclass(frozen=True)
class Position(_Valid):
    """Of Klondike."""

    columns: tuple[Column, ...]
    foundations: tuple[Card, ...] = ()
    stock: Pile = ()
    waste: Pile = ()
    rules: KlondikeRules = KlondikeRules()
    pass_number: int = 1
    assumed: tuple[str, ...] = ()


@dataclass(frozen=True)
class PyramidPosition(_Valid):
    rows: tuple[tuple[Card | None, ...], ...]
    stock: Pile = ()
    waste: Pile = ()
    removed: tuple[Card, ...] = ()
    rules: PyramidRules = PyramidRules()
    pass_number: int = 1
    assumed: tuple[str, ...] = ()


@dataclass(frozen=True)
class FreeCellPosition(_Valid):
    columns: tuple[Column, ...]
    cells: tuple[Card, ...] = ()
    foundations: tuple[Card, ...] = ()
    rules: FreeCellRules = FreeCellRules()
    assumed: tuple[str, ...] = ()


@dataclass(frozen=True)
class SpiderPosition(_Valid):
    columns: tuple[Column, ...]
    foundations: tuple[Card, ...] = ()
    stock: Pile = ()
    rules: SpiderRules = SpiderRules()
    assumed: tuple[str, ...] = ()


# Each of the other games is given as its table, which has the same fields.
AnyPosition = Position | PyramidPosition | FreeCellPosition | SpiderPosition | Table

_TYPES = (Position, PyramidPosition, FreeCellPosition, SpiderPosition)


def public(table: Table) -> AnyPosition:
    for kind in _TYPES:
        if type(kind.rules) is type(table.rules):
            return kind(**{one.name: getattr(table, one.name.lstrip("_")) for one in fields(kind)})
    return table


def table_of(position: object) -> Table:
    if not isinstance(position, AnyPosition):
        raise KabalError("A position is needed, not {kind}.", kind=type(position).__name__)
    return Table(**{name.lstrip("_"): value for name, value in vars(position).items()})
