"""FreeCell's hints in words: one move, what it is for, and which cards can then go home."""

from collections.abc import Iterator, Sequence

from kabal.wording.language import words
from kabal.wording.moves import instructions
from kabal.wording.phrases import card_name, listed, sentence
from kabal_engine.answers import Line
from kabal_engine.cards import Card
from kabal_engine.freecell.carrying import parts, run_of
from kabal_engine.freecell.plans import safe_moves, transfers_in
from kabal_engine.freecell.purposes import Aim, going_home, purpose
from kabal_engine.moves import Transfer
from kabal_engine.table import Table
from kabal_engine.unknowns import arrangement

MOST_NAMED = 4  # cards, in one list


def action_text(table: Table, line: Line) -> str:
    table, plan = arrangement(table), transfers_in(line)
    at_once = _moved_at_once(table, plan)
    if len(at_once) == 1:
        return next(instructions(table, plan))
    is_rest = len(at_once) == len(table.in_play) > MOST_NAMED
    return words("freecell.rest_home" if is_rest else "freecell.all_home", cards=_names(at_once))


def reason_text(table: Table, line: Line) -> str:
    table, plan = arrangement(table), transfers_in(line)
    why, count = purpose(table, plan), len(_moved_at_once(table, plan))
    cards = {"card": why.card, "parent": why.parent}
    names = {part: card_name(card) for part, card in cards.items() if card}
    column = table.column_of(plan[0].card)
    reason = words(f"freecell.{why.aim.name.lower()}", count=count, column=column, **names)
    notes = list(_carrying(table, plan[0]))
    home = going_home(plan[count:])
    if len(home) == len(plan) - count > MOST_NAMED:
        notes.append(words("freecell.then_rest"))
    elif others := [card for card in home if (why.aim, why.card) != (Aim.FREES_CARD, card)]:
        notes.append(words("freecell.then_home", cards=_names(others)))
    return ". ".join([reason, *map(sentence, notes)])


def _moved_at_once(table: Table, plan: Sequence[Transfer]) -> list[Card]:
    """Cards that go home for the same reason are told together."""
    home = going_home(plan)
    if len(home) < len(table.in_play):
        safe = safe_moves(table)
        home = [move.card for move in safe] if plan[0] in safe else []
    return home or [plan[0].card]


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
