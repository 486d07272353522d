"""The review of a saved game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kabal.positions import checked
from kabal.reading import read
from kabal.wording.moves import instructions
from kabal.wording.phrases import card_name, listed, sentence
from kabal.wording.reviews import hidden_text, review_text
from kabal_engine import reviews
from kabal_engine.answers import Outcome
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.following.record import Record, Result
from kabal_engine.formats import to_json
from kabal_engine.games import game_of
from kabal_engine.notation import UNKNOWN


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


def shown_cards(hidden: str) -> list[Card]:
    """From typed cards, or from the name of a photo of them spread out."""
    try:
        is_file = Path(hidden).is_file()
    except (OSError, ValueError):
        is_file = False
    if not is_file:
        if re.search(r"\.[A-Za-z]{3,4}$", hidden):
            raise KabalError(f"Cannot read {hidden}: there is no such file.")
        return [Card.parse(word) for word in re.split(r"[\s,;|]+", hidden) if word]
    reading = read(hidden)
    if not reading.order:
        raise KabalError(f"I see no cards spread in overlapping rows in {hidden}.")
    if reading.doubts:
        raise KabalError(f"{reading.doubts[0].text} Take another photo, or type the cards.")
    return list(reading.order)


def review(record: Record, shown: Sequence[Card], seconds: float, memory: int) -> Review:
    if record.result is Result.WON:
        text = "You won this game, so it could be won."
        return Review(Outcome.WINNABLE.value, text, True, 0, record.line[0].position)
    whole = _completed(record.position, shown)
    found = reviews.review(record.line, whole, seconds, memory)
    blunder, is_assumed = found.blunder, bool(found.start.table.assumed or whole.assumed)
    steps = instructions(blunder.table if blunder else whole, found.instead)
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
    count = str(to_json(position)).count(UNKNOWN)
    if len(new) != count:
        given = f"That names {len(new)} of them. " * bool(shown)
        raise KabalError(f"{hidden_text(position)} {given}Type or show them with --hidden.")
    whole = brain.filled(position, new)
    checked(whole)
    return type(whole)(**vars(whole) | {"assumed": position.assumed})
