import pytest

from kabal_engine.errors import KabalError
from kabal_engine.games import KlondikeRules
from kabal_engine.klondike.observation import Observation, complete
from kabal_engine.observing import Told
from kabal_engine.validity import broken_rules
from tests.tables import pile

FRESH = "2C | 4C | 6C | 8C | TC | QC | KC"
LATER = "3D 2C | 4C | 7D 6C | 8C | TC | QC | KC"


def completed(runs, backs, foundations="", waste="", rules=None, **told):
    seen = Observation(
        tuple(map(pile, runs.split("|"))),
        backs,
        pile(foundations),
        waste=pile(waste),
        stock_in_view=True,
    )
    table = complete(seen, rules or KlondikeRules(), Told(**told))
    assert not broken_rules(table)
    return table


def downs(table):
    return [len(column.down) for column in table.columns]


@pytest.mark.parametrize("backs", [(0,) * 7, (0, 1, 2, 2, 4, 4, 6), (0, 1, 2, 3, 5, 5, 7)])
def test_the_rules_fix_a_fresh_deal_however_its_backs_were_counted(backs):
    table = completed(FRESH, backs)
    assert (downs(table), len(table.stock), table.assumed) == ([0, 1, 2, 3, 4, 5, 6], 24, ())


def test_a_deal_from_the_right_is_counted_as_it_lies():
    assert downs(completed(FRESH, (6, 5, 4, 3, 2, 1, 0))) == [6, 5, 4, 3, 2, 1, 0]


def test_fanned_cards_are_counted():
    table = completed(LATER, (0, 1, 1, 3, 4, 5, 5))
    assert (downs(table), table.assumed) == ([0, 1, 1, 3, 4, 5, 5], ())


def test_squared_piles_are_assumed_to_be_as_dealt():
    table = completed(LATER, (0,) * 7)
    assert downs(table) == [0, 1, 2, 3, 4, 5, 6]
    assert table.assumed == tuple(f"down:{n}" for n in range(2, 8))


def test_the_player_overrides_a_count():
    table = completed(LATER, (0,) * 7, down={7: 4})
    assert downs(table)[6] == 4
    assert "down:7" not in table.assumed


def test_late_in_a_game_no_backs_means_no_face_down_cards():
    assert downs(completed("KH | | KS | | | QC |", (0,) * 7, "9C 9D 9H 9S")) == [0] * 7


def test_the_waste_is_assumed_to_be_as_small_as_it_can_be():
    table = completed(FRESH, (0,) * 7, waste="9H", rules=KlondikeRules(3, 3))
    assert (table.waste, table.assumed) == (pile("?? ?? 9H"), ("stock", "pass"))


def test_a_stock_that_is_not_in_view_is_assumed_to_be_in_hand():
    seen = Observation(tuple(map(pile, FRESH.split("|"))), (0,) * 7)
    table = complete(seen, KlondikeRules(), Told())
    assert (len(table.stock), table.assumed) == (24, ("stock_in_hand",))


def test_the_player_overrides_the_stock_and_the_pass():
    table = completed(
        FRESH, (0,) * 7, waste="9H", rules=KlondikeRules(3, 3), stock=0, pass_number=2
    )
    assert (len(table.stock), len(table.waste), table.pass_number, table.assumed) == (0, 24, 2, ())


@pytest.mark.parametrize("told", [{"stock": 24}, {"stock": -1}, {"down": {8: 1}}, {"down": {2: 9}}])
def test_an_impossible_override_is_refused(told):
    with pytest.raises(KabalError):
        completed(FRESH, (0,) * 7, waste="9H", **told)
