import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kabal
from kabal.position_types import public
from kabal_engine.cards import SUITS, shuffled
from tests.engine.klondike.test_moves import house_rules, random_game
from tests.engine.pyramid import test_moves as pyramid_moves
from tests.tables import MID_GAME, SHARED, position, pyramid

DEAL, PYRAMID = kabal.deal(7), kabal.deal(7, kabal.PyramidRules())


def words(cards):
    return " ".join(map(str, cards))


OURS = kabal.to_text(DEAL)
PYSOL = f"Talon: {words(DEAL.stock)}\n" + "".join(
    f"{''.join(f'<{card}> ' for card in column.down)}{column.uncovered}\n"
    for column in DEAL.columns
)
SOLVITAIRE = json.dumps(
    {
        "tableau piles": [
            [str(card).capitalize() for card in column.down] + [str(column.uncovered)]
            for column in DEAL.columns
        ],
        "stock": words(DEAL.stock[::-1]).split(),
    }
)
DIGITS = "".join(f"{card.rank:02}{SUITS.index(card.suit) + 1}" for card in shuffled(7))
LIST = "\n".join(map(words, [*PYRAMID.rows, PYRAMID.stock]))
FORMS = [(OURS, DEAL), (PYSOL, DEAL), (SOLVITAIRE, DEAL), (DIGITS, DEAL), (LIST, PYRAMID)]
FORMS += [(kabal.to_text(PYRAMID), PYRAMID)]


def respelt(spell):
    return lambda text: re.sub(
        r"\b([2-9ATJQK])([CDHS])\b", lambda card: spell(*card.groups()), text
    )


@pytest.mark.parametrize(
    "habit",
    [
        str,
        lambda text: text.lower(),
        lambda text: text if text[0] == "{" else text.upper(),
        lambda text: text if text[0] == "{" else text.replace(" ", ", "),
        lambda text: "\r\n" + text.replace("\n", " \r\n\r\n"),
        respelt(lambda rank, suit: rank.replace("T", "10") + "♣♦♥♠"[SUITS.index(suit)]),
        respelt(lambda rank, suit: {"A": "E", "J": "Kn", "Q": "D"}.get(rank, rank) + suit),
        respelt(lambda rank, suit: rank.replace("J", "B") + {"C": "K", "D": "R"}.get(suit, suit)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_every_form_may_be_typed_and_saved_as_people_do(habit, encoding, tmp_path):
    for text, expected in FORMS:
        (tmp_path / "game").write_bytes(habit(text).encode(encoding))
        assert kabal.load(tmp_path / "game") == expected


@given(st.integers(0, 10**6), house_rules, st.sampled_from(pyramid_moves.EVERY_PYRAMID_RULE_SET))
def test_text_and_json_hold_everything(number, rules, pyramid_rules):
    *_, (klondike, _) = random_game(number, rules, 60)
    *_, (pyramid, _) = pyramid_moves.random_game(number, pyramid_rules)
    for table in (klondike, pyramid):
        table = public(replace(table, stock=(None,) * len(table.stock), assumed=("pass", "down:3")))
        assert kabal.from_text(kabal.to_text(table)) == table
        assert kabal.from_json(kabal.to_json(table)) == table


@pytest.mark.parametrize("table", [MID_GAME, position("# | ?? 6H | # # ?? 9S"), pyramid("KH")])
def test_unknown_cards_survive_the_text(table):
    assert kabal.from_text(kabal.to_text(table)) == public(table)


def test_the_examples_in_the_manual_are_positions():
    examples = (Path(__file__).parents[2] / "docs/typing.md").read_text("utf-8").split("```")[1::2]
    assert [type(kabal.from_text(text)) for text in examples] == [type(DEAL), type(PYRAMID)]


def test_pysol_in_mid_game():
    text = "Foundations: H-K C-Q D-K S-0\nTalon: AS 2S 3S 4S 5S 6S 7S 8S 9S 10S\n"
    table = kabal.from_text(text + ": <JS> KC\n:\n: KS\n: QS" + "\n:" * 3)
    assert words(table.foundations) == "KH QC KD"
    assert [words(column.down + column.up) for column in table.columns[:3]] == ["JS KC", "", "KS"]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("draw=3, take_back: true", kabal.Rules(3, None, True)),
        ("passes 3 take back no", kabal.Rules(1, 3, False)),
        ("take-back, draw 3", kabal.Rules(3, None, True)),
    ],
)
def test_rules_may_be_written_in_several_ways(rules, expected):
    assert kabal.from_text(re.sub("rules: .*", f"rules: {rules}", OURS)).rules == expected


FIRST, THIRD = str(DEAL.columns[0].uncovered), str(DEAL.columns[2].uncovered)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PYSOL.replace(THIRD, FIRST), r"is there twice \(lines 2 and 4\)\. Missing: the \w+ of"),
        (PYSOL.replace(THIRD, ""), "51 cards, not 52. Missing: the .* Line 4 has 2 cards"),
        (PYSOL.replace(THIRD, "1X"), "Line 4: '1X' is not a card"),
        (LIST.replace(FIRST, "14S"), "Line 1: '14S' is not a card"),
        (LIST.replace(THIRD, ""), "51 cards, not 52. Missing: the .* Line 5 has 4 cards"),
        (SOLVITAIRE.replace(THIRD, "ZZ"), "Line 1: .*'ZZ' is not a card"),
        (DIGITS[:93], "31 cards, not 52"),
        ("145" + DIGITS[3:], "card 1 is 145"),
        (OURS.replace("waste:", "wast:"), 'Line 5: "wast" is not a label'),
        (OURS.replace("draw 1", "jokers"), 'Line 3: "jokers" is not a rule'),
        (OURS.replace("format: 1", "format: 2\ncells: 4"), "format 2"),
        (OURS + "stock: 3", "given twice"),
        ("AS\n" * 100_000, "500 lines at most"),
        (" \n", "empty"),
        ("stock: 49\n3: | ?? ?? QH", "In column 3, the .. in the run"),
    ],
    ids=range(15),
)
def test_a_mistake_is_named_with_its_line(text, cause):
    with pytest.raises(kabal.KabalError, match=cause):
        kabal.from_text(text)


@settings(max_examples=300)
@given(st.sampled_from(FORMS), st.data())
def test_any_slip_of_the_keys_is_understood_or_refused(form, data):
    text = form[0]
    start = data.draw(st.integers(0, len(text)))
    slip = data.draw(st.text(list('AS0179?-|<>:[]{}" \n²'), max_size=3))
    try:
        table = kabal.from_text(text[:start] + slip + text[start + data.draw(st.integers(0, 6)) :])
    except kabal.KabalError as error:
        assert str(error).endswith(".")
    else:
        assert kabal.from_text(kabal.to_text(table)) == table


@pytest.mark.skipif(not SHARED.exists(), reason="the samples are not beside this checkout")
def test_other_programs_own_files_are_read():
    files = sorted(f for f in (SHARED / "deals/typed").glob("deal-0.*") if "seven" not in f.name)
    rules = [kabal.PyramidRules() if "pyramid" in file.name else None for file in files]
    assert [kabal.load(file) for file in files] == [kabal.deal(0, one) for one in rules] != []
