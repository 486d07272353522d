"""The commands that answer for one photo or position at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from kabal import hints, verdicts
from kabal.cli import json_lines, options, terminal
from kabal.cli.inputs import Input, Photo, inputs, open_photo
from kabal.cli.options import Flags
from kabal.decks import deck_verdict
from kabal.position_types import table_of
from kabal.positions import checked
from kabal.reading import SPREAD, note
from kabal.wording.language import words
from kabal_engine.budget import MEGABYTE, Budget
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.formats import to_json, to_text
from kabal_engine.legacy import GAMES, AnyPosition, AnyTable, game_of
from kabal_engine.notation import Json

SAMPLE = Path(__file__).parent.parent / "sample.jpg"

# Speaks to a person if the flags ask for that, and gives the line for a program.
Answer = Callable[[Any, Flags], Json]


@click.command()
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@options.rules
@options.overrides
@options.picture
@options.output
def read(photos: tuple[str, ...], **flags: Any) -> None:
    """Say which cards lie on the table, and where."""
    _answer_each(
        [(name, partial(open_photo, name, flags)) for name in photos], photos, _read, flags
    )


@click.command()
@click.argument("names", nargs=-1, metavar="INPUT...")
@options.deal
@options.rules
@options.overrides
@options.picture
@click.option("--text", is_flag=True, help="Write the form in which positions are typed.")
@options.output
def show(names: tuple[str, ...], **flags: Any) -> None:
    """Show the position as it is understood.

    An INPUT is a photo, a position file, or - for JSON lines on standard input.
    """
    _answer_each(inputs(names, flags, hide_deal=False, whole=False), names, _show, flags)


@click.command()
@click.argument("names", nargs=-1, metavar="INPUT...")
@options.deal
@options.seconds("The most time to think.")
@options.rules
@options.overrides
@options.picture
@options.output
def hint(names: tuple[str, ...], **flags: Any) -> None:
    """Suggest the next move.

    An INPUT is a photo, a position file, or - for JSON lines on standard input.
    """
    terminal.announce_compiling()
    _answer_each(inputs(names, flags, hide_deal=True, whole=True), names, _hint, flags)


@click.command()
@click.argument("names", nargs=-1, metavar="INPUT...")
@options.deal
@options.seconds("The time to search.")
@click.option("--shorten/--no-shorten", default=True, help="Whether to look for a short line.")
@options.memory
@options.rules
@options.overrides
@options.picture
@options.output
def solve(names: tuple[str, ...], **flags: Any) -> None:
    """Say whether it can be won, and how.

    An INPUT is a photo, a position file, or - for JSON lines on standard input.
    """
    terminal.announce_compiling()
    _answer_each(inputs(names, flags, hide_deal=False, whole=True), names, _solve, flags)


@click.command()
@options.seconds("The most time to think.")
@options.rules
@options.picture
@options.output
@click.pass_context
def demo(context: click.Context, /, **flags: Any) -> None:
    """Try it on a rendered sample, with no camera or cards."""
    if not flags["as_json"]:
        terminal.say(words("terminal.demo"))
        click.echo()
    no_overrides = dict.fromkeys(("deal", "down", "stock", "pass_number", "correct"))
    context.invoke(hint, names=(str(SAMPLE),), **flags, **no_overrides)


def _answer_each(each: Iterable[Input], names: Sequence[str], answer: Answer, flags: Flags) -> None:
    count = len(names) + (flags.get("deal") is not None)
    if not count:
        raise click.UsageError("Give a photo, a position file, - or --deal N.")
    if flags["picture"] and count > 1:
        raise click.UsageError("--picture takes one photo at a time.")
    options.refuse_to_overwrite(flags["picture"], *names)
    failed = False
    for name, opened in each:
        if not flags["as_json"] and (count > 1 or "-" in names):
            click.echo()
            terminal.say(name, bold=True)
        try:
            line = answer(opened(), flags)
        except KabalError as error:
            line, failed = {"error": str(error)}, True
        if flags["as_json"]:
            json_lines.write({"input": name} | line)
        elif "error" in line:
            terminal.say(words("terminal.error", text=line["error"]), err=True)
    click.get_current_context().exit(int(failed))


def _present(photo: Photo, flags: Flags, hint: hints.Hint | None = None) -> None:
    if not flags["as_json"]:
        terminal.draw_reading(photo.reading)
        terminal.say_how_to_answer(photo.reading)
        if hint:
            terminal.say_hint(hint, is_sure=photo.reading.sure)
    if flags["picture"]:
        from kabal.overlay import annotated, caption
        from kabal_vision.frames.pictures import save_picture

        drawn = annotated(
            photo.picture,
            photo.sight,
            hint,
            caption(hint, photo.reading.problems + photo.reading.doubts)
            or words("terminal.cards_read", count=len(photo.reading.cards)),
        )
        save_picture(drawn, flags["picture"])


def _read(photo: Photo, flags: Flags) -> Json:
    _present(photo, flags)
    return json_lines.reading(photo.reading)


def _show(subject: Photo | AnyTable, flags: Flags) -> Json:
    if flags["text"] and not flags["as_json"]:
        click.echo(
            to_text(_position(subject, flags) if isinstance(subject, Photo) else subject), nl=False
        )
        return {}
    if isinstance(subject, Photo):
        line = _read(subject, flags)
        table = subject.reading._table
        line["position"] = table and to_json(table)
        return {key: line[key] for key in ("position", "doubts", "problems", "sure")}
    problems = [note(problem) for problem in game_of(subject).broken_rules(subject)]
    if not flags["as_json"]:
        terminal.draw_table(subject)
        terminal.say_notes(problems, ())
    return {"position": to_json(subject), "problems": list(map(json_lines.note, problems))}


def _position(subject: Photo | AnyTable, flags: Flags) -> AnyPosition:
    try:
        return (
            table_of(subject.reading.position) if isinstance(subject, Photo) else checked(subject)
        )
    except KabalError:
        if isinstance(subject, Photo):
            _present(subject, flags)
            if not flags["as_json"]:
                raise KabalError(words("terminal.put_right")) from None
        raise


def _about_photo(subject: Photo | AnyTable) -> Json:
    if not isinstance(subject, Photo):
        return {}
    return {"position": to_json(table_of(subject.reading.position))} | json_lines.notes(
        subject.reading
    )


def _hint(subject: Photo | AnyTable, flags: Flags) -> Json:
    hint = hints.hint(_position(subject, flags), flags["seconds"])
    if isinstance(subject, Photo):
        _present(subject, flags, hint)
    elif not flags["as_json"]:
        terminal.draw_table(subject)
        terminal.say_hint(hint)
    return asdict(hint) | _about_photo(subject)


def _solve(subject: Photo | AnyTable, flags: Flags) -> Json:
    position = _position(subject, flags)
    if isinstance(subject, Photo) and any(position.stock) and subject.reading.order:
        return _solve_spread(subject, position, subject.reading.order, flags)
    verdict = verdicts.solve(
        position, flags["seconds"], shorten=flags["shorten"], memory=flags["memory"]
    )
    if isinstance(subject, Photo):
        _present(subject, flags)
    elif not flags["as_json"]:
        terminal.draw_table(subject)
    if not flags["as_json"]:
        terminal.say_verdict(verdict)
    return vars(verdict) | {"assumed": position.assumed} | _about_photo(subject)


def _solve_spread(photo: Photo, position: AnyPosition, order: Sequence[Card], flags: Flags) -> Json:
    """The line's own verdict is that of the first game."""
    is_dealt = photo.reading.layout != SPREAD
    budget, deals = Budget(flags["seconds"], flags["memory"] * MEGABYTE), [position]
    for game in GAMES.values() if not (is_dealt or flags["game"]) else ():
        if game is not game_of(position):
            table = game.laid_out(list(order), options.chosen_rules(flags | {"game": game.name}))
            deals.append(game.checked(replace(table, assumed=position.assumed)))
    _present(photo, flags)
    games = []
    for deal in deals:
        games.append(deck_verdict(deal, order, budget))
        if not flags["as_json"]:
            terminal.say_deck_verdict(games[-1])
            terminal.say_steps(games[-1].verdict.steps * (len(deals) == 1))
    spread = {"order": list(map(str, order)), "games": list(map(json_lines.deck_verdict, games))}
    return vars(games[0].verdict) | {"assumed": position.assumed} | _about_photo(photo) | spread
