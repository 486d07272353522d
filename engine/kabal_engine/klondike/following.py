"""Holds Klondike tables against a look, and offers the moves that the look points to."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

from kabal_engine.cards import ACE, DECK, KING, Card, Pile
from kabal_engine.description import Suits
from kabal_engine.following import talon
from kabal_engine.following.evidence import SUIT_HIDDEN, UNEXPLAINED, Look, Memory
from kabal_engine.following.matching import MOVE, NEW_CARD, Fit, Matcher, Renaming, Step, Way
from kabal_engine.klondike.observation import Observation
from kabal_engine.moves import FOUNDATION, Transfer, Turn
from kabal_engine.observing import ASSUMED_DOWN
from kabal_engine.play import applied, legal_moves, next_turn
from kabal_engine.problems import Problem, Trouble
from kabal_engine.table import Column, Table

BURIED_UNSEEN, UNCOVERED_UNSEEN, LASTINGLY_UNSEEN = 0.3, 1.5, 4.9
BACKS_UNSEEN, BACKS_IMAGINED, MISCOUNT = 3.0, 1.0, 1.2
UNNAMED_IN_RUN = 4.0
FOUNDATION_STEP = 5.0
TURN_UP = 0.2
ILLEGAL = 8.0
IMAGINED = 4.0
WRONG_GUESS, WRONG_COUNT = 1.0, 2.5  # of face-down cards
LONGEST_HIDDEN_RUN = 3


class KlondikeMatcher(Matcher):
    GENTLER_RULES: ClassVar = {"take_back": True, "passes": None}

    def __init__(self, look: Look, memory: Memory, *, has_lasted: bool = False) -> None:
        super().__init__(look, memory, has_lasted=has_lasted)
        self.seen: Observation = look.seen
        self._fits: dict[tuple[int, Column], Fit] = {}

    @staticmethod
    def named(table: Table) -> set[Card]:
        piles = [table.stock, table.waste, *(c.down + c.up for c in table.columns)]
        stacked = (Card(n + 1, top.suit) for top in table.foundations for n in range(top.rank))
        return {*stacked, *(card for pile in piles for card in pile if card)}

    @staticmethod
    def hidden(table: Table) -> set[Card]:
        piles = [table.stock, table.waste[:-1], *(column.down for column in table.columns)]
        return {card for pile in piles for card in pile if card}

    @staticmethod
    def renamed(table: Table, name: Renaming) -> Table:
        def anew(pile: Pile) -> Pile:
            return tuple(card and name(card) for card in pile)

        columns = tuple(Column(anew(column.down), anew(column.up)) for column in table.columns)
        return replace(table, columns=columns, stock=anew(table.stock), waste=anew(table.waste))

    def is_legal(self, table: Table, move: Any) -> bool:
        return move is next_turn(table) if isinstance(move, Turn) else move in legal_moves(table)

    def fit(self, table: Table) -> Fit:
        total = self._foundation_fit(table)
        for key in enumerate(table.columns):
            if key not in self._fits:
                self._fits[key] = self._column_fit(*key)
            total += self._fits[key]
        return total

    def _foundation_fit(self, table: Table) -> Fit:
        suits, total = {read.suit for read in self.seen.foundations}, Fit()
        if len(self.seen.foundations) < len(table.foundations):
            unseen = tuple(top for top in table.foundations if top.suit not in suits)
            total = sum(map(self._unseen, unseen), Fit())
        for read in self.seen.foundations:
            costs = {card: self.look.as_card(read, card) for card in table.foundations}
            card = min(costs, key=costs.__getitem__, default=None)
            if card and costs[card] < min(self.look.as_nothing(read), UNEXPLAINED):
                total += Fit(costs[card], pairs=((read, card),))
            else:
                to_go = read.rank - table.foundation_height(read.suit)
                total += self._unplaced(read) + Fit(pull=FOUNDATION_STEP * max(to_go - 1, 0))
        return total

    def _unseen(self, card: Card | None) -> Fit:
        """An uncovered card is under an arm, unless the one look that showed it was a misread."""
        if card and self.memory.sightings[card] < 2:
            cost = LASTINGLY_UNSEEN if self.has_lasted else UNCOVERED_UNSEEN
            return Fit(cost, missing=(card,), is_obstructed=True)
        return Fit(UNCOVERED_UNSEEN, is_obstructed=True)

    def _unplaced(self, read: Card) -> Fit:
        cost = self.look.as_nothing(read)
        return Fit(cost, odd=(read,) * (cost > UNEXPLAINED))

    def _column_fit(self, n: int, column: Column) -> Fit:
        """The cheapest alignment of the run with the cards that were read there."""
        reads, backs = [card for card in self.seen.runs[n] if card], self.seen.backs[n]
        row = [Fit()]
        for read in reads:
            row.append(row[-1] + self._unplaced(read))
        for place, card in enumerate(column.up, 1):
            is_buried = place < len(column.up)
            unseen = Fit(BURIED_UNSEEN) if is_buried else self._unseen(card if reads else None)
            before, row = row, [row[0] + unseen]
            for k, read in enumerate(reads):
                cost = self.look.as_card(read, card) if card else UNNAMED_IN_RUN
                if card and self.memory.is_told(card):
                    cost = min(cost, UNNAMED_IN_RUN)
                known = (card,) if card and is_buried and self.memory.is_well_known(card) else ()
                if known and read.looks_like(card):
                    cost = min(cost, SUIT_HIDDEN)
                odd = (read,) * (cost > UNEXPLAINED)
                same = Fit(cost, pairs=((read, card),), odd=odd, half_hidden=known)
                choices = (before[k], same), (before[k + 1], unseen), (row[k], self._unplaced(read))
                first, second = min(choices, key=lambda parts: parts[0].cost + parts[1].cost)
                row.append(first + second)
        if not reads and not column.up:
            return Fit(
                BACKS_IMAGINED * bool(backs) if column.is_empty else BACKS_UNSEEN * (not backs)
            )
        is_counted = self._is_fanned and reads and n not in self.seen.estimated
        return row[-1] + Fit(MISCOUNT * min(abs(backs - len(column.down)), 2) if is_counted else 0)

    @cached_property
    def _is_fanned(self) -> bool:
        return max(self.seen.backs) > 1

    def ways_on(self, table: Table, fit: Fit) -> Iterator[Way]:
        settled = {card for read, card in fit.pairs if read == card}
        unsettled = {read for read, card in fit.pairs if read != card}
        paired = {read for read, _ in fit.pairs}
        targets: list[tuple[Card, int | None]] = [
            (read, n)
            for n, run in enumerate(self.seen.runs, 1)
            for read in run
            if read and (read in unsettled or read not in paired)
        ]
        targets += [(read, None) for read in self.seen.foundations if read not in settled]
        wanted = {name: n for read, n in targets for name in self.look.names(read)}
        for name in [name for name, n in wanted.items() if n is None]:
            if name.rank > (height := table.foundation_height(name.suit)):
                wanted.setdefault(Card(height + 1, name.suit), None)
        places = {
            card: [
                Transfer(card, target or FOUNDATION)
                for target, column in [(0, None), *enumerate(table.columns, 1)]
                if _takes(table, column, card)
            ]
            for card in DECK
        }
        for card in wanted:
            for move in places.get(card, ()):
                yield from self._making(table, move, settled)
        yield from self._clearing(table, places, settled, wanted)
        for read, n in targets:
            if Transfer(read, n or FOUNDATION) not in places.get(read, ()):
                yield from self._misplaying(table, Transfer(read, n or FOUNDATION), settled)
        yield from self.renamings(table, [p for p in fit.pairs if p[1] not in table.foundations])
        for card in fit.missing if self.has_lasted else ():
            yield (Step(_without(table, card), IMAGINED, is_mend=True),)
        for n, column in enumerate(table.columns):
            if not column.up:
                yield from self._turning_up(table, n, wanted)
            elif None in column.up:
                yield from self._naming(table, n, [read for read, card in fit.pairs if not card])

    def _clearing(
        self,
        table: Table,
        places: dict[Card, list[Transfer]],
        settled: set[Card | None] | set[Card],
        wanted: dict[Card, int | None],
    ) -> Iterator[Way]:
        """Cards that no longer show may lie, squared up, under others in a column that changed."""
        changed = set(wanted.values()) - {None}
        showing = [card for column in table.columns for card in column.up] + list(table.waste[-1:])
        for card in (card for card in showing if card and card not in wanted):
            for move in places.get(card, ()):
                if move.column in changed:
                    yield from self._making(table, move, settled)

    def _in_reach(self, table: Table, move: Transfer, settled: Any) -> Way | None:
        """What it takes to get at the card of `move`, unless the look says that it stayed."""
        card = move.card
        if source := table.column_of(card):
            up = table.columns[source - 1].up
            run = up[up.index(card) :]
            can_go = source != move.column and (move.column or len(run) == 1)
            return () if can_go and settled.isdisjoint(run) else None
        if card in table.foundations:
            return () if move.column and card not in settled else None
        return talon.to_uncover(self, table, card)

    def _making(self, table: Table, move: Transfer, settled: Any) -> Iterator[Way]:
        way = self._in_reach(table, move, settled)
        if way is not None and (allowed := self.allowing(way[-1].table if way else table, move)):
            after = applied(allowed.table, move)
            yield (*way, Step(after, MOVE + allowed.cost, (str(move),), allowed.trouble))

    def _misplaying(self, table: Table, move: Transfer, settled: Any) -> Iterator[Way]:
        card, target = move.card, table.columns[move.column - 1] if move.column else None
        parent = target.uncovered if target else None
        if target and not target.up and target.down:
            return
        if parent and any(
            Suits.ALTERNATE.fit(card, parent, n + 2) for n in range(LONGEST_HIDDEN_RUN)
        ):
            return  # the cards between may be hidden under it
        if not target:
            if card.rank <= table.foundation_height(card.suit):
                return
            parent = next((top for top in table.foundations if top.suit == card.suit), None)
        if (way := self._in_reach(table, move, settled)) is not None:
            table = way[-1].table if way else table
            kind = Trouble.ILLEGAL_IN_COLUMN if target else Trouble.ILLEGAL_ON_FOUNDATION
            kind = Trouble.NOT_A_KING if target and not parent else kind
            cards = (card, parent) if parent else (card,)
            trouble = Problem(kind, cards, table.column_of(card))
            yield (*way, Step(applied(table, move), ILLEGAL, (str(move),), trouble))

    def _turning_up(self, table: Table, n: int, wanted: dict[Card, int | None]) -> Iterator[Way]:
        down = table.columns[n].down
        is_guess = f"{ASSUMED_DOWN}{n + 1}" in table.assumed
        if down and not any(down) and not self.seen.backs[n]:
            trouble = None if is_guess else Problem(Trouble.COLUMN_RAN_OUT, column=n + 1)
            cost = WRONG_GUESS if is_guess else WRONG_COUNT
            emptied = replace(_with_column(table, n, Column()), stock=table.stock + down)
            yield (Step(emptied, cost, trouble=trouble, is_mend=True),)
        for card, place in wanted.items():
            freed = self.freed(table, card)
            if freed and down:
                column = Column(freed.table.columns[n].down[:-1], (card,))
                yield (Step(_with_column(freed.table, n, column), freed.cost + TURN_UP),)
            elif freed and place == n + 1 and card.rank < KING and (less := _lent(freed.table)):
                cost = freed.cost + (WRONG_GUESS if is_guess else ILLEGAL + WRONG_GUESS)
                trouble = None if is_guess else Problem(Trouble.UNEXPLAINED, (card,))
                after = _with_column(less, n, Column((), (card,)))
                yield (Step(after, cost, trouble=trouble, is_mend=True),)

    def _naming(self, table: Table, n: int, reads: list[Card]) -> Iterator[Way]:
        """A card that was hidden in its run has come into view."""
        down, up = table.columns[n].down, table.columns[n].up
        at, known = next(((k, card) for k, card in enumerate(up) if card), (0, None))
        for read in (read for read in reads if read in self.seen.runs[n]):
            for k in (k for k, card in enumerate(up) if not card):
                if (not known or Suits.ALTERNATE.fit(read, known, k - at)) and (
                    freed := self.freed(table, read)
                ):
                    column = Column(down, (*up[:k], read, *up[k + 1 :]))
                    yield (Step(_with_column(freed.table, n, column), freed.cost - NEW_CARD / 2),)


def _with_column(table: Table, n: int, column: Column) -> Table:
    return replace(table, columns=(*table.columns[:n], column, *table.columns[n + 1 :]))


def _without(table: Table, card: Card) -> Table:
    """One look put `card` in play, and the looks since show that it was a misread."""
    below = (
        [Card(card.rank - 1, card.suit)] if card in table.foundations and card.rank > ACE else []
    )
    return replace(
        table,
        columns=tuple(
            Column(c.down, tuple(up for up in c.up if up != card)) for c in table.columns
        ),
        foundations=(*(top for top in table.foundations if top != card), *below),
        stock=(*table.stock, None),
    )


def _lent(table: Table) -> Table | None:
    """`table` less one unknown card, from where the count is least certain."""
    if None in table.waste + table.stock:
        less: Table = talon.less_one_unknown(table)
        return less
    n = max(range(len(table.columns)), key=lambda n: table.columns[n].down.count(None))
    column = table.columns[n]
    has_spare = column.down[:1] == (None,) and len(column.down + column.up) > 1
    return _with_column(table, n, Column(column.down[1:], column.up)) if has_spare else None


def _takes(table: Table, column: Column | None, card: Card) -> bool:
    if column is None:
        return table.foundation_height(card.suit) == card.rank - 1
    if column.uncovered:
        return table.game.builds.fit(card, column.uncovered)
    return column.is_empty and card.rank == KING
