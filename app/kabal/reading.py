"""Reading a photograph. OpenCV and the nets load on first use, as positions need neither."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from kabal.positions import checked
from kabal.wording.problems import problem_text
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.klondike.notation import GAME
from kabal_engine.klondike.observation import ASSUMED_READING, Told, complete
from kabal_engine.klondike.position import Position, Rules, Table, broken_rules
from kabal_engine.problems import Problem, Trouble

if TYPE_CHECKING:
    from kabal_vision.eyes import Eyes
    from kabal_vision.marks import Array
    from kabal_vision.sight import Sight

# After these, a card may be missing from the table or be in the wrong pile.
_UNSETTLING = (Trouble.CUT_OFF, Trouble.STRAY_CARD, Trouble.DOUBLED_CARD)


@dataclass(frozen=True)
class SeenCard:
    card: Card
    confidence: float
    at: tuple[int, int]  # a pixel on the part of the card that shows


@dataclass(frozen=True)
class Note:
    """A doubt or a problem."""

    kind: str
    text: str
    cards: tuple[Card, ...] = ()
    column: int | None = None


@dataclass(frozen=True)
class Reading:
    layout: str | None
    cards: tuple[SeenCard, ...]
    doubts: tuple[Note, ...]
    problems: tuple[Note, ...]
    sure: bool
    _table: Table | None = field(repr=False)

    @property
    def position(self) -> Position:
        """Raises KabalError, with the cause, if there is no table or it breaks the rules."""
        if self._table is None:
            raise KabalError(" ".join(problem.text for problem in self.problems))
        return checked(self._table)


def read(
    photo: str | os.PathLike[str] | Array,
    rules: Rules | None = None,
    *,
    down: Mapping[int, int] | None = None,
    stock: int | None = None,
    pass_number: int | None = None,
    correct: Mapping[Card, Card] | None = None,
) -> Reading:
    """Read a picture file, or an array of BGR bytes as OpenCV has them.

    The keywords say what the picture cannot: face-down counts by column number, how many cards
    the stock holds, the pass, and what a misread card really is.
    """
    told, rules = Told(down or {}, stock, pass_number, correct or {}), readable_rules(rules)
    return reading_of(see(picture_of(photo), told), rules, told)


def readable_rules(rules: object) -> Rules:
    if rules is not None and not isinstance(rules, Rules):
        raise KabalError("Only Klondike can be read from a picture. Other games must be typed.")
    return rules or Rules()


def picture_of(photo: str | os.PathLike[str] | Array) -> Array:
    from kabal_vision.pictures import load_picture

    if isinstance(photo, str | os.PathLike):
        return load_picture(Path(photo))
    shape = getattr(photo, "shape", ())
    if shape[2:] != (3,) or 0 in shape or photo.dtype != "uint8":
        raise KabalError("A photo is a file name, or an array of height x width x 3 BGR bytes.")
    return photo


@cache
def _eyes() -> Eyes:
    from kabal_vision.eyes import Eyes

    return Eyes()


def see(picture: Array, told: Told) -> Sight:
    from kabal_vision.sight import understand

    return understand(picture, _eyes().look(picture), told.cards)


def note(problem: Problem) -> Note:
    return Note(problem.kind.value, problem_text(problem), problem.cards, problem.column)


def reading_of(sight: Sight, rules: Rules, told: Told) -> Reading:
    table = complete(sight.table.observation, rules, told) if sight.table else None
    problems = sight.problems + (broken_rules(table) if table else [])
    sure = bool(table) and not sight.doubts and not any(p.kind in _UNSETTLING for p in problems)
    if table and not sure:
        table = replace(table, assumed=(*table.assumed, ASSUMED_READING))
    cards = {}
    for named in sorted(sight.cards, key=lambda named: named.confidence):
        x, y = named.face.showing.round().astype(int).tolist()
        cards[named.card] = SeenCard(named.card, round(named.confidence, 4), (x, y))
    return Reading(
        layout=GAME if table else None,
        cards=tuple(sorted(cards.values(), key=lambda seen: seen.at)),
        doubts=tuple(map(note, sight.doubts)),
        problems=tuple(map(note, problems)),
        sure=sure,
        _table=table,
    )
