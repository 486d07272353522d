"""A Pyramid table, which may break the rules, and a position, which cannot."""

from collections import Counter
from dataclasses import dataclass, field, replace

from kabal_engine.cards import DECK, KING, Card, Pile, masked, shuffled
from kabal_engine.errors import KabalError
from kabal_engine.problems import BrokenRules, Problem, Trouble
from kabal_engine.turns import check_pass_number, check_passes

ROWS, PLACES, DEALT_STOCK = 7, 28, 24
SUM = 13

Place = tuple[int, int]  # row and place in it, from the tip and the left


@dataclass(frozen=True)
class Rules:
    passes: int | None = 1  # None is unlimited
    table_first: bool = True
    must_match: bool = True

    def __post_init__(self) -> None:
        check_passes(self.passes)
        for name in ("table_first", "must_match"):
            if type(getattr(self, name)) is not bool:
                raise KabalError(f"{name} must be true or false, not {getattr(self, name)!r}.")


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Card | None, ...], ...]  # from the tip. None is a card that has gone.
    stock: Pile = ()  # the next card first
    waste: Pile = ()  # the buried card first
    removed: tuple[Card, ...] = ()  # the cards known to have gone
    rules: Rules = Rules()
    pass_number: int = 1
    assumed: tuple[str, ...] = ()
    is_one_look: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        if len(self.rows) != ROWS:
            raise KabalError(f"Pyramid has {ROWS} rows, not {len(self.rows)}.")
        for number, row in enumerate(self.rows, 1):
            if len(row) != number:
                raise KabalError(f"Row {number} must have {number} places, not {len(row)}.")
        if len(self.stock + self.waste) > DEALT_STOCK:
            raise KabalError(
                f"The stock and waste hold at most {DEALT_STOCK} cards, "
                f"not {len(self.stock + self.waste)}."
            )
        check_pass_number(self)

    @property
    def places(self) -> dict[Card, Place]:
        rows = enumerate(self.rows)
        return {card: (r, n) for r, row in rows for n, card in enumerate(row) if card}


@dataclass(frozen=True)
class Position(Table):
    def __post_init__(self) -> None:
        super().__post_init__()
        if problems := broken_rules(self):
            raise BrokenRules(problems)

    @staticmethod
    def of(table: Table) -> "Position":
        return Position(**vars(table))


def lies_under(place: Place, other: Place) -> bool:
    """Whether `other` must go before `place` is free."""
    return place != other and 0 <= other[1] - place[1] <= other[0] - place[0]


def named_cards(table: Table) -> list[Card]:
    piles = (*table.rows, table.stock, table.waste, table.removed)
    return [card for pile in piles for card in pile if card]


def unnamed_cards(table: Table) -> list[Card]:
    """Each is either unknown in the stock or waste, or went unseen."""
    named = set(named_cards(table))
    return [card for card in DECK if card not in named]


def owed_ranks(table: Table) -> Counter[int]:
    """The partners of removed cards that must have gone too, though unnamed."""
    gone = Counter(card.rank for card in table.removed)
    return +Counter({rank: gone[SUM - rank] - gone[rank] for rank in range(1, KING)})


def ways_to_have_gone(table: Table) -> list[tuple[int, int]]:
    """How many more pairs and kings could have gone unseen, besides the partners that are owed."""
    unnamed, owed = Counter(card.rank for card in unnamed_cards(table)), owed_ranks(table)
    if owed - unnamed:
        return []
    spare = unnamed - owed
    gone = spare.total() - (table.stock + table.waste).count(None)
    pairs = sum(min(spare[rank], spare[SUM - rank]) for rank in range(1, 7))
    return [(n, gone - 2 * n) for n in range(pairs + 1) if 0 <= gone - 2 * n <= spare[KING]]


def unknown_count(table: Table) -> int:
    return (table.stock + table.waste).count(None)


def broken_rules(table: Table) -> list[Problem]:
    named = Counter(named_cards(table))
    problems = [Problem(Trouble.DOUBLED_CARD, (card,)) for card in named if named[card] > 1]
    for r, row in enumerate(table.rows[:-1]):
        covers = [table.rows[r + 1][n : n + 2] for n, card in enumerate(row) if not card]
        if lying := [card for cover in covers for card in cover if card]:
            problems.append(Problem(Trouble.GAP_UNDER, tuple(dict.fromkeys(lying))))
    count = named.total() + (table.stock + table.waste).count(None)
    if not problems and count > len(DECK):
        problems.append(Problem(Trouble.CARD_COUNT, count=count))
    if not problems and not ways_to_have_gone(table):
        all_known = None not in table.stock + table.waste
        problems.append(Problem(Trouble.UNPAIRED, tuple(unnamed_cards(table)) * all_known))
    return problems


def laid_out(cards: list[Card], rules: Rules) -> Table:
    """Row by row from the tip, and the rest as the stock."""
    supply = iter(cards)
    rows = tuple(tuple(next(supply) for _ in range(row + 1)) for row in range(ROWS))
    return Table(rows, tuple(supply), rules=rules)


def other_layings(cards: list[Card], rules: Rules) -> list[Table]:
    """Each row from the right."""
    table = laid_out(cards, rules)
    return [replace(table, rows=tuple(row[::-1] for row in table.rows))]


def deal(number: int, rules: Rules) -> Position:
    """A numbered deal with every card known."""
    return Position.of(laid_out(shuffled(number), rules))


def as_seen(position: Position, seen: frozenset[Card | None] = frozenset()) -> Position:
    """The position as a player knows it: of the stock, only the cards in `seen`."""
    return replace(position, stock=masked(position.stock, seen))
