"""A saved game with every card known: could it have been won, and where was that lost?"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kabal.api.photos import read
from kabal.api.positions import checked
from kabal.storage.files import exists
from kabal.wording.language import gettext, ngettext
from kabal.wording.moves import instructions
from kabal.wording.phrases import card_name, listed, sentence
from kabal.wording.reviews import hidden_text, hindsight_text, lead_text
from kabal_engine.analysis.review import hindsight
from kabal_engine.errors import KabalError
from kabal_engine.records.decks import played_from
from kabal_engine.records.record import Record, Result
from kabal_engine.rules.cards import DECK, Card
from kabal_engine.rules.problems import Trouble
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import every_arrangement, filled
from kabal_engine.rules.validity import unaccounted
from kabal_engine.search.answers import Outcome
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.registry import solver_for

if TYPE_CHECKING:
    from kabal_vision.arrays import Array

_WORD = re.compile(r"[\w♠-♧\ufe0e\ufe0f?]+")  # so any punctuation parts two cards


@dataclass(frozen=True)
class WordedHindsight:
    verdict: str  # on the earliest position that the record leads back to
    text: str
    proved: bool
    from_move: int  # how many moves had been made by then
    position: Table
    turning_point: Table  # the table that `moves` start from
    lost_at: int | None = None  # the number of the first move that threw the win away
    lost_by: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()  # a win from just before that, or from where the game ended
    steps: tuple[str, ...] = ()
    lead: str = ""  # what a review opens with, if the game was lost from the start or by one move


def shown_cards(hidden: str, table: Table) -> list[Card]:
    """From typed cards, or from the name of a photo of them spread out."""
    if not exists(Path(hidden)):
        if re.search(r"\.[A-Za-z]{3,4}$", hidden):
            raise KabalError("There is no file {path}.", path=hidden)
        return [Card.parse(word) for word in _WORD.findall(hidden)]
    return spread_in(hidden, table)


def spread_in(photo: str | Array, table: Table | None = None) -> list[Card]:
    reading = read(photo)
    if not reading.order:
        raise KabalError(gettext("I see no cards spread in overlapping rows in that photo."))
    # Where only the hidden cards are spread, a card cannot be one that the game has shown.
    possible = set(DECK)
    if table and len(reading.order) == table.unknown_count:
        possible = set(unaccounted(table))
    for doubt in reading.doubts:
        read_as, others = doubt.cards[:1], doubt.cards[1:]
        is_settled = others and possible.issuperset(read_as) and possible.isdisjoint(others)
        if doubt.kind != Trouble.WHICH_CARD or not is_settled:
            raise KabalError(
                gettext("{doubt} Take another photo, or name the cards yourself.").format(
                    doubt=doubt.text
                )
            )
    return list(reading.order)


def cards_needed(record: Record) -> int:
    """How many the player must show: none if the game was won, or if they can be deduced."""
    if record.result is Result.WON or every_arrangement(record.table, 1):
        return 0
    return record.table.unknown_count


def hindsight_of(
    record: Record, shown: Sequence[Card], seconds: float, memory: int
) -> WordedHindsight:
    start = record.line[0].table
    if record.result is Result.WON:
        return WordedHindsight(
            Outcome.WINNABLE.value,
            gettext("You won this game, so it could be won."),
            True,
            0,
            start,
            start,
        )
    if not shown and (count := cards_needed(record)):
        text = ngettext(
            "Whether it could have been won may depend on the card that never showed.",
            "Whether it could have been won may depend on the {count} cards that never showed.",
            count,
        ).format(count=count)
        return WordedHindsight(Outcome.DEPENDS.value, text, False, 0, start, start)
    solver, whole = solver_for(record.table.rules), _completed(record, shown)
    found = hindsight.review(record.line, whole, Budget(seconds, memory))
    blunder = found.blunder
    turning_point = blunder.table if blunder else whole
    can_win = blunder or found.is_open
    win = (
        solver.solve(turning_point, Budget(seconds, memory), shorten=True).moves if can_win else ()
    )
    text = hindsight_text(found)
    given = gettext(
        "That is with the hidden cards as you gave them: {cards}. If that order is wrong, "
        "give them again."
    ).format(cards=" ".join(map(str, shown)))
    return WordedHindsight(
        verdict=found.verdict.claim.value,
        text=f"{text} {given}" if shown else text,
        proved=found.verdict.is_proved,
        from_move=found.start.made,
        position=found.start.table,
        turning_point=turning_point,
        lead=lead_text(found),
        lost_at=blunder.made + 1 if blunder else None,
        lost_by=blunder.moves if blunder else (),
        moves=tuple(map(str, win)),
        steps=tuple(f"{sentence(step)}." for step in instructions(turning_point, win)),
    )


def _completed(record: Record, shown: Sequence[Card]) -> Table:
    """From the hidden cards in their order, or from the deck as it was before the deal."""
    table = record.table
    if extra := Counter(shown) - Counter(table.game.pack):
        template = (
            gettext("{cards} cannot be there twice.")
            if table.game.decks == 1
            else gettext("{cards} cannot be there more than twice.")
        )
        raise KabalError(sentence(template.format(cards=listed(map(card_name, extra)))))
    if not shown and (only := every_arrangement(table, 1)):
        return only[0]
    if whole := played_from(shown, record):
        return whole
    new = _unknown_among(shown, table)
    if len(shown) >= table.unknown_count and Counter(new) - Counter(unaccounted(table)):
        raise KabalError(
            gettext("Those cards do not fit this game. {needed}").format(needed=hidden_text(table))
        )
    if len(new) != table.unknown_count:
        raise KabalError(
            " ".join(
                [hidden_text(table), gettext("That names {count} of them.").format(count=len(new))]
            )
        )
    return replace(checked(filled(table, new)), assumed=table.assumed)


def _unknown_among(shown: Sequence[Card], table: Table) -> list[Card]:
    """Cards that are known already are passed over, if they come where they lie in the game."""
    if len(shown) == table.unknown_count:
        return list(shown)
    in_columns = (card for column in table.columns for card in column.down + column.up)
    left, new = list(shown), []
    for card in (*in_columns, *table.places, *table.waste, *table.stock):
        if left and not card:
            new.append(left.pop(0))
        elif left[:1] == [card]:
            del left[0]
    return new + left
