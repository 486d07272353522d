"""Tells the forms of typed text apart, by what is in them."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace

from kabal_engine.errors import KabalError
from kabal_engine.formats import json_form, lists, shapes, solvitaire, text_form
from kabal_engine.formats.lines import Entry, cards_by_line, cleaned, entries, on_line
from kabal_engine.rules.cards import DECK, Card, readings
from kabal_engine.rules.deals import shown_count
from kabal_engine.rules.games import COMMON_GAMES, GAMES, USUAL_GAME, rules_type
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.table import Table
from kabal_engine.rules.validity import broken_rules

_TITLE_WORDS = ("game", "deal", "seed", "number", "no", "nr", "microsoft", "ms", "spill", "spil")


@dataclass(frozen=True)
class Source:
    """What an error message can point to in a text."""

    cards: list[tuple[int, Card]]  # each with its line
    left_out: list[str | int]  # labels that it lacks
    lines: tuple[str, ...] = ()  # if given, a message quotes a line in place of its number


def from_text(text: str, overrides: RuleOverrides) -> Table:
    """A text that names no game is of a rare one only if it fits that, and no common one."""
    try:
        table = _from_text(text, overrides)
    except KabalError:
        if rare := _as_rare_game(text, overrides):
            return rare
        raise
    return (_as_rare_game(text, overrides) if broken_rules(table) else None) or table


def _as_rare_game(text: str, overrides: RuleOverrides) -> Table | None:
    for name in () if overrides.game else (name for name in GAMES if name not in COMMON_GAMES):
        with suppress(KabalError):
            table = _from_text(text, replace(overrides, game=name))
            # With no card named as gone, any few cards could be a game from which cards go.
            is_whole = len(table.in_play + table.removed) >= len(DECK) or table.foundations
            can_be_dealt = is_whole and len(table.stock) <= table.game.dealt_stock
            if can_be_dealt and not (broken_rules(table) or _is_list(text)):
                return table
    return None


def _is_list(text: str) -> bool:
    """Any game can be dealt from one."""
    lines = [] if _is_json(text) else _with_title_read(entries(cleaned(text)))
    return bool(lines) and not any(entry.label is not None or entry.has_marks for entry in lines)


def _from_text(text: str, overrides: RuleOverrides) -> Table:
    if text.lstrip().startswith("{\\rtf"):
        raise KabalError("This is rich text (RTF). Save it as plain text.")
    text = cleaned(text)
    if _is_json(text):
        return _from_json_text(text, overrides)
    lines = _with_title_read(entries(text))
    _refuse_unknown_form(lines)
    headings = [entry for entry in lines if entry.label in text_form.HEADINGS]
    piles = [entry for entry in lines if entry.label not in text_form.HEADINGS]
    asked = text_form.named_game(headings) or overrides.game
    if piles and not any(entry.label is not None or entry.has_marks for entry in piles):
        board = None if lists.is_digits(piles) else shapes.as_board(piles, asked)
        if not board and (not headings or _holds_a_deal(piles, asked)):
            return _from_list(piles, headings, asked, overrides)
        if board and text_form.named_game(headings) in (None, *board[0].words):
            lines = [*(entry for entry in headings if entry.label != "game"), *board]
    return json_form.from_our_json(text_form.translated(lines, overrides.game), overrides)


def _with_title_read(lines: list[Entry]) -> list[Entry]:
    """A first line such as "Game #617" says nothing, and "FreeCell deal 617" names the game.

    Any other title may name a game that Kabal does not play, so it is not passed over.
    """
    first, *rest = lines
    words = [word.lower().strip(".") for word in first.words]
    telling = " ".join(w for w in words if w not in _TITLE_WORDS and not w.strip("#").isdecimal())
    if first.label is not None or not rest or not any(map(str.isalpha, words)):
        return lines
    if not telling:
        return rest
    with suppress(KabalError):
        return [replace(first, label="game", words=(rules_type(telling).game.name,)), *rest]
    return lines


def _refuse_unknown_form(lines: list[Entry]) -> None:
    """One strange label or card is a slip, which is named later. Lines of prose are no slip."""
    if any(entry.label == "format" for entry in lines):
        return
    known = (*text_form.HEADINGS, *json_form.PILES, "")
    labelled = [e for e in lines if isinstance(e.label, str) and e.label not in known]
    prose = [
        entry
        for entry in lines
        if entry.label is None
        and any(word.isalpha() and len(word) > 3 for word in entry.words)
        and not any(any(readings(word)) for word in entry.words)
    ]
    if prose or len(labelled) > 1:
        cause = KabalError(
            "This is in no form that Kabal knows. It reads its own text and JSON, the boards of "
            "PySol and fc-solve, Solvitaire's JSON, Klondike-Solver's digits and a list of cards. "
            "A line that starts with # is passed over."
        )
        raise on_line(min(entry.line for entry in prose + labelled), cause)


def _holds_a_deal(lines: list[Entry], asked: str | None) -> bool:
    """Under headings, lines are piles unless they hold a whole deal and cannot be its columns."""
    kind, words = GAMES[asked or USUAL_GAME], [word for entry in lines for word in entry.words]
    count = len("".join(words)) / lists.DIGITS_PER_CARD if lists.is_digits(lines) else len(words)
    if len(lines) == 1 and count == shown_count(kind()):
        return True
    columns = len(kind.game.columns)
    may_be_columns = len(shapes.with_blank_columns(lines, columns)) == columns
    is_in_rows = shapes.game_of_rows(lines) == kind.game.name
    return count == len(kind.game.pack) and (is_in_rows or not may_be_columns)


def _from_list(
    lines: list[Entry], headings: list[Entry], asked: str | None, overrides: RuleOverrides
) -> Table:
    dealt = lists.from_list(lines, asked, overrides)
    stated = text_form.translated(headings, dealt.game.name)
    piles = {pile: v for pile, v in json_form.to_json(dealt).items() if pile in dealt.game.piles}
    table = json_form.from_our_json(stated | piles, overrides)
    return replace(table, is_game_assumed=dealt.is_game_assumed)


def from_json(data: object, overrides: RuleOverrides) -> Table:
    if isinstance(data, dict) and solvitaire.COLUMNS in data:
        data = solvitaire.translated(data, overrides.game)
    return json_form.from_our_json(data, overrides)


def source_of(text: str, table: Table | None) -> Source:
    """For a text that `from_text` read as `table`, or found to be a wrong pack."""
    text = cleaned(text)
    if _is_json(text):
        return Source(cards_by_line(text), [])
    lines = _with_title_read(entries(text))
    cards = lists.digit_cards(lines) if lists.is_digits(lines) else cards_by_line(text)
    return Source(cards, text_form.lines_left_out(lines, table) if table else [])


def _is_json(text: str) -> bool:
    return text.lstrip().startswith(("{", "["))


def _from_json_text(text: str, overrides: RuleOverrides) -> Table:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise KabalError(
            "This is not JSON: it goes wrong at line {line}, column {column}.",
            line=error.lineno,
            column=error.colno,
        ) from None
    except (ValueError, RecursionError):
        raise KabalError("This is not a position in JSON.") from None
    try:
        return from_json(data, overrides)
    except KabalError as error:
        cause = error.values.get("cause")
        word = str(cause.values.get("word", "")) if isinstance(cause, KabalError) else ""
        before, found, _ = text.partition(f'"{word[1:-1]}"')
        raise on_line(before.count("\n") + 1, error) if word and found else error from None
