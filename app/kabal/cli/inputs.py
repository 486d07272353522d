"""Turns each INPUT of a command into a table."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kabal import positions
from kabal.cli.options import Flags, chosen_rules, house_rules
from kabal.reading import Reading, picture_of, reading_of, see
from kabal_engine.dealing import deal
from kabal_engine.errors import KabalError
from kabal_engine.legacy import AnyTable, game_of
from kabal_engine.observing import Told

if TYPE_CHECKING:
    from kabal_vision.arrays import Array
    from kabal_vision.sight import Sight


@dataclass(frozen=True)
class Photo:
    picture: Array
    sight: Sight
    reading: Reading


# A name, and a way to open it that raises KabalError for this input alone.
Input = tuple[str, Callable[[], Photo | AnyTable]]


def open_photo(name: str, flags: Flags) -> Photo:
    rules, told, picture = house_rules(flags), _told(flags), picture_of(name)
    sight = see(picture, rules, told)
    return Photo(picture, sight, reading_of(sight, rules, told))


def inputs(names: Sequence[str], flags: Flags, *, hide_deal: bool, whole: bool) -> Iterator[Input]:
    """With `whole`, a file that breaks a rule is refused, naming the lines."""
    if flags["deal"] is not None:
        yield f"deal {flags['deal']}", partial(_numbered_deal, flags, hide_deal)
    for name in names:
        if name == "-":
            for number, line in _lines():
                yield f"line {number}", partial(_typed_line, line, flags)
        else:
            yield name, partial(_file, name, flags, whole)


def _told(flags: Flags) -> Told:
    return Told(flags["down"] or {}, flags["stock"], flags["pass_number"], flags["correct"] or {})


def _refuse_photo_flags(flags: Flags) -> None:
    if _told(flags) != Told() or flags["picture"]:
        raise KabalError("--picture, --down, --stock, --pass and --correct are for photos only.")


def _numbered_deal(flags: Flags, hide: bool) -> AnyTable:
    _refuse_photo_flags(flags)
    position = deal(flags["deal"], chosen_rules(flags))
    seen: AnyTable = game_of(position).as_seen(position) if hide else position
    return seen


def _typed_line(line: bytes, flags: Flags) -> AnyTable:
    _refuse_photo_flags(flags)
    return positions.parse_table(line, house_rules(flags), whole=False, name_lines=False)


def _file(name: str, flags: Flags, whole: bool) -> Photo | AnyTable:
    if not positions.holds_text(Path(name)):
        return open_photo(name, flags)
    _refuse_photo_flags(flags)
    return positions.load_table(Path(name), house_rules(flags), whole=whole)


def _lines() -> Iterator[tuple[int, bytes]]:
    """The lines of standard input that are not blank. Of one that is too long, only its start."""
    read_line = partial(sys.stdin.buffer.readline, positions.MOST_BYTES + 1)
    for number, line in enumerate(iter(read_line, b""), 1):
        if line.strip():
            yield number, line
        rest = line
        while len(rest) > positions.MOST_BYTES and not rest.endswith(b"\n"):
            rest = read_line()
