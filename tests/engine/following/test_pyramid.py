"""Deal 3 has 3C 9D 6S 9S 5S 3S 2H at its base. Its stock starts 4S 8D 8C TC KD JS."""

from dataclasses import replace

import pytest

from kabal_engine.observation.observations import ObservedCard
from kabal_engine.records.record import Record
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import KlondikeRules
from kabal_engine.rules.games import PyramidRules as Rules
from kabal_engine.rules.moves import parse_move
from kabal_engine.rules.play import applied, is_won
from tests.engine.following.table_side import TableSide, altered, look_at
from tests.tables import pile, pyramid

OPENING = "draw 4S+9D draw 5S+8D draw draw 3C+TC 3S+TS draw KD draw 2H+JS draw draw KC"


def dealt(rules=None, told=None, **habits):
    return TableSide(deal(3, rules or Rules()), told, **habits)


@pytest.mark.parametrize("habits", [{}, {"heap": True}, {"in_hand": True}], ids=str)
def test_the_removed_cards_and_the_waste_are_remembered(habits):
    side = dealt(**habits)
    for move in OPENING.split():
        assert side.jump(move) == move
    for name in ("rows", "removed", "waste"):
        assert getattr(side.position, name) == getattr(side.truth, name)
    assert side.position.stock == (None,) * len(side.truth.stock)


def test_a_partner_that_never_lay_on_the_waste_stays_unnamed():
    side = dealt()
    assert side.jump("draw 4S+9D") == "draw 9D+??"
    assert (side.position.removed, len(side.position.stock)) == (pile("9D"), 23)


def test_the_heap_names_such_a_partner():
    assert dealt(heap=True).jump("draw 4S+9D") == "draw 4S+9D"


def test_several_removals_between_two_looks():
    side = dealt()
    side.play("draw 4S+9D draw 5S+8D draw draw")
    assert side.jump("3C+TC 3S+TS draw") == "3C+TC 3S+TS draw"


def test_an_arm_over_a_free_pair_removes_nothing():
    side = dealt()
    side.play("draw 4S+9D draw 5S+8D draw draw 3C+TC")
    for seconds in (1.0, 1.1, 5.0, 9.0):
        side.look(seconds, hide=pile("3S TS 7H 6D 8H"))
    assert side.is_in_step


def test_a_finger_over_a_card_is_put_right_when_it_leaves():
    side = dealt()
    before = side.position
    side.look(hide=pile("9D"))
    side.look()
    assert side.position == before


def test_two_cards_that_do_not_make_thirteen_are_pointed_out():
    side = dealt()
    side.truth = applied(side.truth, parse_move("3C+9D"))
    side.look(1.0), side.look(1.1)
    assert [(p.kind, p.cards) for p in side.follower.problems] == [("not_a_pair", pile("3C 9D"))]


def test_turning_past_a_match_fits_another_rule():
    side = dealt(Rules(must_match=False), Rules())
    side.play("draw")
    side.look()
    side.play("draw")
    assert [problem.rules for problem in side.follower.problems] == [(("must_match", False),)]
    side.play("draw")
    assert (side.position.rules.must_match, side.is_in_step) == (False, True)


def test_a_partner_that_was_guessed_wrong_is_put_right():
    table = pyramid("QH | 6S 9D", stock="7H 7C 6D AC 4S")
    side = TableSide(table)
    side.record = Record.of(replace(table, stock=pile("7C 7H 6D AC 4S")))
    side.jump("draw 6S+7H")
    assert "7C" in map(str, side.position.removed)
    side.play("draw")
    assert side.is_in_step


def test_the_last_card_wins_though_nothing_is_left_to_see():
    side = TableSide(pyramid("KH"))
    side.play("KH")
    assert is_won(side.position)


def test_sweeping_up_a_lost_game_is_no_win():
    side = TableSide(pyramid("QH | 2C 9D", stock="?? ?? ??"))
    side.truth = replace(side.truth, rows=tuple((None,) * n for n in range(1, 8)), stock=())
    for _ in range(4):
        side.look()
    assert not is_won(side.position)


def test_the_other_game_takes_over_when_it_is_dealt():
    side = dealt()
    side.truth = deal(1, KlondikeRules())
    side.look()
    assert (side.position.game.name, side.is_in_step) == ("klondike", True)


def test_a_king_that_was_imagined_on_the_heap_can_still_turn_up():
    side = dealt()
    side.record = Record.of(replace(side.position, removed=pile("KD"), stock=(None,) * 23))
    side.play("draw 4S+9D draw 5S+8D draw draw 3C+TC 3S+TS draw")
    assert side.is_in_step
    assert set(side.position.removed) == set(side.truth.removed)


def test_a_lone_card_that_cannot_have_gone_is_the_waste():
    side = dealt(in_hand=True)
    side.make("draw")
    look = look_at(side.truth, in_hand=True)
    as_heap = altered(look, removed=look.seen.waste, waste=())
    side.show(as_heap, replace(look, cost=3))
    assert side.is_in_step


def test_a_close_call_goes_to_the_name_that_most_looks_give():
    truth = deal(3, Rules())
    first = look_at(truth, misread=dict([pile("KS KC")]), chances={"KC": 0.65, "KS": 0.35})
    side = TableSide(truth, first=first)
    for _ in range(2):
        side.look(chances={"KS": 0.7, "KC": 0.3})
    assert side.is_in_step


def test_a_faint_mark_beside_a_new_deal_is_no_waste():
    truth, (ace,) = deal(3, Rules()), pile("AS")
    first = altered(look_at(truth), waste=(ObservedCard(ace, {ace: 0.5}, real=0.7),))
    assert TableSide(truth, first=first).is_in_step


@pytest.mark.parametrize("under", ["9D", "3C 9D", "3C 9D 6S 9S 5S 3S 2H"])
def test_cards_under_a_hand_that_is_made_out_stay_however_long_it_rests(under):
    side = dealt()
    for seconds in (1, 1.1, 5, 60, None):
        assert side.look(seconds, arm=pile(under)) is None


def test_a_card_goes_with_the_one_that_covers_it():
    side = TableSide(pyramid("KH | 6S 2D | 7H -- --", stock="JC", covering_pair=True))
    assert side.jump("6S+7H") == "6S+7H"


def test_the_cards_that_lie_beside_a_won_game_are_no_new_one():
    side = TableSide(pyramid("KH"))
    side.play("KH")
    side.truth = pyramid("KH")
    assert [side.look(), side.look()] == [None, None]


@pytest.mark.parametrize("looks", [1, 3, 12])
def test_a_card_that_is_held_over_the_waste_has_not_come_off_the_stock(looks):
    side = dealt()
    side.play("draw 4S+9D draw 5S+8D draw draw 3C+TC")
    side.make("3S+TS")
    held = altered(look_at(side.truth), waste=tuple(map(ObservedCard.clear, pile("TS"))))
    for seconds in range(looks):
        side.show(replace(held, hidden=frozenset({"waste"}), is_handled=True), seconds=seconds)
    assert side.position.waste == side.truth.waste
    assert len(side.position.stock) == len(side.truth.stock)


def test_a_king_that_ends_an_open_stock_can_go_where_no_camera_sees_it():
    def ends_in_a_king(number):
        return deal(number, Rules()).stock[-1].rank == 13

    number = next(filter(ends_in_a_king, range(1, 200)))
    side = TableSide(deal(number, Rules(open_stock=True, must_match=False, table_first=False)))
    side.play("draw " * (len(side.truth.stock) - 1))
    side.make(king := str(side.truth.stock[0]))
    assert king in [side.look(seconds) for seconds in range(4)]
    assert side.is_in_step


def test_a_card_on_the_heap_has_gone_though_a_hand_stays_where_it_lay():
    side = dealt(heap=True)
    side.play("draw")
    place = side.truth.places[pile("9D")[0]]
    side.make("4S+9D draw")
    look = altered(look_at(side.truth), removed=(ObservedCard.clear(*pile("9D")),))
    for seconds in range(40):
        side.show(replace(look, hidden=frozenset([place]), is_handled=True), seconds=seconds)
    assert side.is_in_step


def test_the_card_that_shows_under_a_lifted_open_one_is_remembered():
    side = dealt(Rules(open_stock=True, must_match=False, table_first=False))
    first, second, third = side.truth.stock[:3]
    # The second is lifted in its turn before the first pair has been seen to go.
    for card, looks in ((second, 4), (third, 1)):
        if card == third:
            side.make(f"{first}+9D")
        look = altered(look_at(side.truth), opened=ObservedCard.clear(card))
        for seconds in range(looks):
            side.show(replace(look, is_handled=True), seconds=seconds)
    side.make(f"5S+{second}")
    for seconds in range(3):
        side.look(seconds)
    assert side.is_in_step
    assert set(side.position.removed) == set(side.truth.removed)


def test_a_king_that_has_left_the_rows_lies_on_the_heap_and_not_on_the_waste():
    side = TableSide(pyramid("5S | 8C KH", stock="2C JC", table_first=False, must_match=False))
    side.record = Record.of(side.truth.moved(stock=(None, None)))
    side.make(str(king := side.truth.rows[1][1]))
    look, read = look_at(side.truth), (ObservedCard.clear(king),)
    for seconds in range(4):
        ways = altered(look, waste=read), replace(altered(look, removed=read), cost=7)
        side.show(*ways, seconds=seconds)
    assert side.is_in_step


def test_a_card_goes_with_the_one_that_covered_it_though_a_hand_stays_near():
    side = TableSide(pyramid("5S | 2C 2S | -- -- JH", stock="8C JC", covering_pair=True))
    side.record = Record.of(side.truth)
    side.make("2S+JH")
    look = altered(look_at(side.truth), removed=(ObservedCard.clear(*pile("JH")),))
    look = replace(look, is_handled=True)
    assert "2S+JH" in [side.show(look, seconds=seconds) for seconds in range(4)]


def test_a_recycle_stands_though_the_camera_then_misses_the_stock():
    side = dealt(Rules(passes=3, table_first=False, must_match=False))
    side.play("draw " * 24)
    side.make("recycle")
    look = replace(look_at(side.truth, in_hand=True), is_handled=True)
    for seconds in range(30):
        side.show(look, seconds=seconds)
    assert side.is_in_step
