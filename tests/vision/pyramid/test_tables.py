"""From a rendered picture to a pyramid, through the real nets."""

from dataclasses import replace

import pytest

import kabal
from kabal_engine.dealing import deal
from kabal_engine.legacy import PYRAMID
from tests.tables import SHOT, pyramid, showing
from training.render.layouts import Habits

FRESH = deal(3, kabal.PyramidRules())
BEGUN = FRESH
for move in [
    "draw",
    "4S+9D",
    "draw",
    "5S+8D",
    "draw",
    "draw",
    "3C+TC",
    "3S+TS",
    "draw",
    "KD",
    "draw",
    "2H+JS",
]:
    BEGUN = PYRAMID.play(BEGUN, PYRAMID.parse_move(move))


@pytest.mark.parametrize("game", [FRESH, BEGUN], ids=["whole", "part cleared"])
@pytest.mark.parametrize(
    "change",
    [
        {},
        {"turn": 180},
        {"turn": 80, "size": (1300, 1300)},
        {"tilt": 35},
        {"habits": Habits(holds_stock=True)},
        {"habits": Habits(heaps_face_up=True, stock_on_left=False, row_step=0.9)},
    ],
    ids=str,
)
def test_a_pyramid_is_recognised_and_read(game, change):
    reading = kabal.read(replace(SHOT, **change).of(game))
    assert (reading.layout, showing(reading.position)) == ("pyramid", showing(game))


def test_only_a_fresh_pyramid_assumes_nothing():
    assert kabal.read(SHOT.of(FRESH)).position.assumed == ()
    assert "stock" in kabal.read(SHOT.of(BEGUN)).position.assumed


def test_the_last_cards_of_a_pyramid():
    two, one = pyramid("QH | -- 9D", "4C", "AS"), pyramid("QH", "4C", "AS 9D")
    assert showing(kabal.read(SHOT.of(two)).position) == showing(two)
    assert showing(kabal.read(SHOT.of(one), kabal.PyramidRules()).position) == showing(one)


def test_a_card_that_cannot_be_read_is_asked_about():
    placements = [placed for n, placed in enumerate(SHOT.placements(FRESH)) if n != 7]
    reading = kabal.read(SHOT.of_cards(placements))
    assert "unread_in_row" in [doubt.kind for doubt in reading.doubts]
    assert not reading.sure


def test_asking_for_the_other_game_overrides_what_is_recognised():
    assert kabal.read(SHOT.of(FRESH), kabal.Rules()).layout != "pyramid"
