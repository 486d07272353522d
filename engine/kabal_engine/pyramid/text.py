"""Pyramid's piles as typed lines."""

from kabal_engine.errors import KabalError
from kabal_engine.notation import Json
from kabal_engine.pyramid.position import ROWS, Table
from kabal_engine.text import NOTHING, Entry, spelled


def to_text(table: Table) -> list[str]:
    rows = [" ".join(str(card or 2 * NOTHING) for card in row) for row in table.rows]
    return [f"removed: {spelled(table.removed)}", *(f"{n}: {r}" for n, r in enumerate(rows, 1))]


def from_text(lines: list[Entry]) -> Json:
    """A row's line is labelled with its number, or takes the next. A row left out has gone."""
    rows: dict[int, list[str | None]] = {}
    data: Json = {}
    number = 0
    for entry in lines:
        if entry.label == "removed":
            data["removed"] = entry.cards()
        elif not entry.label or entry.label.isdecimal():
            number = int(entry.label or number + 1)
            row = [next(iter(entry.cards((word,))), None) for word in entry.words]
            with entry.blamed():
                if number in rows or not 1 <= number <= ROWS:
                    raise KabalError(f"The rows are 1 to {ROWS}, and each comes once.")
                if any(row) and len(row) != number:
                    raise KabalError(
                        f"Row {number} has {number} places, not {len(row)}. "
                        "Write -- for a card that has gone."
                    )
            rows[number] = row if any(row) else [None] * number
        else:
            raise entry.refuse("game, rules, pass, stock, waste, removed, 1 to 7, assumed")
    return data | {"rows": [rows.get(n, [None] * n) for n in range(1, ROWS + 1)]}
