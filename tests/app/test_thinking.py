import threading
from contextlib import closing
from dataclasses import replace

import kabal
from kabal import thinking
from kabal.companion import Companion
from kabal.thinking import Thinker, followed_advice
from kabal_engine.answers import Reason
from kabal_engine.budget import Budget
from tests.tables import AFTER_MOVE, AMPLE, MID_GAME, position


def test_thinking_holds_nothing_up_and_stale_advice_is_dropped(monkeypatch):
    has_begun = threading.Event()

    def endless_at_first(table, budget):
        while table == MID_GAME and not budget.is_spent:
            has_begun.set()
        return followed_advice(table, replace(budget, seconds=0.05))

    monkeypatch.setattr(thinking, "followed_advice", endless_at_first)
    monkeypatch.setattr(thinking, "VERDICT_SHARE", 0)
    companion = Companion({}, save=False)
    with closing(Thinker(companion, 10 * AMPLE)) as thinker:
        thinker.hear(companion.after(companion.follower.start(MID_GAME)))
        assert has_begun.wait(AMPLE)
        assert list(thinker.thoughts(wait=False)) == []
        thinker.hear(companion.after(companion.follower.start(AFTER_MOVE)))
        assert {thought.position for thought in thinker.thoughts(wait=True)} == {AFTER_MOVE}


def test_a_game_has_stopped_when_turning_can_show_nothing_new():
    columns = "9C | # 9D | # # 9H | # # # 9S | # # # # 5C | # # # # # 5D | 5H"
    stuck = position(columns, waste="?? ?? KC", stock="?? ?? KD", draw=3)
    assert followed_advice(stuck, Budget(0.05))[1].reason is Reason.STUCK
    assert followed_advice(replace(stuck, rules=kabal.Rules()), Budget(0.05))[1].moves


def test_where_the_order_is_a_guess_the_stock_is_searched_one_turn_at_a_time():
    columns = "9C | # 9D | # # 9H | # # # 9S | # # # # 5C | # # # # # 5D | 5H"
    table = position(columns, waste="KC", stock="KD KH ?? KS")
    assert followed_advice(table, Budget(0.05))[1].moves == ("draw",) * 3
    guessed = replace(table, assumed=("order",))
    assert followed_advice(guessed, Budget(0.05))[1].moves == ("draw",)
