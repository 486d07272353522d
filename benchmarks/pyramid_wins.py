"""`python -m benchmarks.pyramid_wins`: how often the hints win Pyramid with `--no-must-match`.

So few deals are won that it takes tens of thousands. One that is proved lost with every card known
is lost whatever the hints say, so it is counted and not played.
"""

import math
import time

import click

from kabal_engine.analysis.selfplay import by_hints
from kabal_engine.rules.deals import deal
from kabal_engine.search.answers import Outcome, Reason
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.pyramid.search.exact import solve
from kabal_engine.solvers.pyramid.search.expectimax import RULES

REPORTS = 10


@click.command()
@click.option("--first", default=0, show_default=True)
@click.option("--games", default=40_000, show_default=True)
@click.option("--seconds", default=1.0, show_default=True, help="For each hint.")
def main(first: int, games: int, seconds: float) -> None:
    played = won = 0
    for done in range(1, games + 1):
        table = deal(first + done - 1, RULES)
        if solve(table, Budget(threads=1), write=False).outcome is not Outcome.UNWINNABLE:
            *_, (_, last) = by_hints(table, Budget(seconds))
            played, won = played + 1, won + (last.reason is Reason.WON)
        if done % max(games // REPORTS, 1) == 0 or done == games:
            share = won / done
            margin = 1.96 * math.sqrt(share * (1 - share) / done)
            figures = f"{played} played, {won} won, {share:.4f} ± {margin:.4f}"
            print(f"{done} deals, {time.process_time():.0f} s: {figures}", flush=True)


if __name__ == "__main__":
    main()
