"""The command line."""

import io
import sys

import click

from kabal.cli import options
from kabal.cli.answers import demo, hint, read, show, solve
from kabal.cli.cameras import cameras
from kabal.cli.deals import deal, survey
from kabal.cli.games import games, review
from kabal.cli.page import serve
from kabal.cli.watch import watch


@click.group(
    commands=[demo, read, show, hint, solve, watch, games, review, cameras, deal, survey],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="kabal")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Serve the page there.")
@click.option("--no-browser", is_flag=True, help="Only say where the page is.")
@click.option("--lan", is_flag=True, help="Let a phone on the same network be the camera.")
@click.option("--lan-address", metavar="IP", help="This computer's address on that network.")
@options.language
@click.pass_context
def main(
    context: click.Context, port: int | None, no_browser: bool, lan: bool, lan_address: str | None
) -> None:
    """Kabal looks at your game of solitaire, suggests the next move and says if it can be won.

    With no command, it opens its page in your browser.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if context.invoked_subcommand is None:
        serve(port, lan_address, browser=not no_browser, lan=lan)
    elif port is not None or no_browser or lan or lan_address:
        raise click.UsageError(
            "--port, --no-browser and --lan are for the page, not for a command."
        )
