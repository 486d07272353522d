import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kabal.storage.codec import encode
from kabal.storage.game_json import file_of, replayed_record
from kabal.storage.game_log import parse_game
from kabal_engine.analysis.rescues import rescue
from kabal_engine.analysis.review.hindsight import plies, review
from kabal_engine.records import requests
from kabal_engine.records.decks import cut, dealt_as, with_stock, without_spoilers
from kabal_engine.records.record import Event, EventKind, Record
from kabal_engine.rules.cards import Card, shuffled
from kabal_engine.rules.deals import as_seen, deal, laid_out
from kabal_engine.rules.games import GAMES, KlondikeRules, PyramidRules
from kabal_engine.rules.play import legal_moves, play
from kabal_engine.search.answers import Outcome
from kabal_engine.solvers.registry import solver_for
from tests.engine.budgets import ample
from tests.tables import known

ORDER = shuffled(2)
RULES = [kind.of(preset) for kind in GAMES.values() for preset in ({}, *kind.presets.values())]


def played(record, moves):
    return record.added(*requests.playing(record, moves.split()))


@settings(max_examples=25)
@given(st.sampled_from(RULES), st.integers(1, 10**6))
def test_any_play_survives_saving_and_leads_back_to_the_deal(rules, seed):
    start = truth = deal(seed, rules)
    record, chance, turned = Record.of(as_seen(start)), random.Random(seed), set()
    while record.move_count < 30 and (moves := list(legal_moves(truth))):
        truth = play(truth, move := chance.choice(moves))
        turned |= set(truth.waste)
        record = record.added(Event(EventKind.PLAY, as_seen(truth, turned), (str(move),)))
    assert {event.kind for event in record.events[1:]} <= {EventKind.PLAY}
    assert replayed_record(parse_game(encode(file_of(record, 2)).decode()), record.id) == record
    first = plies(record.line, truth)[0]
    assert (first.made, first.table) == (0, start)


def test_a_name_that_is_corrected_late_is_carried_back_too():
    start, wrong, right = deal(2, KlondikeRules()), Card(9, "S"), Card(8, "S")
    misread = requests.correcting(Record.of(start), str(right), wrong).table
    record = played(Record.of(misread), "AH>F draw")
    record = record.added(requests.correcting(record, str(wrong), right))
    assert plies(record.line, record.table)[0].table == start


def test_a_move_that_does_not_replay_is_kept_as_a_gap():
    record = Record.of(deal(2, KlondikeRules()))
    record = record.added(Event(EventKind.PLAY, played(record, "AH>F").table, ("draw",)))
    assert (record.line[-1].kind, plies(record.line, record.table)[0].made) == (EventKind.MEND, 1)


def test_the_review_finds_the_move_that_threw_the_game_away():
    # With one pass, the jack of clubs comes free only if the queen can go on a red king.
    start = known("KC | KD | KH", "TC QD QH KS", stock="JC QC", passes=1)
    record = played(Record.of(start), "KD>F draw draw KH>F")
    found = review(record.line, record.table, ample())
    assert (found.verdict.outcome, found.blunder.made, found.blunder.moves) == (
        "winnable",
        3,
        ("KH>F",),
    )


@pytest.mark.parametrize("order", [ORDER, cut(ORDER, 17), ORDER[::-1]])
def test_a_typed_deal_of_a_known_deck_is_known_whole(order):
    table = laid_out(order, KlondikeRules())
    assert dealt_as(ORDER, as_seen(table)) == table
    assert dealt_as(shuffled(5), as_seen(table)) is None


def test_without_spoilers_only_what_play_has_shown_is_known():
    record = replace(Record.of(deal(2, KlondikeRules())), is_deal_known=True)
    view = without_spoilers(played(record, "draw draw"))
    assert view.waste == record.table.stock[:2]
    assert not any(view.stock) and not any(any(column.down) for column in view.columns)


def test_a_spread_stock_completes_a_pyramid():
    truth = deal(3, PyramidRules())
    assert with_stock(as_seen(truth), truth.stock[:-1] + truth.rows[0]) is None
    assert with_stock(as_seen(truth), truth.stock) == truth


def test_a_lost_deal_is_rescued_by_a_change_that_is_proved_to_win():
    rules = PyramidRules()
    solve = solver_for(rules).solve
    assert solve(laid_out(ORDER, rules), ample()).outcome is Outcome.UNWINNABLE
    found = rescue(ORDER, lambda cards: laid_out(cards, rules), ample())
    moved = {a for a, b in zip(cut(ORDER, found.cut), found.order, strict=True) if a != b}
    assert moved == set(found.swap)
    assert solve(laid_out(list(found.order), rules), ample()).moves
