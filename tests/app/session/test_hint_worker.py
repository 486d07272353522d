import threading
from contextlib import closing
from dataclasses import replace

import pytest

from kabal.api.hindsight import hindsight_of
from kabal.session import hint_search
from kabal.session.game import CurrentGame
from kabal.session.hint_worker import HintWorker
from kabal.session.owner import Owner
from kabal_engine.advice.progress import followed_advice
from kabal_engine.records.decks import KnownDeck
from kabal_engine.rules.cards import shuffled
from kabal_engine.rules.games import FreeCellRules, KlondikeRules, PyramidRules
from kabal_engine.rules.moves import CELL
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.play import legal_moves
from kabal_engine.search.answers import Reason
from kabal_engine.search.budget import USUAL_MEMORY, Budget
from tests.app.playing import kinds, running
from tests.tables import AFTER_MOVE, AMPLE, MID_GAME, known, position

# With one pass, the jack of clubs comes free only if the queen can go on a red king.
ENDGAME = known("KC | KD | KH", "TC QD QH KS", stock="JC QC", passes=1)


def thought(current, seconds=AMPLE):
    with closing(HintWorker(current, Owner(), seconds)) as worker:
        worker.answer()
        assert (worker.thoughts.is_done, worker.thoughts.stamp) == (True, current.stamp)
        return worker.thoughts


def test_thinking_holds_nothing_up_and_stale_advice_is_dropped(monkeypatch):
    has_begun = threading.Event()

    def endless_at_first(table, budget, *_wishes):
        while table == MID_GAME and not budget.is_spent:
            has_begun.set()
        return followed_advice(table, replace(budget, seconds=0.05))

    monkeypatch.setattr(hint_search, "followed_advice", endless_at_first)
    monkeypatch.setattr(hint_search, "VERDICT_SHARE", 0)
    current = CurrentGame()
    with closing(HintWorker(current, Owner(), 10 * AMPLE)) as worker:
        current.start(MID_GAME)
        worker.update()
        assert has_begun.wait(AMPLE)
        assert (worker.thoughts.advice, worker.thoughts.is_done) == (None, False)
        current.start(AFTER_MOVE)
        worker.answer()
        assert (worker.thoughts.position, worker.thoughts.stamp) == (
            AFTER_MOVE,
            current.stamp,
        )


def test_thinking_always_ends_in_a_hint_or_the_result():
    current = CurrentGame()
    with closing(HintWorker(current, Owner(), 0.05)) as worker:

        def reason():
            worker.answer()
            return worker.thoughts.advice.reason

        current.start(MID_GAME)
        first = reason()
        current.play(["draw"])
        assert reason() is Reason.SHOW_WASTE
        current.undo()
        assert reason() is first
        current.start(MID_GAME)
        assert reason() is first
        current.start(known("KC", "QC KD KH KS"))
        current.play(["KC>F"])
        assert reason() is Reason.WON


def test_a_fault_in_the_search_is_shown_and_logged(monkeypatch, caplog, kabal_command, photo):
    monkeypatch.setattr(hint_search, "followed_advice", lambda *_: 1 / 0)
    run = kabal_command("watch", photo, "--json")
    assert "The search failed: ZeroDivisionError" in run.lines[-1]["error"]
    assert (run.status, caplog.records[0].exc_info[0]) == (1, ZeroDivisionError)


def test_a_move_of_the_players_own_is_judged_at_once_and_a_restart_keeps_that():
    with running() as current, closing(HintWorker(current, Owner(), AMPLE)) as worker:
        current.start(ENDGAME)
        worker.answer()
        hinted = str(worker.thoughts.advice.moves[0])
        current.play([next(move for move in ("KD>F", "KH>F") if move != hinted)])
        worker.answer()
        assert kinds(current) == ["still_winnable"]
        current.play(["draw", "draw"])
        worker.answer()
        current.play(["KH>F" if current.position.columns[2].up else "KD>F"])
        worker.answer()
        assert (worker.thoughts.take_back, kinds(current)) == (1, ["stopped"])
        record = current.record
        assert (record.course, record.loss, record.result) == ([1, 1, 1, 0], (1, 0), "stopped")
    with running() as current:
        assert thought(current).take_back == 1
        assert (current.record, kinds(current)) == (record, [])


def test_freecell_hints_keep_to_one_plan_to_the_last_move():
    current, said = CurrentGame(), []
    current.deal(1, FreeCellRules())
    with closing(HintWorker(current, Owner(), AMPLE)) as worker:
        worker.answer()
        plan = worker.thoughts.advice.moves
        for n, move in enumerate(plan):
            assert worker.thoughts.advice.moves == worker.thoughts.verdict.moves == plan[n:]
            current.play([str(move)])
            worker.answer()
            said += kinds(current)
    assert said == ["certain_win", "won"]


def test_a_lost_freecell_game_says_how_far_to_go_back_and_the_review_agrees():
    current, lost_at = CurrentGame(), None
    current.deal(1, FreeCellRules())
    with closing(HintWorker(current, Owner(), AMPLE)) as worker:
        worker.answer()
        while (moves := [*legal_moves(current.position)]) and current.record.step < 30:
            hinted, move = (
                worker.thoughts.advice.moves[:1],
                max(moves, key=lambda m: m.target == CELL),
            )
            current.play([str(move)])
            worker.answer()
            if worker.thoughts.advice.reason is Reason.WINS:
                assert kinds(current) == ([] if hinted == (move,) else ["still_winnable"])
                continue
            lost_at = lost_at or current.record.move_count
            assert worker.thoughts.take_back == current.record.move_count - lost_at + 1
            if worker.thoughts.take_back == 2:
                break
        assert hindsight_of(current.record, [], AMPLE, USUAL_MEMORY).lost_at == lost_at
        for _ in range(worker.thoughts.take_back):
            current.undo()
        worker.answer()
        assert worker.thoughts.advice.reason is Reason.WINS


def test_a_finished_game_keeps_its_rules():
    with running() as current:
        current.start(ENDGAME)
        current.play(["KD>F", "draw", "draw", "KH>F"])
        thought(current)
        lost = current.record
        current.change_rules(RuleOverrides.of(KlondikeRules(passes=3)))
        assert (current.record, current.rules_for("klondike").passes) == (lost, 3)


def test_a_deal_that_is_lost_before_the_first_move_may_take_gentler_rules():
    current, gentle = CurrentGame(), PyramidRules(3, table_first=False, must_match=False)
    current.deal(2, PyramidRules())
    assert thought(current).advice.reason is Reason.LOST
    current.change_rules(RuleOverrides.of(gentle))
    assert (current.record.rules, current.record.result) == (gentle, "playing")


@pytest.mark.parametrize("moves", [[], ["KD>F"]])
def test_a_known_deal_is_not_won_by_leaving_it(moves):
    current = CurrentGame()
    current.start(ENDGAME)
    current.play(moves)
    assert thought(current).advice.reason is Reason.WINS
    current.new_game()
    assert kinds(current) == []


def test_each_spread_and_each_change_of_rules_gets_its_own_verdict():
    current = CurrentGame(only_game="pyramid")
    with closing(HintWorker(current, Owner(), AMPLE)) as worker:

        def verdict_on():
            worker.answer()
            (deck,) = worker.thoughts.decks
            return deck.order, deck.position.rules

        current.change_rules(
            RuleOverrides.of(rules := PyramidRules(None, table_first=False, must_match=False))
        )
        for order in (tuple(shuffled(1)), tuple(shuffled(3))):
            current.expect(KnownDeck(order))
            assert verdict_on() == (order, rules)
        current.change_rules(RuleOverrides.of(rules := replace(rules, passes=9)))
        assert verdict_on() == (order, rules)
        current.expect(None)
        assert worker.answer().decks == ()


def test_a_game_has_stopped_when_turning_can_show_nothing_new():
    columns = "9C | # 9D | # # 9H | # # # 9S | # # # # 5C | # # # # # 5D | 5H"
    stuck = position(columns, waste="?? ?? KC", stock="?? ?? KD", draw=3)
    assert followed_advice(stuck, Budget.of_states(250_000))[1].reason is Reason.STUCK
    assert followed_advice(replace(stuck, rules=KlondikeRules()), Budget.of_states(250_000))[
        1
    ].moves


def test_where_the_order_is_a_guess_the_stock_is_searched_one_turn_at_a_time():
    columns = "9C | # 9D | # # 9H | # # # 9S | # # # # 5C | # # # # # 5D | 5H"
    table = position(columns, waste="KC", stock="KD KH ?? KS")
    assert followed_advice(table, Budget.of_states(250_000))[1].moves == ("draw",) * 3
    guessed = replace(table, assumed=("order",))
    assert followed_advice(guessed, Budget.of_states(250_000))[1].moves == ("draw",)


def test_playing_on_for_the_most_cards_lasts_over_a_restart():
    with running() as current:
        current.deal(2, FreeCellRules(cells=0))
        assert thought(current).advice.can_play_on
        current.play_on()
    with running() as current:
        assert thought(current).advice.reason is Reason.MOST_CARDS


def test_a_stored_winnable_deal_that_the_rules_have_since_spoiled_is_withdrawn():
    current = CurrentGame()
    current.expect(KnownDeck(tuple(shuffled(2)), 2, "pyramid"))
    thought(current)
    assert (current.deck, kinds(current)) == (None, ["deal_withdrawn"])
