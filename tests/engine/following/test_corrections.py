import pytest

from kabal_engine.cards import Card
from kabal_engine.dealing import deal
from kabal_engine.errors import KabalError
from kabal_engine.games import KlondikeRules, PyramidRules
from tests.engine.following.table_side import TableSide
from tests.tables import pile


@pytest.fixture
def side():
    side = TableSide(deal(2, KlondikeRules(passes=3)))
    side.play("AH>F draw draw")
    return side


@pytest.mark.parametrize(
    ("place", "value", "shows"),
    [
        ("8S", Card(9, "S"), lambda p: p.columns[4].up == pile("9S")),
        ("2C", Card(1, "S"), lambda p: p.waste == pile("2C AS")),
        ("down:7", 4, lambda p: (len(p.columns[6].down), len(p.stock)) == (4, 24)),
        ("pass", 2, lambda p: p.pass_number == 2),
        ("stock", 20, lambda p: p.waste == pile("AS ?? ?? 2C")),
        ("foundation:H", Card(2, "H"), lambda p: (p.foundations, len(p.stock)) == (pile("2H"), 21)),
    ],
)
def test_a_correction_holds_against_later_looks_and_can_be_undone(side, place, value, shows):
    before = side.position
    side.follower.correct(place, value)
    for _ in range(3 * (not isinstance(value, Card) or place == "8S")):
        side.look()
    assert shows(side.position)
    side.follower.undo()
    assert (side.position, side.follower.can_undo) == (before, False)


@pytest.mark.parametrize(
    ("place", "value"),
    [("down:9", 1), ("down:2", 40), ("pass", 4), ("stock", 24), ("x", 1), ("8S", Card(1, "H"))],
)
def test_an_impossible_correction_changes_nothing(side, place, value):
    before = list(side.follower.record.events)
    with pytest.raises(KabalError):
        side.follower.correct(place, value)
    assert side.follower.record.events == before


def test_a_pyramid_card_can_be_put_back():
    side = TableSide(deal(3, PyramidRules()))
    side.look(hide=pile("9D"))
    side.follower.correct("row:7:2", Card(9, "D"))
    assert (side.position.rows, side.position.removed, len(side.position.stock)) == (
        side.truth.rows,
        (),
        24,
    )


def test_moves_told_by_hand_are_undone_one_by_one(side):
    positions = [side.position]
    for move in ("AC>F", "draw"):
        side.follower.play([move])
        positions.append(side.position)
    side.follower.correct("waste", Card(8, "H"))
    while positions:
        side.follower.undo()
        assert side.position == positions.pop()
