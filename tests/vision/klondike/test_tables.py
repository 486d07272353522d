"""From a rendered picture to a position, through the real nets."""

from dataclasses import replace

import pytest

import kabal
from kabal_engine.dealing import deal
from tests.tables import MID_GAME, SHOT, pile, position, showing, table
from training.render.deck import BACK
from training.render.layouts import Habits

SQUARE = (1300, 1300)


@pytest.mark.parametrize(
    "change",
    [
        {"turn": 90, "size": SQUARE},
        {"turn": 180},
        {"turn": 235, "size": SQUARE},
        {"tilt": 40},
        {"seed": 1, "letters": ("Es", "B", "D", "K")},
        {"seed": 4, "letters": ("E", "Kn", "D", "K")},
        {"seed": 5, "surface": (235, 235, 235)},
        {"seed": 1, "surface": None, "damaged": True},
        {"habits": Habits(stock_on_left=False)},
        {"habits": Habits(row_offset=3.6)},
        {"habits": Habits(pitch=1.03, untidiness=0.008)},
        {"size": (4000, 3000)},
        {"size": (640, 480)},
    ],
    ids=str,
)
def test_a_game_is_read_with_any_deck_table_and_camera(change):
    reading = kabal.read(replace(SHOT, **change).of(MID_GAME))
    (columns, *piles), (true_columns, *true_piles) = showing(reading.position), showing(MID_GAME)
    assert piles == true_piles
    for (down, up), (true_down, true_up) in zip(columns, true_columns, strict=True):
        assert up == true_up
        assert abs(down - true_down) <= 1  # some of these backs have no border


@pytest.mark.parametrize(
    "game",
    [
        deal(1, kabal.Rules()),
        position(
            "| # 9D | # # JC TH | | # # # 4S | # # # # # 6C | # # # # # # QC", "2H AD 3C", "JS"
        ),
        position("KH | # 9D | # # | # # # 7H | # # # # 4S | # # # # # 6C | # # # # # # QC", "AD"),
        position("KH QS JD TC 9D | | KS QH JC TH | | KC QD | | KD QC JH TS", "9C 8D 9H 9S", "JS"),
    ],
    ids=["fresh", "empty columns", "a card not turned up", "late"],
)
def test_each_stage_of_a_game_is_read(game):
    assert showing(kabal.read(SHOT.of(game)).position) == showing(game)


def test_a_fan_of_three_is_read_in_order():
    game = position(
        "KH | # 9D | # # JC | # # # 7H | # # # # 4S | # # # # # 6C | # # # # # # QC",
        waste="2D 8S 5H",
    )
    reading = kabal.read(replace(SHOT, habits=Habits(waste_fan=0.3)).of(game), kabal.Rules(draw=3))
    assert reading.position.waste == pile("2D 8S 5H")


def test_squared_piles_are_an_assumption_that_the_player_can_override():
    picture = replace(SHOT, habits=Habits(down_step=0.0, untidiness=0.004)).of(MID_GAME)
    assert "down:7" in kabal.read(picture).position.assumed
    counts = {n: len(column.down) for n, column in enumerate(MID_GAME.columns, 1)}
    told = kabal.read(picture, down=counts, stock=len(MID_GAME.stock)).position
    assert kabal.to_json(told) == kabal.to_json(MID_GAME)


def test_a_misplay_is_reported_and_not_explained_away():
    misplayed = table(
        "KH QS | # 9D 8H | # # JC TH | # # 7H | # # # 4S | # # # # 6C | # # # # # QC", "4H"
    )
    reading = kabal.read(SHOT.of(misplayed))
    assert [(note.kind, note.cards) for note in reading.problems] == [("broken_run", pile("8H 9D"))]
    with pytest.raises(
        kabal.KabalError, match="eight of hearts cannot lie on the nine of diamonds"
    ):
        _ = reading.position


def test_a_card_that_is_there_twice_is_pointed_out():
    doubled = table("KH | # 9D | # # JC | # # # 7H | # # # # 4S | # # # # # 9D | # # # # # # QC")
    reading = kabal.read(SHOT.of(doubled))
    assert ("doubled_card", pile("9D")) in [(note.kind, note.cards) for note in reading.problems]
    assert not reading.sure


def test_close_columns_with_runs_are_no_spread():
    game = position("KH QS JD | 8H 7C 6D | 4H 3C 2D | JC TH 9S | 5H 4S | QH JS | 9D 8C")
    shot = replace(SHOT, habits=Habits(pitch=1.08, up_step=0.42, untidiness=0.03))
    reading = kabal.read(shot.of(game))
    assert (reading.layout, reading.order) == ("klondike", None)


def test_a_new_deal_is_read_though_its_last_column_shows_no_backs():
    game = deal(2, kabal.Rules())
    shot = replace(SHOT, habits=Habits(down_step=0.3))
    last = 5.5 * shot.habits.pitch
    cards = [one for one in shot.placements(game) if one.face != BACK or one.x < last]
    reading = kabal.read(shot.of_cards(cards))
    assert showing(reading.position) == showing(game)
