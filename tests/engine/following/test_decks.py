from dataclasses import replace

import pytest

from kabal_engine.answers import Outcome
from kabal_engine.budget import USUAL_MEMORY, Budget
from kabal_engine.cards import shuffled
from kabal_engine.dealing import deal, laid_out, other_layings
from kabal_engine.following.decks import cut, without_spoilers
from kabal_engine.games import KlondikeRules, PyramidRules
from kabal_engine.legacy import PYRAMID
from kabal_engine.rescues import rescue
from kabal_engine.reviews import review
from tests.engine.following.table_side import TableSide
from tests.tables import AMPLE, known

ORDER = shuffled(2)


def after_spread(table):
    side = TableSide(deal(9, table.rules), fan=table.rules.draw == 3)
    side.follower.deck, side.truth = ORDER, table
    side.look()
    return side


@pytest.mark.parametrize(
    ("table", "news"),
    [
        (laid_out(ORDER, KlondikeRules()), "known_deal"),
        (laid_out(cut(ORDER, 17), KlondikeRules()), "known_deal"),
        (laid_out(ORDER[::-1], KlondikeRules()), "known_deal"),
        (other_layings(ORDER, KlondikeRules())[0], "dealt_otherwise"),
    ],
    ids=["row by row", "cut", "from the other end", "pile by pile"],
)
def test_a_deal_from_a_spread_deck_is_known_whole(table, news):
    side = after_spread(table)
    assert (vars(side.position), side.news[-1]) == (vars(table), news)


def test_another_deal_is_not_taken_for_it():
    side = after_spread(deal(5, KlondikeRules()))
    assert (side.news[-1], any(side.position.stock)) == ("other_deck", False)


def test_without_spoilers_only_what_play_has_shown_is_known():
    side = after_spread(laid_out(ORDER, KlondikeRules()))
    side.play("draw draw")
    view = without_spoilers(side.follower.record)
    assert view.waste == side.truth.waste
    assert not any(view.stock) and not any(any(column.down) for column in view.columns)


def test_threes_turned_in_reverse_are_noticed():
    side = after_spread(laid_out(ORDER, KlondikeRules(3)))
    stock = side.truth.stock
    side.truth = replace(
        side.truth, stock=sum((stock[n : n + 3][::-1] for n in range(0, 24, 3)), ())
    )
    side.play("draw")
    assert (side.news[-1], side.position.stock) == ("reversed_threes", side.truth.stock)
    assert "packets" in side.position.assumed


def test_a_spread_stock_completes_a_pyramid():
    side = TableSide(deal(3, PyramidRules()))
    assert side.follower.take_stock(side.truth.stock[:-1] + side.truth.rows[0]) is None
    side.follower.take_stock(side.truth.stock)
    assert side.position.stock == side.truth.stock


def test_a_lost_deal_is_rescued_by_a_change_that_is_proved_to_win():
    rules, solve = PyramidRules(), PYRAMID.brain().solve
    assert solve(laid_out(ORDER, rules), Budget(AMPLE)).outcome is Outcome.UNWINNABLE
    found = rescue(ORDER, lambda cards: laid_out(cards, rules), Budget(AMPLE))
    moved = {a for a, b in zip(cut(ORDER, found.cut), found.order, strict=True) if a != b}
    assert moved == set(found.swap)
    assert solve(laid_out(list(found.order), rules), Budget(AMPLE)).moves


def test_the_review_finds_the_move_that_threw_the_game_away():
    # With one pass, the jack of clubs comes free only if the queen can go on a red king.
    start = known("KC | KD | KH", "TC QD QH KS", stock="JC QC", passes=1)
    side = TableSide(start)
    side.play("KD>F draw draw KH>F")
    found = review(side.follower.record.line, side.truth, AMPLE, USUAL_MEMORY)
    assert found.outcome is Outcome.WINNABLE
    assert (found.blunder.made, found.blunder.moves) == (3, ("KH>F",))
    assert str(found.instead[0]) == "QC>3"
