import dataclasses
import pickle
from pathlib import Path

import cv2
import pytest

import kabal
from kabal import Card
from tests.release.comparing import assert_holds
from tests.release.surface import AMPLE, RELEASES, described, recorded

NAMES = [
    pytest.param(name, old, id=f"{folder.name} {name}")
    for folder in RELEASES
    for name, old in recorded(folder, "api").items()
]
BY_POSITION = "POSITIONAL_OR_KEYWORD"


def assert_takes_the_same_calls(new, old):
    by_name = {one["name"]: one for one in new}
    for place, one in enumerate(old):
        now = by_name.pop(one["name"])
        if one["kind"] == BY_POSITION:
            assert (new[place]["name"], now["kind"]) == (one["name"], BY_POSITION)
        if "default" in one:
            assert_holds(now["default"], one["default"], one["name"])
    assert all("default" in one or one["kind"].startswith("VAR") for one in by_name.values())


@pytest.mark.parametrize(("name", "old"), NAMES)
def test_a_public_name_keeps_its_parameters_fields_and_methods(name, old):
    assert name in kabal.__all__
    new = described(name)
    assert_takes_the_same_calls(new.get("parameters", []), old.get("parameters", []))
    assert set(old.get("members", [])) <= set(new.get("members", []))
    for method, parameters in old.get("methods", {}).items():
        assert_takes_the_same_calls(new["methods"][method], parameters)


def test_cards():
    card = Card.parse("10h")
    assert (card, card.rank, card.suit, str(card)) == (Card(10, "H"), 10, "H", "TH")
    assert card.is_red and card.looks_like(Card(10, "D")) and not card.looks_like(Card(10, "S"))
    spellings = {"KD": "KD", "DK": "QC", "KnR": "JD", "Es♠": "AS", "♥7": "7H", "BH": "JH"}
    assert {text: str(Card.parse(text)) for text in spellings} == spellings


def test_a_klondike_position(release):
    position = kabal.load(Path("positions/klondike.json"))
    assert isinstance(position, kabal.Position) and not isinstance(position, kabal.PyramidPosition)
    assert (position.columns[1].down, position.columns[1].up) == ((None,), (Card(9, "D"),))
    assert (position.columns[1].uncovered, position.columns[1].is_empty) == (Card(9, "D"), False)
    assert set(map(str, position.foundations)) == {"2H", "AD", "3C"}
    assert (position.foundation_height("C"), position.foundation_height("S")) == (3, 0)
    assert (position.stock, position.waste) == ((None,) * 18, (Card(11, "S"),))
    assert (position.rules, position.pass_number, position.assumed) == (kabal.Rules(), 1, ())
    piles = position.columns, position.foundations, position.stock, position.waste
    assert kabal.Position(*piles) == kabal.Position.of(position) == position


def test_a_pyramid_position():
    position = kabal.deal(7, kabal.PyramidRules(3, False))
    assert isinstance(position, kabal.PyramidPosition) and not isinstance(position, kabal.Position)
    assert [len(row) for row in position.rows] == [1, 2, 3, 4, 5, 6, 7]
    assert (len(position.stock), position.waste, position.removed) == (24, (), ())
    assert position.places[position.rows[2][1]] == (2, 1)
    assert position.rules == kabal.PyramidRules(passes=3, table_first=False, must_match=True)
    assert kabal.PyramidPosition(position.rows, position.stock, rules=position.rules) == position


@pytest.mark.parametrize("rules", [kabal.Rules(3, 2, True), kabal.PyramidRules(None)], ids=str)
def test_positions_are_values(rules):
    position = kabal.deal(5, rules)
    assert len({position, kabal.deal(5, rules), pickle.loads(pickle.dumps(position))}) == 1
    changed = dataclasses.replace(position, rules=dataclasses.replace(rules, passes=7))
    assert kabal.to_json(changed)["rules"]["passes"] == 7
    with pytest.raises(AttributeError):
        position.stock = ()
    with pytest.raises(kabal.KabalError):
        dataclasses.replace(position, stock=position.stock[:1] * len(position.stock))


def test_a_hint_and_a_verdict(release):
    position = kabal.load("positions/one-move.txt")
    hint, verdict = (
        kabal.hint(position, 1.0),
        kabal.solve(position, AMPLE, shorten=False, memory=200),
    )
    assert isinstance(hint, kabal.Hint) and isinstance(verdict, kabal.Verdict)
    assert (hint.moves, hint.proved, hint.win_chance, hint.turn_up) == (("KS>F",), True, 1, ())
    assert (verdict.verdict, verdict.proved, verdict.moves) == ("winnable", True, ("KS>F",))
    assert "king of spades" in hint.text and "king of spades" in verdict.steps[0]
    assert kabal.solve(kabal.load("positions/lost.txt"), AMPLE).verdict == "unwinnable"


def test_a_reading(release):
    rules, (jack, five) = kabal.Rules(passes=3), map(Card.parse, ["JS", "5S"])
    told = {"down": {7: 5}, "stock": 10, "pass_number": 2, "correct": {jack: five}}
    reading = kabal.read(cv2.imread("pictures/klondike.jpg"), rules, **told)
    assert isinstance(reading, kabal.Reading) and isinstance(reading.cards[0], kabal.SeenCard)
    assert (reading.layout, reading.order, reading.problems) == ("klondike", None, ())
    position = reading.position
    assert isinstance(position, kabal.Position)
    assert (position.rules, position.pass_number, position.waste[-1]) == (rules, 2, five)
    assert (len(position.stock), len(position.columns[6].down)) == (10, 5)
    assert isinstance(kabal.read("pictures/pyramid.jpg").position, kabal.PyramidPosition)
    spread = kabal.read(Path("pictures/spread.jpg"))
    assert (spread.layout, spread.position.stock) == ("spread", kabal.deal(2).stock)
    empty = kabal.read("pictures/empty.jpg")
    assert empty.layout is None and isinstance(empty.problems[0], kabal.Note)
    with pytest.raises(kabal.KabalError):
        _ = empty.position


def test_watching(release):
    updates = [one for one in kabal.watch("recording", kabal.Rules(passes=3)) if one.position]
    assert [update.moves for update in updates] == [(), ("6C>4",)]
    last = updates[-1]
    assert isinstance(last, kabal.Update) and isinstance(last.position, kabal.Position)
    assert (last.reading.layout, last.position.rules.passes) == ("klondike", 3)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Card.parse("1X"),
        lambda: Card(14, "S"),
        lambda: kabal.Rules(draw=0),
        lambda: kabal.PyramidRules(passes=0),
        lambda: kabal.deal(-1),
        lambda: kabal.load("missing.txt"),
        lambda: kabal.load("positions/broken.txt"),
        lambda: kabal.from_text("nothing of the kind"),
        lambda: kabal.from_json({}),
        lambda: kabal.hint(None),
        lambda: kabal.solve("AS"),
        lambda: kabal.read("missing.jpg"),
        lambda: list(kabal.watch("missing.avi")),
    ],
)
def test_bad_input_raises_kabal_error(release, call):
    with pytest.raises(kabal.KabalError):
        call()
