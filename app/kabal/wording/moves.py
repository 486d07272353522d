"""Moves as instructions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby

from kabal.wording.language import gettext, ngettext, pgettext
from kabal.wording.phrases import card_name, columns_text, listed
from kabal_engine.advice.carries import Carry
from kabal_engine.rules.cards import ACE, Card
from kabal_engine.rules.description import Stock
from kabal_engine.rules.moves import CELL, TO_WASTE, Move, Removal, Transfer, Turn
from kabal_engine.rules.play import applied
from kabal_engine.rules.table import Table
from kabal_engine.solvers.freecell.supermoves import parts, run_of


def instructions(table: Table, moves: Sequence[Move]) -> Iterator[str]:
    """One for each move. Turns of the stock that follow each other share one."""
    return (text for text, _, _ in steps(table, moves))


def steps(table: Table, moves: Sequence[Move]) -> Iterator[tuple[str, list[Move], Table]]:
    """Each instruction, with its moves and the table before them. The moves must be legal."""
    has_waste = table.game.stock is Stock.TO_WASTE
    for is_turning, run in groupby(moves, lambda move: has_waste and isinstance(move, Turn)):
        for made in [list(run)] if is_turning else ([move] for move in run):
            before = table
            for move in made:
                table = applied(table, move)
            if isinstance(move, Transfer):
                yield _transfer(before, move), made, before
            elif isinstance(move, Removal):
                yield _removal(before, move), made, before
            elif has_waste:
                yield _turns(before, made, table), made, before
            else:
                yield gettext("deal a card from the stock onto each column"), made, before


def steps_text(table: Table, moves: Sequence[Move]) -> str:
    return reduce(_sequence_text, instructions(table, moves))


def carry_text(table: Table, carry: Carry) -> str:
    card, other = (card_name(c) if c else "" for c, *_ in (carry.cards, carry.swapped or [None]))
    if carry.swapped:
        template = gettext(
            "swap {card} in column {source} and {other} in column {target}, each with what lies "
            "on it, by way of {columns}"
        )
    else:
        template = gettext(
            "carry {card} and what lies on it from column {source} {onto}, by way of {columns}"
        )
    return template.format(
        card=card,
        other=other,
        source=carry.source,
        target=carry.target,
        onto=_onto(table, carry.target),
        columns=columns_text(carry.by_way_of),
    )


def supermove_text(table: Table, move: Move) -> str:
    """How a run is carried over, where it has to go card by card."""
    if not (table.game.has_cells and isinstance(move, Transfer) and move.column):
        return ""
    _, *others = run = run_of(table, move.card)
    stages = parts(table, move.card, move.column)
    if not others:
        return ""
    if len(stages) == 1:
        waiting = listed(map(card_name, reversed(others)))
        return ngettext(
            "to carry the run over, let {cards} wait in a free cell",
            "to carry the run over, let {cards} wait in the free cells",
            len(others),
        ).format(cards=waiting)
    told = (
        ngettext(
            "{card} to column {column}",
            "the {count} cards led by {card} to column {column}",
            len(cards),
        ).format(count=len(cards), card=card_name(cards[0]), column=column)
        for cards, column in stages
    )
    return gettext("carry the {count} cards over in stages: {parts}").format(
        count=len(run), parts=listed(told)
    )


def _sequence_text(first: str, second: str) -> str:
    """Norwegian and Danish put "then" after the verb, which opens every instruction."""
    verb, _, rest = second.partition(" ")
    return gettext("{first}, then {verb} {rest}").format(first=first, verb=verb, rest=rest)


def _turns(before: Table, turns: list[Move], after: Table) -> str:
    if turns == [Turn.RECYCLE]:
        return gettext("turn the waste over")
    if turns[-1] is Turn.RECYCLE:
        used_up = replace(after, stock=(), waste=after.stock)
        return _sequence_text(_turns(before, turns[:-1], used_up), gettext("turn the waste over"))
    shown, is_renewed = after.waste[-1], turns[0] is Turn.RECYCLE
    rest, packet = turns[is_renewed:], before.rules.draw
    if rest == [Turn.DRAW] and (not shown or before.open_card):
        count = len(after.waste) - (0 if is_renewed else len(before.waste))
        text = {
            1: gettext("turn a card from the stock"),
            2: gettext("turn two cards from the stock"),
            3: gettext("turn three cards from the stock"),
        }[count]
    else:
        # In a fanned packet a card shows before it can be played.
        goal = (
            pgettext("turn the stock until a card", "shows")
            if packet == 1
            else pgettext("turn the stock until a card", "lies uncovered")
        )
        card = card_name(shown) if shown else gettext("a new card")
        if Turn.RECYCLE in rest:
            text = gettext(
                "turn the stock, and the waste over when it runs out, until {card} {goal}"
            ).format(card=card, goal=goal)
        else:
            text = gettext("turn the stock until {card} {goal}").format(card=card, goal=goal)
    return _sequence_text(gettext("turn the waste over"), text) if is_renewed else text


def _removal(table: Table, move: Removal) -> str:
    def name(card: Card) -> str:
        text = card_name(card)
        if card in table.open_card:
            return gettext("{card} from the stock").format(card=text)
        if column := table.column_of(card):
            return gettext("{card} from column {column}").format(card=text, column=column)
        return gettext("{card} from the waste").format(card=text) if card in table.waste else text

    cards = sorted(move.cards, key=lambda card: (card not in table.waste, card.rank))
    return gettext("remove {cards}").format(cards=listed(map(name, cards)))


def _transfer(table: Table, move: Transfer) -> str:
    card, source = move.card, move.source or table.column_of(move.card)
    if source and table.columns[source - 1].uncovered == card:
        origin = gettext("{card} from column {column}")
    elif source:
        origin = gettext("{card} and what lies on it from column {column}")
    elif table.rows:
        origin = "{card}"
    elif card in table.cells:
        origin = gettext("{card} from its free cell")
    elif card in table.waste:
        origin = gettext("{card} from the waste")
    else:
        origin = gettext("{card} from its foundation")
    if move.target == CELL:
        target = gettext("to a free cell")
    elif move.target == TO_WASTE:
        target = gettext("onto the waste")
    elif move.column is None:
        target = gettext("to its foundation") if card.rank > ACE else gettext("to a new foundation")
    else:
        target = _onto(table, move.column)
    what = origin.format(card=card_name(card), column=source)
    return gettext("move {what} {target}").format(what=what, target=target)


def _onto(table: Table, column: int) -> str:
    if parent := table.columns[column - 1].uncovered:
        return gettext("onto {card} in column {column}").format(
            card=card_name(parent), column=column
        )
    return gettext("to the empty column {column}").format(column=column)
