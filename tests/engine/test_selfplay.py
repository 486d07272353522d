"""Hints followed to the end, asked afresh after each single move."""

from dataclasses import replace

import pytest

from kabal import PyramidRules, Rules, deal
from kabal_engine.answers import Reason
from kabal_engine.klondike import advice
from kabal_engine.selfplay import by_hints
from tests.engine.klondike.endgames import EVERY_RULE_SET
from tests.engine.pyramid.test_moves import EVERY_PYRAMID_RULE_SET


@pytest.mark.parametrize("rules", [*EVERY_RULE_SET, *EVERY_PYRAMID_RULE_SET], ids=str)
def test_hints_never_go_round_in_circles(rules, monkeypatch):
    """With nothing recalled and no clock, as when each hint comes from a new process."""
    monkeypatch.setattr(advice._decisions, "recall", lambda _key, decide: decide())
    monkeypatch.setattr("kabal_engine.budget.Budget.left", 1)
    monkeypatch.setattr("kabal_engine.search.racing.STATES_PER_SECOND", 2000)
    for number in (200_001, 200_002):
        visited = set()
        for view, hint in by_hints(deal(number, rules), 1, moves_per_hint=1):
            state = view if rules.passes else replace(view, pass_number=1)
            assert state not in visited
            assert 0 <= hint.win_chance <= 1
            visited.add(state)
        assert hint.is_certain


@pytest.mark.parametrize(
    ("rules", "least"), [(Rules(), 6), (PyramidRules(None, False, False), 4)], ids=str
)
def test_hints_win_games(rules, least):
    games = [list(by_hints(deal(200_000 + n, rules), 0.005)) for n in range(12)]
    assert sum(game[-1][1].reason is Reason.WON for game in games) >= least
