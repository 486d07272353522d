"""Reviews in words."""

from typing import Any

from kabal.wording.hints import steps_text
from kabal.wording.language import words
from kabal.wording.phrases import listed, sentence
from kabal_engine.answers import Outcome
from kabal_engine.errors import KabalError
from kabal_engine.legacy import game_of
from kabal_engine.reviews import Moment, Review


def hidden_text(table: Any) -> str:
    piles = [
        ("reviews.in_column", n, column.down + column.up)
        for n, column in enumerate(getattr(table, "columns", ()), 1)
    ]
    piles += [("reviews.in_waste", 0, table.waste), ("reviews.in_stock", 0, table.stock)]
    places = [
        words(key, column=n, count=pile.count(None)) for key, n, pile in piles if None in pile
    ]
    count = sum(pile.count(None) for _, _, pile in piles)
    return words("reviews.hidden", count=count, places=listed(places))


def _made(moment: Moment) -> str:
    try:
        return steps_text(moment.table, [*map(game_of(moment.table).parse_move, moment.moves)])
    except KabalError:  # a card in it went unseen, or was renamed later
        return " ".join(moment.moves)


def review_text(review: Review, *, is_joined: bool, is_assumed: bool) -> str:
    if review.outcome is Outcome.UNDECIDED:
        return words("verdicts.no_time")
    made = review.start.made
    subject = "after_move" if made else "joined" if is_joined else "deal"
    what = words(f"reviews.{subject}", number=made)
    if review.outcome is Outcome.UNWINNABLE:
        text = words("reviews.lost", what=what)
    elif review.blunder:
        number = review.blunder.made + 1
        text = words("reviews.thrown", what=what, number=number, move=_made(review.blunder))
    else:
        text = words("reviews.open" if review.is_open else "reviews.somewhere", what=what)
    return sentence(text) + f" {words('verdicts.no_proof')}" * is_assumed
