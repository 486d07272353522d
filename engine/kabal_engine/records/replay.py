"""Replays the moves of an event, to check them and to carry names back through them."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import cast

from kabal_engine.errors import KabalError
from kabal_engine.formats.notation import UNKNOWN
from kabal_engine.records.tables import piles, renamed, under, with_talon
from kabal_engine.rules.cards import Card
from kabal_engine.rules.moves import parse_move
from kabal_engine.rules.play import applied, play
from kabal_engine.rules.table import Table


class _Unknown:
    """One particular unknown card. Like None it is false, so the rules leave it face down."""

    def __bool__(self) -> bool:
        return False


def replayed(table: Table, moves: Sequence[str], *, must_be_legal: bool = True) -> Table:
    for move in moves:
        card, _, partner = move.partition("+")
        if partner == UNKNOWN:  # it came off the waste, and went without being seen
            table = applied(replace(table, waste=table.waste[:-1]), parse_move(card))
        else:
            table = (play if must_be_legal else applied)(table, parse_move(move))
    return table


def leads_to(before: Table, moves: Sequence[str], after: Table) -> bool:
    """Whether the moves are legal, under the rules of `after`, and leave piles of its sizes."""
    try:
        return _sizes(replayed(under(before, after.rules), moves)) == _sizes(after)
    except KabalError:
        return False


def _sizes(table: Table) -> object:
    gaps = list(map(table.holds, table.game.places))
    heights = sorted(card.rank for card in table.foundations)
    return list(map(len, piles(table))), gaps, len(table.cells), heights


def in_hindsight(before: Table, moves: Sequence[str], later: Table) -> Table | None:
    """`before` with each card as `later` names it, or None if the moves do not lead there."""
    # A card is followed by its identity, as its name may be unknown, wrong, or another's too.
    marked = renamed(before, lambda card: copy(card) if card else cast(Card, _Unknown()))
    after = replayed(marked, moves, must_be_legal=False)
    if _sizes(after) != _sizes(later):
        return None
    old, new = (
        [*piles(one), [card for card in one.cells if card not in other.cells], one.removed]
        for one, other in ((after, later), (later, after))
    )
    pairs = (pair for both in zip(old, new, strict=True) for pair in zip(*both, strict=False))
    names = {id(card): name for card, name in pairs}
    table = renamed(marked, lambda card: names.get(id(card)) or card or None)
    # Cards that went by unseen may have been put in ahead of the one that showed.
    talon, uncovered = table.waste + table.stock, before.waste[-1] if before.waste else None
    if uncovered and uncovered in talon:
        return with_talon(table, talon, talon.index(uncovered) + 1)
    return table
