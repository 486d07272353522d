"""The command line."""

import io
import sys

import click

from kabal.cli.cameras import cameras, watch
from kabal.cli.photos import demo, hint, read, show


@click.group(
    commands=[demo, read, show, hint, watch, cameras],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="kabal")
@click.pass_context
def main(context: click.Context) -> None:
    """Kabal looks at a game of Klondike on your table and suggests the next move.

    Start with `kabal demo`, `kabal hint PHOTO` or `kabal watch 0`.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
