"""Doubtful readings in video. Klondike's deal 2 shows 3D, AH, 6D, 8D, 8S, 2D and AC."""

from dataclasses import replace

from kabal_engine.observation.observations import ObservedCard
from kabal_engine.rules.cards import Card
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import KlondikeRules, PyramidRules
from tests.engine.following.table_side import TableSide, altered, look_at
from tests.tables import MID_GAME, pile


def faintly(real, read, chance=0.7):
    """For a look in which `read` is that likely, and `real` has the rest."""
    return {"misread": dict([pile(f"{real} {read}")]), "chances": {read: chance, real: 1 - chance}}


def test_a_few_looks_that_lean_the_other_way_do_not_rename_a_card():
    side = TableSide(deal(2, KlondikeRules()))
    for seconds in range(40):
        more = faintly("8S", "8C", 0.8) if seconds % 10 > 6 else {"chances": {"8S": 0.8, "8C": 0.2}}
        side.look(seconds, **more)
        assert side.is_in_step


def test_a_name_gives_way_to_what_most_looks_since_have_said():
    truth = deal(2, KlondikeRules())
    side = TableSide(truth, first=look_at(truth, **faintly("8S", "8C", 0.9)))
    for seconds in range(12):
        side.look(seconds, chances={"8S": 0.6, "8C": 0.4})
    assert side.is_in_step


def test_no_number_of_faint_looks_at_a_corner_outweighs_the_whole_card():
    side = TableSide(MID_GAME, first=look_at(MID_GAME, chances={"7H": 0.8, "7D": 0.2}))
    for seconds in range(4):
        side.look(seconds, chances={"7H": 0.8, "7D": 0.2})
    side.make("6C>4")
    for seconds in range(4, 60):
        side.look(
            seconds, **({"chances": {"7H": 0.51, "7D": 0.49}}, faintly("7H", "7D"))[seconds % 2]
        )
    assert side.is_in_step


def test_a_game_starts_though_a_doubtful_card_reads_otherwise_in_each_look():
    side = TableSide(deal(1, KlondikeRules()))
    side.truth = deal(2, KlondikeRules())
    for seconds in range(3):
        side.look(
            seconds, **({"chances": {"8S": 0.6, "8C": 0.4}}, faintly("8S", "8C"))[seconds % 2]
        )
    assert side.is_in_step


def test_a_new_card_that_shows_faintly_under_a_hand_is_waited_for():
    side = TableSide(deal(2, KlondikeRules()))
    side.play("draw")
    look, phantom = look_at(side.truth), ObservedCard(Card.parse("7C"), {Card.parse("7C"): 0.6})
    columns = list(look.seen.columns)
    columns[3] = replace(columns[3], up=(*columns[3].up, phantom))
    look = replace(altered(look, columns=tuple(columns)), hidden=frozenset([4]), is_handled=True)
    assert [side.show(look, seconds=n) for n in range(12)] == [None] * 12


def test_a_card_that_is_read_on_both_the_stock_and_the_waste_is_in_the_game_once():
    side = TableSide(deal(3, PyramidRules(open_stock=True)))
    other = look_at(replace(side.truth, rows=deal(3, PyramidRules()).rows))
    rows = (*other.seen.rows[:-1], other.seen.rows[-1][::-1])
    side.show(altered(other, rows=rows, waste=(other.seen.opened,)))
    assert side.position.in_play.count(other.seen.opened.card) == 1


def test_a_fan_whose_last_card_is_under_the_hand_is_waited_for():
    side = TableSide(deal(2, KlondikeRules(3)), fan=True)
    side.make("draw")
    assert [side.look(n, arm=side.truth.waste[-1:]) for n in range(4)] == [None] * 4
    for seconds in range(4, 6):
        side.look(seconds)
    assert side.position.waste == side.truth.waste


def test_marks_that_are_hardly_cards_do_not_rename_one_that_showed_plainly():
    side = TableSide(deal(3, PyramidRules()))
    look = look_at(side.truth)
    for seconds in range(4):
        side.show(look, seconds=seconds)
    (tip,), *rows = look.seen.rows
    other = next(card for card in side.truth.stock if card.rank != tip.card.rank)
    blot = ObservedCard(other, {other: 0.15, tip.card: 0.01}, real=0.08)
    for seconds in range(4, 24):
        side.show(altered(look, rows=((blot,), *rows)), seconds=seconds)
    assert side.is_in_step
