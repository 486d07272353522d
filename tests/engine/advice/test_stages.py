"""Plans are told in short stages, kept as values, and never circle."""

from functools import partial, reduce
from itertools import count

import pytest

import kabal
from kabal.api.hints import hint_of
from kabal.api.position_types import table_of
from kabal_engine.advice import aims
from kabal_engine.advice.advisor import advice_for, resumed
from kabal_engine.advice.aims import MOST_STEPS, aim_of
from kabal_engine.advice.carries import in_steps
from kabal_engine.advice.circles import without_circles
from kabal_engine.advice.progress import Progress
from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.games import FreeCellRules, KlondikeRules, SpiderRules
from kabal_engine.rules.moves import parse_move
from kabal_engine.rules.play import is_won, play
from kabal_engine.search.answers import Advice, Reason
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.spider.detours import without_detours
from tests.engine.solvers.spider.tables import KINGS, spider
from tests.tables import SHARED

MIXED = spider(f"# 2C 9S 8H | TS | | {KINGS}", 1)


def line(text):
    return tuple(map(parse_move, text.split()))


@pytest.mark.parametrize(
    ("table", "moves", "step"),
    [
        (
            MIXED,
            "8H@1>3 9S@1>2 8H@3>2",
            "Carry the nine of spades and what lies on it from column 1 onto the ten of spades in "
            "column 2, by way of column 3.",
        ),
        (
            spider(f"# 9S 8H | # 9H 8S | | {KINGS}", 1),
            "8H@1>3 8S@2>1 8H@3>2",
            "Swap the eight of hearts in column 1 and the eight of spades in column 2, each with "
            "what lies on it, by way of column 3.",
        ),
    ],
)
def test_a_carried_run_is_one_sentence_with_its_moves_on_request(table, moves, step):
    hint = hint_of(table, Advice(Reason.TIDIES, 0.5, line(moves)))
    assert (hint.steps, len(hint.details)) == ((step,), 3)


def test_moves_that_leave_a_card_elsewhere_are_no_carry():
    assert list(map(len, in_steps(MIXED, line("8H@1>3 9S@1>2 2C@1>4")))) == [1, 1, 1]


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("8H@1>3 8H@3>2", "8H@1>2"),
        ("8H@1>3 7C@4>3 7C@3>5 8H@3>1", "7C@4>5"),
        ("8H@1>3 9S@1>6 8H@3>6", "8H@1>3 9S@1>6 8H@3>6"),
    ],
)
def test_no_card_is_put_down_only_to_be_moved_on(long, short):
    table = spider("# 2C 9S 8H | 9H | | 2C 7C | 8C | TS" + " | # KC" * 4, 1)
    assert without_detours(table, line(long)) == line(short)


@pytest.mark.parametrize("rules", [SpiderRules(2), FreeCellRules(), KlondikeRules()], ids=str)
def test_one_winning_line_is_kept_to_its_end_and_told_in_short_stages(rules):
    table, budget = deal(2, rules), Budget.of_states(2_000_000)
    progress = Progress(table, advice_for(table, budget))
    plan, lengths = progress.advice.moves, []
    while progress:
        assert progress.rest.moves == plan
        stage = aim_of(table, progress.rest).moves
        lengths.append(len(hint_of(table, progress.rest).steps))
        table, plan = reduce(play, stage, table), plan[len(stage) :]
        progress = progress.at(table, budget.anew(0))
    assert is_won(table) and max(lengths) <= MOST_STEPS


@pytest.mark.parametrize("longest", [3, 4, 5])
def test_a_plan_that_achieves_nothing_on_its_way_is_cut_at_the_longest(monkeypatch, longest):
    monkeypatch.setattr(aims, "MOST_STEPS", 2)
    monkeypatch.setattr(aims, "LONGEST", longest)
    table = spider("# 9S 8H 7S 6H 5S | # 6D | # 7C | # 8D | # 9C | # TD" + " | # KC" * 4, 1)
    moves = line("5S@1>2 6H@1>3 7S@1>4 8H@1>5 9S@1>6")
    aim = aim_of(table, Advice(Reason.TURNS_CARD, 0.5, moves))
    assert aim.moves == moves[:longest]
    assert (aim.goal or aim).point is aims.Point.UNCOVER


def test_a_hint_does_not_depend_on_what_was_asked_before():
    tables = [deal(number, FreeCellRules()) for number in range(1, 5)]
    quick, slow, again = (
        [advice_for(table, Budget.of_states(states)) for table in tables]
        for states in (100_000, 3_000_000, 100_000)
    )
    assert [advice.moves for advice in slow] != [advice.moves for advice in quick]
    assert again == quick


def test_a_slow_computer_gives_the_same_hint_in_spider():
    table = as_seen(deal(3, SpiderRules(4)))
    quick, slow = Budget(0.1, clock=lambda: 0), Budget(0.1, clock=count().__next__)
    assert advice_for(table, slow) == advice_for(table, quick)


@pytest.mark.parametrize("states", [1, 0], ids=["in time", "in overtime"])
def test_of_two_plans_that_undo_each_other_the_better_holds_for_both_tables(states):
    here = spider(f"# 9S 8H | # 9H | TS | {KINGS}", 1)
    there, budget = play(here, parse_move("8H@1>2")), Budget.of_states(states)
    plans = {
        here: Advice(Reason.TURNS_CARD, 0.6, line("8H@1>2 9S@1>3")),
        there: Advice(Reason.TURNS_CARD, 0.5, line("8H@2>1 9H@2>3")),
    }
    resume = partial(resumed, budget=budget)
    told = [without_circles(table, plans.get, resume, budget).moves for table in plans]
    assert told == [line("8H@1>2 9S@1>3"), line("9S@1>3")]


@pytest.mark.skipif(not SHARED.exists(), reason="the samples are not beside this checkout")
@pytest.mark.parametrize("name", ["circle-a", "circle-b", "long-plan"])
def test_the_hard_samples_get_short_hints_that_lead_to_a_new_card(name):
    table = as_seen(table_of(kabal.load(SHARED / f"deals/typed/spider.{name}.txt")))
    met = set()
    while all(column.up or column.is_empty for column in table.columns) and table.stock:
        assert table not in met
        met.add(table)
        advice = advice_for(table, Budget.of_states(500_000))
        assert len(hint_of(table, advice).steps) <= MOST_STEPS
        table = reduce(play, aim_of(table, advice).moves, table)
