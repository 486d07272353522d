"""The command that lists the cameras."""

from typing import Any

import click

from kabal.cli import json_lines, options, terminal
from kabal.wording.language import words


@click.command()
@options.output
def cameras(**_flags: Any) -> None:
    from kabal_vision.frames.cameras import list_cameras

    found = list_cameras()
    for camera in found:
        json_lines.write({"camera": camera.number, "name": camera.name, "size": camera.size})
        state = "{}x{}".format(*camera.size) if camera.size else words("terminal.camera_busy")
        terminal.say(f"{camera.number}: {camera.name or words('terminal.camera')}, {state}")
    if not found:
        terminal.say(words("terminal.no_camera"))
