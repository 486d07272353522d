"""The command line."""

import io
import sys

import click

from kabal.cli.answers import demo, hint, read, show, solve
from kabal.cli.cameras import cameras
from kabal.cli.deals import deal, survey
from kabal.cli.games import games, review
from kabal.cli.watch import watch


@click.group(
    commands=[demo, read, show, hint, solve, watch, games, review, cameras, deal, survey],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="kabal")
@click.pass_context
def main(context: click.Context) -> None:
    """Kabal looks at your game of solitaire, suggests the next move and says if it can be won.

    Start with `kabal demo`, `kabal hint PHOTO` or `kabal watch 0`.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
