from dataclasses import replace
from functools import reduce

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import KlondikeRules
from kabal_engine.rules.play import is_won, play
from kabal_engine.search.answers import Outcome, SearchResult
from kabal_engine.search.budget import LEAST_MEMORY, Budget
from kabal_engine.solvers.klondike.search.exact import search, solve
from kabal_engine.solvers.klondike.search.packed import eased, pack
from kabal_engine.solvers.registry import solver_for
from kabal_engine.solvers.verdicts import verdict
from tests.engine.budgets import ample
from tests.engine.solvers.klondike.endgames import EVERY_RULE_SET, endgame, is_sound, wins_unpruned
from tests.tables import known

LOSS = SearchResult(Outcome.UNWINNABLE)
seeds, rule_sets = st.integers(0, 10**6), st.sampled_from(EVERY_RULE_SET)


def verdict_with_replay(table, **how):
    verdict = solve(table, ample(), **how)
    assert is_won(reduce(play, verdict.moves, table)) == (verdict.outcome is Outcome.WINNABLE)
    return verdict


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=str)
def test_a_win_replays_and_no_move_of_the_plain_rules_turns_a_loss_into_one(rules):
    """Together, by induction, these make every verdict right."""
    for seed in range(12):
        assert is_sound(endgame(seed, rules), seed, steps=6), seed


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=str)
def test_no_shortcut_loses_a_win_or_invents_one(rules):
    truths = []
    for seed in range(300):
        layout, start = pack(endgame(seed, rules, seed % 5))
        truths.append(wins_unpruned(layout, start, 5000))
        if truths[-1] >= 0:
            assert (search(layout, start, ample()) == LOSS) == (not truths[-1]), seed
    assert min(truths.count(0), truths.count(1)) > 20


@given(seeds, rule_sets, st.booleans(), st.integers(0, 12))
def test_an_easier_game_is_won_whenever_the_real_one_is(seed, rules, relaxed, in_order):
    layout, start = pack(endgame(seed, rules))
    assume(wins_unpruned(layout, start, 5000) == 1)
    easier = eased(layout, relaxed=relaxed, in_order=in_order)
    assert isinstance(search(easier, start, ample()), list)


def test_a_loss_with_millions_of_states_is_proved_in_far_fewer():
    assert solve(deal(100049, KlondikeRules(3, 3)), Budget.of_states(200_000)) == LOSS


@given(seeds, rule_sets)
def test_a_shortened_line_still_wins_and_is_no_longer(seed, rules):
    table = endgame(seed, rules)
    short, plain = (verdict_with_replay(table, shorten=shorten) for shorten in (True, False))
    assert len(short.moves) <= len(plain.moves)


def test_shortening_saves_many_moves_on_a_whole_deal():
    assert (
        len(verdict_with_replay(deal(100002, KlondikeRules(3, None, True)), shorten=True).moves)
        < 110
    )


def test_a_card_that_uncovered_another_may_have_to_be_taken_back():
    """The nine of hearts goes up to show the ten of spades, then down to carry the eight."""
    columns = "9H | 6S 7S 9S JS QS KS 8S | TH JH QH KH"
    for take_back, outcome in ((False, Outcome.UNWINNABLE), (True, Outcome.WINNABLE)):
        table = known(f"TS {columns}", "KC KD 8H 5S", take_back=take_back)
        assert verdict_with_replay(table).outcome is outcome


def test_the_memory_cap_ends_a_search_undecided():
    verdict = solve(deal(100062, KlondikeRules(3, 3)), ample(LEAST_MEMORY))
    assert (verdict.outcome, verdict.out_of_memory) == (Outcome.UNDECIDED, True)


def test_running_out_of_time_is_not_a_loss():
    verdict = solve(deal(100533, KlondikeRules(3, None, True)), Budget.of_states(0))
    assert (verdict.outcome, verdict.out_of_memory) == (Outcome.UNDECIDED, False)


@pytest.mark.parametrize(("allocator", "ask"), [("copy_entries", solve), ("new_table", verdict)])
def test_a_computer_with_too_little_memory_ends_a_search_undecided(allocator, ask, monkeypatch):
    solver_for(KlondikeRules())
    monkeypatch.setattr(f"kabal_engine.search.walks.{allocator}", lambda *_: np.zeros(2**55))
    found = ask(deal(100062, KlondikeRules(3, 3)), ample())
    assert found == SearchResult(Outcome.UNDECIDED, is_machine_full=True)


def test_very_many_passes_count_as_unlimited():
    table = deal(100002, KlondikeRules(3, 10**9))
    assert verdict_with_replay(replace(table, pass_number=70)).outcome is Outcome.WINNABLE
