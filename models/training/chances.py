"""`python -m training.chances`: fit the win chances to games that were played by the hints.

A logistic regression for each family of rule sets, from a hint's evidence to how the game ended.
"""

import json
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from kabal import PyramidRules, Rules, deal
from kabal_engine.answers import Reason
from kabal_engine.legacy import AnyRules
from kabal_engine.search import chances
from kabal_engine.selfplay import by_hints

FILE = Path(chances.__file__).with_suffix(".json")
FIRST_DEAL = 1_000_000  # far from those that are measured
PRIOR, PULL = np.array([0, 1, 0, 0, 0]), 20  # with few games, the chance stays near the score
# The games to play, the seconds for each hint, and the rules. Draw 3 gains most from more time.
FAMILIES: dict[str, tuple[int, float, Sequence[AnyRules]]] = {
    "klondike, draw 1, unlimited": (400, 0.02, [Rules(), Rules(take_back=True)]),
    "klondike, draw 3, unlimited": (700, 0.12, [Rules(3), Rules(3, take_back=True)]),
    "klondike, draw 1, limited": (400, 0.02, [Rules(1, 1), Rules(1, 3)]),
    "klondike, draw 3, limited": (400, 0.02, [Rules(3, 1), Rules(3, 3), Rules(3, 3, True)]),
    **{
        f"pyramid, {name}, {'must' if must else 'need not'} match": (
            games,
            0.02,
            [PyramidRules(passes, first, must) for passes in many for first in (True, False)],
        )
        for name, games, many in (("one pass", 1600, [1]), ("more passes", 400, [2, 3, None]))
        for must in (True, False)
    },
}


def played(rule_sets: Sequence[AnyRules], seconds: float, number: int) -> list[list[float]]:
    """For each estimate in one game, its evidence and then whether the game was won."""
    position = deal(FIRST_DEAL + number, rule_sets[number % len(rule_sets)])
    hints = [advice for _, advice in by_hints(position, seconds)]
    return [[*hint.evidence, hints[-1].reason is Reason.WON] for hint in hints if hint.evidence]


def fit(facts: np.ndarray, won: np.ndarray) -> list[float]:
    weights = PRIOR.astype(float)
    for _ in range(30):
        chance = 1 / (1 + np.exp(-facts @ weights))
        slope = facts.T @ (won - chance) - PULL * (weights - PRIOR)
        curve = (facts.T * chance * (1 - chance)) @ facts + PULL * np.eye(len(PRIOR))
        weights += 0.5 * np.linalg.solve(curve, slope)
    return [round(weight, 3) for weight in weights.tolist()]


@click.command()
@click.option("--only", default="", help="The families whose names hold this.")
def main(only: str) -> None:
    with ProcessPoolExecutor() as pool:
        for name in (name for name in FAMILIES if only in name):
            games, seconds, rule_sets = FAMILIES[name]
            results = pool.map(partial(played, rule_sets, seconds), range(games))
            each = tqdm(results, name, games, mininterval=30)
            rows = np.array([row for game in each for row in game], float)
            fitted = json.loads(FILE.read_text()) | {name: fit(rows[:, :-1], rows[:, -1])}
            FILE.write_text(json.dumps(fitted).replace("], ", "],\n ") + "\n")


if __name__ == "__main__":
    main()
