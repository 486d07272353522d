"""Golf, TriPeaks, Yukon and Aces Up on the page."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import AcesUpRules, GolfRules, TriPeaksRules, YukonRules
from kabal_engine.rules.table import Column
from tests.app.page.player import drawn, filming, has_hint, on_board, press, tap, until


def dealt(visit, title, number):
    page = visit()
    press(page, "Play without a camera")
    page.get_by_role("radio", name=title).check()
    page.get_by_label("Or play on the screen, with deal number").fill(str(number))
    press(page, "Deal")
    has_hint(page)
    return page


def test_one_tap_plays_a_card_onto_the_waste(visit, server):
    tap(on_board(dealt(visit, "Golf", 7), "2C"))
    until(lambda: server.record.move_count)
    assert server.record.line[-1].moves == ("2C>W",)


def test_the_peaks_show_only_their_free_cards(visit):
    page, table = dealt(visit, "TriPeaks", 7), deal(7, TriPeaksRules())
    assert drawn(page) == {*map(str, table.rows[-1] + table.waste)}
    expect(page.locator("#panel .row-pile .back")).to_have_count(18)


@pytest.mark.parametrize(
    "rules", [GolfRules(), TriPeaksRules(), YukonRules(), AcesUpRules()], ids=str
)
def test_a_filmed_deal_is_recognised_and_gets_a_hint(visit, camera, server, rules):
    has_hint(filming(visit, camera, deal(7, rules)))
    assert server.record.rules == rules


def test_the_player_can_name_the_game(visit, camera, server):
    """Seven single cards are far likelier a new Klondike with its piles squared up."""
    table = deal(7, GolfRules())
    late = replace(table, columns=tuple(Column((), one.up[:1]) for one in table.columns))
    page = filming(visit, camera, late)
    assert server.record.table.game.name == "klondike"
    page.get_by_label("The game on the table").select_option(label="Golf")
    until(lambda: server.record and server.record.rules == GolfRules())
    assert server.record.table.columns == late.columns
