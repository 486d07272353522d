"""The commands that answer for one photo or position at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from kabal import hints, verdicts
from kabal.cli import json_lines, options, output, terminal
from kabal.cli.inputs import Input, Photo, inputs, joined, open_photo
from kabal.cli.options import Flags
from kabal.decks import deck_verdict
from kabal.position_types import public, table_of
from kabal.positions import checked
from kabal.reading import SPREAD, note
from kabal.wording.language import words
from kabal.wording.phrases import deck_letters
from kabal_engine.budget import MEGABYTE, Budget
from kabal_engine.cards import Card
from kabal_engine.dealing import laid_out
from kabal_engine.errors import KabalError
from kabal_engine.formats import to_board, to_json, to_text
from kabal_engine.games import GAMES
from kabal_engine.machine import minding_memory
from kabal_engine.notation import Json
from kabal_engine.solvers import SOLVERS
from kabal_engine.table import Table
from kabal_engine.validity import broken_rules

SAMPLE = Path(__file__).parent.parent / "sample.jpg"

Subject = Photo | Table
# Speaks to a person, and gives the line for a program.
Answer = Callable[[Any, Flags], Json]

_given = options.together(
    click.argument("names", nargs=-1, metavar="INPUT...", callback=joined), options.deal
)
_shared = options.together(options.rules, options.overrides, options.picture, options.output)


@click.command()
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@_shared
def read(photos: tuple[str, ...], **flags: Any) -> None:
    each = [(name, partial(open_photo, name, flags)) for name in photos]
    _answer_each(each, photos, _read, flags)


@click.command()
@_given
@click.option("--text", is_flag=True)
@click.option("--board", is_flag=True)
@_shared
def show(names: Sequence[str], **flags: Any) -> None:
    _answer_each(inputs(names, flags, hide_deal=False, whole=False), names, _show, flags)


@click.command()
@_given
@options.style
@options.aim
@options.consider
@options.seconds()
@_shared
def hint(names: Sequence[str], **flags: Any) -> None:
    terminal.announce_compiling()
    _answer_each(inputs(names, flags, hide_deal=True, whole=True), names, _hint, flags)


@click.command()
@_given
@options.seconds()
@click.option("--shorten/--no-shorten", default=True)
@options.memory
@_shared
def solve(names: Sequence[str], **flags: Any) -> None:
    terminal.announce_compiling()
    _answer_each(inputs(names, flags, hide_deal=False, whole=True), names, _solve, flags)


@click.command()
@options.seconds()
@options.rules
@options.picture
@options.output
@click.pass_context
def demo(context: click.Context, /, **flags: Any) -> None:
    terminal.say(words("terminal.demo"))
    terminal.say()
    context.invoke(hint, names=(str(SAMPLE),), down=(), correct=(), **flags)


def _answer_each(each: Iterable[Input], names: Sequence[str], answer: Answer, flags: Flags) -> None:
    count = len(names) + (flags.get("deal") is not None)
    if not count:
        raise options.BadFlag("Give a photo, a position file, some cards, - or --deal N.")
    if flags["picture"] and count > 1:
        raise options.BadFlag("--picture takes one photo at a time.")
    options.refuse_to_overwrite(flags["picture"], *names)
    options.house_rules(flags)  # a clash among them is no fault of one input
    failed = False
    for name, opened in each:
        if count > 1 or "-" in names:
            terminal.say()
            terminal.say(name, bold=True)
        try:
            with minding_memory():
                subject = opened()
                with deck_letters(subject.sight.letters if isinstance(subject, Photo) else {}):
                    json_lines.write({"input": name} | answer(subject, flags))
        except KabalError as error:
            terminal.fail(error, input=name)
            failed = True
    click.get_current_context().exit(int(failed))


def _present(subject: Subject, flags: Flags, hint: hints.Hint | None = None) -> None:
    if isinstance(subject, Photo):
        terminal.draw_reading(subject.reading)
        terminal.say_how_to_answer(subject.reading)
    else:
        terminal.draw_table(subject)
    if hint:
        terminal.say_hint(hint, is_sure=not isinstance(subject, Photo) or subject.reading.sure)
        terminal.offer_to_play_on(hint)
    if isinstance(subject, Photo) and flags["picture"]:
        from kabal.overlay import annotated, caption
        from kabal_vision.frames.pictures import save_picture

        reading = subject.reading
        text = caption(hint, reading.problems + reading.doubts)
        text = text or words("terminal.cards_read", count=len(reading.cards))
        save_picture(annotated(subject.picture, subject.sight, hint, text), flags["picture"])


def _read(photo: Photo, flags: Flags) -> Json:
    _present(photo, flags)
    return json_lines.reading(photo.reading)


def _show(subject: Subject, flags: Flags) -> Json:
    if (flags["text"] or flags["board"]) and not flags["as_json"]:
        table = _checked(subject, flags) if isinstance(subject, Photo) else subject
        output.echo((to_board if flags["board"] else to_text)(table).removesuffix("\n"))
        return {}
    _present(subject, flags)
    if isinstance(subject, Photo):
        return _about_photo(subject)
    problems = list(map(note, broken_rules(subject)))
    terminal.say_notes(problems, ())
    line = {"position": to_json(subject), "problems": list(map(json_lines.note, problems))}
    return line | _assumed(subject)


def _checked(subject: Subject, flags: Flags) -> Table:
    if not isinstance(subject, Photo):
        return checked(subject)
    try:
        return table_of(subject.reading.position)
    except KabalError:
        _present(subject, flags)
        if flags["as_json"]:
            raise
        raise KabalError("There is no answer until that is put right.") from None


def _about_photo(subject: Subject) -> Json:
    if not isinstance(subject, Photo):
        return {}
    table = subject.reading._table
    return {"position": table and to_json(table)} | json_lines.notes(subject.reading)


def _assumed(table: Table) -> Json:
    return {"assumed": [*table.assumed, "game"] if table.is_game_assumed else table.assumed}


def _hint(subject: Subject, flags: Flags) -> Json:
    table = _checked(subject, flags)
    wishes = {name: flags[name] for name in ("style", "aim", "consider")}
    hint = hints.hint(public(table), flags["seconds"], **wishes)
    _present(subject, flags, hint)
    return asdict(hint) | _assumed(table) | _about_photo(subject)


def _solve(subject: Subject, flags: Flags) -> Json:
    table = _checked(subject, flags)
    is_deck = isinstance(subject, Photo) and subject.reading.layout == SPREAD
    if isinstance(subject, Photo) and subject.reading.order and (any(table.stock) or is_deck):
        found = _solve_spread(subject, table, subject.reading.order, flags)
    else:
        limits = {"shorten": flags["shorten"], "memory": flags["memory"]}
        verdict = verdicts.solve(public(table), flags["seconds"], **limits)
        if flags["picture"] or not flags["as_json"]:  # or it is laid out for nobody
            _present(subject, flags)
            terminal.say_verdict(verdict)
        found = vars(verdict)
    return found | _assumed(table) | _about_photo(subject)


def _solve_spread(photo: Photo, table: Table, order: Sequence[Card], flags: Flags) -> Json:
    """The line's own verdict is that of the first game."""
    given, deals = options.house_rules(flags), [table]
    if photo.reading.layout == SPREAD and "game" not in given:
        for rules in (GAMES[name] for name in SOLVERS if name != table.game.name):
            if len(rules.game.pack) == len(order):
                deals.append(replace(laid_out(order, rules.of(given)), assumed=table.assumed))
    _present(photo, flags)
    budget, games = Budget(flags["seconds"], flags["memory"] * MEGABYTE), []
    for deal in deals:
        games.append(deck_verdict(deal, order, budget))
        terminal.say_deck_verdict(games[-1])
    if len(games) == 1:
        terminal.say_steps(games[0].verdict.steps)
    spread = {"order": list(map(str, order)), "games": list(map(json_lines.deck_verdict, games))}
    return vars(games[0].verdict) | spread
