"""From a rendered picture to a pyramid, through the real nets."""

from dataclasses import replace

import kabal
from kabal.session.detector import look_at
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import games_named
from kabal_engine.rules.moves import parse_move
from kabal_engine.rules.play import play
from kabal_engine.rules.problems import Problem, Trouble
from kabal_vision.cards.cards import cards_in
from kabal_vision.layouts.candidates import fit_layouts, refit_layouts
from kabal_vision.piles.piles import LaidCards
from kabal_vision.sight import sight_of
from tests.tables import on_most_decks, pyramid, showing
from training.vision.render.assets import Assets
from training.vision.render.games import any_shot
from training.vision.render.layouts import Habits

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
    BEGUN = play(BEGUN, parse_move(move))


def test_most_pyramids_are_read_with_any_deck_and_camera():
    exact = 0
    for seed in range(8):
        game = BEGUN if seed % 2 else FRESH
        reading = kabal.read(any_shot(seed, Assets(), (1280, 960), 35).of(game))
        assert reading.layout == "pyramid"
        assert showing(reading._table) == showing(game) or not reading.sure
        exact += showing(reading._table) == showing(game)
    assert exact >= 6


@on_most_decks
def test_only_a_fresh_pyramid_assumes_nothing(shot):
    assert kabal.read(shot.of(FRESH)).position.assumed in ((), ("reading",))  # a card in doubt
    assert "stock" in kabal.read(shot.of(BEGUN)).position.assumed


@on_most_decks
def test_the_last_cards_of_a_pyramid(shot):
    two, one = pyramid("QH | -- 9D", "4C", "AS"), pyramid("QH", "4C", "AS 9D")
    assert showing(kabal.read(shot.of(two)).position) == showing(two)
    assert showing(kabal.read(shot.of(one), kabal.PyramidRules()).position) == showing(one)


@on_most_decks
def test_a_card_that_cannot_be_read_is_asked_about(shot):
    placements = [placed for n, placed in enumerate(shot.placements(FRESH)) if n != 7]
    reading = kabal.read(shot.of_cards(placements))
    assert "unread_in_row" in [doubt.kind for doubt in reading.doubts]
    assert not reading.sure


@on_most_decks
def test_asking_for_the_other_game_overrides_what_is_recognised(shot):
    assert kabal.read(shot.of(FRESH), kabal.Rules()).layout != "pyramid"


@on_most_decks
def test_rows_that_do_not_overlap_are_a_pyramid_too(shot):
    shot = replace(shot, habits=Habits(row_step=1.7), size=(1400, 1800))
    assert showing(kabal.read(shot.of(FRESH)).position) == showing(FRESH)


@on_most_decks
def test_a_game_that_is_followed_may_lose_its_last_card(shot):
    full, bare = (shot.of(FRESH), shot.of_cards([], frame=[(0, 0), (7, 5)]))
    piles, none = (LaidCards(cards_in(one, look_at(one), {})) for one in (full, bare))
    ground = next(fit_layouts(piles, games_named("pyramid"))).ground
    layout = replace(next(refit_layouts(none, ground)), problems=[Problem(Trouble.CUT_OFF)])
    assert not sight_of(bare, none, layout).cards
