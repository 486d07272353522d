"""A picture that cannot be read well is an ordinary result, with advice."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import kabal
from kabal_engine.rules.problems import Problem, Trouble
from kabal_vision.cards import namer
from kabal_vision.cards.cards import cards_in
from tests.tables import AFTER_MOVE, MID_GAME, SHOT, on_most_decks, pile, showing
from tests.vision.namer_outputs import detections_of, outputs
from training.vision.render.cases import face_up
from training.vision.render.deck import JOKER
from training.vision.render.layouts import Placement


def dark_and_noisy(picture, times_darker=80):
    return picture // times_darker + np.random.default_rng(0).integers(
        0, 8, picture.shape, np.uint8
    )


def far_away(picture):
    small = cv2.resize(picture, None, fx=0.16, fy=0.16, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(small, 260, 260, 500, 500, cv2.BORDER_REPLICATE)


@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (lambda picture: picture[-120:], "no_cards"),
        (lambda picture: picture[:1, :1], "no_cards"),
        (dark_and_noisy, "too_dark"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 6), "too_blurred"),
        (far_away, "too_far"),
        (lambda picture: picture[:560], "cut_off"),
        (lambda picture: picture[:, :1085], "cut_off"),
        (lambda picture: np.repeat(picture[..., 1:2], 3, axis=2), "no_colour"),
    ],
)
@on_most_decks
def test_the_reading_says_what_to_change(shot, spoil, kind):
    reading = kabal.read(spoil(shot.of(MID_GAME)))
    assert kind in [problem.kind for problem in reading.problems]
    assert not reading.sure


@on_most_decks
def test_a_picture_that_is_all_but_too_dark_is_read_right_or_called_so(shot):
    reading = kabal.read(dark_and_noisy(shot.of(MID_GAME), 60))
    if reading.sure:
        assert face_up(reading._table) == face_up(MID_GAME)
    else:
        assert "too_dark" in [problem.kind for problem in reading.problems]


def test_the_usual_shot_draws_no_complaint_and_one_when_it_is_too_flat(picture):
    reading, flat = kabal.read(picture), kabal.read(replace(SHOT, tilt=70).of(MID_GAME))
    assert (reading.sure, reading.problems, reading.doubts) == (True, (), ())
    assert "too_steep" in [problem.kind for problem in flat.problems]
    assert not flat.sure


def test_a_flat_view_is_pointed_out_unless_it_is_read_right():
    readings = [kabal.read(replace(SHOT, seed=seed, tilt=70).of(MID_GAME)) for seed in range(5)]
    unsure = [one for one in readings if not one.sure]
    assert len(unsure) >= 3
    assert all("too_steep" in [problem.kind for problem in one.problems] for one in unsure)
    for reading in (one for one in readings if one.sure):
        assert [one.up for one in reading.position.columns] == [one.up for one in MID_GAME.columns]


def test_a_good_picture_seldom_draws_a_complaint_and_is_never_silently_misread():
    quiet = 0
    for seed, game in enumerate([MID_GAME, AFTER_MOVE] * 6):
        reading = kabal.read(replace(SHOT, seed=seed).of(game))
        if reading.sure:
            assert [one.up for one in reading.position.columns] == [one.up for one in game.columns]
            assert showing(reading.position)[1:] == showing(game)[1:]
        quiet += (reading.sure, reading.problems, reading.doubts) == (True, (), ())
    assert quiet >= 10


@on_most_decks
def test_cards_are_named_even_with_no_game(shot):
    reading = kabal.read(shot.of_cards([Placement(0, 1, 0, 0.5), Placement(30, 4, 1, 2.0)]))
    assert {seen.card for seen in reading.cards} == set(pile("AC 5H"))
    assert (reading.layout, reading.problems[-1].kind) == (None, "no_table")


def kinds(picture):
    return [problem.kind for problem in kabal.read(picture).problems]


@on_most_decks
def test_a_joker_is_pointed_out(shot):
    assert "joker" in kinds(
        shot.of_cards([*shot.placements(MID_GAME), Placement(JOKER, 2.5, -1.9)])
    )


@pytest.mark.parametrize(("odds", "problems"), [(1.2, []), (50, [Problem(Trouble.JOKER)])])
def test_a_sign_that_may_as_well_be_a_jack_is_not_called_a_joker(picture, odds, problems):
    rows = outputs("KS", "QH", "JC", "10D")
    rows[2, namer.JOKER] = rows[2, namer.SIGNS.index("J")] + np.log(odds)
    assert cards_in(picture, detections_of(rows), {}).problems == problems


def test_a_back_from_a_second_deck_is_pointed_out(picture):
    mixed = picture.copy()
    mixed[:330, :260] = picture[:330, :260, [1, 2, 0]]  # the blue stock turns red
    assert kinds(mixed) == ["other_back"]
