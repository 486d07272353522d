"""The flags that choose a game and its house rules. They follow from the games' descriptions."""

import re
from contextlib import suppress
from functools import partial

import click

from kabal.cli.flag_types import ParsedText
from kabal.cli.options import BadFlag, Decorator, flag_group
from kabal.wording.language import N_, gettext
from kabal.wording.phrases import game_name, listed
from kabal_engine.errors import KabalError
from kabal_engine.rules.description import UNLIMITED, HouseRule, Rules
from kabal_engine.rules.games import GAMES, rules_type
from kabal_engine.rules.overrides import RuleOverrides

_WARNED = "kabal.warned"  # in click's `meta`: the games whose unused flags have been named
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
RULE_HELP = {
    "draw": N_("Cards turned at a time."),
    "passes": N_("Times through the stock."),
    "take_back": N_("Whether a foundation card may return to a column."),
    "any_in_gap": N_("Whether any card may fill an empty column."),
    "table_first": N_("Whether the stock waits while the table has a move."),
    "must_match": N_("Whether turning stops at a match."),
    "covering_pair": N_("Whether a card may pair with one that it alone covers."),
    "open_stock": N_("Whether the stock's next card lies face up, and plays."),
    "wrap": N_("Whether king and ace are neighbours."),
    "cells": N_("Free cells."),
    "suits": N_("With 2, a colour counts as one suit. With 1, suits do not count."),
    "deal_on_empty": N_("Whether the stock may be dealt while a column is empty."),
}


def _preset(text: str) -> str:
    if (name := re.sub("[ -]", "_", text.strip().lower())) not in PRESETS:
        raise KabalError("give one of {choices}.", choices=", ".join(map(_dashed, PRESETS)))
    return name


def _rule_value(name: str, text: str) -> int | str:
    """A number, or UNLIMITED. The game is not known yet, so any game's choices are taken."""
    value: int | str = text.strip().lower()
    with suppress(ValueError):
        value = int(text)
    for rule in RULES[name].values():
        try:
            rule.check(None if value == UNLIMITED and rule.is_open else value)
            return value
        except KabalError as error:
            refusal = error
    raise refusal


def _dashed(name: str) -> str:
    return name.replace("_", "-")


def _rule_flag(name: str) -> Decorator:
    flag, rules, help = _dashed(name), list(RULES[name].values()), RULE_HELP.get(name)
    if rules[0].is_switch:
        return click.option(f"--{flag}/--no-{flag}", default=None, help=help)
    choices = dict.fromkeys(str(choice) for rule in rules for choice in rule.choices)
    metavar = f"N|{UNLIMITED}" if rules[0].is_open else "|".join(choices)
    return click.option(
        f"--{flag}", type=ParsedText(partial(_rule_value, name), metavar), help=help
    )


def choices_text(flag: str) -> str:
    """The end of a flag's help: a house rule's default in each game, or each game's presets."""
    spelled = {"True": gettext("yes"), "False": gettext("no"), "None": UNLIMITED}
    defaults = {game: str(rule.default) for game, rule in RULES.get(flag, {}).items()}
    by_game = {game: spelled.get(default, default) for game, default in defaults.items()}
    if flag == "preset":
        by_game = {game: ", ".join(map(_dashed, rules.presets)) for game, rules in GAMES.items()}
    parts = [f"{game_name(game)}: {text}" for game, text in by_game.items() if text]
    return f"  [{'; '.join(parts)}]" if parts else ""


def _overrides(game: str | None, preset: str | None, **values: int | str | None) -> RuleOverrides:
    """A preset that only one game has names that game."""
    if preset:
        games = PRESETS[preset]
        if game and game not in games:
            raise BadFlag(
                "{game} has no preset {preset}.", game=game_name(game), preset=_dashed(preset)
            )
        game = games[0] if len(games) == 1 else game
    # None is a flag that was left out, while among the rules it means no limit.
    given = {
        name: None if isinstance(value, str) else value
        for name, value in values.items()
        if value is not None
    }
    return RuleOverrides(game, preset, given)


rules = flag_group(
    "overrides",
    _overrides,
    click.option(
        "--game",
        type=ParsedText(lambda text: rules_type(text).game.name, "|".join(GAMES)),
        help=N_(
            "The game. If left out, it is the one that the input shows, the only one with the "
            "rule flags given, or the first of these."
        ),
    ),
    click.option(
        "--preset",
        type=ParsedText(_preset, "NAME"),
        help=N_(
            "A set of house rules, which the flags below can change. Their defaults are in "
            "brackets."
        ),
    ),
    *map(_rule_flag, RULES),
)


def warn_of_unused(overrides: RuleOverrides, rules: Rules) -> list[str]:
    """Returns the flags that this game lacks. They only warn, as other inputs may use them."""
    game, meta = rules.game.name, click.get_current_context().meta
    flags = [f"--{_dashed(name)}" for name in overrides.unused_in(game)]
    if flags and game not in meta.setdefault(_WARNED, set()):
        meta[_WARNED].add(game)
        text = gettext(
            "Warning: {game} has no use for {flags}, so that changes nothing here."
        ).format(game=game_name(game), flags=listed(flags, "or"))
        click.echo(text, err=True)
    return flags


def rules_of_a_deal(overrides: RuleOverrides) -> Rules:
    rules = overrides.rules_for()
    warn_of_unused(overrides, rules)
    return rules
