"""Hints for the games that have only a description."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pytest

from kabal_engine.advice.advisor import advice_for
from kabal_engine.analysis.selfplay import by_hints
from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.games import AcesUpRules, GolfRules, PyramidRules, TriPeaksRules, YukonRules
from kabal_engine.rules.play import cards_left, legal_moves, play
from kabal_engine.rules.stock_memory import waits_for_card
from kabal_engine.search.answers import Reason
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.general.search import plans
from kabal_engine.solvers.general.search.exact import until_news
from kabal_engine.solvers.general.search.packed import Packed
from kabal_engine.solvers.general.search.tree import NEWS
from tests.engine.playouts import played

RULES = [
    GolfRules(),
    TriPeaksRules(),
    YukonRules(),
    AcesUpRules(),
    PyramidRules(3, False, False, False, True),
]
BUDGET = Budget.of_states(20_000)


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.game.name)
def test_no_plan_or_value_depends_on_where_the_unknown_cards_lie(rules):
    def values(packed):
        tree, judge = (
            until_news(packed, plans.PLANNING, 100, 2000, BUDGET.anew()),
            plans.judge_for(rules.game),
        )
        return [plans.value(tree, judge, end) for end in tree.news[: tree.counters[NEWS]].tolist()]

    found = []
    for number in range(8):
        packed = Packed(as_seen(played(number, rules, number)))
        found.append(values(packed))
        faces = packed.layout["face"]
        faces[packed.unknown] = np.random.default_rng(number).permutation(faces[packed.unknown])
        assert values(packed) == found[-1]
    assert len({value for one in found for value in one}) > 4


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.game.name)
def test_hints_that_are_asked_for_after_each_move_end_the_game(rules):
    for number in range(2):
        views = []
        for view, advice in by_hints(deal(number, rules), BUDGET, moves_per_hint=1):
            assert view not in views
            views.append(view)
            if advice.reason is Reason.ONLY_MOVE:
                assert advice.moves == tuple(legal_moves(view))
                assert len(advice.moves) == 1
            for made, move in enumerate(advice.moves, 1):
                view = play(view, move)
                assert made == len(advice.moves) or not waits_for_card(view)
        assert advice.is_certain


def test_a_game_with_no_net_is_advised_by_rollouts(monkeypatch, tmp_path):
    monkeypatch.setattr(plans, "net_file", lambda _game: tmp_path / "none")
    ends = [[*by_hints(deal(n, TriPeaksRules()), BUDGET)][-1][1].reason for n in range(10)]
    assert Reason.WON in ends


def test_a_lost_game_of_golf_is_played_for_the_fewest_cards():
    table = deal(0, GolfRules())
    advice = advice_for(table, Budget.of_states(10**7))
    assert (advice.reason, advice.win_chance) == (Reason.MOST_CARDS, 0)
    assert 0 < cards_left(reduce(play, advice.moves, table)) < 10


def test_a_card_that_has_come_free_is_asked_for():
    whole = deal(1, TriPeaksRules())
    table = as_seen(replace(whole, waste=(*whole.waste, *whole.rows[3][:2])))
    table = replace(table, rows=(*table.rows[:3], (None, None, *table.rows[3][2:])))
    advice = advice_for(table, BUDGET)
    assert (advice.reason, advice.moves, advice.turn_up) == (Reason.TURN_UP, (), (3,))
