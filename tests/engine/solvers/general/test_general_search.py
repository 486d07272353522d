"""The general search, against the plain rules and against each hand-tuned search."""

import random
from collections import Counter
from dataclasses import replace
from functools import reduce

import pytest

from kabal_engine.rules.cards import DECK, KING, Card
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import (
    AcesUpRules,
    GolfRules,
    PyramidRules,
    SpiderRules,
    TriPeaksRules,
    YukonRules,
)
from kabal_engine.rules.play import applied, cards_left, is_won, legal_moves, play
from kabal_engine.rules.table import Column, Table
from kabal_engine.search.answers import Outcome
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.general.search.best_first import explore
from kabal_engine.solvers.general.search.exact import GREEDY, furthest_line, solve, started
from kabal_engine.solvers.general.search.packed import EASED, Packed
from kabal_engine.solvers.general.search.tree import LEFT, WAITING
from kabal_engine.solvers.registry import solver_for
from tests.engine.budgets import ample
from tests.engine.playouts import rule_sets
from tests.engine.solvers.freecell.endgames import crowded
from tests.engine.solvers.klondike.endgames import EVERY_RULE_SET, endgame

BUDGET = Budget.of_states(400_000)


def fewest_left(table, most=3000):
    """By the plain rules, with no shortcut. None if there are more tables than `most`."""
    waiting, met, fewest = [table], {table}, cards_left(table)
    while waiting and fewest:
        table = waiting.pop()
        for after in (applied(table, move) for move in legal_moves(table)):
            waste = after.waste[-1:] if after.game.dealt_waste else after.waste
            after = after.moved(
                waste=waste, removed=(), foundations=tuple(sorted(after.foundations, key=str))
            )
            after = after.moved(pass_number=after.pass_number if after.rules.passes else 1)
            if after not in met:
                met.add(after)
                waiting.append(after)
                fewest = min(fewest, cards_left(after))
        if len(met) > most:
            return None
    return fewest


def verdict(table):
    """A win is replayed."""
    found = solve(table, BUDGET.anew())
    assert is_won(reduce(play, found.moves, table)) == (found.outcome is Outcome.WINNABLE)
    return found.outcome


def small_rows(seed, rules):
    """The first rows, and a short talon that often has their partners."""
    chance, table = random.Random(seed), deal(seed, rules)
    depth = 2 if rules.game.hides else chance.choice([2, 3])
    rows = tuple(row if n < depth else (None,) * len(row) for n, row in enumerate(table.rows))
    kept = [card for row in rows for card in row if card]
    spare = [card for card in DECK if card not in kept]
    talon = chance.sample(spare, 2)
    for card in kept:
        partners = [c for c in spare if c not in talon and c.rank + card.rank == KING]
        talon += partners[: chance.random() < 0.9]
    chance.shuffle(talon)
    cut = chance.randint(rules.game.dealt_waste, 2)
    return replace(table, rows=rows, waste=tuple(talon[:cut]), stock=tuple(talon[cut:]))


def small_golf(seed, rules):
    table = deal(seed, rules)
    columns = tuple(Column((), column.up[: 1 + n % 2]) for n, column in enumerate(table.columns))
    return replace(table, columns=columns, stock=table.stock[:7])


def small_aces_up(seed, rules):
    chance = random.Random(seed)
    aces = [card for card in DECK if card.rank == 1]
    cards = aces + chance.sample([card for card in DECK if card not in aces], 12)
    chance.shuffle(cards)
    return Table(
        rules, tuple(Column((), tuple(cards[n:8:4])) for n in range(4)), stock=tuple(cards[8:])
    )


def small_yukon(seed, rules):
    """Most cards lie in three columns, and face down, or nearly every such game would be won."""
    chance = random.Random(seed)
    heights = {suit: chance.randint(2, 7) if seed % 2 else chance.randint(8, 10) for suit in "CDHS"}
    cards = [card for card in DECK if card.rank > heights[card.suit]]
    chance.shuffle(cards)
    piles = [[card] for card in cards[:7]]
    for card in cards[7:]:
        chance.choice(piles[:3]).append(card)
    cuts = (max(len(pile) - chance.randint(1, 4), 0) for pile in piles)
    columns = (Column(tuple(p[:n]), tuple(p[n:])) for p, n in zip(piles, cuts, strict=True))
    return Table(rules, tuple(columns), foundations=tuple(Card(n, s) for s, n in heights.items()))


def small_spider(seed, rules):
    """Three runs are left, with mostly odd ranks uncovered. Ten cards may still be to be dealt."""
    chance, cards = random.Random(seed), [card for card in DECK if card.suit != "C"]
    cards.sort(key=lambda card: chance.gauss(card.rank % 2, 0.4))
    stock = chance.sample(cards, 10 * (seed % 2))
    cards = [card for card in cards if card not in stock]
    columns = tuple(Column(tuple(cards[n::10][:-1]), (cards[n::10][-1],)) for n in range(10))
    kings = tuple(Card(KING, suit) for suit in "CCDHS")
    return Table(rules, columns, foundations=kings, stock=tuple(stock))


SMALL = [
    *((small_golf, rules) for rules in rule_sets(GolfRules)),
    *((small_rows, rules) for rules in rule_sets(TriPeaksRules)),
    (small_aces_up, AcesUpRules()),
    (small_yukon, YukonRules()),
]


@pytest.mark.parametrize(("small", "rules"), SMALL, ids=lambda one: getattr(one, "__name__", one))
def test_it_wins_just_the_small_games_that_the_plain_rules_can(small, rules):
    outcomes = Counter()
    for table in (small(seed, rules) for seed in range(40)):
        if (fewest := fewest_left(table, 1500)) is not None:
            outcomes[verdict(table)] += 1
            assert verdict(table) is (Outcome.UNWINNABLE if fewest else Outcome.WINNABLE)
            assert cards_left(reduce(play, furthest_line(table, ample(), 10**5), table)) == fewest
    assert len(outcomes) == 2


def test_an_open_stock_under_every_other_rule():
    outcomes = Counter()
    for n, rules in enumerate(rules for rules in rule_sets(PyramidRules) if rules.open_stock):
        for table in (small_rows(10 * n + seed, rules) for seed in range(6)):
            if (fewest := fewest_left(table, 1500)) is not None:
                outcomes[verdict(table)] += 1
                assert verdict(table) is (Outcome.UNWINNABLE if fewest else Outcome.WINNABLE)
    assert min(outcomes[Outcome.WINNABLE], outcomes[Outcome.UNWINNABLE]) > 10


def test_the_eased_game_is_lost_only_if_the_real_one_is():
    lost = 0
    for table in (small_yukon(seed, YukonRules()) for seed in range(150)):
        eased, exact = (
            started(Packed(table), 10**5, GREEDY._replace(kind=k), prunes=bool(k))
            for k in (EASED, 0)
        )
        for tree in (eased, exact):
            explore(tree, 10**6, 10**6)
        assert not (eased.counters[LEFT] and eased.counters[WAITING])
        assert exact.counters[LEFT] or not eased.counters[LEFT]
        lost += bool(eased.counters[LEFT])
    assert lost > 20


TUNED = {
    "klondike": [endgame(n, rules, 6) for n, rules in enumerate(EVERY_RULE_SET * 5)],
    "pyramid": [
        small_rows(n, rules)
        for n, rules in enumerate(rule_sets(PyramidRules) * 5)
        if not rules.open_stock
    ],
    "freecell": [crowded(seed, 20, seed % 2) for seed in range(80)],
    "spider": [small_spider(n, rules) for n, rules in enumerate(rule_sets(SpiderRules) * 4)],
}


@pytest.mark.parametrize("game", TUNED)
def test_a_hand_tuned_search_gives_the_same_verdicts(game):
    outcomes = Counter()
    for table in TUNED[game]:
        tuned = solver_for(table.rules).solve(table, BUDGET.anew(), write=False).outcome
        if Outcome.UNDECIDED not in (tuned, general := verdict(table)):
            assert tuned is general
            outcomes[general] += 1
    assert outcomes.total() > len(TUNED[game]) / 2
    assert set(outcomes) == {Outcome.WINNABLE, Outcome.UNWINNABLE}
