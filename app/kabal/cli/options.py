"""The flags that the commands share."""

import ipaddress
import math
import re
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from functools import partial, reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from kabal.cli.output import AS_JSON, write
from kabal.wording.language import codes, error_text, nearest, words
from kabal.wording.phrases import game_name
from kabal_engine.answers import HintAim, HintStyle
from kabal_engine.budget import LEAST_MEMORY, MEGABYTE, USUAL_MEMORY
from kabal_engine.cards import Card
from kabal_engine.description import UNLIMITED, HouseRule, Rules
from kabal_engine.errors import KabalError
from kabal_engine.games import GAMES, rules_from, rules_type
from kabal_engine.moves import parse_move

Command = TypeVar("Command", bound=Callable[..., Any])
Flags = dict[str, Any]

# A longer time than a thread can wait for is no different from this one.
MOST_SECONDS = 10**6
# Each house rule, as each game that has it declares it.
RULES: dict[str, dict[str, HouseRule]] = {}
for _game, _rules in GAMES.items():
    for _rule in _rules.declared():
        RULES.setdefault(_rule.name, {})[_game] = _rule
PRESETS = {
    preset: [game for game, rules in GAMES.items() if preset in rules.presets]
    for rules in GAMES.values()
    for preset in rules.presets
}


class BadFlag(KabalError):
    """Ends the command with the exit status of a wrong flag."""


class Parsed(click.ParamType[Any]):
    name = "text"

    def __init__(self, parse: Callable[[str], object], metavar: str) -> None:
        self._parse, self.metavar = parse, metavar

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(str(value))
        except KabalError as error:
            self.fail(error_text(error), param, ctx)


def _integer(text: str) -> int | None:
    with suppress(ValueError):
        return int(text)
    if text.strip().isdecimal():
        raise KabalError("that number has too many digits.")
    return None


def _whole(text: str, least: int, most: float = math.inf) -> int:
    if (number := _integer(text)) is not None and least <= number <= most:
        return number
    if most < math.inf:
        raise KabalError("give a whole number from {least} to {most}.", least=least, most=most)
    raise KabalError("give a whole number from {least} up.", least=least)


def whole(least: int, most: float = math.inf, metavar: str = "N") -> Parsed:
    return Parsed(partial(_whole, least=least, most=most), metavar)


def _decimal(text: str) -> float:
    """NaN, which is in no range, for what is no number."""
    with suppress(ValueError):
        return float(text.replace(",", "."))
    return math.nan


def _seconds(text: str) -> float:
    if not 0 < _decimal(text) < math.inf:
        raise KabalError("give a plain number of seconds above 0, such as 0.5.")
    return min(_decimal(text), MOST_SECONDS)


def confidence(text: str) -> float:
    if not 50 <= _decimal(text) <= 99.99:
        raise KabalError("give a percentage from 50 to 99.99.")
    return _decimal(text)


def address(text: str) -> str:
    with suppress(ValueError):
        if not ipaddress.IPv4Address(text.strip()).is_unspecified:
            return text.strip()
    raise KabalError("give one of this computer's own addresses, such as 192.168.1.20.")


def _pairs(text: str, parse: Callable[[str], object], example: str) -> dict[object, object]:
    pairs = [p.split("=") for p in re.split("[,; ]+", re.sub(" *= *", "=", text).strip(",; "))]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise KabalError("write it as in {example}.", example=example)
    return {parse(left): parse(right) for left, right in pairs}


def _language(text: str) -> None:
    if not nearest([text]):
        raise KabalError("Kabal speaks {languages}.", languages=", ".join(codes()))


def _preset(text: str) -> str:
    if (name := re.sub("[ -]", "_", text.strip().lower())) not in PRESETS:
        raise KabalError("give one of {choices}.", choices=", ".join(map(_dashed, PRESETS)))
    return name


def _member(kind: type[StrEnum], text: str) -> StrEnum:
    with suppress(ValueError):
        return kind(text.strip().lower())
    raise KabalError("give one of {choices}.", choices=", ".join(kind))


def _rule_value(name: str, text: str) -> object:
    """One that some game allows."""
    value = text.strip().lower() if _integer(text) is None else int(text)
    for rule in RULES[name].values():
        try:
            rule.check(None if value == UNLIMITED and rule.is_open else value)
            return value
        except KabalError as error:
            refusal = error
    raise refusal


def _dashed(name: str) -> str:
    return name.replace("_", "-")


def _rule_flag(name: str) -> Callable[[Command], Command]:
    flag, rules = _dashed(name), list(RULES[name].values())
    if rules[0].is_switch:
        return click.option(f"--{flag}/--no-{flag}", default=None)
    choices = dict.fromkeys(str(choice) for rule in rules for choice in rule.choices)
    metavar = f"N|{UNLIMITED}" if rules[0].is_open else "|".join(choices)
    return click.option(f"--{flag}", type=Parsed(partial(_rule_value, name), metavar))


def choices_text(flag: str) -> str:
    """To follow a flag's help: a house rule's default in each game, or each game's presets."""
    spelled = {"True": words("help.yes"), "False": words("help.no"), "None": UNLIMITED}
    defaults = {game: str(rule.default) for game, rule in RULES.get(flag, {}).items()}
    by_game = {game: spelled.get(default, default) for game, default in defaults.items()}
    if flag == "preset":
        by_game = {game: ", ".join(map(_dashed, rules.presets)) for game, rules in GAMES.items()}
    parts = [f"{game_name(game)}: {text}" for game, text in by_game.items() if text]
    return f"  [{'; '.join(parts)}]" if parts else ""


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), options[::-1], command)


def _note_json(context: click.Context, _flag: click.Parameter, as_json: bool) -> bool:
    context.meta[AS_JSON] = as_json
    return as_json


def printing(*names: str, text: Callable[[click.Context], str]) -> click.Option:
    """A flag such as --help. Click's own would meet a full disk with a traceback."""

    def show(context: click.Context, _flag: click.Parameter, is_given: bool) -> None:
        if is_given:
            write(text(context))
            context.exit()

    return click.Option(names, is_flag=True, is_eager=True, expose_value=False, callback=show)


def with_default(flag: str, kind: Parsed, default: float) -> Callable[[Command], Command]:
    return click.option(flag, type=kind, default=str(default), show_default=True)


def seconds(flag: str = "--seconds", default: float = 1) -> Callable[[Command], Command]:
    return with_default(flag, Parsed(_seconds, "S"), default)


def one_of(flag: str, default: StrEnum) -> Callable[[Command], Command]:
    kind = Parsed(partial(_member, type(default)), "|".join(type(default)))
    return click.option(flag, type=kind, default=str(default), show_default=True)


style, aim = one_of("--style", HintStyle.STRONGEST), one_of("--aim", HintAim.WIN)
consider = click.option("--consider", type=Parsed(lambda text: str(parse_move(text)), "MOVE"))
language = click.option("--language", type=Parsed(_language, "|".join(codes())), expose_value=False)
output = together(click.option("--json", "as_json", is_flag=True, callback=_note_json), language)
picture = click.option(
    "--picture", type=click.Path(dir_okay=False, path_type=Path), metavar="OUT.png"
)
deal = click.option("--deal", type=whole(0))
memory = with_default(
    "--memory", whole(LEAST_MEMORY // MEGABYTE, metavar="MB"), USUAL_MEMORY // MEGABYTE
)
rules = together(
    click.option("--game", type=Parsed(lambda text: rules_type(text).game.name, "|".join(GAMES))),
    click.option("--preset", type=Parsed(_preset, "NAME")),
    *map(_rule_flag, RULES),
)
_counts = partial(_pairs, parse=partial(_whole, least=0, most=999), example="3=2,7=5")
_corrections = partial(_pairs, parse=Card.parse, example="6H=8H")
overrides = together(
    click.option("--down", multiple=True, type=Parsed(_counts, "COLUMN=COUNT")),
    click.option("--stock", type=whole(0)),
    click.option("--pass", "pass_number", type=whole(1)),
    click.option("--correct", multiple=True, type=Parsed(_corrections, "READ=REAL")),
)


def house_rules(flags: Flags) -> Flags:
    """Only the game and rules that were given, since they override what an input says."""
    given = {name: flags[name] for name in ("game", "preset", *RULES) if flags[name] is not None}
    games = PRESETS.get(flags["preset"], [])
    if len(games) == 1:
        given.setdefault("game", games[0])
    if games and given.get("game", games[0]) not in games:
        names = {"preset": _dashed(flags["preset"]), "game": game_name(given["game"])}
        raise BadFlag("{game} has no preset {preset}.", **names)
    return {name: None if value == UNLIMITED else value for name, value in given.items()}


def chosen_rules(flags: Flags) -> Rules:
    """For an input that says nothing of its own. The other games' rules do nothing."""
    return rules_from(house_rules(flags))


def refuse_to_overwrite(picture: Path | None, *sources: str) -> None:
    """--picture must not replace a photo that is being read, alone or as one of a folder."""
    for source in map(Path, sources):
        with suppress(OSError):  # one of the two is not there
            if picture and (picture.samefile(source) or picture.parent.samefile(source)):
                raise BadFlag("--picture would overwrite a photo. Give it another name.")
