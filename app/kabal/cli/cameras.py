"""The command that lists the cameras."""

from typing import Any

import click

from kabal.cli import json_lines, options, terminal
from kabal.wording.language import words
from kabal_engine.errors import KabalError


@click.command()
@options.output
def cameras(**flags: Any) -> None:
    """List the cameras."""
    try:
        from kabal_vision.frames.cameras import list_cameras
    except KabalError as error:
        terminal.fail(error, flags["as_json"])
        click.get_current_context().exit(1)
    found = list_cameras()
    for camera in found:
        if flags["as_json"]:
            json_lines.write({"camera": camera.number, "name": camera.name, "size": camera.size})
        else:
            state = "{}x{}".format(*camera.size) if camera.size else words("terminal.camera_busy")
            terminal.say(f"{camera.number}: {camera.name or words('page.camera')}, {state}")
    if not found and not flags["as_json"]:
        terminal.say(words("terminal.no_camera"))
