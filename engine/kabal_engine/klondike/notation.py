"""Positions as JSON."""

import json
from dataclasses import asdict
from typing import Any

from kabal_engine.cards import DECK, Card, Pile
from kabal_engine.errors import KabalError
from kabal_engine.klondike.position import Column, Rules, Table

FORMAT = 1
GAME = "klondike"
UNKNOWN = "??"

Json = dict[str, Any]


def to_json(table: Table) -> Json:
    def names(pile: Pile) -> list[str]:
        return [str(card or UNKNOWN) for card in pile]

    return {
        "format": FORMAT,
        "game": GAME,
        "rules": asdict(table.rules),
        "pass": table.pass_number,
        "columns": [
            {"down": names(column.down), "up": names(column.up)} for column in table.columns
        ],
        "foundations": names(table.foundations),
        "stock": names(table.stock),
        "waste": names(table.waste),
    } | ({"assumed": list(table.assumed)} if table.assumed else {})


def from_json(data: object, **house_rules: Any) -> Table:
    """The table in `data`, with any `house_rules` in place of its own."""
    fields = _object(data, "A position")
    if fields.get("format", FORMAT) != FORMAT:
        raise KabalError(
            f"The position has format {_quoted(fields['format'])}, "
            f"and this Kabal reads format {FORMAT}."
        )
    if str(fields.get("game", GAME)).lower() != GAME:
        raise KabalError(f"This Kabal plays Klondike only, not {_quoted(fields['game'])}.")
    if "columns" not in fields:
        raise KabalError('The position has no "columns".')
    _only(fields, "the position", "format game rules pass columns foundations stock waste assumed")
    rules = _only(_object(fields.get("rules", {}), '"rules"'), '"rules"', "draw passes take_back")
    if rules.get("passes") == "unlimited":
        rules = rules | {"passes": None}
    foundations = _pile(fields.get("foundations", []), '"foundations"')
    if None in foundations:
        raise KabalError(f'"foundations" cannot hold {UNKNOWN}: those cards lie face up.')
    return Table(
        columns=tuple(
            _column(c, n) for n, c in enumerate(_list(fields["columns"], '"columns"'), 1)
        ),
        foundations=tuple(filter(None, foundations)),
        stock=_pile(fields.get("stock", []), '"stock"'),
        waste=_pile(fields.get("waste", []), '"waste"'),
        rules=Rules(**rules | house_rules),
        pass_number=fields.get("pass", 1),
        assumed=tuple(map(str, _list(fields.get("assumed", []), '"assumed"'))),
    )


def _quoted(value: object) -> str:
    return json.dumps(value, default=str)[:40]


def _object(value: object, name: str) -> Json:
    if not isinstance(value, dict):
        raise KabalError(f"{name} must be a JSON object, not {_quoted(value)}.")
    return value


def _only(fields: Json, name: str, known: str) -> Json:
    """A misspelt field would otherwise pass for a default."""
    for key in fields:
        if key not in known.split():
            raise KabalError(f"{_quoted(key)} is not a field of {name}. It has: {known}.")
    return fields


def _list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise KabalError(f"{name} must be a list, not {_quoted(value)}.")
    if len(value) > len(DECK):
        raise KabalError(f"{name} has {len(value)} entries, more than there are cards.")
    return value


def _pile(value: object, name: str) -> Pile:
    texts = [str(text).strip() for text in _list(value, name)]
    try:
        return tuple(None if text == UNKNOWN else Card.parse(text) for text in texts)
    except KabalError as error:
        raise KabalError(f"In {name}, {error}") from None


def _column(value: object, number: int) -> Column:
    name = f"column {number}"
    fields = _only(_object(value, name.capitalize()), name, "down up")
    return Column(*(_pile(fields.get(part, []), f'"{part}" of {name}') for part in ("down", "up")))
