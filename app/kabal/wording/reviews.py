"""Reviews in words."""

from kabal.wording.hints import steps_text
from kabal.wording.language import words
from kabal.wording.phrases import listed, sentence
from kabal_engine.answers import Outcome
from kabal_engine.errors import KabalError
from kabal_engine.moves import parse_move
from kabal_engine.reviews import Moment, Review
from kabal_engine.table import Table


def hidden_text(table: Table) -> str:
    piles = [
        ("reviews.in_column", n, column.down + column.up)
        for n, column in enumerate(table.columns, 1)
    ]
    piles += [("reviews.in_waste", 0, table.waste), ("reviews.in_stock", 0, table.stock)]
    places = [
        words(key, column=n, count=pile.count(None)) for key, n, pile in piles if None in pile
    ]
    if not places:
        return words("reviews.none_hidden")
    return words("reviews.hidden", count=table.unknown_count, places=listed(places))


def take_back_text(count: int) -> str:
    return words("reviews.take_back", count=count)


def _made(moment: Moment) -> str:
    try:
        return steps_text(moment.table, [*map(parse_move, moment.moves)])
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
    return f"{sentence(text)} {words('verdicts.no_proof')}" if is_assumed else sentence(text)
