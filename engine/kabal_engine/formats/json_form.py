"""Our JSON, which every other form is translated into."""

from collections.abc import Collection

from kabal_engine.errors import KabalError, quoted
from kabal_engine.formats.notation import (
    FORMAT,
    UNKNOWN,
    Json,
    as_face_up,
    as_list,
    as_object,
    as_pile,
    names,
    only,
)
from kabal_engine.rules.cards import Pile
from kabal_engine.rules.description import Game, Rules
from kabal_engine.rules.games import COMMON_GAMES, GAMES, rules_type
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.validity import with_rules_of_its_pack

FACE_UP_PILES = ("cells", "foundations", "removed")
PILES = (*FACE_UP_PILES, "stock", "waste")  # that are plain lists of cards


def to_json(table: Table) -> Json:
    game = table.game
    data: Json = {"format": FORMAT, "game": game.name, "rules": table.rules.to_json()}
    if table.rules.has("passes"):
        data["pass"] = table.pass_number
    if table.columns:
        data["columns"] = [{"down": names(c.down), "up": names(c.up)} for c in table.columns]
    if table.rows:
        data["rows"] = row_names(table)
    data |= {pile: names(getattr(table, pile)) for pile in PILES if pile in game.piles}
    if table.assumed:
        data["assumed"] = list(table.assumed)
    return data


def row_names(table: Table) -> list[list[str | None]]:
    """None where the card has gone."""
    return [
        [str(card or UNKNOWN) if table.holds((r, n)) else None for n, card in enumerate(row)]
        for r, row in enumerate(table.rows)
    ]


def from_our_json(data: object, overrides: RuleOverrides) -> Table:
    fields = as_object(data, '"position"')
    if "position" in fields:  # a whole line of output
        fields = as_object(fields["position"], '"position"')
    check_format(fields)
    rules = _rules(fields, overrides)
    dealt = rules.game.piles[0]
    if dealt not in fields:
        raise KabalError('The position has no "{name}".', name=dealt)
    only(fields, '"position"', ["format", "game", "rules", "pass", *rules.game.piles, "assumed"])
    listed = {name: as_list(fields.get(name, []), f'"{name}"') for name in ("columns", "rows")}
    piles: Json = {
        name: (as_face_up if name in FACE_UP_PILES else as_pile)(fields.get(name, []), f'"{name}"')
        for name in PILES
    }
    rows = [_row(row, n, rules.game) for n, row in enumerate(listed["rows"], 1)]
    table = Table(
        rules,
        tuple(_column(column, n) for n, column in enumerate(listed["columns"], 1)),
        tuple(tuple(next(iter(place), None) for place in row) for row in rows),
        unseen=frozenset(
            (r, n) for r, row in enumerate(rows) for n, place in enumerate(row) if None in place
        ),
        pass_number=fields.get("pass", 1),
        assumed=_assumed(fields.get("assumed", [])),
        **piles,
    )
    return with_rules_of_its_pack(table, {*fields.get("rules", {}), *overrides.values})


def check_format(fields: Json) -> None:
    if fields.get("format", FORMAT) != FORMAT:
        raise KabalError(
            "The position has format {given}, and this Kabal reads format {known}.",
            given=quoted(fields["format"]),
            known=FORMAT,
        )


def likeliest_game(piles: Collection[str], count: int, asked: str | None) -> type[Rules]:
    """For an input that names no game: by the piles that it has, and its count of columns."""

    def misfit(rules: type[Rules]) -> tuple[int, int, bool]:
        game = rules.game
        foreign = [p for p in ("columns", "rows", *PILES) if p in piles and p not in game.piles]
        # A line is sooner left out than invented.
        surplus = count - len(game.columns) - len(game.rows)
        distance = 0 if game.name == asked and surplus < 0 else max(2 * surplus, -surplus)
        return len(foreign), distance, game.name != asked

    # A rare game must be asked for, or be told by more than this: see `typed`.
    return min((r for r in GAMES.values() if r.game.name in (*COMMON_GAMES, asked)), key=misfit)


def _rules(fields: Json, overrides: RuleOverrides) -> Rules:
    asked, columns = overrides.game, fields.get("columns")
    if "game" in fields:
        kind = rules_type(fields["game"])
    else:
        kind = likeliest_game(fields, len(columns) if isinstance(columns, list) else 0, asked)
    if asked not in (None, kind.game.name):
        raise KabalError(
            "This is a position of {game}, not {asked}.", game=kind.game.name, asked=asked
        )
    own = as_object(fields.get("rules", {}), '"rules"')
    only(own, '"rules"', [rule.name for rule in kind.declared()])
    return overrides.applied(kind.of(own)) if own else overrides.rules_for(kind.game.name)


def _column(value: object, number: int) -> Column:
    name = KabalError("column {number}", number=number)
    parts = only(as_object(value, name), name, ["down", "up"])
    return Column(as_pile(parts.get("down", []), name), as_pile(parts.get("up", []), name))


def _row(value: object, number: int, game: Game) -> list[Pile]:
    """Each place as a pile of one card, or of none."""
    name, read = KabalError("row {number}", number=number), as_pile if game.hides else as_face_up
    return [() if word is None else read([word], name) for word in as_list(value, name)]


def _assumed(value: object) -> tuple[str, ...]:
    words = as_list(value, '"assumed"')
    return tuple(w if isinstance(w, str) and w.isprintable() else ascii(quoted(w)) for w in words)
