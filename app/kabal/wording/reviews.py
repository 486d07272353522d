"""Reviews in words."""

from typing import Any

from kabal.wording.moves import instructions
from kabal.wording.phrases import listed, sentence
from kabal.wording.verdicts import IF_RIGHT
from kabal_engine.answers import Outcome
from kabal_engine.errors import KabalError
from kabal_engine.games import game_of
from kabal_engine.notation import UNKNOWN
from kabal_engine.reviews import Moment, Review


def hidden_text(table: Any) -> str:
    piles = {
        f"in column {n}": column.down + column.up
        for n, column in enumerate(getattr(table, "columns", ()), 1)
    }
    piles |= {"in the waste": table.waste, "in the stock": table.stock}
    counts = {where: pile.count(None) for where, pile in piles.items() if None in pile}
    return (
        f"I need the {sum(counts.values())} cards that stayed hidden, in this order: "
        f"{listed(f'{count} {where}' for where, count in counts.items())}. "
        "Take each pile from its most buried card, but the stock from its next one."
    )


def _made(moment: Moment) -> str:
    if UNKNOWN in moment.moves[0]:
        return "a pair with a card from the stock"
    try:
        moves = [game_of(moment.table).parse_move(move) for move in moment.moves]
        return ", then ".join(instructions(moment.table, moves))
    except KabalError:  # a card in it was renamed later
        return " ".join(moment.moves)


def review_text(review: Review, *, is_joined: bool, is_assumed: bool) -> str:
    what = "the deal"
    if is_joined or review.start.made:
        what = (
            f"the game, as it stood after move {review.start.made},"
            if review.start.made
            else "the game, from where I joined it,"
        )
    if review.outcome is Outcome.UNDECIDED:
        return "Undecided: the time ran out. Give it more with --seconds."
    if review.outcome is Outcome.UNWINNABLE:
        text = f"{what} could not be won by any play."
    elif review.is_open:
        text = f"{what} could be won, and still can from where you stopped."
    elif not review.blunder:
        text = f"{what} could be won. To find where it was lost, give more time with --seconds."
    else:
        text = (
            f"{what} could be won. Move {review.blunder.made + 1} threw that away: "
            f"{_made(review.blunder)}. The hidden cards may have made it impossible to know."
        )
    return sentence(text) + f" This holds {IF_RIGHT}." * is_assumed
