"""Speaks to a person: the table drawn in text, and the sentences under it."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from itertools import zip_longest

import click

from kabal import wording
from kabal.reading import Reading
from kabal_engine.cards import RANKS, Card
from kabal_engine.klondike.position import Table
from kabal_engine.problems import Trouble

CELL = 6
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


def say(text: str, *, bold: bool = False, err: bool = False) -> None:
    """Control characters, which a file's name can hold, are shown and not obeyed."""
    plain = "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in text)
    if sys.stdout.isatty():
        width = max(40, shutil.get_terminal_size().columns - 1)
        plain = textwrap.fill(plain, width, break_on_hyphens=False, break_long_words=False)
    click.secho(plain, bold=bold or None, err=err)


def _card(card: Card | None, width: int = 0) -> str:
    if card is None:
        return "??".rjust(width)
    sign = SUIT_SIGNS[card.suit] if "utf" in (sys.stdout.encoding or "").lower() else card.suit
    text = (RANKS[card.rank - 1].replace("T", "10") + sign).rjust(width)
    return click.style(text, fg="red") if card.is_red else text


def _cards(cards: Iterable[Card | None]) -> str:
    return " ".join(map(_card, cards)) or "-"


def _face_down(card: Card | None) -> str:
    shown = f"({_card(card)})" if card else "###"
    return " " * (CELL - len(click.unstyle(shown))) + shown


def draw_table(table: Table) -> None:
    fan = [card for card in table.waste[-3:-1] if card] + list(table.waste[-1:])
    waste, foundations = _cards(fan), _cards(table.foundations)
    click.echo(f"Stock: {len(table.stock)}   Waste: {waste}   Foundations: {foundations}")
    if any(table.stock):
        click.echo(f"Stock, next card first: {_cards(table.stock)}")
    piles = [
        [*map(_face_down, column.down), *(_card(card, CELL) for card in column.up)]
        or ["-".rjust(CELL)]
        for column in table.columns
    ]
    click.echo()
    click.secho("".join(str(n).rjust(CELL) for n in range(1, len(piles) + 1)), dim=True)
    for row in zip_longest(*piles, fillvalue=" " * CELL):
        click.echo("".join(row).rstrip())
    click.echo()
    rules = table.rules
    passes = f"pass {table.pass_number} of {rules.passes}" if rules.passes else "unlimited passes"
    say(f"Rules: draw {rules.draw}, {passes}, {'' if rules.take_back else 'no '}take-back.")
    for text in wording.assumption_texts(table):
        say(f"Assumed: {text}.")


def draw_reading(reading: Reading) -> None:
    if reading._table:
        draw_table(reading._table)
    elif reading.cards:
        click.echo(f"Cards: {_cards(seen.card for seen in reading.cards)}")
    say_notes(reading)


def say_notes(reading: Reading) -> None:
    for problem in reading.problems:
        say(f"Problem: {problem.text}")
    for doubt in reading.doubts:
        say(f"Question: {doubt.text}")


def say_how_to_answer(reading: Reading) -> None:
    for doubt in reading.doubts:
        if doubt.kind == Trouble.WHICH_CARD:
            read, other = doubt.cards[0], doubt.cards[:2][-1]
            say(f"To answer, run it again with, for example, --correct {read}={other}")
            return


def say_hint(text: str, reading: Reading | None) -> None:
    say(
        f"Hint{', if I read the table right' if reading and not reading.sure else ''}: {text}",
        bold=True,
    )
