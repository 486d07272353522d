"""The review of a saved game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kabal.positions import checked
from kabal.reading import read
from kabal.wording.language import words
from kabal.wording.moves import instructions
from kabal.wording.phrases import card_name, listed, sentence
from kabal.wording.reviews import hidden_text, review_text
from kabal_engine import reviews
from kabal_engine.answers import Outcome
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.following.record import Record, Result
from kabal_engine.legacy import game_of

_WORD = re.compile(r"[\w♠-♧\ufe0e\ufe0f?]+")  # so any punctuation parts two cards


@dataclass(frozen=True)
class Review:
    verdict: str  # on the earliest position that the record leads back to
    text: str
    proved: bool
    from_move: int  # how many moves had been made by then
    position: Any
    lost_at: int | None = None  # the number of the first move that threw the win away
    lost_by: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()  # a win from just before that, or from where the game ended
    steps: tuple[str, ...] = ()
    turning_point: Any = None  # the table that `moves` start from


def shown_cards(hidden: str) -> list[Card]:
    """From typed cards, or from the name of a photo of them spread out."""
    try:
        is_file = Path(hidden).is_file()
    except (OSError, ValueError):
        is_file = False
    if not is_file:
        if re.search(r"\.[A-Za-z]{3,4}$", hidden):
            raise KabalError(f"Cannot read {hidden}: there is no such file.")
        return [Card.parse(word) for word in _WORD.findall(hidden)]
    return spread_in(hidden)


def spread_in(photo: Any) -> list[Card]:
    reading = read(photo)
    if not reading.order:
        raise KabalError(words("reviews.no_spread"))
    if reading.doubts:
        raise KabalError(f"{reading.doubts[0].text} {words('reviews.try_again')}")
    return list(reading.order)


def cards_needed(record: Record) -> int:
    """How many the player must show: none if the game was won, or if they can be deduced."""
    if record.result is Result.WON or record.game.brain().every_arrangement(record.position, 1):
        return 0
    return record.game.unknown_count(record.position)


def review(record: Record, shown: Sequence[Card], seconds: float, memory: int) -> Review:
    if record.result is Result.WON:
        start = record.line[0].position
        return Review(
            Outcome.WINNABLE.value, words("reviews.won"), True, 0, start, turning_point=start
        )
    whole = _completed(record.position, shown)
    found = reviews.review(record.line, whole, seconds, memory)
    blunder, is_assumed = found.blunder, bool(found.start.table.assumed or whole.assumed)
    turning_point = blunder.table if blunder else whole
    steps = instructions(turning_point, found.instead)
    outcome = (
        Outcome.DEPENDS if is_assumed and found.outcome is Outcome.UNWINNABLE else found.outcome
    )
    return Review(
        verdict=outcome.value,
        text=review_text(
            found,
            is_joined=not record.game.sense.is_fresh(found.start.table),
            is_assumed=is_assumed,
        ),
        proved=found.outcome is not Outcome.UNDECIDED and not is_assumed,
        from_move=found.start.made,
        position=found.start.table,
        lost_at=blunder.made + 1 if blunder else None,
        lost_by=blunder.moves if blunder else (),
        moves=tuple(map(str, found.instead)),
        steps=tuple(f"{sentence(step)}." for step in steps),
        turning_point=turning_point,
    )


def _completed(position: Any, shown: Sequence[Card]) -> Any:
    """Cards that are known already may be among those shown, and are passed over."""
    game = game_of(position)
    brain, named = game.brain(), game.sense.matcher.named(position)
    if doubled := [card for card in dict.fromkeys(shown) if shown.count(card) > 1]:
        raise KabalError(f"{sentence(listed(map(card_name, doubled)))} cannot be there twice.")
    new = [card for card in shown if card not in named]
    if not shown and (only := brain.every_arrangement(position, 1)):
        return only[0]
    if len(new) != game.unknown_count(position):
        more = words("reviews.given", count=len(new)) if shown else words("reviews.use_flag")
        raise KabalError(f"{hidden_text(position)} {more}")
    whole = brain.filled(position, new)
    checked(whole)
    return replace(whole, assumed=position.assumed)
