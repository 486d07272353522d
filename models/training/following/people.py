"""A person plays a game of any kind: what lies where, and what the hands do, frame by frame."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random

from kabal_engine.analysis.plain_player import plain_play
from kabal_engine.following.looks import REMOVED, STOCK, WASTE, Site
from kabal_engine.rules.cards import Card, Pile
from kabal_engine.rules.deals import as_seen
from kabal_engine.rules.description import Stock
from kabal_engine.rules.moves import CELL, FOUNDATION, TO_WASTE, Move, Removal, Transfer, Turn
from kabal_engine.rules.play import applied, is_legal, legal_moves, transfers
from kabal_engine.rules.rows import face_up_places
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.validity import broken_rules
from training.following.tabletop import Spot, Tabletop
from training.vision.render.layouts import Habits

RATE = 10  # frames a second
GRIP = 0.5  # from a card's middle to the fingertip
REST = 1.6  # seconds
LEFT, RIGHT = 0, 1
MOST_MOVES_APART = 14  # of stills


@dataclass(frozen=True)
class Person:
    reach: float  # seconds from one pile to another
    glance: float  # seconds for which a turned card is left to show
    home: float  # how far beyond the cards the hands wait
    stays_at_stock: bool
    squares_up: bool
    # The chance of each before a move
    rests: float
    points: float
    tidies: float
    tries: float
    misplays: float

    @staticmethod
    def any(chance: Random) -> "Person":
        return Person(
            reach=chance.uniform(0.25, 0.6),
            glance=chance.uniform(0.3, 0.8),
            home=chance.uniform(1.0, 3.0),
            stays_at_stock=chance.random() < 0.7,
            squares_up=chance.random() < 0.2,
            rests=chance.uniform(0.08, 0.25),
            points=chance.uniform(0, 0.1),
            tidies=chance.uniform(0, 0.06),
            tries=chance.uniform(0, 0.08),
            misplays=chance.uniform(0, 0.02),
        )


@dataclass(frozen=True)
class Instant:
    top: Tabletop
    known: Table  # the last whole position, as a player with a perfect memory knows it
    hands: tuple[Spot, ...] = ()  # the fingertips
    carried: Pile = ()
    carrier: int = RIGHT
    is_rest: bool = False  # the end of a pause, by when a follower must be in step


@dataclass
class Performance:
    instants: list[Instant] = field(default_factory=list)
    deeds: Counter[str] = field(default_factory=Counter)  # for counting the costs


def performed(table: Table, habits: Habits, chance: Random, most_moves: int | None) -> Performance:
    """As the plain player plays it, until it is won or given up."""
    line = list(islice(plain_play(table, chance), most_moves))
    actor = _Actor(Tabletop(table, habits), Person.any(chance), chance)
    actor.rest()
    for move, _ in line:
        actor.play(move)
    actor.rest()
    return actor.performance


def photographed(performance: Performance, chance: Random) -> list[Instant]:
    """The same game as stills, with no hands in them."""
    whole = {id(one.known): one for one in performance.instants if _is_whole(one)}
    instants, apart = list(whole.values()), chance.randint(1, MOST_MOVES_APART)
    stills, at = [], 0
    while at < len(instants):
        stills.append(Instant(instants[at].top, instants[at].known, is_rest=True))
        at += chance.randint(1, apart)
    return stills


def _is_whole(one: Instant) -> bool:
    lying, known = one.top.table, one.known
    are_same = [c.up for c in lying.columns] == [c.up for c in known.columns]
    return (
        are_same
        and (face_up_places(lying), lying.cells, len(lying.waste), lying.open_card)
        == (face_up_places(known), known.cells, len(known.waste), known.open_card)
        and not (one.top.unturned or one.carried or broken_rules(known))
    )


class _Actor:
    def __init__(self, top: Tabletop, person: Person, chance: Random) -> None:
        self.performance, self._person, self._chance = Performance(), person, chance
        self._top, self._known, self._seen = top, as_seen(top.table), {*top.table.waste}
        self._hands = [self._home(LEFT), self._home(RIGHT)]
        self._carried: Pile = ()
        self._carrier = RIGHT

    def play(self, move: Move) -> None:
        person, chance, before = self._person, self._chance, self._top.table
        if chance.random() < person.rests:
            self.rest()
        if chance.random() < person.points:
            self._point()
        if before.columns and chance.random() < person.tidies:
            self._tidy()
        if before.columns and chance.random() < person.tries:
            self._try(list(transfers(before)), "take_back")
        if before.columns and chance.random() < person.misplays:
            self._try(list(_misplays(before)), "misplay")
        deeds, after = self.performance.deeds, applied(before, move)
        if isinstance(move, Turn):
            self._turn(move, after)
            deeds[move] += 1
        else:
            (self._transfer if isinstance(move, Transfer) else self._remove)(move, after)  # type: ignore[arg-type]
            deeds.update(move=1, choices=sum(not isinstance(m, Turn) for m in legal_moves(before)))
        deeds["at_stock_end"] += bool(before.waste and not before.stock)
        if after.stock != before.stock or after.columns != before.columns:
            deeds.update(
                unknown=self._known.unknown_count, with_unknown=self._known.unknown_count > 0
            )

    def rest(self) -> None:
        self._glide({hand: self._home(hand) for hand in (LEFT, RIGHT)}, self._person.reach)
        self._glide({}, REST)
        self.performance.instants[-1] = replace(self.performance.instants[-1], is_rest=True)

    def _point(self) -> None:
        laid = self._chance.choice(self._top.cards)
        self._reach(self._hand_for(laid.at.x), (laid.at.x, laid.at.y))
        self._glide({}, self._chance.uniform(0.2, 2))

    def _tidy(self) -> None:
        top, number = self._top, self._chance.randint(1, len(self._top.table.columns))
        if card := top.table.columns[number - 1].uncovered:
            x, y = top.lying(card, number)
            self._reach(self._hand_for(x), (x, y))
            is_squared = self._person.squares_up and top.table.game.shows_only_runs
            squared = top.squared | {number} if is_squared else top.squared
            self._top = replace(top, tidyings=(*top.tidyings, number), squared=squared)
            self._glide({}, 0.3)

    def _try(self, moves: list[Transfer], deed: str) -> None:
        """Makes one that shows no new card, thinks better of it, and puts it back."""
        before = self._top
        quiet = [m for m in moves if _keeps_backs(before.table, after := applied(before.table, m))]
        if not quiet:
            return
        move = self._chance.choice(quiet)
        after, source = applied(before.table, move), _source(before.table, move)
        self._transfer(move, after)
        self._glide({self._carrier: self._home(self._carrier)}, self._person.reach)
        self._glide({}, self._chance.uniform(0.3, 2))
        lifted, run = _lifted(before.table, move)
        self._carry(move.card, _target(move), run, lifted, source, before.table)
        self._arrive(before.table)
        self.performance.deeds.update({deed: 1, f"{deed}_choices": len(quiet)})

    def _transfer(self, move: Transfer, after: Table) -> None:
        before = self._top.table
        source, (lifted, run) = _source(before, move), _lifted(before, move)
        placed = replace(after, columns=lifted.columns)
        if move.column:
            target = lifted.columns[move.column - 1]
            placed = replace(placed, foundations=lifted.foundations)
            placed = placed.with_column(move.column, Column(target.down, target.up + run))
        self._carry(move.card, source, run, lifted, _target(move), placed)
        self._arrive(after, lying=placed)
        self._finish(after)

    def _finish(self, after: Table) -> None:
        """Turns up the cards that are uncovered, and takes finished runs away."""
        for number, column in enumerate(after.columns, 1):
            if (old := self._top.table.columns[number - 1]) != column:
                self._glide({}, 0.1)
                self._reach(self._carrier, self._top.lying(old.uncovered or Card(1, "C"), number))
                done = replace(self._top.table, foundations=after.foundations)
                self._lay(done.with_column(number, column))
                self._glide({}, 0.2)
        for place in sorted(self._top.unturned):
            self._reach(self._carrier, self._top.spot(place))
            self._top = replace(self._top, unturned=self._top.unturned - {place})
            self._glide({}, 0.2)

    def _remove(self, move: Removal, after: Table) -> None:
        for card in self._chance.sample(move.by_rank, len(move.cards)):
            table = self._top.table
            gone = applied(table, Removal(frozenset([card])))
            lifted = replace(gone, removed=table.removed)
            if len(gone.removed) == len(after.removed):
                gone = after
            self._carry(card, _source(table, Transfer(card)), (card,), lifted, REMOVED, gone)
        self._arrive(after)

    def _turn(self, turn: Turn, after: Table) -> None:
        top, before, quick = self._top, self._top.table, self._person.reach / 2
        hand = self._carrier = self._hand_for(top.spot(STOCK)[0])
        stock = self._home(hand) if top.habits.holds_stock else top.spot(STOCK)
        if turn is Turn.RECYCLE:
            self._reach(hand, top.spot(WASTE))
            self._lay(replace(before, waste=()), carried=(None,))
            self._reach(hand, stock)
        elif before.game.stock is Stock.TO_WASTE:
            self._reach(hand, stock)
            self._lay(replace(before, stock=after.stock), carried=(None,))
            self._reach(
                hand, replace(top, table=after).lying(after.waste[-1] or Card(1, "C"), WASTE), quick
            )
        else:
            self._reach(hand, stock)
            for number, card in enumerate(before.stock[: len(before.columns)], 1):
                assert card
                table, column = (
                    replace(self._top.table, stock=after.stock),
                    before.columns[number - 1],
                )
                self._lay(table, carried=(None,))
                dealt = table.with_column(number, Column(column.down, (*column.up, card)))
                self._reach(hand, replace(top, table=dealt).lying(card, number), quick)
                self._lay(dealt)
            self._arrive(after, lying=self._top.table)
            self._finish(after)
            return
        self._arrive(after)
        stays = self._person.stays_at_stock and not top.habits.holds_stock
        self._reach(hand, stock if stays else self._home(hand), quick)
        self._glide({}, self._person.glance)

    def _carry(
        self, card: Card, source: Site, run: Pile, lifted: Table, target: Site, placed: Table
    ) -> None:
        start = self._top.lying(card, source)
        hand = self._carrier = self._hand_for(start[0])
        self._reach(hand, start)
        self._lay(lifted, carried=run)
        if self._chance.random() < self._person.points and (others := self._top.cards):
            laid = self._chance.choice(others)  # to hold it over, and think
            self._reach(hand, (laid.at.x + 0.3, laid.at.y + 0.5))
            self._glide({}, self._chance.uniform(0.2, 1))
        self._reach(hand, self._with_table(placed).lying(card, target))
        self._lay(placed)

    def _arrive(self, position: Table, lying: Table | None = None) -> None:
        self._lay(lying or position)
        self._seen |= {
            *position.waste[-3 if self._top.habits.waste_fan else -1 :],
            *position.open_card,
        }
        waste = tuple(card if card in self._seen else None for card in position.waste)
        self._known = replace(as_seen(position, self._seen), waste=waste)
        self._glide({}, 0.1)

    def _lay(self, table: Table, carried: Pile = ()) -> None:
        self._top, self._carried = self._with_table(table), carried

    def _with_table(self, table: Table) -> Tabletop:
        cells = [card if card in table.cells else None for card in self._top.cells]
        for card in (card for card in table.cells if card not in cells):
            cells += [None] * (None not in cells)
            cells[cells.index(None)] = card
        pairs = enumerate(zip(table.columns, self._top.table.columns, strict=True), 1)
        squared = self._top.squared - {n for n, (new, old) in pairs if new != old}
        shown, was_shown = face_up_places(table), face_up_places(self._top.table)
        unturned = self._top.unturned | {at for card, at in shown.items() if card not in was_shown}
        return replace(
            self._top, table=table, cells=tuple(cells), squared=squared, unturned=unturned
        )

    def _hand_for(self, x: float) -> int:
        return LEFT if x < (self._home(LEFT)[0] + self._home(RIGHT)[0]) / 2 - 1 else RIGHT

    def _home(self, hand: int) -> Spot:
        table = self._top.table
        xs = (-4.5, 4.5) if table.rows else (-0.5, self._top.spot(len(table.columns))[0] + 0.5)
        return xs[hand], max([2.0, *(one.at.y for one in self._top.cards)]) + self._person.home

    def _reach(self, hand: int, card: Spot, seconds: float | None = None) -> None:
        """The other hand goes home meanwhile."""
        goals = {hand: (card[0], card[1] + GRIP), 1 - hand: self._home(1 - hand)}
        is_near = math.dist(self._hands[hand], goals[hand]) < 0.3
        self._glide(goals, 0.1 if is_near else seconds or self._person.reach)

    def _glide(self, goals: dict[int, Spot], seconds: float) -> None:
        starts, count = list(self._hands), max(round(seconds * RATE), 1)
        for frame in range(1, count + 1):
            share = (1 - math.cos(math.pi * frame / count)) / 2
            for hand, (x, y) in goals.items():
                from_x, from_y = starts[hand]
                self._hands[hand] = from_x + share * (x - from_x), from_y + share * (y - from_y)
            # No hand is ever quite still.
            time = len(self.performance.instants) / RATE
            tips = tuple(
                (x + 0.08 * math.sin(3.1 * time + n), y + 0.06 * math.sin(4.3 * time + 2 * n))
                for n, (x, y) in enumerate(self._hands)
            )
            instant = Instant(self._top, self._known, tips, self._carried, self._carrier)
            self.performance.instants.append(instant)


def _source(table: Table, move: Transfer) -> Site:
    card = move.card
    piles = {CELL: table.cells, WASTE: table.waste, STOCK: table.stock}
    beside = next((site for site, pile in piles.items() if card in pile), FOUNDATION)
    return move.source or table.column_of(card) or table.places.get(card, beside)


def _target(move: Transfer) -> Site:
    return WASTE if move.target == TO_WASTE else move.target


def _lifted(table: Table, move: Transfer) -> tuple[Table, Pile]:
    """The table while the move's cards are in the hand, and those cards."""
    if isinstance(source := _source(table, move), int):
        down, up = table.columns[source - 1].down, table.columns[source - 1].up
        start = len(up) - 1 - up[::-1].index(move.card)
        return table.with_column(source, Column(down, up[:start])), up[start:]
    after = applied(table, Transfer(move.card, CELL))
    return replace(after, cells=tuple(c for c in after.cells if c != move.card)), (move.card,)


def _keeps_backs(before: Table, after: Table) -> bool:
    is_same = [one.down for one in before.columns] == [one.down for one in after.columns]
    return is_same and (before.game.decks == 1 or before.foundations == after.foundations)


def _misplays(table: Table) -> Iterator[Transfer]:
    ends = [(n, one.uncovered) for n, one in enumerate(table.columns, 1) if one.uncovered]
    if table.game.dealt_waste:
        moves = (Transfer(card, TO_WASTE) for _, card in ends)
        yield from (move for move in moves if not is_legal(table, move))
        return
    for source, card in ends:
        for target, parent in ends:
            if source != target and not table.game.builds.fit(card, parent):
                yield Transfer(card, target, source if table.game.decks > 1 else None)
