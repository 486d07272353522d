"""The flags that the commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from kabal.wording.language import codes, nearest, of_system, speaking
from kabal_engine.budget import LEAST_MEMORY, MEGABYTE, USUAL_MEMORY
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.legacy import GAMES, KLONDIKE, AnyRules, game_named

Command = TypeVar("Command", bound=Callable[..., Any])
Flags = dict[str, Any]


def _parsed(
    parse: Callable[[str], object],
) -> Callable[[click.Context, click.Parameter, Any], object]:
    def callback(_context: click.Context, _flag: click.Parameter, text: Any) -> object:
        if text in (None, ()):
            return None
        try:
            return parse(",".join(text) if isinstance(text, tuple) else text)
        except KabalError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def _passes(text: str) -> int | str:
    if text.lower() == "unlimited":
        return "unlimited"
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        raise KabalError("give a number from 1 to 999999999, or unlimited.")
    return int(text)


def _seconds(text: str) -> float:
    is_number = re.fullmatch(r"[0-9]{0,9}[.,]?[0-9]{1,20}(e-?[0-9]{1,2})?", text)
    if not is_number or not float(text.replace(",", ".")):
        raise KabalError("give a plain number of seconds above 0, such as 0.5.")
    return float(text.replace(",", "."))


def _pairs(text: str, example: str) -> list[tuple[str, str]]:
    parts = re.split(r"[,; ]+", re.sub(r" *= *", "=", text).strip(",; "))
    if not all(re.fullmatch(r"[^=]+=[^=]+", part) for part in parts):
        raise KabalError(f"write it as {example}.")
    return [(part.split("=")[0], part.split("=")[1]) for part in parts]


def _down(text: str) -> dict[int, int]:
    example = "COLUMN=COUNT, such as 3=2,7=5"
    pairs = _pairs(text, example)
    if not all(re.fullmatch(r"[0-9]{1,3}", number) for pair in pairs for number in pair):
        raise KabalError(f"write it as {example}.")
    return {int(column): int(count) for column, count in pairs}


def _corrections(text: str) -> dict[Card, Card]:
    pairs = _pairs(text, "READ=REAL, such as 6H=8H")
    return {Card.parse(read): Card.parse(real) for read, real in pairs}


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _speak(context: click.Context, _flag: click.Parameter, wish: str | None) -> None:
    """Before the command or after it. Left out in both places, it is the system's."""
    code = nearest([wish]) if wish else None
    if wish is not None and not code:
        raise click.BadParameter(f"Kabal speaks {', '.join(codes())}.")
    if code or not context.parent:
        context.with_resource(speaking(code or of_system()))


language = click.option(
    "--language",
    callback=_speak,
    expose_value=False,
    is_eager=True,
    metavar="CODE",
    help="Such as en, nb or da.  [default: the system's]",
)
output = _together(
    click.option("--json", "as_json", is_flag=True, help="Write one JSON object per line."),
    language,
)
picture = click.option(
    "--picture",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.png",
    help="Draw the cards found, and any move, on the photo.",
)
deal = click.option(
    "--deal", type=click.IntRange(0), metavar="N", help="Use numbered deal N as an input."
)
memory = click.option(
    "--memory",
    type=click.IntRange(LEAST_MEMORY // MEGABYTE),
    default=USUAL_MEMORY // MEGABYTE,
    show_default=True,
    metavar="MB",
    help="The most that the search may hold.",
)
rules = _together(
    click.option(
        "--game",
        callback=_parsed(lambda text: game_named(text).name),
        metavar="|".join(GAMES),
        help="The game.  [default: what the input shows, or klondike]",
    ),
    click.option(
        "--draw", type=click.Choice([1, 3]), help="Klondike: cards turned at a time.  [default: 1]"
    ),
    click.option(
        "--passes",
        callback=_parsed(_passes),
        metavar="N|unlimited",
        help="Times through the stock.  [default: unlimited, and in Pyramid 1]",
    ),
    click.option(
        "--take-back/--no-take-back",
        default=None,
        help="Klondike: whether a foundation card may return to a column.  [default: no]",
    ),
    click.option(
        "--table-first/--no-table-first",
        default=None,
        help="Pyramid: whether the stock waits while the table has a move.  [default: yes]",
    ),
    click.option(
        "--must-match/--no-must-match",
        default=None,
        help="Pyramid: whether turning stops at a match.  [default: yes]",
    ),
)
overrides = _together(
    click.option(
        "--down",
        multiple=True,
        callback=_parsed(_down),
        metavar="COLUMN=COUNT",
        help="Face-down cards in a photo's columns, such as 3=2,7=5.",
    ),
    click.option("--stock", type=int, metavar="N", help="Cards left in a photo's stock."),
    click.option(
        "--pass",
        "pass_number",
        type=click.IntRange(1),
        metavar="N",
        help="The pass under way in a photo.",
    ),
    click.option(
        "--correct",
        multiple=True,
        callback=_parsed(_corrections),
        metavar="READ=REAL",
        help="What a card in a photo really is, such as 6H=8H.",
    ),
)


def seconds(
    purpose: str, flag: str = "--seconds", default: str = "1"
) -> Callable[[Command], Command]:
    return click.option(
        flag,
        callback=_parsed(_seconds),
        default=default,
        show_default=True,
        metavar="S",
        help=purpose,
    )


def house_rules(flags: Flags) -> Flags:
    """Only the game and rules that were given, since they override what an input says."""
    names = "game", "draw", "passes", "take_back", "table_first", "must_match"
    given = {name: flags[name] for name in names if flags[name] is not None}
    return given | {"passes": None} if given.get("passes") == "unlimited" else given


def chosen_rules(flags: Flags) -> AnyRules:
    """For an input that says nothing of its own. The other game's rules do nothing."""
    game = game_named(flags["game"] or KLONDIKE.name)
    rules: AnyRules = game.rules(**game.own_rules(house_rules(flags)))
    return rules


def refuse_to_overwrite(picture: Path | None, *sources: str) -> None:
    """--picture must not replace a photo that is being read, alone or as one of a folder."""
    if picture and picture.exists():
        for source in map(Path, sources):
            if source.exists() and (source.samefile(picture) or source.samefile(picture.parent)):
                raise click.UsageError("--picture would overwrite a photo. Give it another name.")
