"""`python -m training.following.tuning`: search for the costs with which the follower errs least.

Games are filmed once, and their looks are replayed with one cost changed at a time.
"""

import json
import math
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path

import click
import cv2

from kabal_engine.following.costs import TUNED, TUNED_FILE
from kabal_engine.rules.games import GAMES
from training.following.trials import Trial, Watched, judged, replayed, with_pixels
from training.vision.render.assets import Assets
from training.vision.sources import gathered_assets

FIRST = 2 * 10**6  # far from the games that are measured or counted on
MOVES = 60
EVERY_STILLS = 4  # one game in so many is photographed
FACTORS = (1.4, 1 / 1.4)
LEAST_GAIN = 1.5  # more than one game gains by losing its only fault, which may be luck

Values = dict[str, float]


@cache
def filmed_game(work: Path, number: int) -> tuple[Trial, Watched]:
    """It is kept in `work`, since filming takes most of the time."""
    file = work / f"filmed-{number}.pickle"
    if not file.exists():
        cv2.setNumThreads(1)
        turn, kind = divmod(number, len(GAMES))
        assets, as_stills = gathered_assets(work).split()[0], (turn + 1) % EVERY_STILLS == 0
        trial = Trial.of(list(GAMES)[kind], FIRST + number, assets, MOVES, as_stills=as_stills)
        bare = replace(trial, shot=replace(trial.shot, assets=Assets()))
        file.write_bytes(pickle.dumps((bare, list(with_pixels(trial)))))
    game: tuple[Trial, Watched] = pickle.loads(file.read_bytes())
    return game


def loss(work: Path, values: Values, number: int) -> float:
    """A game's first fault counts most, as the others often follow from it."""
    vars(TUNED).update(values)
    trial, watched = filmed_game(work, number)
    return math.sqrt(len(judged(trial, replayed(trial, watched)).faults))


@click.command(help=__doc__)
@click.option("--games", default=8, show_default=True, help="Of each kind.")
@click.option("--work", type=Path, default="build/training", help="Where fonts and art are kept.")
def main(games: int, work: Path) -> None:
    with ProcessPoolExecutor() as pool:

        def total(values: Values) -> float:
            return sum(pool.map(partial(loss, work, values), range(games * len(GAMES))))

        best = asdict(TUNED)
        least = total(best)
        click.echo(f"At first: {least:.1f}")
        for name in list(best):
            for factor in FACTORS:
                tried = best | {name: round(best[name] * factor, 2)}
                click.echo(f"{name} {tried[name]}: {(found := total(tried)):.1f}")
                if found < least - LEAST_GAIN:
                    best, least = tried, found
                    TUNED_FILE.write_text(json.dumps(best, indent=1) + "\n")
                    break


if __name__ == "__main__":
    main()
