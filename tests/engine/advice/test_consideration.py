"""A player's own move: whether it is legal, its chance, and what it gives up."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kabal.api.hints import considered_of, hint_of
from kabal.wording.catalogues import codes
from kabal.wording.language import in_language
from kabal_engine.advice.advisor import advice_for
from kabal_engine.advice.consideration import weigh
from kabal_engine.advice.drawbacks import SMALL_GAP, drawback
from kabal_engine.advice.refusals import conceivable_moves, refusal, with_source
from kabal_engine.rules.cards import DECK
from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.games import FreeCellRules, KlondikeRules, SpiderRules
from kabal_engine.rules.moves import Turn, parse_move
from kabal_engine.rules.play import legal_moves, play
from kabal_engine.search.answers import Advice, Drawback, HintAim, Outcome, Reason, Refusal
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.registry import solver_for
from tests.engine.playouts import EVERY_GAME_AND_RULE, playout
from tests.engine.solvers.freecell import endgames
from tests.engine.solvers.spider.tables import KINGS, spider
from tests.tables import MID_GAME, known, position, pyramid

TWINS = "7S | # 6H | # # 9C | # # # 9S | # # # # JC | # # # # # JS | # # # # # # 6D"
CERTAIN = "The hint wins for certain."
ROWS = pyramid("QH | 6H 7S", "AC", "?? ??")
FREECELL, SPIDER = deal(1, FreeCellRules()), as_seen(deal(1, SpiderRules()))


def weighed(table, move, states=300_000):
    return weigh(table, parse_move(move), Budget.of_states(states))


def line(text):
    return tuple(map(parse_move, text.split()))


@pytest.mark.parametrize(
    ("table", "move", "why"),
    [
        (MID_GAME, "6C>2", Refusal.WRONG_RANK),
        (position("7S | # 6C"), "6C>1", Refusal.WRONG_COLOUR),
        (position("7S | # 6C"), "6C>3", Refusal.ONLY_KING),
        (position("# # | # 6C"), "6C>1", Refusal.UNTURNED),
        (MID_GAME, "6C>9", Refusal.NO_COLUMN),
        (MID_GAME, "6C>6", Refusal.ALREADY_THERE),
        (MID_GAME, "3D>F", Refusal.NOT_DUE),
        (MID_GAME, "4S>F", Refusal.COVERED),
        (MID_GAME, "2H>1", Refusal.NO_TAKE_BACK),
        (MID_GAME, "9S>3", Refusal.NOT_SHOWING),
        (MID_GAME, "6C>C", Refusal.OTHER_GAME),
        (MID_GAME, "6C+7H", Refusal.OTHER_GAME),
        (MID_GAME, "6C@2>4", Refusal.NOT_IN_COLUMN),
        (MID_GAME, "recycle", Refusal.STOCK_LEFT),
        (position("||||||7S", waste="8D", stock="", passes=1), "draw", Refusal.STOCK_EMPTY),
        (position("||||||7S", waste="8D", stock="", passes=1), "recycle", Refusal.NO_PASS),
        (position("", "KC KD KH KS"), "draw", Refusal.GAME_IS_WON),
        (ROWS, "6H+QH", Refusal.NOT_13),
        (ROWS, "6H", Refusal.NEEDS_PARTNER),
        (ROWS, "AC+QH", Refusal.COVERED),
        (ROWS, "draw", Refusal.TABLE_FIRST),
        (pyramid("QH", "AC", "?? ??"), "draw", Refusal.MUST_MATCH),
        (FREECELL, "JD>2", Refusal.NO_RUN),
        (FREECELL, "draw", Refusal.OTHER_GAME),
        (deal(1, FreeCellRules(0)), "6S>C", Refusal.CELLS_FULL),
        (endgames.position("TS QH JS | KS | QS KH", rules=0), "QH>2", None),
        (endgames.position("KH QS JH | KS QH JS", rules=0), "KS>1", Refusal.WRONG_RANK),
        (spider(f"9S 8S 7H | TS | TH | {KINGS}"), "9S@1>2", Refusal.MIXED_RUN),
        (spider(f"9S 8S 6H | TS | TH | {KINGS}"), "9S@1>2", Refusal.NO_RUN),
        (SPIDER, f"{SPIDER.columns[0].uncovered}@1>F", Refusal.WHOLE_RUNS),
    ],
)
def test_an_illegal_move_is_refused_for_its_own_reason(table, move, why):
    found = refusal(table, with_source(table, parse_move(move)))
    assert (found and found.kind) is why


@settings(max_examples=25)
@given(
    st.sampled_from(EVERY_GAME_AND_RULE), st.integers(1, 60), st.sampled_from(codes()), st.data()
)
def test_any_idea_in_any_game_is_answered_in_words(rules, length, code, data):
    *_, (whole, _) = playout(deal(length, rules), length, length)
    table = as_seen(whole)
    solve = solver_for(rules).solve
    legal, best = list(legal_moves(table)), None
    ideas = conceivable_moves(table, data.draw(st.sampled_from(DECK)))
    for move in [*ideas[:4], *Turn, *legal[:2]]:
        weighing = weigh(table, move, Budget.of_states(5000), best)
        best = weighing.best
        with in_language(code):
            told = considered_of(table, weighing)
        assert told.legal == (weighing.move in legal) == (told.win_chance is not None)
        assert "None" not in told.text and "{" not in told.text
        if told.proved and told.legal:
            truth = solve(play(whole, weighing.move), Budget.of_states(200_000), write=False)
            assert truth.outcome is not (
                Outcome.UNWINNABLE if told.win_chance else Outcome.WINNABLE
            )


def test_the_twin_that_hides_less_costs_some_of_the_chance():
    table = replace(position(TWINS, draw=3), is_one_look=True)
    own = weighed(table, "6H>1", 3_000_000)
    assert own.best.moves == line("6D>1")
    assert own.drawback.kind is Drawback.HIDES_FEWER and not own.is_proved
    assert own.cost > SMALL_GAP
    assert weighed(table, "6D>1").cost == 0


def test_a_move_that_throws_a_known_game_away_is_proved_to():
    table = known("KC | KD | KH", "TC QD QH KS", stock="JC QC", passes=1)
    fine = weighed(table, "KD>F")
    assert (fine.win_chance, fine.is_proved, fine.drawback) == (1, True, None)
    table = known("KC", "TC KD KH KS", waste="JC", stock="QC", passes=1)
    fatal = weighed(table, "draw")
    assert (fatal.win_chance, fatal.is_proved, fatal.cost) == (0, True, 1)
    assert fatal.drawback.kind is Drawback.PASSES_BY


def test_a_move_that_is_better_than_the_hint_is_said_to_be():
    table = replace(position(TWINS, draw=3), is_one_look=True)
    poor = Advice(Reason.UNCOVERS, 0.4, line("6H>1"))
    own = weigh(table, parse_move("6D>1"), Budget.of_states(3_000_000), poor)
    assert own.win_chance > poor.win_chance + SMALL_GAP
    assert "better than the hint" in considered_of(table, own).text


def test_a_move_is_weighed_in_cards_while_playing_on():
    # The ten of clubs is buried for good, but the queen of hearts can go up unless it is covered.
    table = known("KC KH TC JC", "9C KD JH KS", waste="QH", stock="QC", passes=1)
    best = advice_for(table, Budget.of_states(10**6), aim=HintAim.CARDS)
    own = weigh(table, Turn.DRAW, Budget.of_states(10**7), best)
    assert (own.cards, own.is_about_as_good) == ((46, 47), False)
    assert "46, against 47" in considered_of(table, own).text


@pytest.mark.parametrize(
    ("rules", "deals"), [(FreeCellRules(2), 20), (KlondikeRules(3, 3), 20), (SpiderRules(2), 3)]
)
def test_a_move_is_not_called_worse_because_its_search_ran_out_of_time(rules, deals):
    unproved = []
    for table in (deal(number, rules) for number in range(1, deals + 1)):
        best = advice_for(table, Budget.of_states(5_000_000))
        if best.reason is Reason.WINS:
            each = (weigh(table, move, Budget.of_states(0), best) for move in legal_moves(table))
            unproved += [(table, one) for one in each if not one.is_proved]
    assert unproved
    for table, one in unproved:
        told = considered_of(table, one)
        assert (one.drawback, one.cost, told.about_as_good, told.undecided) == (
            None,
            0,
            False,
            True,
        )
        assert told.text.endswith("I could not tell in the time how good it is. " + CERTAIN)


def test_a_hint_with_no_verdict_says_so_and_is_no_measure_for_other_moves():
    table = deal(11982, FreeCellRules())
    best = advice_for(table, Budget.of_states(0))
    assert "could not tell" in hint_of(table, best).text and not best.is_weighed
    for move in legal_moves(table):
        one = weigh(table, move, Budget.of_states(0), best)
        text = considered_of(table, one).text
        assert one.cost == 0 and "%" not in text and "orse" not in text


@pytest.mark.parametrize(
    ("table", "best", "other", "why"),
    [
        (position("# 5H | # 9C", "4H"), "draw", "5H>F", Drawback.RUSHES),
        (position("# 5H | # 9C", "4H 4C 4S"), "draw", "5H>F", Drawback.UNNAMED),
        (position("6H | # 7C"), "draw", "6H>2", Drawback.NO_KING),
        (position("6H | # 7C | # KS"), "draw", "6H>2", Drawback.UNNAMED),
        (position("# 6H | # 7C", waste="6D"), "6H>2", "6D>2", Drawback.TAKES_PLACE),
        (position("# 6H | # 7C"), "6H>2", "draw", Drawback.UNCOVERS_NONE),
        (
            pyramid("QH | 6H 7S", "7C", "?? ??", table_first=False),
            "6H+7S",
            "6H+7C",
            Drawback.FREES_FEWER,
        ),
        (FREECELL, "6S>C", "9C>C", Drawback.UNNAMED),
    ],
)
def test_a_maxim_is_given_only_where_it_holds(table, best, other, why):
    assert drawback(table, line(best), line(other)).kind is why
