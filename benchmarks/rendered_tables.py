"""How often whole rendered games are read exactly: any deck, table, habit, angle and light."""

from collections import Counter
from pathlib import Path
from typing import Any

import click
import numpy as np

import kabal
from kabal_engine.klondike.position import Position, Rules, deal
from training.render.assets import Assets, debian_assets
from training.render.games import Shot
from training.render.layouts import Habits
from training.render.lettering import ENGLISH, NORDIC
from training.render.paint import pick
from training.sample import casually_played


def random_game(number: int, assets: Assets) -> tuple[Position, Shot]:
    rng = np.random.default_rng([2**20, number])
    position = casually_played(deal(number, Rules()), int(rng.integers(70)))
    habits = Habits(
        pitch=rng.uniform(1.08, 1.45),
        down_step=0.012 if rng.random() < 0.15 else rng.uniform(0.15, 0.4),
        up_step=rng.uniform(0.4, 0.55),
        untidiness=rng.uniform(0.008, 0.035),
        row_offset=-rng.uniform(1.85, 2.2),
        stock_on_left=rng.random() < 0.7,
        waste_fan=pick(rng, [0, 0.32]),
    )
    turn = pick(rng, [0, 0, 90, 180, 270]) + rng.normal(0, 8)
    letters = pick(rng, [ENGLISH, pick(rng, NORDIC)])
    shot = Shot(number, (1920, 1440), habits, letters, turn, rng.uniform(0, 35), None, True, assets)
    return position, shot


def face_up(table: Any) -> object:
    return [column.up for column in table.columns], set(table.foundations), table.waste[-1:]


@click.command()
@click.option("--games", default=200, show_default=True)
@click.option(
    "--decks", type=Path, default="build/training/decks", help="Where deck art is cached."
)
def main(games: int, decks: Path) -> None:
    assets, tally = debian_assets(decks), Counter[str]()
    for number in range(games):
        position, shot = random_game(number, assets)
        reading = kabal.read(shot.of(position))
        table = reading._table
        right = table is not None and face_up(table) == face_up(position)
        tally["exact"] += right
        tally["right_and_sure"] += right and reading.sure
        tally["wrong_but_sure"] += not right and reading.sure
        if not right:
            print(
                number, "sure" * reading.sure, *(n.kind for n in reading.problems + reading.doubts)
            )
    print(*(f"{name}={count / games:.3f}" for name, count in tally.items()))


if __name__ == "__main__":
    main()
