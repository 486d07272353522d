"""The simulator of people, without pixels."""

from collections import Counter

import pytest

from kabal_engine.rules.games import GAMES
from training.following.trials import Trial, judged, replayed, without_pixels
from training.vision.render.assets import Assets


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_followed_live_and_in_replay_but_not_by_one_who_stops_looking(game):
    trial = Trial.of(game, 1, Assets(), 12, as_stills=False)
    watched = list(without_pixels(trial, Counter()))
    assert judged(trial, iter(watched)).counts["followed"]
    assert judged(trial, replayed(trial, watched)).counts["followed"]
    unwatched = [(position, None) for position, _ in watched]
    assert not judged(trial, replayed(trial, unwatched)).counts["followed"]
