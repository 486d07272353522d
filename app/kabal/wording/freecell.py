"""FreeCell's hints in words: one move, what it is for, and which cards can then go home."""

from collections.abc import Iterator, Sequence

from kabal.wording.language import words
from kabal.wording.moves import instructions
from kabal.wording.phrases import card_name, listed, sentence
from kabal_engine.answers import Line
from kabal_engine.cards import Card
from kabal_engine.freecell.carrying import parts, run_of
from kabal_engine.freecell.plans import completed, transfers_in
from kabal_engine.freecell.purposes import Aim, Purpose, going_home, purpose
from kabal_engine.moves import Transfer
from kabal_engine.table import Table

MOST_NAMED = 4  # cards, in one list


def action_text(table: Table, line: Line) -> str:
    table, plan = completed(table), transfers_in(line)
    home = going_home(plan)
    if len(home) == len(table.in_play) > MOST_NAMED:
        return words("freecell.rest_home")
    if len(home) > 1:
        return words("freecell.all_home", cards=_names(home[:MOST_NAMED]))
    return next(instructions(table, plan))


def reason_text(table: Table, line: Line) -> str:
    table, plan = completed(table), transfers_in(line)
    count = len(going_home(plan)[:MOST_NAMED]) or 1
    why = purpose(table, plan, count)
    cards = {"card": why.card, "parent": why.parent}
    names = {part: card_name(card) for part, card in cards.items() if card}
    column = table.column_of(plan[0].card)
    reason = words(f"freecell.{why.aim.name.lower()}", count=count, column=column, **names)
    notes = [*_carrying(table, plan[0]), *_going_home_next(plan[count:], why)]
    return ". ".join([reason, *map(sentence, notes)])


def _going_home_next(rest: Sequence[Transfer], why: Purpose) -> Iterator[str]:
    home = going_home(rest)
    if why.aim is Aim.FINISHES or not home:
        return
    if len(home) == len(rest):
        yield words("freecell.then_rest")
    elif why.aim is not Aim.FREES_CARD or why.card not in home:
        yield words("freecell.then_home", cards=_names(home))
    elif len(home) > 1:
        yield words("freecell.then_too", cards=_names([c for c in home if c != why.card]))


def _carrying(table: Table, move: Transfer) -> Iterator[str]:
    run = run_of(table, move.card)
    if not move.column or len(run) == 1:
        return
    stages = parts(table, move.card, move.column)
    if len(stages) == 1:
        yield words("freecell.by_cells", count=len(run) - 1, cards=_names(run[:0:-1]))
        return
    told = (
        words("freecell.part", count=len(cards), card=card_name(cards[0]), column=column)
        for cards, column in stages
    )
    yield words("freecell.by_columns", count=len(run), parts=listed(told))


def _names(cards: Sequence[Card]) -> str:
    names = [card_name(card) for card in cards]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [words("freecell.more", count=len(names) - MOST_NAMED + 1)]
    return listed(names)
