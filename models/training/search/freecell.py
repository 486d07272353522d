"""`python -m training.search.freecell`: fit the weights of FreeCell's estimate.

An evolution strategy. Each trial perturbs every weight, and searches the same random deals with the
perturbation added and subtracted. The weights move towards the side that did better.
"""

import json

import click
import numpy as np
from tqdm import trange

from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import FreeCellRules
from kabal_engine.rules.table import Table
from kabal_engine.solvers.freecell.search.best_first import BestFirstSearch
from kabal_engine.solvers.freecell.search.estimate import WEIGHTS, WEIGHTS_FILE, weighted

DEALS = (1_000_000, 2**31)  # far from those that are measured
TRIALS, STEP = 24, 0.4
SIGMA, SMALL_SIGMA = 4, 1.5  # the small one for what is counted many times in a state
COUNTED_OFTEN = ("card_on", "rank", "base", "on_", "uneven", "home")
WIDTH, WORST_COST = 96, 40


def effort(table: Table, weights: bytes) -> float:
    """The power keeps a few hard deals from drowning the rest."""
    search = BestFirstSearch(table, weights, 2**13, 1)
    list(search.run())
    return float(search.states**0.7)


def length(table: Table, weights: bytes) -> float:
    search = BestFirstSearch(table, weights, 2**17, WIDTH, is_beam=True)
    list(search.run())
    return min(search.cost or WORST_COST, WORST_COST)


# For each set of weights: its loss, the games in a trial, and the cells to draw from.
FITS = {
    "quick": (effort, 40, (4,)),
    "careful": (effort, 16, (3, 2)),
    "short": (length, 8, (4, 4, 4, 3)),
}


@click.command()
@click.argument("name", type=click.Choice(list(FITS)))
@click.option("--rounds", default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(name: str, rounds: int, seed: int) -> None:
    """Carries on from the weights in the file."""
    loss, games, cells = FITS[name]
    rng, terms = np.random.default_rng(seed), list(WEIGHTS[name])
    weights = np.array(list(WEIGHTS[name].values()), float)
    sizes = np.array([SMALL_SIGMA if term.startswith(COUNTED_OFTEN) else SIGMA for term in terms])

    def named(values: np.ndarray) -> dict[str, int]:
        return dict(zip(terms, map(round, values), strict=True))

    def trial(noise: np.ndarray) -> list[float]:
        numbers = rng.integers(*DEALS, games).tolist()
        tables = [deal(number, FreeCellRules(int(rng.choice(cells)))) for number in numbers]
        sides = [weighted(named(weights + side * sizes * noise)) for side in (1, -1)]
        return [sum(loss(table, side) for table in tables) / games for side in sides]

    momentum = np.zeros_like(weights)
    for done in (progress := trange(rounds, desc=name, mininterval=10)):
        noises = rng.normal(size=(TRIALS, len(weights)))
        losses = np.array([trial(noise) for noise in noises])
        gains = losses[:, 1] - losses[:, 0]
        momentum = (momentum + gains / (gains.std() + 1e-9) @ noises / TRIALS**0.5) / 2
        weights += STEP * min(1, 2 - 2 * done / rounds) * sizes * momentum
        progress.set_postfix(loss=losses.mean(), refresh=False)
    WEIGHTS_FILE.write_text(json.dumps(WEIGHTS | {name: named(weights)}, indent=2) + "\n")


if __name__ == "__main__":
    main()
