"""Speaks to a person: the table drawn in text, and the sentences under it."""

import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from threading import Event
from types import MappingProxyType

import click

from kabal.api.hints import Hint
from kabal.api.photos import SPREAD, Note, Reading
from kabal.api.verdicts import Verdict, worded_verdict
from kabal.cli import json_lines
from kabal.cli.output import echo, is_json
from kabal.wording.decks import deal_instruction, pickup_instruction, rescue_text
from kabal.wording.language import error_text, gettext
from kabal.wording.phrases import card_sign, estimate, game_name, rules_text
from kabal.wording.problems import assumption_texts
from kabal_engine.analysis.deck_verdicts import DeckVerdict
from kabal_engine.errors import KabalError
from kabal_engine.machine import loading
from kabal_engine.rules.cards import Card
from kabal_engine.rules.games import GAMES
from kabal_engine.rules.moves import Move, Removal, Transfer, Turn
from kabal_engine.rules.places import Placed, placed
from kabal_engine.rules.problems import Trouble
from kabal_engine.rules.table import Table

CELL = 6
CARDS_PER_LINE = 13

_compiling_was_said_last = Event()


def say(text: str = "", *, bold: bool = False, err: bool = False) -> None:
    """Control characters, which a file's name can hold, are shown and not obeyed."""
    _compiling_was_said_last.clear()
    plain = "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in text)
    if sys.stdout.isatty():
        width = max(40, shutil.get_terminal_size().columns - 1)
        plain = textwrap.fill(plain, width, break_on_hyphens=False, break_long_words=False)
    if err:
        click.echo(plain, err=True)
    else:
        echo(plain, bold=bold)


def has_symbols() -> bool:
    return "utf" in (sys.stdout.encoding or "").lower()


def _card(card: Card | None) -> str:
    if card is None:
        return "??"
    text = card_sign(card) if has_symbols() else card_sign(card)[:-1] + card.suit
    return click.style(text, fg="red") if card.is_red else text


def _cards(cards: Iterable[Card | None]) -> str:
    return " ".join(map(_card, cards)) or "-"


def _draw(cells: dict[tuple[int, float], str]) -> None:
    """A key is a text's line, and its place along that line in card widths."""
    lines = [""] * (max(line for line, _ in cells) + 1)
    for (line, x), text in sorted(cells.items()):
        gap = round((x + 1) * CELL) - len(click.unstyle(lines[line] + text))
        lines[line] += " " * gap + text
    echo("\n".join(["", *lines, ""]))


@cache
def announce_compilation() -> None:
    """Verdicts and hints are compiled apart, so one run can have several waits to explain."""
    with loading("Numba"):
        from kabal_engine.search.compiled import when_compiling

    text = gettext("Compiling the search. This takes a little while, once.")

    def announce() -> None:
        if not _compiling_was_said_last.is_set():
            say(text, err=True)
            _compiling_was_said_last.set()

    when_compiling(announce)


def draw_deck(cards: Sequence[Card]) -> None:
    _draw({divmod(n, CARDS_PER_LINE): _card(card) for n, card in enumerate(cards)})


def _is_part_of(move: Move, pile: Placed, n: int | None) -> bool:
    """Whether the move touches card `n` of the pile, or the whole pile if `n` is None."""
    if isinstance(move, Turn):
        return pile.kind == "stock"
    if n is None:
        return isinstance(move, Transfer) and (pile.kind, pile.number) == ("column", move.column)
    if isinstance(move, Removal):
        return pile.up[n] in move.cards
    is_last_double = move.card not in pile.up[n + 1 :]
    return pile.up[n] == move.card and move.source in (None, pile.number) and is_last_double


def _mark(pile: Placed, n: int | None, marks: Mapping[Move, str]) -> str:
    return next((marks[move] for move in marks if _is_part_of(move, pile, n)), "{}")


def draw_piles(table: Table, marks: Mapping[Move, str] = MappingProxyType({})) -> None:
    """`marks` has a template such as "[{}]" for the cards of a move, and the column it goes to."""
    cells: dict[tuple[int, float], str] = {}
    beside: dict[str, list[str]] = defaultdict(list)  # the piles that are told in a line of text
    for pile in placed(table):
        up = [_mark(pile, n, marks).format(_card(card)) for n, card in enumerate(pile.up)]
        whole = _mark(pile, None, marks)
        down = [f"({_card(card)})" if card else "###" for card in pile.down]
        if pile.kind == "row":
            cells[pile.number - 1, pile.x] = [*up, *down, "."][0]
        elif pile.kind == "column":
            label = whole.format(click.style(pile.number, dim=True))
            texts = [label, *([*down, *up] or ["-"])]
            cells |= {(line, pile.x): text for line, text in enumerate(texts)}
        elif pile.kind == "stock":
            beside[pile.kind].append(" + ".join([*up, whole.format(len(pile.down))]))
        else:
            known = (text for text, card in zip(up[-3:-1], pile.up[-3:-1], strict=True) if card)
            beside[pile.kind].append(" ".join([*known, *up[-1:]]) or "-")
    labels = {
        "stock": gettext("Stock: {cards}"),
        "waste": gettext("Waste: {cards}"),
        "cell": gettext("Free cells: {cards}"),
        "foundation": gettext("Foundations: {cards}"),
    }
    echo("   ".join(labels[kind].format(cards=" ".join(beside[kind])) for kind in beside))
    if any(table.stock):
        echo(gettext("Stock, next card first: {cards}").format(cards=_cards(table.stock)))
    _draw(cells)


def draw_table(table: Table) -> None:
    draw_piles(table)
    say(gettext("Rules: {text}.").format(text=rules_text(table.rules, table.pass_number)))
    for text in assumption_texts(table, with_flags=table.is_one_look):
        say(gettext("Assumed: {text}.").format(text=text))


def draw_reading(reading: Reading) -> None:
    if reading._table and reading.layout != SPREAD:
        draw_table(reading._table)
    elif reading.cards and not reading.order:
        echo(gettext("Cards: {cards}").format(cards=_cards(seen.card for seen in reading.cards)))
    if reading.order:
        draw_spread(reading.order)
    say_notes(reading.problems, reading.doubts)


def draw_spread(order: Sequence[Card]) -> None:
    say(gettext("{count} cards are spread, in this order:").format(count=len(order)))
    draw_deck(order)
    if any(len(order) in (len(one.game.pack), one.game.dealt_stock) for one in GAMES.values()):
        say(pickup_instruction(order))


def say_notes(problems: Iterable[Note], doubts: Iterable[Note]) -> None:
    for problem in problems:
        say(gettext("Problem: {text}").format(text=problem.text))
    for doubt in doubts:
        say(gettext("Question: {text}").format(text=doubt.text))


def fail(error: KabalError, **fields: object) -> None:
    json_lines.write(fields | {"error": error_text(error)})
    if not is_json():
        say(gettext("Error: {text}").format(text=error_text(error)), err=True)


def say_how_to_answer(reading: Reading) -> None:
    for doubt in reading.doubts:
        if doubt.kind == Trouble.WHICH_CARD:
            read, other = doubt.cards[0], doubt.cards[:2][-1]
            say(
                gettext("To answer, run it again with, for example, {flag}").format(
                    flag=f"--correct {read}={other}"
                )
            )
            return


def say_hint(hint: Hint, *, is_sure: bool = True, with_details: bool = False) -> None:
    first, *others = hint.lines or (hint.text,)
    say(hint_opening(is_sure).format(text=first), bold=True)
    for line in others:
        say(f"  {line}")
    if with_details and hint.details:
        say("  " + gettext("Move by move:"))
        for line in hint.details:
            say(f"    {line}")
    if 0 < hint.win_chance < 1 and not hint.undecided:
        say(
            gettext("Chance of winning by following the hints: {chance}, an estimate.").format(
                chance=estimate(hint.win_chance)
            )
        )
    for other in hint.runners_up:
        if other.about_as_good:
            say(gettext("Or: {text}").format(text=other.text))
        elif other.win_chance:
            say(
                gettext("Or ({chance}): {text}").format(
                    chance=estimate(other.win_chance), text=other.text
                )
            )
        else:
            say(gettext("Not this: {text}").format(text=other.text))
    if hint.considered:
        say(gettext("Your move: {text}").format(text=hint.considered.text), bold=True)


def hint_opening(is_sure: bool) -> str:
    if is_sure:
        return gettext("Hint: {text}")
    return gettext("Hint, if I read the table right: {text}")


def offer_to_play_on(hint: Hint) -> None:
    if hint.can_play_on:
        say("  " + gettext("To do so, add --aim cards."))


def say_verdict(verdict: Verdict) -> None:
    say(gettext("Verdict: {text}").format(text=verdict.text), bold=True)
    say_steps(verdict.steps, verdict.moves)


def say_steps(steps: Sequence[str], moves: Sequence[str]) -> None:
    """Each has the numbers of its moves, so the list ends at the count that the verdict gave."""
    is_turn = [len(steps) < len(moves) and move in tuple(Turn) for move in moves]
    lasts = [n for n in range(1, len(moves) + 1) if is_turn[n - 1 : n + 1] != [True, True]]
    numbers = [
        f"{n + 1}-{last}" if last > n + 1 else str(last) for n, last in pairwise([0, *lasts])
    ]
    width = max(map(len, ["000", *numbers]))
    for number, step in zip(numbers, steps, strict=True):
        say(f"{number:>{width}}. {step}")


def say_deck_verdict(found: DeckVerdict) -> None:
    game, rules = found.position.game.name, rules_text(found.position.rules)
    say()
    say(
        f"{game_name(game)} ({rules}): {worded_verdict(found.position, found.found).text}",
        bold=True,
    )
    if rescue_text(found):
        say(rescue_text(found))
    if not found.is_stock and (found.rescue or not rescue_text(found)):
        say(deal_instruction(game))
