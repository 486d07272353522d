"""Speaks to a person: the table drawn in text, and the sentences under it."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest

import click

from kabal.cli import json_lines
from kabal.decks import DeckVerdict
from kabal.hints import Hint
from kabal.reading import SPREAD, Note, Reading
from kabal.verdicts import Verdict
from kabal.wording.decks import dealing_text, gathering_text
from kabal.wording.language import words
from kabal.wording.phrases import estimate, game_name, rules_text
from kabal.wording.problems import assumption_texts
from kabal_engine import pyramid
from kabal_engine.cards import DECK, RANKS, Card
from kabal_engine.errors import KabalError
from kabal_engine.legacy import AnyTable, game_of
from kabal_engine.problems import Trouble

CELL = 6
CARDS_PER_LINE = 13
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


def say(text: str, *, bold: bool = False, err: bool = False) -> None:
    """Control characters, which a file's name can hold, are shown and not obeyed."""
    plain = "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in text)
    if sys.stdout.isatty():
        width = max(40, shutil.get_terminal_size().columns - 1)
        plain = textwrap.fill(plain, width, break_on_hyphens=False, break_long_words=False)
    click.secho(plain, bold=bold or None, err=err)


def has_symbols() -> bool:
    return "utf" in (sys.stdout.encoding or "").lower()


def _card(card: Card | None, width: int = 0) -> str:
    if card is None:
        return "??".rjust(width)
    sign = SUIT_SIGNS[card.suit] if has_symbols() else card.suit
    text = (RANKS[card.rank - 1].replace("T", "10") + sign).rjust(width)
    return click.style(text, fg="red") if card.is_red else text


def _cards(cards: Iterable[Card | None]) -> str:
    return " ".join(map(_card, cards)) or "-"


def _face_down(card: Card | None) -> str:
    shown = f"({_card(card)})" if card else "###"
    return " " * (CELL - len(click.unstyle(shown))) + shown


@cache
def announce_compiling() -> None:
    from kabal_engine.search.compiled import when_compiling

    text = words("terminal.compiling")
    when_compiling(lambda: say(text, err=True))


def draw_deck(cards: Sequence[Card]) -> None:
    click.echo()
    for start in range(0, len(cards), CARDS_PER_LINE):
        click.echo("".join(_card(card, 5) for card in cards[start : start + CARDS_PER_LINE]))
    click.echo()


def draw_table(table: AnyTable) -> None:
    fan = [card for card in table.waste[-3:-1] if card] + list(table.waste[-1:])
    talon = words("terminal.talon", stock=len(table.stock), waste=_cards(fan))
    if table.columns:
        talon += "   " + words("terminal.foundations", cards=_cards(table.foundations))
    click.echo(talon)
    if any(table.stock):
        click.echo(words("terminal.stock", cards=_cards(table.stock)))
    click.echo()
    if table.columns:
        _draw_columns(table)
    else:
        _draw_rows(table)
    click.echo()
    say(words("terminal.rules", text=rules_text(table.rules, table.pass_number)))
    for text in assumption_texts(table, with_flags=table.is_one_look):
        say(words("terminal.assumed", text=text))


def _draw_rows(table: AnyTable) -> None:
    for row in table.rows:
        places = "".join(_card(card, CELL) if card else ".".rjust(CELL) for card in row)
        click.echo(" " * (CELL // 2 * (pyramid.ROWS - len(row))) + places)


def _draw_columns(table: AnyTable) -> None:
    piles = [
        [*map(_face_down, column.down), *(_card(card, CELL) for card in column.up)]
        or ["-".rjust(CELL)]
        for column in table.columns
    ]
    click.secho("".join(str(n).rjust(CELL) for n in range(1, len(piles) + 1)), dim=True)
    for row in zip_longest(*piles, fillvalue=" " * CELL):
        click.echo("".join(row).rstrip())


def draw_reading(reading: Reading) -> None:
    if reading._table and reading.layout != SPREAD:
        draw_table(reading._table)
    elif reading.cards and not reading.order:
        click.echo(words("terminal.cards", cards=_cards(seen.card for seen in reading.cards)))
    if reading.order:
        draw_spread(reading.order)
    say_notes(reading.problems, reading.doubts)


def draw_spread(order: Sequence[Card]) -> None:
    say(words("terminal.spread", count=len(order)))
    draw_deck(order)
    if len(order) in (len(DECK), pyramid.DEALT_STOCK):
        say(gathering_text(order))


def say_notes(problems: Iterable[Note], doubts: Iterable[Note]) -> None:
    for problem in problems:
        say(words("terminal.problem", text=problem.text))
    for doubt in doubts:
        say(words("terminal.question", text=doubt.text))


def fail(error: KabalError, as_json: bool, **fields: object) -> None:
    if as_json:
        json_lines.write(fields | {"error": str(error)})
    else:
        say(words("terminal.error", text=error), err=True)


def say_how_to_answer(reading: Reading) -> None:
    for doubt in reading.doubts:
        if doubt.kind == Trouble.WHICH_CARD:
            read, other = doubt.cards[0], doubt.cards[:2][-1]
            say(words("terminal.how_to_answer", flag=f"--correct {read}={other}"))
            return


def say_hint(hint: Hint, *, is_sure: bool = True) -> None:
    say(words("terminal.hint" if is_sure else "terminal.unsure_hint", text=hint.text), bold=True)
    if 0 < hint.win_chance < 1:
        say(words("terminal.chance", chance=estimate(hint.win_chance)))
    for other in hint.runners_up:
        say(words("terminal.runner_up", chance=estimate(other.win_chance), text=other.text))


def say_verdict(verdict: Verdict) -> None:
    say(words("terminal.verdict", text=verdict.text), bold=True)
    say_steps(verdict.steps)


def say_steps(steps: Iterable[str]) -> None:
    for number, step in enumerate(steps, 1):
        say(f"{number:>3}. {step}")


def say_deck_verdict(found: DeckVerdict) -> None:
    game, rules = game_of(found.position).name, rules_text(found.position.rules)
    click.echo()
    say(f"{game_name(game)} ({rules}): {found.verdict.text}", bold=True)
    if found.advice:
        say(found.advice)
    if not found.is_stock and (found.rescue or not found.advice):
        say(dealing_text(game))
