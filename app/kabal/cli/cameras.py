"""The commands that use a camera."""

from __future__ import annotations

from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from typing import Any

import click

from kabal import hints
from kabal.cli import json_lines, options, terminal
from kabal.cli.options import Flags
from kabal.reading import readable_rules
from kabal.watching import Update, Watcher
from kabal_engine.errors import KabalError
from kabal_engine.formats import to_json


@click.command()
@click.argument("source", default="0")
@click.option("--no-hints", is_flag=True, help="Only follow the table.")
@click.option("--window", is_flag=True, help="Show the picture live, with an arrow for the move.")
@options.seconds("The most time to think about each hint.")
@options.rules
@options.picture
@options.as_json
def watch(source: str, **flags: Any) -> None:
    """Give a hint each time the table comes to rest.

    SOURCE is a camera number (0 if left out), a stream address, a video file or a folder of
    photos. Ctrl-C stops.
    """
    options.refuse_to_overwrite(flags["picture"], source)
    try:
        with suppress(KeyboardInterrupt):
            _follow(source, flags)
    except KabalError as error:
        _fail(error, flags)
        click.get_current_context().exit(1)


@click.command()
@options.as_json
def cameras(**flags: Any) -> None:
    """List the cameras."""
    try:
        from kabal_vision.cameras import list_cameras
    except KabalError as error:
        _fail(error, flags)
        click.get_current_context().exit(1)
    found = list_cameras()
    for camera in found:
        if flags["as_json"]:
            json_lines.write({"camera": camera.number, "name": camera.name, "size": camera.size})
        else:
            state = (
                "{}x{}".format(*camera.size) if camera.size else "gives no picture; is it in use?"
            )
            terminal.say(f"{camera.number}: {camera.name or 'Camera'}, {state}")
    if not found and not flags["as_json"]:
        terminal.say("No camera was found. Plug one in, and allow this program to use it.")


def _fail(error: KabalError, flags: Flags, **fields: object) -> None:
    if flags["as_json"]:
        json_lines.write(fields | {"error": str(error)})
    else:
        terminal.say(f"Error: {error}", err=True)


def _follow(source: str, flags: Flags) -> None:
    import kabal_vision  # noqa: F401  # first, as it prepares OpenCV and explains a missing libGL
    from kabal.cli.display import Display
    from kabal_vision.sources import frames

    watcher, failed = Watcher(readable_rules(options.chosen_rules(flags))), False
    if not flags["no_hints"]:
        terminal.announce_compiling()
    with ExitStack() as stack:
        display = stack.enter_context(closing(Display(flags["window"], flags["picture"])))
        stream = stack.enter_context(closing(frames(source)))
        if not flags["as_json"]:
            terminal.say("Watching. Ctrl-C stops.")
        for frame in stream:
            if isinstance(frame.picture, KabalError):
                _fail(frame.picture, flags, frame=frame.number, event="problem")
                failed = True
                continue
            if update := watcher.take(frame):
                display.tell(update.reading, _report(update, flags))
            if not display.show(frame.picture, watcher.sight):
                return
    if not failed and (update := watcher.finish(frame)):
        _report(update, flags)
    click.get_current_context().exit(int(failed))


def _report(update: Update, flags: Flags) -> hints.Hint | None:
    reading, hint = update.reading, None
    if not flags["no_hints"]:
        with suppress(KabalError):  # no table, or a broken one, which the problems say
            hint = hints.hint(reading.position, flags["seconds"])
    if not flags["as_json"]:
        click.echo()
        terminal.draw_reading(reading)
        if hint:
            terminal.say_hint(hint, reading)
        return hint

    def event(kind: str, fields: dict[str, Any]) -> None:
        json_lines.write({"frame": update.frame, "event": kind} | fields)

    if update.position:
        event(
            "position",
            {"position": to_json(update.position), "moves": update.moves, "sure": reading.sure},
        )
    for kind, notes in (("problem", reading.problems), ("doubt", reading.doubts)):
        for note in notes:
            event(kind, json_lines.note(note))
    if hint:
        event("hint", asdict(hint))
    return hint
