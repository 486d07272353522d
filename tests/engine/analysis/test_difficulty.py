from random import Random

import pytest

from kabal_engine.analysis.difficulty import TRIES, Difficulty, difficulty_of, rated, winnable
from kabal_engine.analysis.plain_player import plain_play, wins
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import GAMES, KlondikeRules, PyramidRules
from kabal_engine.rules.play import play
from kabal_engine.solvers.registry import solver_for
from tests.engine.budgets import ample


@pytest.mark.parametrize("kind", GAMES.values())
def test_the_plain_player_plays_any_game_by_its_rules_and_wins_some(kind):
    rules = kind.of(kind.presets.get("relaxed", {}))
    table = deal(1, rules)
    for move, after in plain_play(table, Random(0)):
        assert play(table, move) == after
        table = after
    assert any(wins(deal(number, rules), Random(0)) for number in range(1, 300))


def test_the_plain_player_does_not_look_at_hidden_cards():
    table = deal(4, KlondikeRules())
    down = {card for column in table.columns for card in column.down[:-1]}
    swapped = dict(zip(sorted(down, key=str), sorted(down, key=str)[::-1], strict=True))
    other = table.with_each(lambda card: swapped.get(card, card))
    same = 0
    for (move, after), (other_move, _) in zip(
        plain_play(table, Random(0)), plain_play(other, Random(0)), strict=False
    ):
        assert move == other_move
        same += 1
        if down & {column.uncovered for column in after.columns}:
            break
    assert same > 3


@pytest.mark.parametrize("wanted", Difficulty)
def test_a_deal_of_each_difficulty_is_found_and_can_be_won(wanted):
    rules = PyramidRules(passes=3)
    found = winnable(1, rules, wanted, ample())
    assert (found, difficulty_of(found.wins)) == (rated(found.number, rules), wanted)
    assert solver_for(rules).solve(deal(found.number, rules), ample()).moves


def test_when_the_time_is_up_the_nearest_deal_is_given_as_what_it_is(monkeypatch):
    monkeypatch.setattr("kabal_engine.analysis.difficulty.SEARCH_TIME", 0)
    found = winnable(1, KlondikeRules(), Difficulty.HARD, ample())
    assert (found.number, found.wins) == (1, TRIES)
