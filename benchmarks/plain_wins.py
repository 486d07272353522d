"""How many numbered deals the plain player wins, to set beside the hints."""

from random import Random

import click

from kabal_engine.analysis.plain_player import wins
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import GAMES


@click.command()
@click.argument("game", type=click.Choice(list(GAMES)))
@click.option("--preset", help="The usual rules, if left out.")
@click.option("--games", default=200, show_default=True, help="From deal 0 on.")
def main(game: str, preset: str | None, games: int) -> None:
    rules = GAMES[game].of(GAMES[game].presets[preset] if preset else {})
    print(f"Won {sum(wins(deal(n, rules), Random(n)) for n in range(games))} of {games}")


if __name__ == "__main__":
    main()
