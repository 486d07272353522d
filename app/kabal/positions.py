"""Positions from files, JSON and deal numbers."""

import json
import os
from pathlib import Path
from typing import Any

from kabal import wording
from kabal_engine.errors import KabalError
from kabal_engine.klondike import notation
from kabal_engine.klondike import position as klondike
from kabal_engine.klondike.position import Position, Rules, Table
from kabal_engine.problems import BrokenRules

MOST_BYTES = 1_000_000
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"  # byte order marks, UTF-16's zeros and blanks


def deal(number: int, rules: Rules | None = None) -> Position:
    """Numbered deal `number`, with every card known."""
    return klondike.deal(number, rules or Rules())


def load(path: str | os.PathLike[str]) -> Position:
    """The position in a JSON file."""
    return checked(load_table(Path(path)))


def from_json(data: dict[str, Any]) -> Position:
    """The position that `to_json` describes."""
    return checked(notation.from_json(data))


def to_json(position: Position) -> dict[str, Any]:
    return notation.to_json(position)


def checked(table: Table) -> Position:
    try:
        return Position.of(table)
    except BrokenRules as error:
        causes = " ".join(map(wording.problem_text, error.problems))
        raise KabalError(f"The table breaks the rules. {causes}") from None


def holds_json(path: Path) -> bool:
    """By what is in the file as well as its name, since people name files freely."""
    opening = _opening(path, 4096).lstrip(_BEFORE_JSON)
    return opening.startswith((b"{", b"[")) or path.suffix.lower() == ".json"


def load_table(path: Path, **house_rules: Any) -> Table:
    text = _opening(path, MOST_BYTES + 1)
    try:
        return parse_table(text, **house_rules)
    except KabalError as error:
        raise KabalError(f"{path}: {error}") from None


def parse_table(text: bytes, **house_rules: Any) -> Table:
    """A position in JSON, or a whole line of output that holds one."""
    if len(text) > MOST_BYTES:
        raise KabalError(f"A position takes {MOST_BYTES // 10**6} MB at most.")
    if not text.strip(_BEFORE_JSON):
        raise KabalError("It is empty.")
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise KabalError(
            f"This is not JSON: {error.msg} (line {error.lineno}, column {error.colno})."
        ) from None
    except (ValueError, RecursionError):
        raise KabalError("This is not a position in JSON.") from None
    if isinstance(data, dict) and "position" in data:
        data = data["position"]
    return notation.from_json(data, **house_rules)


def _opening(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise KabalError(f"Cannot read {path}: {error.strerror}.") from None
