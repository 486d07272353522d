"""`python -m training.sample`: draw the picture that `kabal demo` reads."""

import cv2

from kabal.cli.photos import SAMPLE
from kabal_engine.klondike.advice import advise
from kabal_engine.klondike.moves import play
from kabal_engine.klondike.position import Position, Rules, deal
from training.render.games import Shot
from training.render.layouts import Habits

DEAL, HINTS_FOLLOWED = 2, 19
SHOT = Shot(seed=2, size=(1600, 1100), habits=Habits(untidiness=0.02), turn=-2, tilt=12)


def after_hints(position: Position, count: int) -> Position:
    for _ in range(count):
        for move in advise(position).moves:
            position = play(position, move)
    return position


def sample_position() -> Position:
    return after_hints(deal(DEAL, Rules()), HINTS_FOLLOWED)


if __name__ == "__main__":
    cv2.imwrite(str(SAMPLE), SHOT.of(sample_position()), [cv2.IMWRITE_JPEG_QUALITY, 85])
