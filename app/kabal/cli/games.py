"""The commands about saved games."""

from pathlib import Path
from typing import Any

import click

from kabal import reviews
from kabal.cli import json_lines, options, terminal
from kabal.saves import Store, load_game
from kabal.wording.language import words
from kabal.wording.phrases import game_name, rules_text
from kabal_engine.budget import MEGABYTE
from kabal_engine.errors import KabalError
from kabal_engine.formats import to_json


@click.command()
@options.output
def games(**flags: Any) -> None:
    store, failed = Store(), False
    files = list(map(store.path, store.ids()))
    for number, path in enumerate(files, 1):
        line: dict[str, Any] = {"number": number, "file": str(path)}
        try:
            record = load_game(path)
        except KabalError as error:
            terminal.fail(error, **line)
            failed = True
            continue
        rules, started = record.rules, record.started
        if flags["as_json"]:
            line |= {"started": started.isoformat(), "game": rules.game.name}
            line |= {"rules": rules.to_json(), "moves": record.move_count, "result": record.result}
            json_lines.write(line | {"deal": record.deal_number, "position": to_json(record.table)})
        else:
            title = f"{game_name(rules.game.name)} ({rules_text(rules)})"
            if record.deal_number is not None:
                title = words("results.deal", game=title, number=record.deal_number)
            moves = words("results.moves", count=record.move_count)
            result = words(f"results.{record.result}")
            terminal.say(f"{number}. {started:%Y-%m-%d %H:%M}, {title}: {result}, {moves}")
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
    record = load_game(_chosen(which))
    shown = [c for hidden in flags["hidden"] for c in reviews.shown_cards(hidden, record.table)]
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
    store = Store()
    if not (ids := store.ids()):
        raise KabalError("No game is saved yet.")
    number = int(which[:20]) if which else len(ids)
    if not 1 <= number <= len(ids):
        raise KabalError(
            "There is no game {number}. `kabal games` lists games 1 to {count}.",
            number=number,
            count=len(ids),
        )
    return store.path(ids[number - 1])
