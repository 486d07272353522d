"""What the JSON of every game has in common."""

import json
from dataclasses import asdict, fields
from typing import Any

from kabal_engine.cards import DECK, Card, Pile
from kabal_engine.errors import KabalError

FORMAT = 1
UNKNOWN = "??"

Json = dict[str, Any]


def names(pile: Pile) -> list[str]:
    return [str(card or UNKNOWN) for card in pile]


def written(game: str, table: Any, **piles: object) -> Json:
    opening = {"format": FORMAT, "game": game, "rules": asdict(table.rules)}
    talon = {"stock": names(table.stock), "waste": names(table.waste)}
    assumed = {"assumed": list(table.assumed)} if table.assumed else {}
    return opening | {"pass": table.pass_number} | piles | talon | assumed


def shared_fields(data: Json, piles: str, rules_type: type[Any], house_rules: Json) -> Json:
    """The keywords that every game's Table takes. Of its own `piles`, the first is needed."""
    if data.get("format", FORMAT) != FORMAT:
        raise KabalError(
            f"The position has format {quoted(data['format'])}, "
            f"and this Kabal reads format {FORMAT}."
        )
    if piles.split()[0] not in data:
        raise KabalError(f'The position has no "{piles.split()[0]}".')
    only(data, "the position", f"format game rules pass {piles} stock waste assumed")
    known = " ".join(field.name for field in fields(rules_type))
    rules = only(as_object(data.get("rules", {}), '"rules"'), '"rules"', known)
    if rules.get("passes") == "unlimited":
        rules = rules | {"passes": None}
    return {
        "stock": as_pile(data.get("stock", []), '"stock"'),
        "waste": as_pile(data.get("waste", []), '"waste"'),
        "rules": rules_type(**rules | house_rules),
        "pass_number": data.get("pass", 1),
        "assumed": tuple(map(str, as_list(data.get("assumed", []), '"assumed"'))),
    }


def quoted(value: object) -> str:
    return json.dumps(value, default=str, ensure_ascii=False)[:40]


def as_object(value: object, name: str) -> Json:
    if not isinstance(value, dict):
        raise KabalError(f"{name} must be a JSON object, not {quoted(value)}.")
    return value


def only(data: Json, name: str, known: str) -> Json:
    """A misspelt field would otherwise pass for a default."""
    for key in data:
        if key not in known.split():
            raise KabalError(f"{quoted(key)} is not a field of {name}. It has: {known}.")
    return data


def as_list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise KabalError(f"{name} must be a list, not {quoted(value)}.")
    if len(value) > len(DECK):
        raise KabalError(f"{name} has {len(value)} entries, more than there are cards.")
    return value


class NotACard(KabalError):
    def __init__(self, message: str, word: str) -> None:
        super().__init__(message)
        self.word = word


def as_pile(value: object, name: str) -> Pile:
    def card(word: str) -> Card | None:
        try:
            return None if word == UNKNOWN else Card.parse(word)
        except KabalError as error:
            raise NotACard(f"In {name}, {error}", word) from None

    return tuple(card(str(word).strip()) for word in as_list(value, name))


def as_face_up(value: object, name: str) -> tuple[Card, ...]:
    pile = as_pile(value, name)
    if None in pile:
        raise KabalError(f"{name} cannot hold {UNKNOWN}: those cards lie face up.")
    return tuple(filter(None, pile))
