"""The simulator of people, without pixels."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import GAMES, FreeCellRules
from kabal_engine.rules.moves import CELL, FOUNDATION
from tests.tables import pile
from training.following.tabletop import Tabletop
from training.following.trials import Trial, judged, replayed, without_pixels
from training.vision.render.assets import Assets
from training.vision.render.layouts import Habits


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_followed_live_and_in_replay_but_not_by_one_who_stops_looking(game):
    trial = Trial.of(game, 1, Assets(), 12, as_stills=False)
    watched = list(without_pixels(trial, Counter()))
    assert judged(trial, iter(watched)).counts["followed"]
    assert judged(trial, replayed(trial, watched)).counts["followed"]
    unwatched = [(position, None) for position, _ in watched]
    assert not judged(trial, replayed(trial, unwatched)).counts["followed"]


@pytest.mark.parametrize("cells", [4, 6])
def test_no_cell_lies_on_a_foundation(cells):
    table = deal(1, FreeCellRules(cells=cells))
    table = replace(table, cells=pile("9C 9D 9H 9S 8C 8D")[:cells], foundations=pile("AC AD"))
    top = Tabletop(table, Habits(), table.cells)
    xs = sorted(one.at.x for one in top.cards if one.site in (CELL, FOUNDATION))
    assert min(right - left for left, right in pairwise(xs)) > 1
