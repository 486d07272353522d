import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kabal_engine.errors import KabalError
from kabal_engine.records import requests
from kabal_engine.records.record import Event, EventKind, Record
from kabal_engine.records.transcripts import MOST_MOVES, Transcript
from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.games import FreeCellRules, KlondikeRules
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.play import legal_moves, play
from tests.engine.records.test_replay import RULES, played


def parsed(text):
    return Transcript.parse(text, RuleOverrides())


@settings(max_examples=25)
@given(st.sampled_from(RULES), st.integers(1, 10**6))
def test_a_game_whose_cards_showed_one_by_one_comes_back_from_its_text(rules, seed):
    truth = deal(seed, rules)
    record, chance, turned = Record.of(as_seen(truth)), random.Random(seed), set()
    while record.move_count < 30 and (moves := list(legal_moves(truth))):
        truth = play(truth, move := chance.choice(moves))
        turned |= set(truth.waste)
        record = record.added(Event(EventKind.PLAY, as_seen(truth, turned), (str(move),)))
    again = parsed(Transcript.of(record).text()).record("again")
    assert again.table == record.table
    assert [event.moves for event in again.line] == [event.moves for event in record.line]


@pytest.mark.parametrize("rules", RULES)
def test_a_numbered_deal_is_written_without_its_cards(rules):
    text = Transcript(deal(617, rules), (), 617).text()
    assert len(text.splitlines()) == 3 + bool(rules.declared())
    assert parsed(text) == Transcript(deal(617, rules), (), 617)


def test_it_begins_after_a_change_of_rules_that_the_earlier_moves_break():
    record = played(Record.of(deal(1, KlondikeRules())), "draw")
    record = played(record.added(*requests.ruling(record, KlondikeRules(draw=3))), "draw")
    transcript = parsed(Transcript.of(record).text())
    assert (transcript.moves, transcript.end()) == (("draw",), record.table)


def test_it_is_read_as_a_chat_or_an_editor_leaves_it():
    text = (
        "Try this!\r\n```\r\n  Game: FreeCell\r\nDEAL : 1 # easy\r\nMoves: 6s>c,  6D>C\r\n```\r\n"
    )
    assert parsed(text).end() == parsed("game: freecell\ndeal: 1\nmoves: 6S>C 6D>C").end()
    assert len(parsed(text).end().cells) == 2
    assert parsed("deal: 1").start == deal(1, KlondikeRules())
    assert Transcript.parse("deal: 1", RuleOverrides("freecell")).start == deal(1, FreeCellRules())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("deal: 1\nmoves: draw KS>F", "Move 2, .KS>F., cannot"),
        ("deal: 1\nmoves: jump", "Move 1, .jump., cannot"),
        ("deal: 1\nmoves: KS+??", "Move 1"),
        ("game: pyramid\ndeal: 1\nmoves: KS+??", "Move 1"),
        ("deal: 1\n1: KS", "Line 2: Give the deal's number or its cards"),
        ("deal: 1\nmoves: " + "draw " * (MOST_MOVES + 1), "moves at most"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_played_is_named(text, cause):
    with pytest.raises(KabalError, match=cause):
        parsed(text).end()


def test_a_pair_may_have_a_card_that_nobody_saw():
    pyramid = "game: pyramid\nwaste: ??\n1: 6H\nmoves: "
    assert parsed(pyramid + "6H+??").end().in_play == ()
