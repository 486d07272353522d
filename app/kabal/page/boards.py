"""Any game as the page draws it: piles with places, and the taps that make each move.

A card or pile has a `key`, by which a move names it, and a `place`, by which a correction does.
"""

from collections import Counter
from collections.abc import Sequence

from kabal.wording.language import gettext
from kabal.wording.moves import steps
from kabal.wording.phrases import sentence
from kabal_engine.formats.notation import UNKNOWN, Json
from kabal_engine.rules.cards import Card
from kabal_engine.rules.description import Goal
from kabal_engine.rules.moves import CELL, FOUNDATION, TO_WASTE, Move, Removal, Transfer, Turn
from kabal_engine.rules.places import Placed, placed
from kabal_engine.rules.play import next_turn
from kabal_engine.rules.rows import covers
from kabal_engine.rules.table import Table
from kabal_engine.rules.validity import named_cards

STOCK = "stock"


def board_view(table: Table) -> Json:
    number, passes = table.pass_number, table.rules.passes
    template = gettext("pass {number} of {count}") if passes else gettext("pass {number}")
    text = template.format(number=number, count=passes)
    copies = named_cards(table)
    return {
        "piles": [_pile_view(table, pile, copies) for pile in placed(table)],
        "pass": text if table.rules.has("passes") else None,
        "can_recycle": next_turn(table) is Turn.RECYCLE,
    }


def _pile_view(table: Table, pile: Placed, copies: Counter[Card]) -> Json:
    kind, number, shown = pile.kind, pile.number, list(enumerate(pile.up))
    if kind == "waste":
        fan = shown[-table.rules.draw :]
        shown = [(n, card) for n, card in fan[:-1] if card] + fan[-1:]
    keys = {"column": str(number), "foundation": FOUNDATION, "cell": CELL, STOCK: STOCK}
    keys |= {"waste": TO_WASTE} if table.game.goal is Goal.PLAY_OFF else {}
    view = {"kind": kind, "number": number, "x": pile.x, "y": pile.y, "down": len(pile.down)}
    cards = [_card_view(table, pile, n, copies) for n, _ in shown]
    return view | {"key": keys.get(kind), "place": _place(table, pile), "cards": cards}


def _place(table: Table, pile: Placed) -> str | None:
    """None for a gap in the rows that is far from any card."""
    if at := pile.place:
        lies_on_cards = all(table.holds(one) for one, over in table.game.over.items() if at in over)
        is_near = table.holds(at) or lies_on_cards or covers(table, at)
        return f"row:{at[0] + 1}:{at[1] + 1}" if is_near else None
    return f"column:{pile.number}" if pile.kind == "column" else pile.kind


def _card_view(table: Table, pile: Placed, n: int, copies: Counter[Card]) -> Json:
    card, place = pile.up[n], _place(table, pile)
    key = name = str(card or UNKNOWN)
    if card and copies[card] == 1 and table.game.decks == 1:
        place = name  # by which the camera's reading of it can be found too
    elif pile.kind == STOCK:
        place = "open:1"
    elif pile.kind != "row":
        place = f"{place}:{n + 1 if pile.kind in ('column', 'waste') else pile.number}"
    if table.game.decks > 1:
        # Only the later of two doubles in a column can lead a run.
        can_lead = pile.kind == "column" and card not in pile.up[n + 1 :]
        key = f"{name}@{pile.number}" if can_lead else f"{name} {pile.kind} {pile.number} {n}"
    return {"name": name, "key": key, "place": place}


def taps(move: Move) -> list[str]:
    if isinstance(move, Transfer):
        return str(move).split(">")
    return [str(card) for card in move.by_rank] if isinstance(move, Removal) else [STOCK]


def line_view(table: Table, moves: Sequence[Move]) -> list[Json]:
    """A winning line to step through."""
    return [
        {"text": f"{sentence(text)}.", "taps": taps(made[0]), "board": board_view(before)}
        for text, made, before in steps(table, moves)
    ]
