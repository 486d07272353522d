"""How often rendered Klondike is read exactly: on decks held out of training, and at the limits."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

import kabal
from kabal_engine.dealing import deal
from kabal_engine.games import KlondikeRules
from kabal_engine.table import Table
from kabal_vision.arrays import Array
from training.render.assets import Assets, debian_assets
from training.render.deck import Deck
from training.render.games import WOOD, Shot, any_shot
from training.render.scene import OVERSAMPLING
from training.sample import casually_played

SIZE, STEEPEST = (1920, 1440), 35
USUAL_GLYPH = 14  # pixels, while another limit is tried

Taking = Callable[[Shot, Table], Array]


def face_up(table: Any) -> object:
    return [column.up for column in table.columns], set(table.foundations), table.waste[-1:]


def score(name: str, assets: Assets, games: int, take: Taking) -> None:
    tally = Counter[str]()
    for number in range(games):
        position = casually_played(deal(number, KlondikeRules()), number * 37 % 70)
        reading = kabal.read(take(any_shot(number, assets, SIZE, STEEPEST), position))
        right = reading.layout == "klondike" and face_up(reading._table) == face_up(position)
        tally["exact"] += right
        tally["right_and_sure"] += right and reading.sure
        tally["wrong_but_sure"] += not right and reading.sure
    print(name, *(f"{figure}={count / games:.2f}" for figure, count in tally.items()), flush=True)


def limit(
    glyph: float = USUAL_GLYPH, tilt: float = 10, light: float = 1, step: float = 0.45
) -> Taking:
    """A plain table and an honest camera, so that one thing at a time is hard."""

    def take(shot: Shot, position: Table) -> Array:
        habits = replace(shot.habits, up_step=step)
        shot = replace(shot, turn=0, tilt=tilt, habits=habits, surface=WOOD, damaged=False)
        spots = [*shot.corners(position), *((p.x, p.y) for p in shot.placements(position))]
        width = round(shot.view(spots).card * OVERSAMPLING)
        rng = np.random.default_rng(shot.seed)
        scale = glyph * OVERSAMPLING / Deck(rng, shot.assets, width, shot.letters).glyph
        picture = cv2.resize(
            shot.of(position), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
        noisy = light * cv2.GaussianBlur(picture, (0, 0), 0.5) + rng.normal(0, 2, picture.shape)
        jpeg = cv2.imencode(
            ".jpg", np.clip(noisy, 0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 85]
        )
        return np.asarray(cv2.imdecode(jpeg[1], cv2.IMREAD_COLOR))

    return take


@click.command()
@click.option("--games", default=100, show_default=True)
@click.option("--limits", is_flag=True, help="Vary the size, tilt, light and overlap instead.")
@click.option("--decks", type=Path, default="build/training", help="Where fonts and art are kept.")
def main(games: int, limits: bool, decks: Path) -> None:
    trained, held_out = debian_assets(decks).split()
    if not limits:
        score("trained fonts and decks:", trained, games, Shot.of)
        score("held-out fonts and decks:", held_out, games, Shot.of)
        return
    trials: dict[str, tuple[float, ...]] = {
        "glyph": (10, 8, 7, 6),
        "tilt": (45, 55, 65),
        "light": (0.2, 0.1, 0.05),
        "step": (0.35, 0.3, 0.25),
    }
    score("easy:", held_out, games, limit())
    for name, values in trials.items():
        for value in values:
            score(f"{name} {value}:", held_out, games, limit(**{name: value}))
    score("glyph 8, tilt 45:", held_out, games, limit(glyph=8, tilt=45))


if __name__ == "__main__":
    main()
