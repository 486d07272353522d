"""Klondike positions as JSON."""

from kabal_engine.klondike.position import Column, Rules, Table
from kabal_engine.notation import (
    Json,
    as_face_up,
    as_list,
    as_object,
    as_pile,
    names,
    only,
    shared_fields,
    written,
)

GAME = "klondike"


def to_json(table: Table) -> Json:
    columns = [{"down": names(column.down), "up": names(column.up)} for column in table.columns]
    return written(GAME, table, columns=columns, foundations=names(table.foundations))


def from_json(data: Json, house_rules: Json) -> Table:
    shared = shared_fields(data, "columns foundations", Rules, house_rules)
    columns = [_column(c, n) for n, c in enumerate(as_list(data["columns"], '"columns"'), 1)]
    return Table(tuple(columns), as_face_up(data.get("foundations", []), '"foundations"'), **shared)


def _column(value: object, number: int) -> Column:
    name = f"column {number}"
    parts = only(as_object(value, name.capitalize()), name, "down up")
    down, up = (as_pile(parts.get(part, []), f'"{part}" of {name}') for part in ("down", "up"))
    return Column(down, up)
