"""A description and a table as arrays.

Each card has a number, and a state is a byte for each, which says what it lies on. So a move
changes one byte, and the order of the columns and cells makes no difference. A card's face, its
place in DECK, is kept apart: a sample of the unknown cards changes the faces, and no state.
"""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from kabal_engine.rules.cards import DECK, KING, SUITS, Card
from kabal_engine.rules.deals import cards_to_go
from kabal_engine.rules.description import Goal, Rules, Stock, Suits
from kabal_engine.rules.pairs import SUM
from kabal_engine.rules.play import are_neighbours, outranks
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import unknown_cards
from kabal_engine.rules.validity import unaccounted
from kabal_engine.search.compiled import Ints, Struct, struct

FACES, MOST_CARDS, MOST_COLUMNS = len(DECK), 2 * len(DECK), 12
# What a card lies on, if not on another. TABLE is plus the column's index if the stock is dealt
# onto the columns, as it then matters which is which.
TABLE = MOST_CARDS
ROW, CELL, TALON, HOME, GONE, NONE = range(TABLE + MOST_COLUMNS, TABLE + MOST_COLUMNS + 6)
DOWN, PLACE = 128, 127  # a flag in that byte for a face-down card of a column, and the rest of it
# More bytes follow the cards': the rank of a card that was played onto the waste, the cut where
# turning is not free, and whether the stock was just turned to an unknown card.
PLAYED, CUT, TURNED = range(3)
# The clock is the talon's first card that is not in the waste, plus PASS for each further pass.
PASS, ENDLESS = 128, 200
BUILD_UP, FINISH_RUNS, PAIR_OFF, PLAY_OFF, OUTRANK = (goal.value for goal in Goal)

_RULES = "draw cells take_back any_in_gap deal_on_empty table_first must_match covering_pair"
_SWITCHES = *_RULES.split(), "open_stock", "wrap"
_COUNTS = "cards words goal columns first_talon last_pass to_go pool"
_FLAGS = "deals has_stock lifts_any has_cells fills_gaps turns_freely drops_kings"


# Where two cards can each carry the same two others, most states differ only in which is where.
# A HASTY search keeps to one way and may miss a win. In the EASED game a card that is built on
# another lies in a cell and only uses up a place, so a loss there is a proof, and a win is not.
EXACT, HASTY, EASED = range(3)


class Work(NamedTuple):
    """The weights by which a search chooses the next state: the one with least work left."""

    card: int  # for each that is still on the table
    hidden: int
    loose: int  # on a card that it does not move together with
    blocking: int  # and more if that is a lower one
    cell: int
    clock: int
    move: int
    kind: int = EXACT


def _masks(relation: Callable[[Card, Card], bool]) -> list[int]:
    return [sum(relation(one, other) << n for n, other in enumerate(DECK)) for one in DECK]


@cache
def _described(rules: Rules) -> Struct:
    game = rules.game
    layout = struct(
        **dict.fromkeys([*_SWITCHES, *f"{_COUNTS} {_FLAGS}".split(), *Work._fields], np.int64),
        # By face, each a set of faces
        **dict.fromkeys(("parents", "children", "joins", "partners", "serves"), (np.int64, FACES)),
        # By card. In the rows, `over` has the two cards right on it, and `cone` the set of all.
        **dict.fromkeys(("face", "mates", "cone", "place"), (np.int64, MOST_CARDS)),
        over=(np.int64, (MOST_CARDS, 2)),
        is_unknown=(np.uint8, NONE + 1),
    )
    for name in _SWITCHES:
        layout[name] = getattr(rules, name)
    layout["goal"], layout["columns"] = game.goal.value, len(game.columns)
    layout["has_stock"] = game.stock is not Stock.NONE
    layout["deals"], layout["fills_gaps"] = game.stock is Stock.TO_COLUMNS, game.fills_gaps
    layout["lifts_any"], layout["has_cells"] = (
        game.lifts_any or game.shows_only_runs,
        game.has_cells,
    )
    # Whoever may turn at will loses nothing by being earlier in the stock.
    is_free = rules.draw == 1 and not (rules.table_first or rules.must_match)
    layout["turns_freely"], layout["drops_kings"] = is_free, is_free and game.goal is Goal.PAIR_OFF
    partners: dict[Goal, Callable[[Card, Card], bool]] = {
        Goal.PAIR_OFF: lambda card, other: card.rank + other.rank == SUM,
        Goal.PLAY_OFF: lambda card, other: are_neighbours(rules, card, other),
        Goal.OUTRANK: lambda card, other: outranks(other, card),
    }
    needs = partners.get(game.goal, game.builds.fit)
    layout["partners"], layout["serves"] = _masks(needs), _masks(lambda a, b: needs(b, a))
    layout["parents"], layout["joins"] = _masks(game.builds.fit), _masks(rules.moves_together.fit)
    layout["children"] = _masks(lambda card, other: game.builds.fit(other, card))
    return layout


class Packed:
    """A table, whose unknown cards have stand-ins. No search looks at their faces."""

    def __init__(self, table: Table) -> None:
        # A card is told from its double by being another object.
        self._key: Callable[[Card | None], int | str] = id if table.game.decks > 1 else str
        self.table = table.with_each(copy)
        stand_ins = list(map(copy, unknown_cards(table))) if table.unknown_count else []
        supply = iter(stand_ins)
        self.whole = self.table.with_each(lambda card: card or next(supply))
        self.cards = list(_numbered(self.whole))
        self._numbers = {self._key(card): n for n, card in enumerate(self.cards)}
        self.unknown = np.array([self.number(card) for card in stand_ins], np.int64)
        self.layout = self._layout()

    def number(self, card: Card | None) -> int:
        return self._numbers[self._key(card)]

    @property
    def has_twins(self) -> bool:
        """Whether a HASTY or EASED search can be made."""
        game, rules = self.table.game, self.table.rules
        is_plain = not (
            game.has_cells or rules.any_in_gap or rules.take_back or self.layout["deals"]
        )
        return is_plain and game.goal is Goal.BUILD_UP and game.builds is Suits.ALTERNATE

    def hasty(self, work: Work) -> Work:
        """For a search that need not prove anything."""
        return work._replace(kind=HASTY) if self.has_twins else work

    def pools(self, most: int) -> Ints:
        """Samples of which faces the unknown cards have. They differ if some have gone unseen."""
        count = most if len(unaccounted(self.table)) > len(self.unknown) > 0 else 1
        pools = (unknown_cards(self.table, Random(seed)) for seed in range(count))
        return np.array([[DECK.index(card) for card in pool] for pool in pools], np.int64)

    def state(self, whole: Table) -> Ints:
        """The words and then the clock, for a table that moves have led to from `self.whole`."""
        layout, on = self.layout, np.zeros(8 * (self.layout["words"] + 1), np.uint8)
        count, first = len(self.cards), int(layout["first_talon"])
        on[:count] = HOME if layout["goal"] == BUILD_UP else GONE
        for n, column in enumerate(whole.columns):
            under = TABLE + n * int(layout["deals"])
            for depth, card in enumerate(column.down + column.up):
                on[self.number(card)] = under | DOWN * (depth < len(column.down))
                under = self.number(card)
        waste = [number for number in map(self.number, whole.waste) if number >= first]
        on[[*waste, *map(self.number, whole.stock)]] = TALON
        on[[*map(self.number, whole.places)]], on[[*map(self.number, whole.cells)]] = ROW, CELL
        if whole.waste and (top := whole.waste[-1]) and self.number(top) < first:
            on[count + PLAYED] = top.rank
        passes = 0 if whole.rules.passes is None else whole.pass_number - self.whole.pass_number
        words = on.view(np.int64)
        words[-1] = (waste[-1] + 1 if waste else first) + PASS * passes
        return words

    def _layout(self) -> Struct:
        whole, count = self.whole, len(self.cards)
        game, rules, layout = whole.game, whole.rules, _described(whole.rules).copy()
        layout["cards"], layout["words"] = count, (count + TURNED) // 8 + 1
        layout["first_talon"] = count - len(whole.waste + whole.stock)
        passes = ENDLESS if rules.passes is None else rules.passes - whole.pass_number
        # No game of so few cards needs more passes than that.
        layout["last_pass"] = ENDLESS if rules.passes is None else min(passes, ENDLESS - 1)
        layout["to_go"] = cards_to_go(rules)
        layout["face"][:count] = [DECK.index(card) for card in self.cards]
        layout["is_unknown"][self.unknown] = True
        pool = set(unaccounted(self.table)) if len(self.unknown) else ()
        layout["pool"] = sum(1 << DECK.index(card) for card in pool)
        layout["over"], layout["mates"] = NONE, -1
        at = {place: self.number(card) for card, place in whole.places.items()}
        for place, n in at.items():
            over = [at[one] for one in game.over[place] if one in at]
            layout["over"][n, : len(over)], layout["place"][n] = over, game.places.index(place)
            layout["cone"][n] = sum(1 << at[one] for one in at if game.lies_under(place, one))
        if game.goal is Goal.PAIR_OFF and not self.table.unseen:
            for card, n in ((card, self.number(card)) for card in whole.places if card.rank < KING):
                layout["mates"][n] = _mates(whole, card)
        return layout


def _numbered(whole: Table) -> Iterator[Card]:
    """The rows come first, so that a set of them fits in a word, and the talon last, in order."""
    yield from whole.places
    yield from filter(None, (card for column in whole.columns for card in column.down + column.up))
    yield from whole.cells
    if whole.game.goal is Goal.BUILD_UP:
        for suit in SUITS:
            yield from (Card(rank + 1, suit) for rank in range(whole.foundation_height(suit)))
    yield from filter(None, whole.waste + whole.stock)


def _mates(whole: Table, card: Card) -> int:
    """The faces that it could ever pair with: none that it lies under or over."""
    places, lies_under = whole.places, whole.game.lies_under

    def may_pair(other: Card) -> bool:
        one, two = places[card], places.get(other)
        if two and (lies_under(one, two) or lies_under(two, one)):
            return whole.rules.covering_pair and abs(one[0] - two[0]) == 1
        return True

    others = (Card(SUM - card.rank, suit) for suit in SUITS)
    return sum(1 << DECK.index(other) for other in others if may_pair(other))
