"""Klondike's piles as typed lines, in our form or PySol's."""

import re

from kabal_engine.errors import KabalError
from kabal_engine.klondike.position import COLUMNS, Column, Table, broken_rules
from kabal_engine.notation import UNKNOWN, Json, as_pile
from kabal_engine.problems import Trouble
from kabal_engine.text import NOTHING, Entry, spelled

BAR = "|"
_PYSOL_FOUNDATION = re.compile(r"(.+)-(.+)")


def to_text(table: Table) -> list[str]:
    lines = [f"foundations: {spelled(table.foundations)}"]
    for number, column in enumerate(table.columns, 1):
        down = f"{spelled(column.down)} {BAR} " if column.down or None in column.up[:1] else ""
        lines.append(f"{number}: {down}{spelled(column.up)}")
    return lines


def from_text(lines: list[Entry]) -> Json:
    """A column's line is labelled with its number, or takes the one after the last."""
    columns: dict[int, Json] = {}
    data: Json = {}
    number = 0
    for entry in lines:
        if entry.label in ("foundations", "foundation", "founds"):
            data["foundations"] = entry.cards(tuple(map(_foundation, entry.words)))
        elif not entry.label or entry.label.isdecimal():
            number = int(entry.label or number + 1)
            with entry.blamed():
                if number in columns or not 1 <= number <= COLUMNS:
                    raise KabalError(f"The columns are 1 to {COLUMNS}, and each comes once.")
            columns[number] = _column(entry)
        else:
            raise entry.refuse("game, rules, pass, stock, waste, foundations, 1 to 7, assumed")
    if 0 < len(columns) < COLUMNS and not any((entry.label or "").isdecimal() for entry in lines):
        raise KabalError(f"There are {len(columns)} columns, not 7. Write : for an empty one.")
    piles = [columns.get(number, {"down": [], "up": []}) for number in range(1, COLUMNS + 1)]
    return data | {"columns": as_dealt(piles)}


def as_dealt(columns: list[Json]) -> list[Json]:
    """Columns of 1 to 7 cards with none marked face down are a fresh deal, unless all are runs."""
    piles = [column["up"] for column in columns if not column["down"]]
    if [len(pile) for pile in piles] != list(range(1, COLUMNS + 1)) or _are_runs(piles):
        return columns
    return [{"down": pile[:-1], "up": pile[-1:]} for pile in piles]


def _are_runs(piles: list[list[str]]) -> bool:
    columns = tuple(Column((), as_pile(pile, "a column")) for pile in piles)
    return all(problem.kind is not Trouble.BROKEN_RUN for problem in broken_rules(Table(columns)))


def _foundation(word: str) -> str:
    match = _PYSOL_FOUNDATION.fullmatch(word)
    return word if not match else NOTHING if match[2] == "0" else match[2] + match[1]


def _column(entry: Entry) -> Json:
    """Face down are the cards before a bar, or in brackets, or else the leading unknown ones."""
    words = entry.words
    marks = [n for n, word in enumerate(words) if word in (BAR, ">", ")")]
    end = marks[-1] if marks else 0
    down = entry.cards(tuple(word for word in words[:end] if word not in "<>()"))
    up = entry.cards(words[end + bool(marks) :])
    while not marks and up[:1] == [UNKNOWN]:
        down.append(up.pop(0))
    return {"down": down, "up": up}
