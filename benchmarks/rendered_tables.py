"""How often a rendered game is read exactly: on decks held out of training, and at the limits."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np

import kabal
from kabal_engine.analysis.plain_player import plain_play
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import GAMES, USUAL_GAME
from kabal_engine.rules.play import is_won
from kabal_engine.rules.table import Table
from kabal_vision.arrays import Array
from training.vision.render.arrangements import casually_played
from training.vision.render.assets import Assets
from training.vision.render.cases import face_up
from training.vision.render.games import WOOD, Shot, any_shot
from training.vision.render.lettering import INVENTED, POLISH, RUSSIAN
from training.vision.render.scene import OVERSAMPLING
from training.vision.render.styles import any_style
from training.vision.sources import gathered_assets

SIZE, STEEPEST = (1920, 1440), 35
USUAL_GLYPH = 14  # pixels, while another limit is tried
LIMITS: dict[str, tuple[float, ...]] = {
    "glyph": (10, 8, 7, 6),
    "tilt": (45, 55, 65),
    "light": (0.2, 0.1, 0.05),
    "step": (0.35, 0.3, 0.25),
}

Taking = Callable[[Shot, Table], Array]


def pictures(
    assets: Assets, game: str, numbers: range, take: Taking
) -> Iterator[tuple[Array, Table]]:
    for number in numbers:
        table, moves = deal(number, GAMES[game]()), number * 37 % 70
        if game == USUAL_GAME:
            table = casually_played(table, moves)
        else:
            tables = [table, *(after for _, after in plain_play(table, Random(number)))]
            table = tables[moves % (len(tables) - is_won(tables[-1]))]
        yield take(any_shot(number, assets, SIZE, STEEPEST), table), table


def score(name: str, games: Iterator[tuple[Array, Table]]) -> None:
    tally = Counter[str]()
    for picture, table in games:
        reading = kabal.read(picture)
        right = face_up(reading._table) == face_up(table)
        tally["tables"] += 1
        tally["recognised"] += reading.layout == table.game.name
        tally["exact"] += right
        tally["right_and_sure"] += right and reading.sure
        tally["wrong_but_sure"] += not right and reading.sure
    print(f"{name}:", *(f"{figure}={count}" for figure, count in tally.items()), flush=True)


def of_any_kind(shot: Shot, table: Table) -> Array:
    """Foreign letters, four colours, novelty faces and the rest, with signs that have a meaning."""
    style = replace(any_style(np.random.default_rng([shot.seed, 4])), has_strange_suits=False)
    letters = shot.letters if INVENTED in style.letters else style.letters
    return replace(shot, style=style, letters=letters).of(table)


def with_unknown_letters(shot: Shot, table: Table) -> Array:
    return replace(shot, letters=(RUSSIAN, POLISH)[shot.seed % 2]).of(table)


def limit(
    glyph: float = USUAL_GLYPH, tilt: float = 10, light: float = 1, step: float = 0.45
) -> Taking:
    """A plain table and an honest camera, so that one thing at a time is hard."""

    def take(shot: Shot, table: Table) -> Array:
        habits = replace(shot.habits, up_step=step)
        shot = replace(shot, turn=0, tilt=tilt, habits=habits, surface=WOOD, damaged=False)
        spots = [*shot.corners(table), *((p.x, p.y) for p in shot.placements(table))]
        width = round(shot.view(spots).card * OVERSAMPLING)
        rng = np.random.default_rng(shot.seed)
        scale = glyph * OVERSAMPLING / shot.deck(rng, width).glyph
        picture = cv2.resize(shot.of(table), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        noisy = light * cv2.GaussianBlur(picture, (0, 0), 0.5) + rng.normal(0, 2, picture.shape)
        jpeg = cv2.imencode(
            ".jpg", np.clip(noisy, 0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 85]
        )
        return np.asarray(cv2.imdecode(jpeg[1], cv2.IMREAD_COLOR))

    return take


TRIALS: dict[str, Taking] = {
    "ordinary": Shot.of,
    "any kind": of_any_kind,
    "unknown letters": with_unknown_letters,
}
AT_THE_LIMITS: dict[str, Taking] = {
    "easy": limit(),
    **{f"{name} {value}": limit(**{name: value}) for name in LIMITS for value in LIMITS[name]},
    "glyph 8, tilt 45": limit(glyph=8, tilt=45),
}


@click.command(help=__doc__)
@click.option("--game", default=USUAL_GAME, type=click.Choice(list(GAMES)))
@click.option("--games", default=100, show_default=True)
@click.option("--first", default=0, show_default=True, help="The number of the first game.")
@click.option("--limits", is_flag=True, help="Vary the size, tilt, light and overlap instead.")
@click.option("--only", default="", help="The trials whose names hold this.")
@click.option("--trained", is_flag=True, help="Use the fonts and pictures that were trained on.")
@click.option("--decks", type=Path, default="build/training", help="Where fonts and art are kept.")
def main(
    game: str, games: int, first: int, limits: bool, only: str, trained: bool, decks: Path
) -> None:
    assets = gathered_assets(decks).split()[not trained]
    for name, take in (AT_THE_LIMITS if limits else TRIALS).items():
        if only in name:
            score(name, pictures(assets, game, range(first, first + games), take))


if __name__ == "__main__":
    main()
