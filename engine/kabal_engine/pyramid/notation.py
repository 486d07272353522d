"""Pyramid positions as JSON."""

from kabal_engine.cards import Card
from kabal_engine.notation import Json, as_face_up, as_list, names, shared_fields, written
from kabal_engine.pyramid.position import Rules, Table

GAME = "pyramid"


def to_json(table: Table) -> Json:
    rows = [[card and str(card) for card in row] for row in table.rows]
    return written(GAME, table, rows=rows, removed=names(table.removed))


def from_json(data: Json, house_rules: Json) -> Table:
    shared = shared_fields(data, "rows removed", Rules, house_rules)
    rows = [_row(row, f"row {n}") for n, row in enumerate(as_list(data["rows"], '"rows"'), 1)]
    return Table(tuple(rows), removed=as_face_up(data.get("removed", []), '"removed"'), **shared)


def _row(value: object, name: str) -> tuple[Card | None, ...]:
    words = as_list(value, name.capitalize())
    return tuple(None if word is None else as_face_up([word], name)[0] for word in words)
