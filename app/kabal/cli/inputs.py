"""Turns each INPUT of a command into a table."""

from __future__ import annotations

import os
import re
import sys
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kabal import positions
from kabal.cli.options import Flags, chosen_rules, house_rules
from kabal.reading import Reading, photo_of, reading_of, see
from kabal.wording.phrases import deck_letters
from kabal_engine.dealing import as_seen, deal
from kabal_engine.errors import KabalError
from kabal_engine.observing import Told
from kabal_engine.table import Table

if TYPE_CHECKING:
    from kabal_vision.arrays import Array
    from kabal_vision.sight import Sight


@dataclass(frozen=True)
class Photo:
    picture: Array
    sight: Sight
    reading: Reading


# A name, and a way to open it that raises KabalError for this input alone.
Input = tuple[str, Callable[[], Photo | Table]]


def open_photo(name: str, flags: Flags) -> Photo:
    rules, told, photo = house_rules(flags), _told(flags), photo_of(name)
    sight = see(photo.picture, rules, told)
    with deck_letters(sight.letters):
        return Photo(photo.picture, sight, reading_of(sight, rules, told, photo.reduction))


def inputs(names: Sequence[str], flags: Flags, *, hide_deal: bool, whole: bool) -> Iterator[Input]:
    """With `whole`, a file that breaks a rule is refused, naming the lines."""
    if flags["deal"] is not None:
        yield f"deal {flags['deal']}", partial(_numbered_deal, flags, hide_deal)
    for name in names:
        if name == "-":
            for number, line in _lines():
                yield f"line {number}", partial(_typed, line, flags)
        elif _are_cards([name]):
            yield name, partial(_typed, name.encode(errors="replace"), flags)
        else:
            yield name, partial(_file, name, flags, whole)


def joined(_context: object, _argument: object, names: Sequence[str]) -> Sequence[str]:
    """Cards that are given one by one make one input."""
    return [" ".join(names)] if _are_cards(names) else names


def _are_cards(names: Sequence[str]) -> bool:
    """By their looks, so that a misspelt card is not taken for a missing file."""
    words = " ".join(names).replace(",", " ").split()
    are_short = len(words) > 1 and all(re.fullmatch(r"[^./\\]{2,5}", word) for word in words)
    return are_short and not any(map(os.path.exists, names))


def _told(flags: Flags) -> Told:
    down, correct = (dict(ChainMap(*flags[name][::-1])) for name in ("down", "correct"))
    return Told(down, flags["stock"], flags["pass_number"], correct)


def _refuse_photo_flags(flags: Flags) -> None:
    if _told(flags) != Told() or flags["picture"]:
        raise KabalError("--picture, --down, --stock, --pass and --correct are for photos only.")


def _numbered_deal(flags: Flags, hide: bool) -> Table:
    _refuse_photo_flags(flags)
    table = deal(flags["deal"], chosen_rules(flags))
    return as_seen(table) if hide else table


def _typed(line: bytes, flags: Flags) -> Table:
    _refuse_photo_flags(flags)
    return positions.parse_table(line, house_rules(flags), whole=False, name_lines=False)


def _file(name: str, flags: Flags, whole: bool) -> Photo | Table:
    if not positions.holds_text(Path(name)):
        return open_photo(name, flags)
    _refuse_photo_flags(flags)
    return positions.load_table(Path(name), house_rules(flags), whole=whole)


def _lines() -> Iterator[tuple[int, bytes]]:
    """The lines of standard input that are not blank. Of one that is too long, only its start."""
    if not sys.stdin:  # it was closed
        return
    read_line = partial(sys.stdin.buffer.readline, positions.MOST_BYTES + 1)
    for number, line in enumerate(iter(read_line, b""), 1):
        if line.strip():
            yield number, line
        rest = line
        while len(rest) > positions.MOST_BYTES and not rest.endswith(b"\n"):
            rest = read_line()
