"""The rules engine, in every game and against a second opinion."""

import random
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kabal_engine.errors import KabalError
from kabal_engine.formats import to_json
from kabal_engine.rules.cards import DECK, KING
from kabal_engine.rules.deals import as_seen, deal, deal_order, laid_out
from kabal_engine.rules.games import GAMES, FreeCellRules, SpiderRules
from kabal_engine.rules.moves import parse_move
from kabal_engine.rules.play import is_legal, is_won, legal_moves, play
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.unknowns import arrangement
from kabal_engine.rules.validity import broken_rules
from tests.engine import referee
from tests.engine.playouts import EVERY_GAME_AND_RULE, after, moves, played, playout, rule_sets
from tests.tables import pile, position, pyramid

UNORDERED = "foundations", "removed", "cells"


def columns(rules, text, **piles):
    """`text` is as "# 7S 6H | 8D", with # for a face-down card. It need not hold the whole pack."""
    parts = [*text.split("|"), *[""] * 10][: len(rules.game.columns)]
    built = (Column((None,) * part.count("#"), pile(part.replace("#", ""))) for part in parts)
    return Table(rules, tuple(built), **{name: pile(cards) for name, cards in piles.items()})


def comparable(data):
    return {**data, **{k: sorted(data[k]) for k in UNORDERED if k in data}}


def candidates(table, chance):
    """Moves that might be legal: with every card that is near the surface, and some others."""
    near = [
        *table.waste[-2:],
        *table.stock[:2],
        *table.cells,
        *table.foundations,
        *chance.sample(DECK, 2),
    ]
    if table.rows:
        cards = list(dict.fromkeys([*near, *list(table.places)[-12:]]))
        return [
            "draw",
            "recycle",
            *map(str, cards),
            *(f"{card}>W" for card in cards),
            *(f"{a}+{b}" for a, b in combinations(cards, 2)),
        ]
    picked = [f"{card}" for card in near if table.game.decks == 1]
    for n, column in enumerate(table.columns, 1):
        source = f"@{n}" if table.game.decks > 1 else ""
        picked += [f"{card}{source}" for card in (*column.down[-1:], *column.up[-4:])]
    targets = [*range(1, len(table.columns) + 2), "F", "C", "W"]
    alone = [card for card in picked if "@" not in card]
    return [
        "draw",
        "recycle",
        *alone,
        *(f"{card}>{target}" for card in picked for target in targets),
    ]


def agrees_with_referee(table, seed, length):
    data, chance = to_json(table), random.Random(seed)
    for step, (before, move) in enumerate(playout(table, seed, length)):
        allowed = {parse_move(text): then for text, then in referee.outcomes(data).items()}
        assert set(legal_moves(before)) == set(allowed)
        tried = candidates(before, chance)
        for text in tried if step == seed % 40 else chance.sample(tried, min(len(tried), 6)):
            assert is_legal(before, parse_move(text)) == (parse_move(text) in allowed), text
        table, data = play(before, move), allowed[move]
        assert comparable(to_json(table)) == comparable(data)
        assert is_won(table) == referee.is_won(data)
    assert bool(moves(table)) == bool(referee.outcomes(data))
    return table


@pytest.mark.parametrize("rules", EVERY_GAME_AND_RULE, ids=str)
def test_the_referee_deals_allows_and_plays_the_same(rules):
    number = EVERY_GAME_AND_RULE.index(rules)
    piles = referee.dealt(rules.game.name, map(str, deal_order(number, rules)))
    assert to_json(deal(number, rules)).items() >= piles.items()
    agrees_with_referee(deal(number, rules), number, 80)


@pytest.mark.parametrize("rules", rule_sets(SpiderRules), ids=str)
def test_the_referee_ends_a_game_of_spider_the_same(rules):
    """Random play from a deal hardly ever empties a column or finishes a run."""
    runs = [
        "KS QS JS TS 9S 8S 7S",
        "6S 5S 4S 3S 2S",
        "AS",
        "KH QH JH",
        "TH 9H 8H 7H 6H 5H",
        "4H 3H",
    ]
    table = columns(rules, "|".join([*runs, "2H AH"]), stock="AC 2C 3C 4C 5C 6C 7C 8C 9C TC")
    ends = [agrees_with_referee(table, seed, 25) for seed in range(2)]
    ends.append(agrees_with_referee(after(table, "AS@3>2"), 0, 1))
    finished = after(table, "AS@3>2", "6S@2>1")
    assert to_json(finished) == referee.outcomes(to_json(after(table, "AS@3>2")))["6S@2>1"]
    assert finished.foundations == pile("KS")
    assert table not in ends


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from(EVERY_GAME_AND_RULE))
def test_legal_play_keeps_the_position_valid(number, rules):
    for table, move in playout(deal(number, rules), number, 50):
        assert parse_move(str(move)) == move
        assert not broken_rules(table)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from(list(GAMES.values())))
def test_the_unknown_cards_can_always_be_filled_in(number, kind):
    seen = as_seen(played(number, kind(), 40))
    whole = arrangement(seen, random.Random(number))
    assert (whole.unknown_count, broken_rules(whole), as_seen(whole)) == (0, [], seen)


FULL = "|KC|KD|KH|KS|QC|QD"


@pytest.mark.parametrize(
    ("table", "move", "is_allowed"),
    [
        (position("7S |"), "7S>2", False),
        (position("# 7S 6H |", any_in_gap=True), "6H>2", True),
        (position("# 7S | #", any_in_gap=True), "7S>2", False),
        (pyramid("7S | 6H --"), "6H+7S", False),
        (pyramid("7S | 6H --", covering_pair=True), "6H+7S", True),
        (pyramid("7S | 6H KD", covering_pair=True), "6H+7S", False),
        (pyramid("7S | 6H --", stock="5H 8H", covering_pair=True), "draw", False),
        (columns(FreeCellRules(2), f"9H|8S 7H 6S{FULL}"), "8S>1", True),
        (columns(FreeCellRules(2), f"9H|8S 7H 6S{FULL}", cells="2C"), "8S>1", False),
        (columns(FreeCellRules(1), "9H|8S 7H 6S 5H||KC|KD|KH|KS|QC"), "8S>1", True),
        (columns(FreeCellRules(1), "9H|8S 7H 6S 5H||KC|KD|KH|KS|QC"), "8S>3", False),
        (columns(FreeCellRules(), f"9H|8S 7S{FULL}"), "8S>1", False),
        (columns(FreeCellRules(1), "9H", cells="2C"), "9H>C", False),
        (columns(FreeCellRules(), "3H", foundations="2C"), "2C>1", False),
        (columns(SpiderRules(4), "9D|8S 7C"), "8S@2>1", False),
        (columns(SpiderRules(2), "9D|8S 7C"), "8S@2>1", True),
        (columns(SpiderRules(2), "9D|8S 7H"), "8S@2>1", False),
        (columns(SpiderRules(1), "9D|8S 7H"), "8S@2>1", True),
        (columns(SpiderRules(), "9D|8S"), "8S>1", False),
        (columns(SpiderRules(), "# " * 10 + "9D", stock="?? " * 10), "draw", False),
        (columns(SpiderRules(4, True), "# " * 10 + "9D", stock="?? " * 10), "draw", True),
        (columns(SpiderRules(), "9D 2C", stock="?? " * 10), "draw", True),
    ],
)
def test_what_the_house_rules_allow(table, move, is_allowed):
    assert (move in moves(table)) == is_allowed


def test_of_two_like_cards_in_a_column_the_one_in_the_run_moves():
    table = after(columns(SpiderRules(), "7S 2H 7S 6S|8D"), "7S@1>2")
    assert [column.up for column in table.columns[:2]] == [pile("7S 2H"), pile("8D 7S 6S")]


def test_a_draw_can_finish_a_run():
    run = " ".join(str(card) for card in DECK[KING - 1 : 0 : -1])
    table = after(columns(SpiderRules(4, True), f"# {run}", stock="AC " * 10), "draw")
    assert (table.foundations, table.columns[0]) == (pile("KC"), Column((None,), ()))


def test_a_mixed_finished_run_is_known_only_by_its_kind():
    pack = list(DECK * 2)
    for card in pile("KS QH JS TS 9S 8S 7S 6S 5S 4S 3S 2S AS"):
        pack.remove(card)
    table = replace(laid_out([*pack, *pack[:13]], SpiderRules(1)), foundations=pile("KS"))
    table = replace(table, stock=table.stock[:30]).with_column(
        1, Column(table.columns[0].down + table.stock[30:37], table.columns[0].up)
    )
    assert not broken_rules(table)
    (problem,) = broken_rules(replace(table, rules=SpiderRules(2)))
    assert (problem.kind, problem.cards) == ("under_foundation", pile("QS KS"))


def test_freecell_numbers_are_microsofts():
    first = deal(1, FreeCellRules())
    assert first.columns[0].up == pile("JD KD 2S 4C 3S 6D 6S")


@pytest.mark.parametrize("text", ["", "7S>", "7S>0", "7S@>1", ">1", "7S+7S", "6H+7S+KH", "7S>1>2"])
def test_what_is_no_move_is_refused(text):
    with pytest.raises(KabalError, match="is not a"):
        parse_move(text)
