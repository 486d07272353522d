from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kabal_engine.klondike.advice import Reason, advise
from kabal_engine.klondike.moves import is_won, play
from kabal_engine.klondike.position import Rules, as_seen, deal
from tests.tables import position

BLOCKED = "2C | 2S | 4S | 4C | 6C"


@pytest.mark.parametrize(
    ("table", "reason", "moves"),
    [
        (position("7S | # 6H | AC"), Reason.SAFE, "AC>F"),
        (position("7S | # 6H | # # 6D"), Reason.UNCOVERS_MOST, "6D>1"),
        (position("7S | # 6H", waste="6D"), Reason.UNCOVERS, "6H>1"),
        (position("7S | ?? 6H"), Reason.UNCOVERS, "6H>1"),
        (position("7S", waste="6D"), Reason.FROM_WASTE, "6D>1"),
        (position(f"9S | 8H | {BLOCKED}"), Reason.NEW_CARD, "draw"),
        (position(f"9S | 8H | {BLOCKED}", waste="KD"), Reason.FROM_WASTE, "8H>1 KD>2"),
        (position("6S | # 4C", "4H", waste="5H"), Reason.FROM_WASTE, "5H>1"),
        (position("6S | 9C", "4H", waste="5H"), Reason.FROM_WASTE, "5H>F"),
        (position("5H | 9C", "4H"), Reason.BUILDS_FOUNDATION, "5H>F"),
        (position("5H 4S | 5D", "4H"), Reason.BUILDS_FOUNDATION, "4S>2 5H>F"),
        (position("6S | # 4C", "5H", take_back=True), Reason.UNCOVERS, "5H>1 4C>1"),
        (position("||||||7S", stock="9H 9D 6D"), Reason.KNOWN_CARD, "draw draw draw"),
        (position("||||||7S", stock="9H ?? 6D"), Reason.NEW_CARD, "draw draw"),
        (position("||||||7S", waste="6D 9H", stock=""), Reason.KNOWN_CARD, "recycle draw"),
        (position("||||||7S", waste="6D 9H", stock="", passes=1), Reason.STUCK, ""),
        (position("||||||7S", stock="6D 9H 9D", draw=3), Reason.STUCK, ""),
        (position("", "KC KD KH KS"), Reason.WON, ""),
    ],
)
def test_the_advice_that_players_know(table, reason, moves):
    advice = advise(table)
    assert (advice.reason, " ".join(map(str, advice.moves))) == (reason, moves)


def test_a_card_that_waits_is_turned_up_first():
    advice = advise(position("AS | # # | 4C"))
    assert (advice.moves, advice.turn_up) == ((), (2,))


def follow(number, rules):
    """Ask afresh after each single move, showing only what a player has seen."""
    table, seen, visited = deal(number, rules), frozenset(), set()
    while moves := advise(as_seen(table, seen)).moves:
        state = (table if rules.passes else replace(table, pass_number=1)), seen
        assert state not in visited, "the hints go round in circles"
        visited.add(state)
        table = play(table, moves[0])
        seen |= set(table.waste)
    return table


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([1, 3]), st.sampled_from([3, None]), st.booleans())
def test_hints_are_legal_and_come_to_an_end(number, draw, passes, take_back):
    end = follow(number, Rules(draw, passes, take_back))
    assert all(column.uncovered or column.is_empty for column in end.columns)


def test_hints_win_games():
    assert sum(is_won(follow(number, Rules())) for number in range(12)) >= 4
