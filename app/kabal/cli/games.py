"""The commands about saved games."""

from pathlib import Path
from typing import Any

import click

from kabal import reviews, saves
from kabal.cli import json_lines, options, terminal
from kabal.wording.language import words
from kabal.wording.phrases import game_name, rules_text
from kabal_engine.budget import MEGABYTE
from kabal_engine.errors import KabalError
from kabal_engine.formats import to_json


@click.command()
@options.output
def games(**flags: Any) -> None:
    files, failed = saves.game_files(), False
    for number, path in enumerate(files, 1):
        line: dict[str, Any] = {"number": number, "file": str(path)}
        try:
            game = saves.load_game(path)
        except KabalError as error:
            terminal.fail(error, **line)
            failed = True
            continue
        record, rules = game.record, game.record.position.rules
        if flags["as_json"]:
            line |= {"started": game.started.isoformat(), "game": record.game.name}
            line |= {"rules": rules.to_json(), "moves": record.move_count, "result": record.result}
            json_lines.write(line | {"position": to_json(record.position)})
        else:
            title = f"{game_name(record.game.name)} ({rules_text(rules)})"
            moves = words("results.moves", count=record.move_count)
            result = words(f"results.{record.result}")
            terminal.say(f"{number}. {game.started:%Y-%m-%d %H:%M}, {title}: {result}, {moves}")
    if not files and not flags["as_json"]:
        terminal.say(words("terminal.no_games"))
    click.get_current_context().exit(int(failed))


@click.command()
@click.argument("which", required=False, metavar="[GAME]")
@click.option("--hidden", multiple=True, metavar="CARDS|PHOTO")
@options.seconds(default=5)
@options.memory
@options.output
def review(which: str | None, **flags: Any) -> None:
    terminal.announce_compiling()
    record = saves.load_game(_chosen(which)).record
    shown = [card for hidden in flags["hidden"] for card in reviews.shown_cards(hidden)]
    found = reviews.review(record, shown, flags["seconds"], flags["memory"] * MEGABYTE)
    if flags["as_json"]:
        json_lines.write(
            {name: value for name, value in vars(found).items() if name != "turning_point"}
            | {"position": to_json(found.position)}
        )
        return
    terminal.say(found.text, bold=True)
    if found.steps:
        terminal.say(words("reviews.instead" if found.lost_at else "reviews.wins"))
    terminal.say_steps(found.steps)


def _chosen(which: str | None) -> Path:
    if which and not which.strip().isdecimal():
        return Path(which)
    return saves.numbered_game(int(which[:20]) if which else None)
