"""The commands that answer for one photo or position at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from kabal.api import hints, verdicts
from kabal.api.photos import SPREAD, note
from kabal.api.position_types import AnyPosition, public, table_of
from kabal.api.positions import checked
from kabal.api.verdicts import worded_verdict
from kabal.cli import json_lines, options, output, rule_flags, terminal
from kabal.cli.inputs import Input, InputFlags, PhotoInput, inputs, merge_cards, open_photo
from kabal.wording.language import N_, gettext, ngettext
from kabal.wording.phrases import deck_letters
from kabal_engine.analysis.deck_verdicts import deck_verdict
from kabal_engine.errors import KabalError
from kabal_engine.formats import to_board, to_json, to_text
from kabal_engine.formats.notation import Json
from kabal_engine.machine import minding_memory
from kabal_engine.observation.observations import Told
from kabal_engine.rules.cards import Card
from kabal_engine.rules.deals import laid_out
from kabal_engine.rules.games import COMMON_GAMES
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.table import Table
from kabal_engine.rules.validity import broken_rules
from kabal_engine.search.answers import HintAim, HintStyle
from kabal_engine.search.budget import MEGABYTE, Budget

SAMPLE = Path(__file__).with_name("sample.jpg")

Subject = PhotoInput | Table
# Prints the answer for a person, and returns its line of JSON.
Answer = Callable[[Any, InputFlags], Json]
Advisor = Callable[[AnyPosition], hints.Hint]

_input_arguments = options.flag_list(
    click.argument("names", nargs=-1, metavar="INPUT...", callback=merge_cards), options.deal
)
_input_flags = options.flag_list(rule_flags.rules, options.told, options.picture, options.output)


@click.command(help=N_("Say which cards lie on the table, and where."))
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@_input_flags
def read(
    photos: tuple[str, ...], overrides: RuleOverrides, told: Told, picture: Path | None
) -> None:
    flags = InputFlags(overrides, told, picture)
    each = [(name, partial(open_photo, name, flags)) for name in photos]
    _answer_each(each, photos, None, _read, flags)


@click.command(
    help=N_(
        "Show the position as it is understood.\n\n"
        "An INPUT is a photo, a position file, the face-up cards of a fresh deal, or - for one "
        "position per line on standard input."
    )
)
@_input_arguments
@click.option("--text", is_flag=True, help=N_("Write the form in which positions are typed."))
@click.option("--board", is_flag=True, help=N_("Write the board as PySol and fc-solve read it."))
@_input_flags
def show(
    names: Sequence[str],
    deal: int | None,
    text: bool,
    board: bool,
    overrides: RuleOverrides,
    told: Told,
    picture: Path | None,
) -> None:
    flags = InputFlags(overrides, told, picture)
    form = to_board if board else to_text if text else None
    each = inputs(names, deal, flags, hide_deal=False, whole=False)
    _answer_each(each, names, deal, partial(_show, form=form), flags)


@click.command(
    help=N_(
        "Suggest the next move.\n\n"
        "An INPUT is a photo, a position file, the face-up cards of a fresh deal, or - for one "
        "position per line on standard input."
    )
)
@_input_arguments
@options.style(HintStyle.STRONGEST)
@options.aim
@options.consider
@click.option("--verbose", is_flag=True, help=N_("Give each move of a run that is carried over."))
@options.seconds()
@_input_flags
def hint(
    names: Sequence[str],
    deal: int | None,
    style: HintStyle,
    aim: HintAim,
    consider: str | None,
    verbose: bool,
    seconds: float,
    overrides: RuleOverrides,
    told: Told,
    picture: Path | None,
) -> None:
    def advise(position: AnyPosition) -> hints.Hint:
        return hints.hint(position, seconds=seconds, style=style, aim=aim, consider=consider)

    _hint_each(names, deal, advise, InputFlags(overrides, told, picture), verbose=verbose)


@click.command(
    help=N_(
        "Say whether it can be won, and how.\n\n"
        "An INPUT is a photo, a position file, the face-up cards of a fresh deal, or - for one "
        "position per line on standard input."
    )
)
@_input_arguments
@options.seconds()
@click.option("--shorten/--no-shorten", default=True, help=N_("Whether to look for a short line."))
@options.memory
@_input_flags
def solve(
    names: Sequence[str],
    deal: int | None,
    seconds: float,
    shorten: bool,
    memory: int,
    overrides: RuleOverrides,
    told: Told,
    picture: Path | None,
) -> None:
    flags = InputFlags(overrides, told, picture)
    terminal.announce_compilation()
    each = inputs(names, deal, flags, hide_deal=False, whole=True)
    answer = partial(_solve, seconds=seconds, shorten=shorten, memory=memory)
    _answer_each(each, names, deal, answer, flags)


@click.command(help=N_("Try it on a rendered sample, with no camera or cards."))
@options.seconds()
@rule_flags.rules
@options.picture
@options.output
def demo(seconds: float, overrides: RuleOverrides, picture: Path | None) -> None:
    terminal.say(gettext("Reading a rendered picture of a game."))
    terminal.say()
    flags = InputFlags(overrides, Told(), picture)
    _hint_each([str(SAMPLE)], None, partial(hints.hint, seconds=seconds), flags)


def _hint_each(
    names: Sequence[str],
    deal: int | None,
    advise: Advisor,
    flags: InputFlags,
    *,
    verbose: bool = False,
) -> None:
    terminal.announce_compilation()
    each = inputs(names, deal, flags, hide_deal=True, whole=True)
    _answer_each(each, names, deal, partial(_hint, advise=advise, verbose=verbose), flags)


def _answer_each(
    each: Iterable[Input], names: Sequence[str], deal: int | None, answer: Answer, flags: InputFlags
) -> None:
    count = len(names) + (deal is not None)
    if not count:
        raise options.BadFlag("Give a photo, a position file, some cards, - or --deal N.")
    if flags.picture and count > 1:
        raise options.BadFlag("--picture takes one photo at a time.")
    options.refuse_to_overwrite(flags.picture, *names)
    failed = False
    for name, opened in each:
        if count > 1 or "-" in names:
            terminal.say()
            terminal.say(name, bold=True)
        try:
            with minding_memory():
                subject = opened()
                line = {"input": name} | _unused_flags(subject, flags.overrides)
                with deck_letters(subject.sight.letters if isinstance(subject, PhotoInput) else {}):
                    json_lines.write(line | answer(subject, flags))
        except KabalError as error:
            terminal.fail(error, input=name)
            failed = True
    click.get_current_context().exit(int(failed))


def _unused_flags(subject: Subject, overrides: RuleOverrides) -> Json:
    """A spread deck gets an answer for every game, so no flag is unused there."""
    if isinstance(subject, PhotoInput) and subject.reading.layout == SPREAD:
        return {}
    table = subject.reading._table if isinstance(subject, PhotoInput) else subject
    unused = table and rule_flags.warn_of_unused(overrides, table.rules)
    return {"unused_flags": unused} if unused else {}


def _present(
    subject: Subject, flags: InputFlags, hint: hints.Hint | None = None, *, verbose: bool = False
) -> None:
    if isinstance(subject, PhotoInput):
        terminal.draw_reading(subject.reading)
        terminal.say_how_to_answer(subject.reading)
    else:
        terminal.draw_table(subject)
    if hint:
        is_sure = not isinstance(subject, PhotoInput) or subject.reading.sure
        terminal.say_hint(hint, is_sure=is_sure, with_details=verbose)
        terminal.offer_to_play_on(hint)
    if isinstance(subject, PhotoInput) and flags.picture:
        from kabal.cli.overlay import annotated, caption
        from kabal_vision.frames.pictures import save_picture

        reading = subject.reading
        text = caption(hint, reading.problems + reading.doubts)
        text = text or ngettext(
            "One card was read.", "{count} cards were read.", len(reading.cards)
        ).format(count=len(reading.cards))
        save_picture(annotated(subject.picture, subject.sight, hint, text), flags.picture)


def _read(photo: PhotoInput, flags: InputFlags) -> Json:
    _present(photo, flags)
    return json_lines.reading(photo.reading)


def _show(subject: Subject, flags: InputFlags, form: Callable[[Table], str] | None) -> Json:
    if form and not output.is_json():
        table = _checked(subject, flags) if isinstance(subject, PhotoInput) else subject
        output.echo(form(table).removesuffix("\n"))
        return {}
    _present(subject, flags)
    if isinstance(subject, PhotoInput):
        return _about_photo(subject)
    problems = list(map(note, broken_rules(subject)))
    terminal.say_notes(problems, ())
    line = {"position": to_json(subject), "problems": list(map(json_lines.note, problems))}
    return line | _assumed(subject)


def _checked(subject: Subject, flags: InputFlags) -> Table:
    if not isinstance(subject, PhotoInput):
        return checked(subject)
    try:
        return table_of(subject.reading.position)
    except KabalError:
        _present(subject, flags)
        if output.is_json():
            raise
        raise KabalError("There is no answer until that is put right.") from None


def _about_photo(subject: Subject) -> Json:
    if not isinstance(subject, PhotoInput):
        return {}
    table = subject.reading._table
    return {"position": table and to_json(table)} | json_lines.notes(subject.reading)


def _assumed(table: Table) -> Json:
    return {"assumed": [*table.assumed, "game"] if table.is_game_assumed else table.assumed}


def _hint(subject: Subject, flags: InputFlags, advise: Advisor, verbose: bool) -> Json:
    table = _checked(subject, flags)
    hint = advise(public(table))
    _present(subject, flags, hint, verbose=verbose)
    return asdict(hint) | _assumed(table) | _about_photo(subject)


def _solve(subject: Subject, flags: InputFlags, seconds: float, shorten: bool, memory: int) -> Json:
    table = _checked(subject, flags)
    is_deck = isinstance(subject, PhotoInput) and subject.reading.layout == SPREAD
    if isinstance(subject, PhotoInput) and subject.reading.order and (any(table.stock) or is_deck):
        budget = Budget(seconds, memory * MEGABYTE)
        found = _solve_spread(subject, table, subject.reading.order, flags, budget)
    else:
        verdict = verdicts.solve(public(table), seconds, shorten=shorten, memory=memory)
        if flags.picture or not output.is_json():  # with --json, drawing it would be wasted
            _present(subject, flags)
            terminal.say_verdict(verdict)
        found = vars(verdict)
    return found | _assumed(table) | _about_photo(subject)


def _solve_spread(
    photo: PhotoInput, table: Table, order: Sequence[Card], flags: InputFlags, budget: Budget
) -> Json:
    """Solves each common game that the spread can deal. The first also leads the JSON line."""
    deals = [table]
    if photo.reading.layout == SPREAD and not flags.overrides.game:
        for rules in (
            flags.overrides.rules_for(name) for name in COMMON_GAMES if name != table.game.name
        ):
            if len(rules.game.pack) == len(order):
                deals.append(replace(laid_out(order, rules), assumed=table.assumed))
    _present(photo, flags)
    games = []
    for deal in deals:
        games.append(deck_verdict(deal, order, budget))
        terminal.say_deck_verdict(games[-1])
    first = worded_verdict(games[0].position, games[0].found)
    if len(games) == 1:
        terminal.say_steps(first.steps, first.moves)
    spread = {"order": list(map(str, order)), "games": list(map(json_lines.deck_verdict, games))}
    return vars(first) | spread
