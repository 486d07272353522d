"""The natural style, and playing on in a game that cannot be won."""

from dataclasses import replace
from functools import reduce

import pytest

from kabal_engine.advice.advisor import advice_for, cards_out, vegas_score
from kabal_engine.analysis.selfplay import by_hints
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import FreeCellRules, KlondikeRules, PyramidRules
from kabal_engine.rules.moves import Turn
from kabal_engine.rules.play import applied, legal_moves, play
from kabal_engine.search.answers import HintAim, HintStyle, Outcome, Reason
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.registry import solver_for
from tests.engine.solvers.klondike.endgames import EVERY_RULE_SET, endgame
from tests.tables import position, pyramid

BUDGET = Budget.of_states(50_000)


def natural(table):
    return advice_for(table, BUDGET.anew(), HintStyle.NATURAL)


@pytest.mark.parametrize(
    ("table", "reason", "moves"),
    [
        (position("7S | # 6H"), Reason.ONLY_WAY, "6H>1"),
        (position("7S | # 6H", draw=3), Reason.ONLY_WAY, "6H>1"),
        (position("7S | # 9H"), Reason.NEW_CARD, "draw"),
        (position("8S | # 9H 8C 7D | # 2C", waste="7H"), Reason.IN_PASSING, "7H>1"),
        # The seven of diamonds is still hidden, and may need that place.
        (position("8S | # 2C", waste="7H"), Reason.NEW_CARD, "draw"),
        (
            pyramid("5H | 6H 7S", "", "?? ??", passes=None, table_first=False, must_match=False),
            Reason.FREES_CARDS,
            "6H+7S",
        ),
    ],
)
def test_a_person_makes_the_useful_move_before_turning_on(table, reason, moves):
    advice = natural(table)
    assert (advice.reason, " ".join(map(str, advice.moves))) == (reason, moves)


def test_the_natural_style_wins_the_same_games_in_far_fewer_turns():
    def turns(style):
        games = (
            by_hints(deal(n, KlondikeRules()), BUDGET, None, style) for n in (300_003, 300_004)
        )
        hints = [[advice for _, advice in game] for game in games]
        assert all(game[-1].reason is Reason.WON for game in hints)
        return sum(isinstance(m, Turn) for game in hints for one in game for m in one.moves)

    assert turns(HintStyle.NATURAL) < 0.75 * turns(HintStyle.STRONGEST)


def most_by_plain_rules(start):
    met, queue = {start}, [start]
    for table in queue:
        for move in legal_moves(table):
            after = applied(table, move)
            after = after if after.rules.passes else replace(after, pass_number=1)
            after = replace(after, columns=tuple(sorted(after.columns, key=str)), removed=())
            if after not in met:
                met.add(after)
                queue.append(after)
        if len(met) > 1500:
            return None
    return max(map(cards_out, met))


def played_on(table):
    for _ in range(300):
        advice = advice_for(table, Budget.of_states(500_000), aim=HintAim.CARDS)
        assert (advice.is_lost, advice.win_chance, advice.can_play_on) == (True, 0, False)
        if not advice.moves:
            return table
        table = reduce(play, advice.moves[:1], table)
    raise AssertionError("The hints go round in circles.")


@pytest.mark.parametrize(
    "tables",
    [
        [endgame(seed, rules) for seed, rules in enumerate(EVERY_RULE_SET * 2)],
        [deal(n, PyramidRules(1, bool(n % 2), n % 3 < 2)) for n in range(12)],
        [deal(n, FreeCellRules(0)) for n in range(12)],
    ],
    ids=["klondike", "pyramid", "freecell"],
)
def test_playing_on_gets_out_as_many_cards_as_any_play_can(tables):
    gains = 0
    for table in tables:
        is_lost = solver_for(table.rules).solve(table, BUDGET.anew()).outcome is Outcome.UNWINNABLE
        if gains < 4 and is_lost and (most := most_by_plain_rules(table)) is not None:
            offer = advice_for(table, BUDGET.anew(10))
            assert (offer.moves, offer.can_play_on) == ((), most > cards_out(table))
            assert cards_out(played_on(table)) == most
            gains += offer.can_play_on
    assert gains


def test_only_vegas_has_a_score():
    assert vegas_score(position("7S", "3H 4C", passes=1)) == 5 * 7 - 52
    assert vegas_score(position("7S", draw=3, passes=3)) == -52
    assert vegas_score(position("7S", "3H 4C", passes=3)) is None
    assert vegas_score(pyramid("5H", "", "?? ??")) is None
