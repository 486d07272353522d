"""The ways for cards to have left the table: in pairs, onto the waste, or outranked."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from kabal_engine.following import talon
from kabal_engine.following.alignment import Aligner, Alignment, Held
from kabal_engine.following.looks import REMOVED, STOCK
from kabal_engine.following.slots import Slot
from kabal_engine.following.steps import Step, Way, after, playing
from kabal_engine.following.talon import has_waste_changed
from kabal_engine.formats.notation import UNKNOWN
from kabal_engine.records.record import EventKind
from kabal_engine.rules.cards import ACE, KING, Card
from kabal_engine.rules.moves import TO_WASTE, Transfer, Turn, removal
from kabal_engine.rules.pairs import SUM, owed_ranks, unnamed_cards
from kabal_engine.rules.play import applied, outranked
from kabal_engine.rules.problems import Problem, Trouble
from kabal_engine.rules.rows import covers
from kabal_engine.rules.table import Column, Table


def _missing(fit: Alignment) -> list[Held]:
    """The free cards of the table that do not show, or that another card shows in place of."""
    pairs = (pair for pair in fit.pairs if not isinstance(pair.site, str) and not pair.is_match)
    return [
        pair.held
        for pair in pairs
        if pair.held and not pair.held.is_buried and (pair.held.card or not pair.read)
    ]


def _without(table: Table, slot: Slot) -> Table:
    """With the unknown card that lies there taken away."""
    kind, number, index = slot
    if kind == "rows":
        return table.moved(unseen=table.unseen - {(number, index)})
    column = table.columns[number]
    return table.with_column(
        number + 1, Column(column.down, column.up[:index] + column.up[index + 1 :])
    )


def plays_off(table: Table, fit: Alignment, aligner: Aligner) -> Iterator[Way]:
    """Onto the waste as it is remembered, or onto a card that was turned and covered unseen."""
    costs, shown = aligner.costs, [read.card for read in aligner.seen.waste[-1:]]
    # Until the waste shows it, a card that is missing may be in the hand.
    is_sign = has_waste_changed(table, aligner) or not aligner.look.is_handled
    for held in _missing(fit) if is_sign else ():
        if not held.card:
            gone = _without(table, held.slot)
            yield (
                Step(
                    replace(gone, waste=(*gone.waste, None)),
                    costs.unseen_turn + costs.move,
                    EventKind.MEND,
                ),
            )
            continue
        move, top = Transfer(held.card, TO_WASTE), next(iter(table.waste[-1:]), None)
        if step := playing(table, move, costs.move):
            yield (step,)
            if not step.trouble:
                continue
        played = Step(applied(table, move), costs.move, EventKind.PLAY, (str(move),))
        if not top:
            yield (played,)
            continue
        if table.stock and (drawn := playing(table, Turn.DRAW, costs.turn + costs.unseen_turn)):
            yield (
                (drawn,)
                if drawn.table.waste[-1]
                else (drawn, replace(played, table=applied(drawn.table, move)))
            )
        if held.card in shown:
            trouble = Problem(Trouble.NOT_A_NEIGHBOUR, (held.card, top))
            yield (replace(played, cost=costs.misplay, kind=EventKind.MEND, trouble=trouble),)


def discards(table: Table, fit: Alignment, aligner: Aligner) -> Iterator[Way]:
    """A dealt card may be removed before it is seen, and so may the one that outranks it."""
    costs, is_open = aligner.costs, any(None in column.up[-1:] for column in table.columns)
    heap = [read.card for read in aligner.seen.removed]
    for pair in fit.faults:
        if pair.held and not (pair.held.card or pair.read):
            yield (
                Step(
                    _without(table, pair.held.slot), costs.unseen_turn + costs.move, EventKind.MEND
                ),
            )
    for held in (held for held in _missing(fit) if held.card):
        assert held.card
        move = removal(held.card)
        step = Step(applied(table, move), costs.move, EventKind.PLAY, (str(move),))
        if held.card in outranked(table):
            yield (step,)
        elif is_open and held.card.rank != ACE:
            yield (replace(step, cost=costs.move + costs.new_card),)
        elif held.card in heap:
            trouble = Problem(Trouble.NOT_OUTRANKED, (held.card,))
            yield (replace(step, cost=costs.misplay, kind=EventKind.MEND, trouble=trouble),)


def pairings(table: Table, fit: Alignment, aligner: Aligner) -> Iterator[Way]:
    """Of cards that do not show. One of a pair must be missing, or the waste must have changed."""
    costs, is_waste_changed = aligner.costs, has_waste_changed(table, aligner)
    gone = [pair.held.card for pair in fit.missing if pair.held and pair.held.card]
    heap = [pair.read.card for pair in fit.loose if pair.read and pair.site == REMOVED]
    shown = aligner.seen.opened
    opened = [card for card in table.open_card if card and not (shown and shown.card == card)]
    is_stock_changed = opened and (shown or STOCK not in aligner.look.hidden)
    if not (gone or heap or is_waste_changed or is_stock_changed):
        return
    places, unnamed = table.places, unnamed_cards(table)
    unseen = {pair.held.card for pair in fit.pairs if pair.held and not pair.read}
    free = [card for card in places if card in unseen and not covers(table, places[card])]
    under = [c for c in places if c in unseen and set(covers(table, places[c])) <= set(free)]
    for cards in (
        *combinations([*free, *opened], 1),
        *combinations([*under, *filter(None, table.waste[-1:]), *opened], 2),
    ):
        move, ranks = removal(*cards), [card.rank for card in cards]
        if sum(ranks) == SUM and (
            is_waste_changed or not {*gone, *heap, *opened}.isdisjoint(cards)
        ):
            yield from ((step,) for step in [playing(table, move, costs.move)] if step)
        elif len(cards) == 2 and KING not in ranks and set(cards) <= {*gone, *heap}:
            trouble = Problem(Trouble.NOT_A_PAIR, cards)
            cost = costs.misplay + costs.move
            yield (Step(applied(table, move), cost, EventKind.MEND, (str(move),), trouble),)
    turned = [*filter(None, table.waste + table.stock), *(card for card in heap if card in unnamed)]
    kings = [
        c for c in turned if c.rank == KING and c in (*heap, *table.waste[-1:], *table.stock[:1])
    ]
    matches = [(other, card) for card in gone for other in turned if other.rank + card.rank == SUM]
    for other, *rest in (*matches, *combinations(kings, 1)):
        way = talon.uncovering(table, other, aligner)
        if way is not None and (
            step := playing(after(way, table), removal(other, *rest), costs.move)
        ):
            yield *way, step
    for card in gone:
        if partner := next((one for one in unnamed if one.rank + card.rank == SUM), None):
            yield from _with_unseen_partner(table, card, partner, aligner)
    for card in heap:
        if card in unnamed and owed_ranks(table)[card.rank]:
            yield (Step(replace(table, removed=(*table.removed, card)), costs.new_card),)


def _with_unseen_partner(
    table: Table, card: Card, stand_in: Card, aligner: Aligner
) -> Iterator[Way]:
    """It came off the stock and went, without ever lying on the waste."""
    if (way := talon.uncovering(table, None, aligner)) is not None:
        turned, costs = after(way, table), aligner.costs
        turned = replace(turned, waste=(*turned.waste[:-1], stand_in))
        if step := playing(turned, removal(card, stand_in), costs.move + costs.new_card / 2):
            gone = replace(step.table, removed=(*table.removed, card))
            yield *way, replace(step, table=gone, moves=(f"{card}+{UNKNOWN}",))
