"""A whole game as it lies. It may break the rules, which `validity` tells."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from kabal_engine.errors import KabalError, quoted
from kabal_engine.rules.cards import Card, Pile
from kabal_engine.rules.description import Game, Place, Rules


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

    def shows(self, card: Card) -> bool:
        """As `card in up`, which is several times slower, and long lines ask it for every move."""
        for other in self.up:
            if other and other.rank == card.rank and other.suit == card.suit:
                return True
        return False

    def turned_up(self) -> "Column":
        """An uncovered card is turned at once if it is known, and otherwise waits to be seen."""
        if self.up or not self.down or not self.down[-1]:
            return self
        return Column(self.down[:-1], self.down[-1:])


@dataclass(frozen=True)
class Table:
    """The kinds of pile that its game lacks stay empty."""

    rules: Rules
    columns: tuple[Column, ...] = ()
    rows: tuple[tuple[Card | None, ...], ...] = ()  # from the tip, with None where none is known
    cells: tuple[Card, ...] = ()
    foundations: tuple[Card, ...] = ()  # the highest card of each started pile
    stock: Pile = ()  # the next card first
    waste: Pile = ()  # the buried card first
    removed: tuple[Card, ...] = ()  # the cards known to have gone
    pass_number: int = 1
    assumed: tuple[str, ...] = ()  # what one picture could not show
    unseen: frozenset[Place] = frozenset()  # in the rows. At any other None, the card has gone.
    is_one_look: bool = field(default=False, compare=False)  # so nothing seen is remembered
    is_game_assumed: bool = field(default=False, compare=False)  # the text did not say which

    def __post_init__(self) -> None:
        game, number, passes = self.game, self.pass_number, self.rules.passes
        if len(self.columns) != len(game.columns):
            sizes = {"count": len(self.columns), "needed": len(game.columns)}
            raise KabalError("The game has {needed} columns, not {count}.", **sizes)
        if len(self.rows) != len(game.rows):
            sizes = {"count": len(self.rows), "needed": len(game.rows)}
            raise KabalError("The game has {needed} rows, not {count}.", **sizes)
        for n, (row, places) in enumerate(zip(self.rows, game.rows, strict=True), 1):
            if len(row) != len(places):
                sizes = {"number": n, "count": len(row), "needed": len(places)}
                raise KabalError("Row {number} must have {needed} places, not {count}.", **sizes)
        if self.rows and len(self.stock + self.waste) > game.most_in_talon:
            sizes = {"count": len(self.stock + self.waste), "most": game.most_in_talon}
            raise KabalError("The stock and waste hold at most {most} cards, not {count}.", **sizes)
        if type(number) is not int or number < 1:
            raise KabalError("The pass must be 1 or more, not {number}.", number=quoted(number))
        if number > (passes or number):
            sizes = {"count": number, "most": passes or number}
            raise KabalError("This is pass {count}, but the rules allow {most}.", **sizes)

    @property
    def game(self) -> Game:
        return self.rules.game

    @property
    def places(self) -> dict[Card, Place]:
        rows = enumerate(self.rows)
        return {card: (r, n) for r, row in rows for n, card in enumerate(row) if card}

    def holds(self, place: Place) -> bool:
        """Whether a card lies at that place in the rows, known or not."""
        return bool(self.rows[place[0]][place[1]]) or place in self.unseen

    @property
    def open_card(self) -> Pile:
        """The stock's next card, where that lies face up."""
        return self.stock[:1] if self.rules.open_stock else ()

    @property
    def in_play(self) -> Pile:
        """Every card that has yet to go up or be removed."""
        in_columns = (card for column in self.columns for card in column.down + column.up)
        in_rows = (card for row in self.rows for card in row if card)
        unseen = (None,) * len(self.unseen)
        return (*in_rows, *unseen, *self.stock, *self.waste, *in_columns, *self.cells)

    @property
    def unknown_count(self) -> int:
        return self.in_play.count(None)

    def foundation_height(self, suit: str) -> int:
        return max((card.rank for card in self.foundations if card.suit == suit), default=0)

    def column_of(self, card: Card) -> int | None:
        """The number of the first column in which `card` lies face up."""
        return next((n for n, column in enumerate(self.columns, 1) if column.shows(card)), None)

    def moved(self, **piles: object) -> "Table":
        """As `replace`, at a tenth of its cost. It checks nothing, so it is only for a move."""
        table = object.__new__(Table)
        vars(table).update(vars(self), **piles)
        return table

    def with_column(self, number: int, column: Column) -> "Table":
        return replace(self, columns=(*self.columns[: number - 1], column, *self.columns[number:]))

    def with_places(self, cards: Mapping[Place, Card | None]) -> "Table":
        """With these cards in the rows, where None is an unknown one."""
        rows = enumerate(self.rows)
        return self.moved(
            rows=tuple(tuple(cards.get((r, n), c) for n, c in enumerate(row)) for r, row in rows),
            unseen=self.unseen.difference(cards).union(p for p in cards if not cards[p]),
        )

    def with_each(self, change: Callable[[Card | None], Card | None]) -> "Table":
        """With `change` made to each card of the rows, the columns, the waste and the stock."""

        def changed(pile: Pile) -> Pile:
            return tuple(map(change, pile))

        held = filter(self.holds, self.game.places)
        table = self.with_places({(r, n): change(self.rows[r][n]) for r, n in held})
        columns = tuple(Column(changed(one.down), changed(one.up)) for one in self.columns)
        return replace(table, columns=columns, waste=changed(self.waste), stock=changed(self.stock))
