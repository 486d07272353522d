"""The command that follows a game."""

from __future__ import annotations

from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kabal.cli import json_lines, options, terminal
from kabal.cli.options import Flags
from kabal.companion import Companion, Update
from kabal.thinking import Thinker, Thought
from kabal.watching import Watcher
from kabal.wording.decks import gathering_text
from kabal_engine.cards import DECK
from kabal_engine.errors import KabalError
from kabal_engine.formats import to_json
from kabal_engine.notation import Json, names
from kabal_engine.observing import ASSUMED_READING


@click.command()
@click.argument("source", default="0")
@click.option("--no-hints", is_flag=True, help="Only follow the table.")
@click.option(
    "--spoilers/--no-spoilers",
    default=True,
    help="After a spread: whether hints use the face-down cards that it showed.  [default: yes]",
)
@click.option(
    "--save/--no-save",
    default=None,
    help="Resume the last game and save every move.  [default: for a camera or stream]",
)
@click.option(
    "--record",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep the pictures that are read, to report a misread. `watch FOLDER` replays them.",
)
@click.option("--window", is_flag=True, help="Show the picture live, with an arrow for the move.")
@options.seconds("The most time to think about each hint.")
@options.rules
@options.picture
@options.as_json
def watch(source: str, **flags: Any) -> None:
    """Follow a game, remember its cards, and give a hint after each move.

    SOURCE is a camera number (0 if left out), a stream address, a video file or a folder of
    photos. Ctrl-C stops.
    """
    options.refuse_to_overwrite(flags["picture"], source)
    try:
        with suppress(KeyboardInterrupt):
            _follow(source, flags)
    except KabalError as error:
        terminal.fail(error, flags["as_json"])
        click.get_current_context().exit(1)


def _follow(source: str, flags: Flags) -> None:
    import kabal_vision  # noqa: F401  # first, as it prepares OpenCV and explains a missing libGL
    from kabal.cli.display import Display
    from kabal_vision.recordings import Recording
    from kabal_vision.sources import frames, is_live

    save = is_live(source) if flags["save"] is None else flags["save"]
    companion = Companion(options.house_rules(flags), save=save, spoilers=flags["spoilers"])
    reporter, failed = (_Events if flags["as_json"] else _Speaker)(companion), False
    with ExitStack() as stack:
        display = stack.enter_context(closing(Display(flags["window"], flags["picture"])))
        stream = stack.enter_context(closing(frames(source)))
        thinker = stack.enter_context(closing(Thinker(companion, flags["seconds"])))
        watcher = Watcher(companion, flags["record"] and Recording(flags["record"]))
        if not flags["no_hints"]:
            terminal.announce_compiling()
        if not flags["as_json"]:
            terminal.say("Watching. Ctrl-C stops.")
        for frame in stream:
            if isinstance(frame.picture, KabalError):
                terminal.fail(frame.picture, flags["as_json"], frame=frame.number, event="problem")
                failed = True
                continue
            if update := watcher.take(frame):
                reporter.update(update)
                display.hear(update)
                if not flags["no_hints"]:
                    thinker.hear(update)
            # A file's time stands still meanwhile, so there every position gets its hint.
            for thought in thinker.thoughts(wait=not is_live(source)):
                reporter.thought(frame.number, thought)
                if thought.hint:
                    display.advise(thought.hint)
            if not display.show(frame.picture, watcher.sight):
                return
    if not failed and (update := watcher.finish(frame)):
        reporter.update(update)
    click.get_current_context().exit(int(failed))


class _Speaker:
    """To a person."""

    def __init__(self, companion: Companion) -> None:
        self._companion, self._is_dealt = companion, False

    def update(self, update: Update) -> None:
        click.echo()
        if update.moves:
            terminal.say(f"Played: {' '.join(update.moves)}")
        for news in update.news:
            terminal.say(news.text, bold=True)
        if update.position:
            terminal.draw_table(update.position)
        if update.order:
            self._is_dealt = len(update.order) < len(DECK)
            terminal.draw_spread(update.order)
        terminal.say_notes(update.problems, update.doubts)

    def thought(self, _frame: int, thought: Thought) -> None:
        position = self._companion.position
        if thought.hint and position:
            terminal.say_hint(thought.hint, is_sure=ASSUMED_READING not in position.assumed)
        if thought.verdict:
            terminal.say(f"Verdict: {thought.verdict.text}")
        if thought.deck:
            terminal.say_deck_verdict(thought.deck, is_dealt=self._is_dealt)
        for news in thought.news:
            terminal.say(news.text, bold=True)


class _Events:
    """To a program."""

    def __init__(self, _companion: Companion) -> None:
        pass

    def update(self, update: Update) -> None:
        events: list[tuple[str, Json]] = []
        if position := update.position:
            sure = ASSUMED_READING not in position.assumed
            fields = {"position": to_json(position), "moves": update.moves, "sure": sure}
            events.append(("position", fields))
        if order := update.order:
            events.append(("spread", {"order": names(order), "text": gathering_text(order)}))
        notes = {"news": update.news, "problem": update.problems, "doubt": update.doubts}
        events += [(kind, json_lines.note(note)) for kind in notes for note in notes[kind]]
        _write(update.frame, events)

    def thought(self, frame: int, thought: Thought) -> None:
        events = [("hint", asdict(thought.hint))] if thought.hint else []
        events += [("verdict", vars(thought.verdict))] if thought.verdict else []
        events += [("deck", json_lines.deck_verdict(thought.deck))] if thought.deck else []
        _write(frame, events + [("news", json_lines.note(note)) for note in thought.news])


def _write(frame: int, events: list[tuple[str, Json]]) -> None:
    for kind, fields in events:
        json_lines.write({"frame": frame, "event": kind} | fields)
