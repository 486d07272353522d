"""Problems, doubts, news and assumptions in words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from textwrap import shorten

from kabal.wording.language import error_text, gettext, ngettext
from kabal.wording.phrases import (
    card_name,
    columns_text,
    game_name,
    lettered_name,
    listed,
    rule_text,
    sentence,
)
from kabal.wording.troubles import trouble_templates
from kabal_engine.errors import KabalError
from kabal_engine.formats.typed import Source
from kabal_engine.observation.observations import (
    ASSUMED_DOWN,
    ASSUMED_FINISHED,
    ASSUMED_IN_HAND,
    ASSUMED_ORDER,
    ASSUMED_PACKETS,
    ASSUMED_PASS,
    ASSUMED_STOCK,
)
from kabal_engine.rules.description import Game
from kabal_engine.rules.problems import Problem, Trouble
from kabal_engine.rules.table import Table

MOST_NAMED = 6  # of cards or lines, in one sentence
LONGEST_LINE = 50  # characters that are quoted


def problem_text(problem: Problem) -> str:
    names, column = [card_name(card) for card in problem.cards], problem.column
    origin = gettext("in column {column}") if column else gettext("where it came from")
    text = trouble_templates(problem.count or 0)[problem.kind].format(
        first=listed(names[:1]),
        rest=listed(names[1:]),
        all=listed(names),
        choice=listed(map(lettered_name, problem.cards), "or"),
        games=listed(map(game_name, problem.games), "or"),
        column=column,
        count=problem.count,
        needed=problem.needed,
        origin=origin.format(column=column),
        place=_place_text(problem),
        rules=listed(rule_text(*rule) for rule in problem.rules),
        detail=problem.detail and error_text(problem.detail),
    )
    is_few = 0 < len(names) <= MOST_NAMED
    are_missing = is_few and problem.kind in (Trouble.CARD_COUNT, Trouble.UNPAIRED)
    return f"{sentence(text)} {_missing_text(names)}" if are_missing else sentence(text)


def _place_text(problem: Problem) -> str:
    """The pile that a question is about, after a space."""
    places = {
        "columns": gettext("in column {column}").format(column=problem.column),
        "stock": gettext("on the stock"),
        "waste": gettext("in the waste"),
        "foundations": gettext("on a foundation"),
        "cells": gettext("in a cell"),
        "rows": gettext("in the rows"),
    }
    return f" {places[problem.pile]}" if problem.pile else ""


def _missing_text(names: Iterable[str]) -> str:
    return gettext("Missing: {all}.").format(all=listed(names))


def lines_text(numbers: Sequence[int], lines: Sequence[str] = ()) -> str:
    """By their numbers, or with the text's `lines`, by what they say."""
    if lines:
        return listed(f"“{shorten(lines[n - 1], LONGEST_LINE, placeholder=' …')}”" for n in numbers)
    return ngettext("line {numbers}", "lines {numbers}", len(numbers)).format(
        numbers=listed(numbers)
    )


def refusal(problems: list[Problem], typed: tuple[Source, Game] | None = None) -> KabalError:
    """The error for a table that breaks the rules. If it was typed, it names the lines."""
    causes = []
    for problem in problems[:MOST_NAMED]:
        lines = sorted({n for n, card in typed[0].cards if card in problem.cards}) if typed else []
        where = f" ({lines_text(lines[:MOST_NAMED], typed[0].lines)})" if lines and typed else ""
        causes.append(f"{problem_text(problem)[:-1]}{where}.")
    slips = _likely_slips(problems, *typed) if typed else []
    return KabalError(" ".join([gettext("The table breaks the rules."), *causes, *slips]))


def _likely_slips(problems: list[Problem], source: Source, game: Game) -> list[str]:
    """Names a likely typing slip: a missing card, a missing line or a line of the wrong size."""
    if len(source.cards) == len(game.pack):
        missing = Counter(game.pack) - Counter(card for _, card in source.cards)
        is_few = 0 < len(missing) <= MOST_NAMED
        return [_missing_text(map(card_name, missing))] if is_few else []
    sizes, fresh = (
        Counter(line for line, _ in source.cards),
        list(game.dealt_columns or game.dealt_rows),
    )
    if sizes and game.dealt_stock:
        fresh.insert(list(sizes).index(sizes.most_common(1)[0][0]), game.dealt_stock)
    uneven = [
        ngettext(
            "{line} has {count} card, where a fresh deal has {fresh}.",
            "{line} has {count} cards, where a fresh deal has {fresh}.",
            sizes[line],
        ).format(line=sentence(lines_text([line], source.lines)), count=sizes[line], fresh=size)
        for line, size in zip(sizes, fresh, strict=False)
        if sizes[line] != size
    ]
    if len(sizes) == len(fresh) and len(uneven) == 1:
        return uneven
    numbers = [label for label in source.left_out if isinstance(label, int)]
    labels = [f'"{label}:"' for label in numbers or source.left_out]
    is_short = any(
        p.kind is Trouble.UNPAIRED or 0 < (p.count or 0) < len(game.pack) for p in problems
    )
    return (
        [gettext("No line starts with {all}.").format(all=listed(labels, "or"))]
        if is_short and labels
        else []
    )


def assumed_game_text(table: Table) -> str:
    """A sentence that names the game that a bare list of cards was taken for, or nothing."""
    return f" {sentence(_game_assumption(table))}." if table.is_game_assumed else ""


def _game_assumption(table: Table) -> str:
    return gettext("I took the list for a deal of {game}, since it names no game").format(
        game=game_name(table.game.name)
    )


def assumption_texts(table: Table, *, with_flags: bool) -> list[str]:
    """With `with_flags`, each text also names the flag that overrides the assumption."""
    columns = enumerate(table.columns, 1)
    counts = {n: len(c.down) for n, c in columns if f"{ASSUMED_DOWN}{n}" in table.assumed}
    stock, number = len(table.stock), table.pass_number
    known = {
        ASSUMED_IN_HAND: (
            gettext("the stock is in your hand or out of view"),
            "--stock 0 " + gettext("if it is used up"),
        ),
        ASSUMED_STOCK: (
            gettext("{stock} in the stock and {waste} in the waste").format(
                stock=stock, waste=len(table.waste)
            ),
            f"--stock {stock}",
        ),
        ASSUMED_PASS: (gettext("this is pass {number}").format(number=number), f"--pass {number}"),
        ASSUMED_FINISHED: (gettext("which finished runs have been put away"), ""),
        ASSUMED_ORDER: (gettext("where the stock cards lie that went by unseen"), ""),
        ASSUMED_PACKETS: (gettext("from the next pass on, threes are flipped as one packet"), ""),
    }
    texts = [known[name] for name in known if name in table.assumed]
    if counts:
        down = gettext("{counts} face down in {columns}").format(
            counts=listed(counts.values()), columns=columns_text([*counts])
        )
        texts.insert(0, (down, "--down " + ",".join(f"{n}={count}" for n, count in counts.items())))
    if table.is_game_assumed:
        texts.append((_game_assumption(table), ""))
    return [f"{text} ({flag})" if flag and with_flags else text for text, flag in texts]
