"""Positions from files, text, JSON and deal numbers."""

import codecs
import os
import re
from collections import defaultdict
from pathlib import Path
from typing import Any, overload

from kabal.wording.language import words
from kabal.wording.phrases import card_name, listed, numbered
from kabal.wording.problems import problem_text
from kabal_engine import formats
from kabal_engine.cards import DECK, Card
from kabal_engine.errors import KabalError
from kabal_engine.games import KLONDIKE, AnyPosition, AnyRules, AnyTable, Game, game_of
from kabal_engine.klondike import position as klondike
from kabal_engine.notation import Json
from kabal_engine.problems import BrokenRules, Problem, Trouble

MOST_BYTES = 1_000_000
MOST_NAMED = 4  # of the cards that are missing
_FRESH_PILES = [1, 2, 3, 4, 5, 6, 7]
_NOT_A_DECK = (Trouble.DOUBLED_CARD, Trouble.CARD_COUNT, Trouble.UNDER_FOUNDATION, Trouble.UNPAIRED)


def deal(number: int, rules: AnyRules | None = None) -> AnyPosition:
    """Numbered deal `number`, with every card known. The rules say which game it is."""
    rules = rules or KLONDIKE.rules()
    position: AnyPosition = game_of(rules).deal(number, rules)
    return position


def load(path: str | os.PathLike[str]) -> AnyPosition:
    """The position in a file, in any of the forms that `from_text` reads."""
    return checked(load_table(Path(path), {}, whole=True))


def from_text(text: str) -> AnyPosition:
    """A position in our text form, in JSON, or in another program's form."""
    return checked(parse_table(text.encode(errors="replace"), {}, whole=True))


def to_text(position: AnyPosition) -> str:
    return formats.to_text(position)


def from_json(data: dict[str, Any]) -> AnyPosition:
    """The position that `to_json` describes."""
    return checked(formats.from_json(data, {}))


def to_json(position: AnyPosition) -> dict[str, Any]:
    return formats.to_json(position)


def game_of_position(position: object) -> Game:
    if not isinstance(position, AnyPosition):
        raise KabalError(f"A position is needed, not {type(position).__name__}.")
    return game_of(position)


@overload
def checked(table: klondike.Table) -> klondike.Position: ...
@overload
def checked(table: AnyTable) -> AnyPosition: ...
def checked(table: AnyTable) -> AnyPosition:
    try:
        return game_of(table).checked(table)
    except BrokenRules as error:
        raise _broken(error.problems, []) from None


def holds_text(path: Path) -> bool:
    """By what is in the file more than by its name, since people name files freely."""
    opening = _decoded(_opening(path, 512)).strip()
    is_readable = not re.search(r"[\x00-\x08\x0e-\x1a]", opening)
    if path.suffix.lower() in formats.PICTURE_SUFFIXES:
        return is_readable and opening.startswith(("{", "["))
    return is_readable


def load_table(path: Path, house_rules: Json, *, whole: bool) -> AnyTable:
    data = _opening(path, MOST_BYTES + 1)
    try:
        return parse_table(data, house_rules, whole=whole)
    except KabalError as error:
        raise KabalError(f"{path}: {error}") from None


def parse_table(
    data: bytes, house_rules: Json, *, whole: bool, name_lines: bool = True
) -> AnyTable:
    """A doubled or missing card is always refused, and with `whole`, any broken rule."""
    if len(data) > MOST_BYTES:
        raise KabalError(f"A position takes {MOST_BYTES // 10**6} MB at most.")
    text = _decoded(data)
    try:
        table = formats.from_text(text, house_rules)
        problems = game_of(table).broken_rules(table)
    except formats.WrongDeck as error:
        written = formats.cards_by_line(text)
        cards = [card for _, card in written]
        doubled = [Problem(Trouble.DOUBLED_CARD, (c,)) for c in DECK if cards.count(c) > 1]
        count = Problem(Trouble.CARD_COUNT, tuple(error.missing), count=len(cards))
        raise _broken([count, *doubled[:MOST_NAMED]], written * name_lines) from None
    if any(whole or problem.kind in _NOT_A_DECK for problem in problems):
        raise _broken(problems, formats.cards_by_line(text) * name_lines)
    return table


def _broken(problems: list[Problem], written: list[tuple[int, Card]]) -> KabalError:
    by_line: dict[int, list[Card]] = defaultdict(list)
    for line, card in written:
        by_line[line].append(card)
    causes = []
    for problem in problems:
        lines = [line for line, cards in by_line.items() if set(cards) & set(problem.cards)]
        where = f" ({numbered('line', lines[:MOST_NAMED])})" if lines else ""
        causes.append(f"{problem_text(problem)[:-1]}{where}.")
    missing = sorted(set(DECK) - {card for _, card in written}, key=DECK.index)
    if len(written) == len(DECK) and 0 < len(missing) <= MOST_NAMED:
        causes.append(words("problems.missing", all=listed(map(card_name, missing))))
    if len(written) != len(DECK):
        causes += _uneven_lines(by_line)
    return KabalError(" ".join([words("problems.broken"), *causes]))


def _uneven_lines(by_line: dict[int, list[Card]]) -> list[str]:
    """In what looks like a fresh deal with one pile to a line, the pile of the wrong size."""
    if len(by_line) != len(_FRESH_PILES) + 1:
        return []
    stock = max(by_line, key=lambda line: len(by_line[line]))
    sizes = dict(zip([line for line in by_line if line != stock], _FRESH_PILES, strict=True))
    sizes[stock] = len(DECK) - sum(_FRESH_PILES)
    uneven = [
        f"Line {line} has {len(by_line[line])} cards, where a fresh deal has {size}."
        for line, size in sizes.items()
        if len(by_line[line]) != size
    ]
    return uneven if len(uneven) == 1 else []


def _decoded(data: bytes) -> str:
    """As editors really save text: UTF-8 or UTF-16, with or without a mark, or Windows' own."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif 0 in data[:4]:
        is_little = data[1::2].count(0) > data[::2].count(0)
        text = data.decode("utf-16-le" if is_little else "utf-16-be", "replace")
    else:
        try:
            text = codecs.getincrementaldecoder("utf-8")().decode(data)
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\ufeff", "").replace("\u200b", "")


def _opening(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise KabalError(f"Cannot read {path}: {error.strerror}.") from None
