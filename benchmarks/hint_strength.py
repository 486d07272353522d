"""How often following the hints wins, with the hidden cards hidden."""

import time

import click

from kabal_engine.cards import Card
from kabal_engine.klondike.advice import advise
from kabal_engine.klondike.moves import is_won, play
from kabal_engine.klondike.position import Rules, as_seen, deal


def wins(number: int, rules: Rules, times: list[float]) -> bool:
    position = deal(number, rules)
    seen: frozenset[Card | None] = frozenset()
    while True:
        start = time.perf_counter()
        moves = advise(as_seen(position, seen)).moves
        times.append(time.perf_counter() - start)
        if not moves:
            return is_won(position)
        for move in moves:
            position = play(position, move)
            seen |= set(position.waste)


@click.command()
@click.option("--deals", default=1000, show_default=True)
def main(deals: int) -> None:
    for rules in (Rules(), Rules(draw=3), Rules(draw=3, take_back=True)):
        times: list[float] = []
        won = sum(wins(number, rules, times) for number in range(deals)) / deals
        margin = 1.96 * (won * (1 - won) / deals) ** 0.5
        print(f"{rules}: won {won:.3f} ± {margin:.3f}, slowest hint {1000 * max(times):.0f} ms")


if __name__ == "__main__":
    main()
