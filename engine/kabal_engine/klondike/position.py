"""A Klondike table, which may break the rules, and a position, which cannot."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise

from kabal_engine.cards import DECK, Card, Pile, masked, shuffled
from kabal_engine.errors import KabalError
from kabal_engine.problems import BrokenRules, Problem, Trouble
from kabal_engine.turns import check_pass_number, check_passes

COLUMNS = 7
DEALT_HIDDEN, DEALT_STOCK = 21, 24


@dataclass(frozen=True)
class Rules:
    draw: int = 1
    passes: int | None = None  # None is unlimited
    take_back: bool = False

    def __post_init__(self) -> None:
        if type(self.draw) is not int or self.draw not in (1, 3):
            raise KabalError(f"draw must be 1 or 3, not {self.draw!r}.")
        check_passes(self.passes)
        if type(self.take_back) is not bool:
            raise KabalError(f"take_back must be true or false, not {self.take_back!r}.")


@dataclass(frozen=True)
class Column:
    """Both parts list the buried card first."""

    down: Pile = ()
    up: Pile = ()

    @property
    def is_empty(self) -> bool:
        return not self.down and not self.up

    @property
    def uncovered(self) -> Card | None:
        return self.up[-1] if self.up else None


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    foundations: tuple[Card, ...] = ()  # the uncovered card of each started pile
    stock: Pile = ()  # the next card first
    waste: Pile = ()  # the buried card first
    rules: Rules = Rules()
    pass_number: int = 1
    assumed: tuple[str, ...] = ()  # what one picture could not show
    is_one_look: bool = field(default=False, compare=False)  # so nothing seen is remembered

    def __post_init__(self) -> None:
        if len(self.columns) != COLUMNS:
            raise KabalError(f"Klondike has {COLUMNS} columns, not {len(self.columns)}.")
        check_pass_number(self)

    def foundation_height(self, suit: str) -> int:
        return max((card.rank for card in self.foundations if card.suit == suit), default=0)


@dataclass(frozen=True)
class Position(Table):
    def __post_init__(self) -> None:
        super().__post_init__()
        if problems := broken_rules(self):
            raise BrokenRules(problems)

    @staticmethod
    def of(table: Table) -> "Position":
        return Position(**vars(table))


def builds_on(card: Card, parent: Card, steps: int = 1) -> bool:
    """Whether `card` may lie `steps` places after `parent` in a run."""
    return parent.rank - card.rank == steps and (card.is_red != parent.is_red) == steps % 2


def unknown_count(table: Table) -> int:
    return (table.stock + table.waste).count(None) + sum(
        (column.down + column.up).count(None) for column in table.columns
    )


def broken_rules(table: Table) -> list[Problem]:
    piles = [table.stock, table.waste, *(column.down + column.up for column in table.columns)]
    in_play = Counter(card for pile in piles for card in pile if card)
    named = in_play + Counter(table.foundations)
    problems = [Problem(Trouble.DOUBLED_CARD, (card,)) for card in named if named[card] > 1]
    problems += [
        Problem(Trouble.TWIN_FOUNDATIONS, (one, other))
        for one, other in combinations(table.foundations, 2)
        if one.suit == other.suit
    ]
    problems += [
        Problem(Trouble.UNDER_FOUNDATION, (card, highest))
        for highest in table.foundations
        for card in in_play
        if card.suit == highest.suit and card.rank < highest.rank
    ]
    for number, column in enumerate(table.columns, 1):
        known = [(place, card) for place, card in enumerate(column.up) if card]
        problems += [
            Problem(Trouble.BROKEN_RUN, (card, parent), number)
            for (above, parent), (below, card) in pairwise(known)
            if not builds_on(card, parent, below - above)
        ]
    if not problems and any(None in column.up for column in table.columns):
        problems += _unfillable_runs(table, in_play)
    count = sum(map(len, piles)) + sum(card.rank for card in table.foundations)
    if count != len(DECK) and not problems:
        all_known = all(card for pile in piles for card in pile)
        absent = [c for c in DECK if c not in named and c.rank > table.foundation_height(c.suit)]
        problems.append(Problem(Trouble.CARD_COUNT, tuple(absent) * all_known, count=count))
    return problems


def _unfillable_runs(table: Table, in_play: Container[Card]) -> Iterator[Problem]:
    """A named card fixes the rank and colour of each unknown one in its run."""
    left = [c for c in DECK if c not in in_play and c.rank > table.foundation_height(c.suit)]
    for number, column in enumerate(table.columns, 1):
        at, named = next(((n, card) for n, card in enumerate(column.up) if card), (0, None))
        for place in (n for n, card in enumerate(column.up) if not card and len(column.up) > 1):
            if not (fitting := [c for c in left if named and builds_on(c, named, place - at)]):
                yield Problem(Trouble.UNFILLABLE_RUN, column=number)
                break
            left.remove(fitting[0])


def laid_out(deck: list[Card], rules: Rules) -> Table:
    """Row by row, and the rest as the stock."""
    cards = iter(deck)
    piles: list[list[Card]] = [[] for _ in range(COLUMNS)]
    for row in range(COLUMNS):
        for pile in piles[row:]:
            pile.append(next(cards))
    columns = tuple(Column(tuple(pile[:-1]), (pile[-1],)) for pile in piles)
    return Table(columns, stock=tuple(cards), rules=rules)


def other_layings(deck: list[Card], rules: Rules) -> list[Table]:
    """Pile by pile, from the left and from the right."""
    tables = []
    for sizes in (range(1, COLUMNS + 1), range(COLUMNS, 0, -1)):
        cards = iter(deck)
        piles = sorted(([next(cards) for _ in range(size)] for size in sizes), key=len)
        columns = tuple(Column(tuple(pile[:-1]), (pile[-1],)) for pile in piles)
        tables.append(Table(columns, stock=tuple(cards), rules=rules))
    return tables


def deal(number: int, rules: Rules) -> Position:
    """A numbered deal with every card known."""
    return Position.of(laid_out(shuffled(number), rules))


def as_seen(position: Position, seen: frozenset[Card | None] = frozenset()) -> Position:
    """The position as a player knows it: of the face-down cards, only those in `seen`."""

    columns = tuple(Column(masked(column.down, seen), column.up) for column in position.columns)
    return replace(position, columns=columns, stock=masked(position.stock, seen))
