"""`python -m benchmarks.pruning`: Klondike's shortcuts against a search that has none."""

from collections import Counter

import click

from kabal_engine.klondike.search.packed import eased, pack
from kabal_engine.klondike.search.solving import walk_of
from kabal_engine.search.compiled import Record
from kabal_engine.search.walks import WON
from tests.engine.klondike.endgames import EVERY_RULE_SET, endgame, wins_unpruned


def wins(layout: Record, start: tuple[int, int, int, int]) -> bool:
    slices = walk_of(layout, start, 10**9).run()
    try:
        while True:
            next(slices)
    except StopIteration as end:
        return bool(end.value == WON)


@click.command()
@click.option("--games", default=5000, show_default=True, help="For each of 12 rule sets.")
@click.option("--first", default=0, show_default=True)
def main(games: int, first: int) -> None:
    tally = Counter[str]()
    for rules in EVERY_RULE_SET:
        for seed in range(first, first + games):
            layout, start = pack(endgame(seed, rules, seed % 5))
            truth = wins_unpruned(layout, start, 20_000)
            tally[("lost", "won", "too large")[truth]] += 1
            easier = [
                eased(layout, relaxed=r, open_talon=o) for r in (False, True) for o in (False, True)
            ]
            checked = [layout, *easier * truth] if truth >= 0 else []
            if any(wins(game, start) != truth for game in checked):
                tally["wrong"] += 1
                print("Wrong:", seed, rules)
    print(*(f"{name}={tally[name]}" for name in ("won", "lost", "too large", "wrong")))


if __name__ == "__main__":
    main()
