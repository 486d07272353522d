import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kabal_engine.dealing import deal
from kabal_engine.errors import KabalError
from kabal_engine.formats import to_json
from kabal_engine.games import PyramidRules
from kabal_engine.moves import parse_move
from kabal_engine.play import is_won, legal_moves, play
from kabal_engine.problems import BrokenRules
from kabal_engine.validity import broken_rules
from tests.engine.referee import allowed, needs_referee, referee
from tests.tables import pyramid

EVERY_PYRAMID_RULE_SET = [
    PyramidRules(p, t, m) for p in (1, 3, None) for t in (False, True) for m in (False, True)
]


def random_game(number, rules):
    table, choose = deal(number, rules), random.Random(number).choice
    for _ in range(120):
        if options := list(legal_moves(table)):
            move = choose(options)
            yield table, move
            table = play(table, move)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (pyramid("KH | 6H 7S", "7D", "6D"), {"6H+7S"}),
        (pyramid("KH | 6H 7S", "7D", "6D", table_first=False), {"6H+7S", "6H+7D"}),
        (pyramid("7S | 6H --"), set()),
        (pyramid("6H", "7D", "KS"), {"6H+7D"}),
        (pyramid("6H", "7D", "KS", must_match=False), {"6H+7D", "draw"}),
        (pyramid("6H", "7D KS"), {"KS"}),
        (pyramid("6H", "7D 5S 8S"), set()),
        (pyramid("6H", "7D 5S 8S", passes=2), {"recycle"}),
    ],
)
def test_legal_moves(table, expected):
    assert set(map(str, legal_moves(table))) == expected


def test_the_game_is_won_whatever_is_left_in_the_stock():
    assert is_won(play(pyramid("6H", "7D", "5S 8S"), parse_move("7D+6H")))


def test_a_bad_move_is_refused():
    with pytest.raises(KabalError, match="not a legal move"):
        play(pyramid("7S | 6H --"), parse_move("6H+7S"))


@pytest.mark.parametrize(
    ("words", "trouble"),
    [
        (("6H | 6H 7S",), "doubled_card"),
        (("-- | 6H 7S",), "gap_under"),
        (("6H",), "unpaired"),
    ],
)
def test_a_position_cannot_break_the_rules(words, trouble):
    with pytest.raises(BrokenRules, match=trouble):
        pyramid(*words)


@given(st.integers(0, 10**6), st.sampled_from(EVERY_PYRAMID_RULE_SET))
def test_legal_play_keeps_the_position_valid(number, rules):
    for table, move in random_game(number, rules):
        assert parse_move(str(move)) == move
        assert not broken_rules(table)


@needs_referee
@pytest.mark.parametrize("rules", EVERY_PYRAMID_RULE_SET, ids=str)
def test_the_referee_deals_allows_and_plays_the_same(rules):

    data = referee["deal"]("pyramid", 5, vars(rules))
    for table, move in random_game(5, rules):
        assert to_json(table) == data
        cards = data["rows"][6] + data["waste"][-2:] + referee["free_cards"](data)
        cards = sorted(set(filter(None, cards)))
        texts = ["draw", "recycle", *cards, *map("+".join, combinations(cards, 2))]
        assert set(legal_moves(table)) == {parse_move(t) for t in texts if allowed(data, t)}
        referee["play"](data, str(move))
