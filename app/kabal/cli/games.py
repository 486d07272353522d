"""The commands about saved games."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kabal import reviews, saves
from kabal.cli import json_lines, options, terminal
from kabal.wording.phrases import rules_text, sentence
from kabal_engine.budget import MEGABYTE
from kabal_engine.errors import KabalError
from kabal_engine.following.record import Result
from kabal_engine.formats import to_json

RESULTS = {
    Result.PLAYING: "under way",
    Result.WON: "won",
    Result.STOPPED: "stopped",
    Result.LEFT: "not finished",
}


@click.command()
@options.as_json
def games(**flags: Any) -> None:
    """List the saved games, and how they ended."""
    files, failed = saves.game_files(), False
    for number, path in enumerate(files, 1):
        line: dict[str, Any] = {"number": number, "file": str(path)}
        try:
            game = saves.load_game(path)
        except KabalError as error:
            terminal.fail(error, flags["as_json"], **line)
            failed = True
            continue
        record, rules = game.record, game.record.position.rules
        if flags["as_json"]:
            line |= {"started": game.started.isoformat(), "game": record.game.name}
            line |= {"rules": asdict(rules), "moves": record.move_count, "result": record.result}
            json_lines.write(line | {"position": to_json(record.position)})
        else:
            moves = f"{record.move_count} move{'s' * (record.move_count != 1)}"
            terminal.say(
                f"{number}. {game.started:%Y-%m-%d %H:%M}, {sentence(record.game.name)} "
                f"({rules_text(rules)}): {RESULTS[record.result]}, {moves}"
            )
    if not files and not flags["as_json"]:
        terminal.say("No game is saved yet. `kabal watch` saves those that it sees by camera.")
    click.get_current_context().exit(int(failed))


@click.command()
@click.argument("which", required=False, metavar="[GAME]")
@click.option(
    "--hidden",
    multiple=True,
    metavar="CARDS|PHOTO",
    help="The cards that stayed hidden: typed, or a photo of them spread in rows.",
)
@options.seconds("The time for each verdict.", default="5")
@options.memory
@options.as_json
def review(which: str | None, **flags: Any) -> None:
    """Say whether a saved game could have been won, and which move threw it away.

    GAME is a number from `kabal games`, or a saved game's file. It is the last if left out.
    """
    terminal.announce_compiling()
    try:
        record = saves.load_game(_chosen(which)).record
        shown = [card for hidden in flags["hidden"] for card in reviews.shown_cards(hidden)]
        found = reviews.review(record, shown, flags["seconds"], flags["memory"] * MEGABYTE)
    except KabalError as error:
        terminal.fail(error, flags["as_json"])
        click.get_current_context().exit(1)
    if flags["as_json"]:
        json_lines.write(vars(found) | {"position": to_json(found.position)})
        return
    terminal.say(found.text, bold=True)
    if found.steps:
        terminal.say("This wins instead:" if found.lost_at else "This wins:")
    terminal.say_steps(found.steps)


def _chosen(which: str | None) -> Path:
    if which and not which.strip().isdecimal():
        return Path(which)
    files = saves.game_files()
    number = int(which[:20]) if which else len(files)
    if not files:
        raise KabalError("No game is saved yet.")
    if not 1 <= number <= len(files):
        raise KabalError(f"There is no game {number}. `kabal games` lists games 1 to {len(files)}.")
    return files[number - 1]
