"""Text with a pile on each line: our own form, and the boards of PySol and fc-solve."""

import re
from itertools import chain

from kabal_engine.errors import KabalError, quoted
from kabal_engine.formats.json_form import PILES, check_format, likeliest_game, row_names
from kabal_engine.formats.lines import NOTHING, Entry
from kabal_engine.formats.notation import FORMAT, UNKNOWN, Json, as_pile, names
from kabal_engine.formats.shapes import count_with_blanks, with_blank_columns
from kabal_engine.rules.cards import RANKS, SUITS, Pile
from kabal_engine.rules.description import UNLIMITED, Game, Goal, Rules
from kabal_engine.rules.games import GAMES, rules_type
from kabal_engine.rules.table import Table

BAR = "|"
HEADINGS = ("format", "game", "rules", "pass", "assumed")
_COUNT = "[0-9]{1,99}"
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


def to_text(table: Table) -> str:
    rules = []
    for name, value in table.rules.to_json().items():
        word = name.replace("_", "-")
        if isinstance(value, bool):
            rules.append(word if value else f"no {word}")
        else:
            rules.append(f"{word} {UNLIMITED if value is None else value}")
    lines = [f"format: {FORMAT}", f"game: {table.game.name}"]
    lines += [f"rules: {', '.join(rules)}"] if rules else []
    if table.pass_number > 1:
        lines.append(f"pass: {table.pass_number}")
    if table.assumed:
        lines.append(f"assumed: {' '.join(table.assumed)}")
    for name in ("stock", "waste", "cells", "foundations", "removed"):
        if name in table.game.piles:
            lines.append(f"{name}: {_spelled(getattr(table, name))}")
    for number, column in enumerate(table.columns, 1):
        down = f"{_spelled(column.down)} {BAR} " if column.down or None in column.up[:1] else ""
        lines.append(f"{number}: {down}{_spelled(column.up)}")
    for number, row in enumerate(row_names(table), 1):
        lines.append(f"{number}: {' '.join(name or 2 * NOTHING for name in row)}")
    return "\n".join([*lines, ""])


def to_board(table: Table) -> str:
    """As fc-solve and PySol write a game of columns. It has no room for house rules."""
    if not table.columns or table.waste or table.removed or table.unknown_count:
        raise KabalError("A board is for a game of columns, with no waste and every card known.")
    lines = [f"Talon: {_spelled(table.stock)}"] if table.stock else []
    if table.game.goal is Goal.BUILD_UP:
        heights = (f"{suit}-{f'0{RANKS}'[table.foundation_height(suit)]}" for suit in SUITS)
        lines.append(f"Foundations: {' '.join(heights)}")
    elif table.foundations:
        lines.append(f"Foundations: {_spelled(table.foundations)}")
    if table.rules.cells:
        empty = [NOTHING] * (table.rules.cells - len(table.cells))
        lines.append(f"Freecells: {' '.join(names(table.cells) + empty)}")
    for column in table.columns:
        lines.append(" ".join([":", *(f"<{card}>" for card in column.down), *names(column.up)]))
    return "\n".join([*lines, ""])


def _spelled(pile: Pile) -> str:
    return str(len(pile)) if len(pile) > 1 and not any(pile) else " ".join(names(pile)) or NOTHING


def translated(lines: list[Entry], asked: str | None) -> Json:
    """Into our JSON."""
    labelled: dict[str, Entry] = {}
    numbered: dict[int, Entry] = {}
    number = 0
    for entry in lines:
        if isinstance(entry.label, str) and entry.label:
            first = labelled.setdefault(entry.label, entry)
        else:
            number = entry.label if isinstance(entry.label, int) else number + 1
            first = numbered.setdefault(number, entry)
        if first is not entry:
            with entry.blamed():
                raise KabalError("{label} is given twice.", label=quoted(entry.label or number))
    data: Json = {name: _heading(labelled[name]) for name in HEADINGS if name in labelled}
    check_format(data)  # before a label of a later format is refused
    kind = GAMES[data["game"]] if "game" in data else _game(labelled, numbered, asked)
    game, written = kind.game, list(numbered.values())
    is_board = game.dealt_waste and "foundations" in labelled and "waste" not in labelled
    if is_board:  # PySol calls such a waste a foundation, and gives only its uncovered card
        labelled["waste"] = labelled.pop("foundations")
    if (with_blanks := with_blank_columns(written, len(game.columns))) != written:
        numbered = dict(enumerate(with_blanks, 1))
    _check_labels(game, labelled, numbered, is_named="game" in data or game.name == asked)
    if "rules" in labelled:
        with labelled["rules"].blamed():
            data["rules"] = _rules(data["rules"], kind)
    for name, entry in labelled.items():
        if name in PILES:
            data[name] = entry.cards(tuple(map(_without_height, entry.words)))
    if game.rows:
        data["rows"] = [_row(numbered.get(n), n, len(row)) for n, row in enumerate(game.rows, 1)]
    else:
        columns = [_column(numbered.get(n), game) for n in range(1, len(game.columns) + 1)]
        data["columns"] = face_down_if_fresh(columns, game)
    if is_board:
        dealt = [column["down"] + column["up"] for column in data.get("columns", [])]
        placed = chain(*dealt, *data.get("rows", []), data.get("stock", []), data["waste"])
        data["waste"][:0] = [UNKNOWN] * (len(game.pack) - len([*filter(None, placed)]))
    return data | {"game": game.name}


def named_game(lines: list[Entry]) -> str | None:
    return next((str(_heading(entry)) for entry in lines if entry.label == "game"), None)


def _game(labelled: dict[str, Entry], numbered: dict[int, Entry], asked: str | None) -> type[Rules]:
    """Blank lines count as columns if the board fits no game without them, or hides nothing."""
    columns = list(numbered.values())
    count = count_with_blanks(columns)
    if asked and GAMES[asked].game.dealt_waste:  # whose waste PySol calls a foundation
        labelled = {label: entry for label, entry in labelled.items() if label != "foundations"}
    plain = likeliest_game(labelled, max(numbered, default=0), asked)
    spaced = likeliest_game(labelled, count, asked)
    fits = 0 < count == len(spaced.game.columns) and asked in (None, spaced.game.name)
    is_open = not (spaced.game.hides or any(entry.has_marks for entry in columns))
    return spaced if fits and (is_open or len(columns) != len(plain.game.columns)) else plain


def _heading(entry: Entry) -> object:
    text = " ".join(entry.words).lower()
    with entry.blamed():
        if entry.label == "game":
            return rules_type(text).game.name
    if entry.label == "assumed":
        return text.split()
    return int(text) if entry.label != "rules" and re.fullmatch(_COUNT, text) else text


def _check_labels(
    game: Game, labelled: dict[str, Entry], numbered: dict[int, Entry], *, is_named: bool
) -> None:
    count = len(game.columns) + len(game.rows)
    is_by_order = not any(entry.label for entry in numbered.values())
    is_foreign = any(label in PILES and label not in game.piles for label in labelled)
    if not is_named and (is_foreign or (is_by_order and len(numbered) > count)):
        raise KabalError(
            "No game that Kabal plays has {count} columns and these other piles. It plays {games}.",
            count=len(numbered),
            games=", ".join(GAMES),
        )
    known = [*HEADINGS, *game.piles[1:]]
    wrong = [(label, entry) for label, entry in labelled.items() if label not in known]
    for label, entry in [*wrong, *((n, e) for n, e in numbered.items() if not 1 <= n <= count)]:
        with entry.blamed():
            raise KabalError(
                "{label} is not a label in {game}. It has: {known}, and 1 to {count}.",
                label=quoted(label),
                game=game.name,
                known=", ".join(known),
                count=count,
            )
    if is_by_order and 0 < len(numbered) < len(game.columns):
        raise KabalError(
            "There are {count} columns, not {needed}. Write : for an empty one.",
            count=len(numbered),
            needed=count,
        )


def _rules(text: str, kind: type[Rules]) -> Json:
    """Such as `draw 3, no take-back`, `draw=3 take_back: true` or `vegas`."""

    def pattern(name: str) -> str:
        return name.replace("_", ".?")

    declared, rules = kind.declared(), Json()
    switches = "|".join(pattern(rule.name) for rule in declared if rule.is_switch)
    # In "take-back no must-match", the "no" belongs to what follows.
    answer = rf"(?:[ =:]*(yes|no|true|false)(?![^ ,])(?! (?:{switches})))?"
    for preset in sorted(kind.presets, key=len, reverse=True):
        text, is_named = re.subn(rf"\b{pattern(preset)}\b", " ", text)
        rules |= kind.presets[preset] if is_named else {}
    for rule in declared:
        name, count = pattern(rule.name), rf"({_COUNT}|{UNLIMITED})\b"
        form = rf"(no[ _-])?{name}{answer}" if rule.is_switch else rf"{name}[ =:]*{count}"
        for found in re.finditer(form, text):
            if rule.is_switch:
                rules[rule.name] = _YES_OR_NO[found[2] or "yes"] and not found[1]
            else:
                rules[rule.name] = found[1] if found[1] == UNLIMITED else int(found[1])
        text = re.sub(form, ",", text)
    if rest := text.replace(",", "").strip():
        raise KabalError(
            "{text} is not a rule. This game has: {known}.",
            text=quoted(rest),
            known=", ".join(rule.name.replace("_", "-") for rule in declared) or NOTHING,
        )
    return rules


def _without_height(word: str) -> str:
    """A board writes a foundation as H-5, and an empty one as H-0."""
    found = re.fullmatch(r"([^-]+)-([^-]+)", word)
    return word if not found else NOTHING if found[2] == "0" else found[2] + found[1]


def _column(entry: Entry | None, game: Game) -> Json:
    """Face down are the cards before a bar, or in brackets, or else the leading unknown ones."""
    if not entry:
        return {"down": [], "up": []}
    words = entry.words
    marks = [n for n, word in enumerate(words) if word in (BAR, ">", ")")]
    end = marks[-1] if marks else 0
    down = entry.cards(tuple(word for word in words[:end] if word not in "<>()"))
    up = entry.cards(words[end + bool(marks) :])
    while game.hides and not marks and up[:1] == [UNKNOWN]:
        down.append(up.pop(0))
    return {"down": down, "up": up}


def _row(entry: Entry | None, number: int, places: int) -> list[str | None]:
    row = [next(iter(entry.cards((word,))), None) for word in entry.words] if entry else []
    if entry and any(row) and len(row) != places:
        with entry.blamed():
            raise KabalError(
                "Row {number} has {places} places, not {count}. Write -- for a card that has gone.",
                number=number,
                places=places,
                count=len(row),
            )
    return row if any(row) else [None] * places


def face_down_if_fresh(columns: list[Json], game: Game) -> list[Json]:
    """Columns as long as dealt, with no card marked face down, are a fresh deal or else runs."""
    piles = [column["up"] for column in columns if not column["down"]]
    if not game.hides or tuple(map(len, piles)) != game.dealt_columns:
        return columns
    cards = [[(n, card) for n, card in enumerate(as_pile(pile, "")) if card] for pile in piles]
    if all(game.builds.fit(card, run[0][1], n - run[0][0]) for run in cards for n, card in run[1:]):
        return columns
    pairs = zip(piles, game.columns, strict=True)
    return [{"down": pile[: size - 1], "up": pile[size - 1 :]} for pile, size in pairs]


def lines_left_out(lines: list[Entry], table: Table) -> list[str | int]:
    """The labels of the empty piles that a text with labels does not mention."""
    labels = {entry.label for entry in lines}
    absent: list[str | int] = [pile for pile in table.game.piles[1:] if pile not in labels]
    if any(isinstance(label, int) for label in labels):
        filled = [not column.is_empty for column in table.columns] or list(map(any, table.rows))
        absent += [n for n, has_cards in enumerate(filled, 1) if not has_cards and n not in labels]
    return absent if any(labels) else []
