"""Deal 2 shows 3D, AH, 6D, 8D, 8S, 2D and AC. Its stock starts AS 2C 8H 5D TH 3H TS 7H."""

import random
from dataclasses import replace

import pytest

from kabal_engine.observation.observations import SeenColumn
from kabal_engine.records.record import Event, EventKind
from kabal_engine.records.requests import correcting
from kabal_engine.records.tables import under
from kabal_engine.rules.cards import Card
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import KlondikeRules as Rules
from kabal_engine.rules.moves import Transfer
from kabal_engine.rules.play import applied
from kabal_engine.rules.table import Column
from tests.engine.following.table_side import TableSide, altered, look_at
from tests.tables import MID_GAME, known, pile
from training.vision.render.arrangements import casual_move, casually_played


def dealt(rules=None, told=None, **habits):
    return TableSide(deal(2, rules or Rules()), told, **habits)


def card(name):
    return Card.parse(name)


def misplay(side, name, column):
    side.truth = applied(side.truth, Transfer(card(name), column))


def test_the_stock_is_remembered_in_order_with_its_pass():
    side = dealt()
    side.play("draw " * 24 + "recycle draw")
    assert (side.position.stock, side.position.waste) == (side.truth.stock, pile("AS"))
    assert (side.position.pass_number, side.position.assumed) == (2, ())


def test_no_card_is_named_before_it_has_shown():
    side = dealt()
    side.play("AH>F draw")
    assert side.position.stock == (None,) * 23
    assert not any(any(column.down) for column in side.position.columns)


@pytest.mark.parametrize("habits", [{}, {"squared": True}, {"in_hand": True}], ids=str)
@pytest.mark.parametrize("draw", [1, 3])
def test_a_long_game_is_followed(habits, draw):
    side = dealt(Rules(draw), **habits)
    for _ in range(60):
        move = str(casual_move(side.truth))
        assert side.jump(move) == move
        assert side.is_in_step


def test_several_moves_between_two_looks():
    side = dealt()
    moves = side.jump("AH>F AC>F draw AS>F draw 2C>F draw")
    assert sorted(moves.split()) == sorted(["AH>F", "AC>F", "draw", "AS>F", "draw", "2C>F", "draw"])
    assert side.is_in_step
    assert len(side.position.stock) == 21


def test_a_card_played_without_touching_the_waste():
    assert dealt().jump("draw AS>F") == "draw AS>F"


@pytest.mark.parametrize("hidden", ["3D AH 6D", "2C AS", "AC 2D 8S 8D 6D"])
def test_cards_under_an_arm_are_unseen_and_not_gone(hidden):
    side = dealt()
    side.play("draw AS>F draw")
    before = side.position
    for _ in range(4):
        assert side.look(hide=pile(hidden)) is None
    assert side.position == before


def test_a_move_that_is_taken_back():
    side = dealt()
    start = side.truth
    side.play("AH>F")
    side.look()
    side.truth = start
    side.look()
    assert side.is_in_step
    assert side.news[-1] == "taken_back"
    assert side.position.columns[1].down == pile("4H")  # the player has seen it
    assert side.record.move_count == 0


def test_a_column_whose_card_is_not_turned_up_yet():
    side = dealt()
    side.make("AH>F")
    waiting = replace(
        side.truth, columns=(side.truth.columns[0], Column(pile("4H")), *side.truth.columns[2:])
    )
    assert side.show(look_at(waiting)) == "AH>F"
    assert side.position.columns[1] == Column((None,))
    assert side.look() == ""
    assert side.is_in_step


def test_a_draw_of_three_that_shows_only_its_last_card():
    side = dealt(Rules(3))
    side.play("draw draw")
    assert side.position.waste == pile("?? ?? 8H ?? ?? 3H")


def test_a_fan_of_three_is_remembered_whole():
    side = dealt(Rules(3), fan=True)
    side.play("draw draw")
    assert side.position.waste == pile("AS 2C 8H 5D TH 3H")


def test_a_doubtful_card_in_the_fan_is_put_right_before_it_is_uncovered():
    side = dealt(Rules(3), fan=True)
    side.make("draw")
    side.look(misread={card("2C"): card("2S")}, chances={"2S": 0.6, "2C": 0.4})
    assert side.position.waste == pile("AS 2S 8H")
    side.look()
    assert side.position.waste == pile("AS 2C 8H")


def test_cards_turned_too_fast_stay_unknown_and_are_learned_on_the_next_pass():
    side = dealt()
    side.play("draw")
    side.jump("draw draw draw")
    side.play("draw " * 20)
    assert side.position.stock == ()
    assert side.position.waste.count(None) == 2
    assert "order" in side.position.assumed
    side.play("recycle " + "draw " * 24)
    assert (side.position.waste, side.position.assumed) == (side.truth.waste, ())


def test_a_hand_over_the_stock_does_not_use_it_up():
    side = dealt()
    side.play("draw " * 19)
    side.make("draw")
    side.look(in_hand=True)
    assert (side.position.waste, len(side.position.stock)) == (side.truth.waste, 4)


def test_a_stock_that_seemed_to_run_out_is_put_back_when_it_shows():
    side = dealt(Rules(3), fan=True)
    side.play("draw " * 5)
    side.make("draw")
    side.look(in_hand=True)
    side.look()
    assert (side.position.waste, len(side.position.stock)) == (side.truth.waste, 6)


def test_turning_once_round_is_not_taken_for_turning_back():
    side = dealt()
    side.play("draw " * 24 + "recycle " + "draw " * 8)
    side.jump("draw " * 16)
    side.jump("recycle " + "draw " * 8)
    assert (side.position.pass_number, "taken_back" in side.news) == (3, False)


def test_joining_in_mid_game_with_squared_piles():
    side = TableSide(casually_played(deal(2, Rules()), 14), squared=True)
    assert side.news == ["joined"]
    assert side.position.assumed
    for _ in range(120):
        side.play(str(casual_move(side.truth) or ""))
        side.look()
        uncovered = [[c.uncovered for c in t.columns] for t in (side.position, side.truth)]
        assert uncovered[0] == uncovered[1]


def test_a_new_deal_starts_a_new_game():
    side = dealt()
    side.play("AH>F draw")
    old, side.truth = side.record.id, deal(3, Rules())
    side.look()
    assert (side.is_in_step, side.news[-1], side.record.id != old) == (True, "new_game", True)
    assert side.position.stock == (None,) * 24


@pytest.mark.parametrize(
    ("name", "column", "kind"),
    [("8S", 3, "illegal_in_column"), ("3D", "F", "illegal_on_foundation")],
)
def test_an_illegal_move_is_pointed_out_and_can_be_put_right(name, column, kind):
    side = dealt()
    before, position = side.truth, side.position
    misplay(side, name, column)
    side.look()
    side.look()
    (problem,) = side.follower.problems
    assert (problem.kind, problem.cards[0]) == (kind, card(name))
    assert problem.column == {"8S": 5, "3D": 1}[name]
    side.truth = before
    side.look()
    assert (side.position, side.problems) == (position, [])


def test_a_misplay_that_stands_is_adopted():
    side = TableSide(casually_played(deal(2, Rules()), 26))
    misplay(side, "8S", 1)
    side.look(1.0), side.look(1.1)
    assert side.problems == ["not_a_king"]
    side.make("draw")
    side.look(3.0), side.look(3.1)
    assert [c.up for c in side.position.columns] == [c.up for c in side.truth.columns]


def test_play_that_fits_another_rule_is_offered_and_then_switched_to():
    side = TableSide(
        known(
            "6D | 7C KH | 9C | TC | JC | QC | KC",
            "5C KD QH KS".replace("KD", "5D"),
            stock="6C 8C 7D 8D 9D TD JD QD KD",
        )
    )
    side.truth = replace(side.truth, rules=Rules(take_back=True))
    side.jump("5C>1")
    (offer,) = side.follower.problems
    assert (offer.kind, offer.rules) == ("other_rule", (("take_back", True),))
    assert not side.position.rules.take_back
    side.jump("draw")
    assert side.position.rules.take_back


def test_one_pass_too_many_fits_another_rule():
    side = dealt(told=Rules(passes=1))
    side.play("draw " * 24 + "recycle draw")
    side.play("draw")
    assert (side.position.rules.passes, side.is_in_step) == (None, True)


def test_drawing_threes_is_noticed():
    side = dealt(Rules(3), Rules(1), fan=True)
    offers = []
    for _ in range(7):
        side.play("draw")
        offers += side.problems
    assert "other_rule" in offers
    assert (side.position.rules.draw, side.position.waste) == (3, side.truth.waste)


@pytest.mark.parametrize(("real", "read"), [("8S", "9S"), ("AS", "KS"), ("3D", "7C"), ("AH", "2H")])
def test_one_misread_frame_never_changes_the_game(real, read):
    side = dealt()
    side.play("AH>F draw")
    before = side.position
    assert side.look(1.0, misread={card(real): card(read)}) is None
    assert side.look(1.1) is None
    assert side.position == before


def test_a_misread_still_is_undone_and_forgotten():
    side = dealt()
    side.play("draw draw")
    before = side.position
    side.look(misread={card("2C"): card("KS")})
    side.look()
    assert side.position == before


def test_a_doubtful_card_is_asked_about_until_looks_agree():
    side = TableSide(deal(3, Rules()))
    side.truth = deal(2, Rules())
    side.look(misread={card("8D"): card("9D")}, chances={"9D": 0.6, "8D": 0.4})
    assert [doubt.cards for doubt in side.follower.doubts(side.record)] == [pile("9D 8D")]
    side.look(), side.look()
    assert side.is_in_step
    assert side.follower.doubts(side.record) == []


def test_it_never_sticks_and_keeps_the_memory_that_fits():
    side = dealt()
    side.play("AH>F " + "draw " * 24 + "recycle")
    columns = side.truth.columns
    side.truth = replace(side.truth, columns=(columns[0], *columns[1:][::-1]))
    side.look(1.0), side.look(1.1)
    assert side.news[-1] == "adopted"
    assert [c.up for c in side.position.columns] == [c.up for c in side.truth.columns]
    assert tuple(filter(None, side.position.stock)) == side.truth.stock


def test_a_table_that_is_swept_up_changes_nothing():
    side = dealt()
    assert (side.show(seconds=1), side.proposal.is_cleared) == (None, False)
    assert (side.show(seconds=5), side.proposal.is_cleared) == (None, True)


def test_a_fan_puts_the_remembered_order_right():
    side = dealt(Rules(3), fan=True)
    side.play("draw")
    side.jump("draw draw")
    side.play("draw " * 5 + "recycle " + "draw " * 8)
    assert side.position.waste == side.truth.waste


def test_a_card_goes_up_though_the_one_below_it_is_a_faint_second_guess():
    side = dealt()
    side.play("AC>F draw draw")
    side.make("2C>F")
    assert side.look(chances={"2C": 0.9999, "AC": 0.0001}) == "2C>F"


def test_a_card_keeps_its_suit_when_a_tight_run_hides_it():
    side = TableSide(MID_GAME)
    side.look()
    side.play("6C>4")
    for _ in range(8):
        side.look(misread=dict([pile("7H 7D")]))
    assert (side.is_in_step, side.problems, side.follower.doubts(side.record)) == (True, [], [])


def test_a_half_hidden_card_in_the_fan_is_not_taken_for_a_new_one():
    side = dealt(fan=True)
    side.play("draw draw draw draw draw")
    side.make("draw")
    side.look(misread={card("TH"): card("TD")})
    assert side.position.waste == side.truth.waste


def test_a_deal_whose_last_column_was_first_taken_for_the_waste_is_put_right():
    truth = deal(2, Rules())
    look = look_at(truth)
    *columns, last = look.seen.columns
    side = TableSide(truth, first=altered(look, columns=(*columns, SeenColumn()), waste=last.up))
    side.look(), side.look()
    assert side.is_in_step


@pytest.mark.parametrize("draw", [1, 2, 3])
@pytest.mark.parametrize("seed", range(5))
def test_a_wrong_order_of_the_stock_is_put_right_by_turning_it(draw, seed):
    side, chance = dealt(Rules(draw), fan=draw > 1), random.Random(seed)
    one_pass = "draw " * (24 // draw)
    side.play(one_pass + "recycle")
    stock = list(side.truth.stock)
    for _ in range(1 + seed % 3):
        stock.insert(chance.randrange(24), stock.pop(chance.randrange(24)))
    side.truth = replace(side.truth, stock=tuple(stock))
    side.play(one_pass)
    assert (side.position.waste, side.position.pass_number) == (side.truth.waste, 2)


def test_a_few_cards_turned_between_photos_are_no_sign_of_another_draw():
    side = dealt(fan=True)
    for count in (3, 3, 1, 3, 2, 3, 3, 1):
        side.jump("draw " * count)
        assert not side.problems


def test_any_card_in_a_gap_is_followed_or_offered():
    for told, problems in ((Rules(any_in_gap=True), []), (Rules(), ["not_a_king"])):
        side = TableSide(known("KC | KD QC | | KH | KS", "JC QD QH QS", any_in_gap=True), told)
        side.jump("QC>3")
        assert (side.problems, side.is_in_step) == (problems, True)
        assert side.position.rules == told


def test_a_hand_that_rests_on_the_waste_is_no_recycle():
    side = dealt()
    side.play("draw " * 24)
    for seconds in (1, 1.1, 5, 30):
        assert side.look(seconds, arm=side.truth.waste) is None


def test_a_known_card_in_its_new_place_needs_no_second_frame():
    side = dealt()
    side.play("draw")
    side.make("AC>F")
    assert side.look(1.0) is None  # the card under it is new
    assert side.look(1.1) == "AC>F"
    side.make("AS>F")
    assert side.look(2.0) == "AS>F"


@pytest.mark.parametrize("other", range(3, 8))
def test_another_game_under_way_is_never_merged_into_this_one(other):
    side = TableSide(casually_played(deal(2, Rules()), 20))
    first, side.truth = side.record.id, casually_played(deal(other, Rules()), 20)
    side.look()
    assert (side.record.id != first, side.is_in_step) == (True, True)


@pytest.mark.parametrize(
    ("place", "value"), [("8S", card("9S")), ("2C", card("QS")), ("down:7", 4), ("stock", 20)]
)
def test_a_correction_holds_against_later_looks(place, value):
    side = dealt()
    side.play("AH>F draw draw")
    side.record = side.record.added(correcting(side.record, place, value))
    assert [side.look() for _ in range(4)] == [None] * 4


def test_a_legal_move_proves_a_second_guess():
    side = dealt()
    side.play("draw")
    side.make("AS>F")
    side.look(misread=dict([pile("AS 4S")]), chances={"4S": 0.7, "AS": 0.3})
    assert (side.is_in_step, side.proposal.misreads) == (True, (pile("4S AS"),))


@pytest.mark.parametrize("arm", ["", "3D AH 6D 8D"])
def test_a_new_deal_is_not_taken_for_this_one_with_its_columns_hidden(arm):
    side = dealt()
    side.make("draw")
    hidden = look_at(side.truth, hide=pile("3D AH 6D 8D 8S 2D AC"), arm=pile(arm))
    side.truth = deal(3, Rules())
    side.show(
        replace(hidden, stands_alone=False), replace(look_at(side.truth), hidden=hidden.hidden)
    )
    assert (side.news, side.is_in_step) == (["new_game"] * 2, True)


def test_one_misread_frame_between_two_good_ones_delays_nothing():
    side = dealt()
    side.make("draw")
    side.look(1.0), side.look(1.1, misread=dict([pile("AS KS")]))
    assert side.look(1.2) == "draw"


def test_in_video_a_move_waits_for_the_card_that_it_uncovers():
    side = dealt()
    side.make("AH>F")
    waiting = look_at(side.truth.with_column(2, Column(pile("4H"))))
    handled = replace(waiting, hidden=frozenset([2]), is_handled=True)
    assert [side.show(handled, seconds=seconds) for seconds in (1, 1.1, 5)] == [None] * 3
    assert [(one.kind, one.column) for one in side.follower.awaited] == [("hand_on_column", 2)]
    assert side.show(waiting, seconds=6) == "AH>F"


def test_a_card_that_a_still_shows_turned_up_is_not_asked_about():
    side = dealt()
    side.play("AH>F")
    assert side.follower.doubts(side.record) == []


@pytest.mark.parametrize("hidden", [(0,), (1,), (2,), (0, 1), (1, 2), (0, 2)])
def test_a_packet_that_comes_into_view_from_under_a_hand_is_three_cards(hidden):
    side = dealt(Rules(3), fan=True)
    for turn in range(3):
        side.make("draw")
        part = look_at(side.truth, fan=True, hide=[side.truth.waste[n - 3] for n in hidden])
        side.show(replace(part, hidden=frozenset(["waste"]), is_handled=True), seconds=turn)
        for later in (0.1, 0.2, 0.3):
            side.look(turn + later)
        assert side.position.waste == side.truth.waste


def test_a_faint_mark_under_a_card_of_a_new_deal_is_left_out():
    side = dealt()
    look = look_at(side.truth)
    *others, last = look.seen.columns
    phantom = replace(last.up[0], card=pile("2H")[0], real=0.4)
    first = altered(look, columns=(*others, replace(last, up=(phantom, *last.up))))
    assert TableSide(side.truth, first=first).is_in_step


def test_a_misplay_is_named_after_the_rules_have_come_to_allow_fewer_passes():
    side = dealt()
    side.play("draw " * 24 + "recycle")
    mended = under(side.position, Rules(passes=1))
    side.record = side.record.added(Event(EventKind.MEND, mended))
    side.play("AH>F")
    misplay(side, "8S", 1)
    side.look()
    assert side.problems == ["illegal_in_column"]


def test_a_misread_look_does_not_undo_those_that_agreed_on_a_deal():
    truth, side = deal(2, Rules()), dealt()
    side.record = None
    wrong = look_at(truth, misread={card("8S"): card("KH")})
    started = [side.show(look, seconds=0) for look in (look_at(truth), wrong, look_at(truth))]
    assert (started, side.is_in_step) == ([None, None, ""], True)


def test_only_what_no_play_explains_is_a_puzzle():
    side = dealt()
    side.make("AH>F")
    side.look(0)
    assert not side.follower.is_puzzled
    side.look(1)
    side.look(2, misread={card("8S"): card("KH")})
    assert side.follower.is_puzzled
