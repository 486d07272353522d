"""Playing with no camera: by tap, by keyboard and by ear."""

import re

import pytest
from playwright.sync_api import expect

import kabal
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import FreeCellRules, SpiderRules
from kabal_engine.rules.moves import Transfer
from kabal_engine.rules.play import legal_moves, play
from kabal_engine.solvers import registry
from tests.app.page.player import (
    button,
    deal_by_number,
    filming,
    give_photo,
    go_to,
    has_hint,
    has_said,
    headline,
    on_board,
    other_move,
    paste,
    press,
    rule,
    spoken,
    tap,
    until,
)
from tests.tables import AFTER_MOVE, MID_GAME, SHOT, known, pyramid


def pile(page, name):
    return page.locator("#panel").get_by_role("group", name=name, exact=True)


def test_freecell_is_dealt_by_number_played_by_taps_and_saved(visit, server):
    page = visit()
    deal_by_number(page, "FreeCell", 1)
    tap(on_board(page, "JD"))
    expect(page.locator("#toast")).to_contain_text("The jack of diamonds cannot be played now")
    tap(on_board(page, "6S"))
    tap(on_board(page, "KD"))
    expect(page.locator("#toast")).to_contain_text("Tap one of the marked places")
    pile(page, "Free cell 3").get_by_role("button").click()
    expect(pile(page, "Free cell 1").locator("[data-card='6S']")).to_be_visible()
    expect(page.locator("#toast")).to_have_count(0)
    server.restart(page)
    expect(pile(page, "Free cell 1").locator("[data-card='6S']")).to_be_visible()
    assert server.record.table.columns[1:] == deal(1, FreeCellRules()).columns[1:]


def test_spider_is_typed_and_a_tap_tells_doubles_apart(visit, server):
    def doubles(table):
        moves = [move for move in legal_moves(table) if isinstance(move, Transfer)]
        ends = [column.uncovered for column in table.columns]
        return [move for move in moves if move.source != ends.index(move.card) + 1]

    table = next(filter(doubles, (deal(number, SpiderRules()) for number in range(99))))
    move, page = doubles(table)[0], visit()
    paste(page, table)
    tap(pile(page, f"Column {move.source}").locator("[data-card]"))
    tap(pile(page, f"Column {move.target}").locator("[data-card]"))
    until(lambda: server.record.move_count)
    assert server.record.table == play(table, move)
    expect(pile(page, f"Column {move.target}").locator("[data-card]")).to_have_count(2)
    press(page, "Stock, 50 cards")
    expect(button(page, "Stock, 40 cards")).to_be_visible()


def test_a_pair_is_tapped_in_either_order_and_a_king_once(visit):
    page = visit()
    paste(page, pyramid("QH | 4C 9D | KD -- --", stock="AS 5H 8H"))
    press(page, "Close")
    for cards in (["KD"], ["9D", "4C"]):
        for card in cards:
            tap(on_board(page, card))
        expect(on_board(page, card)).to_have_count(0)
    press(page, "Stock, 3 cards")
    for card in ("AS", "QH"):
        tap(on_board(page, card))
    headline(page).to_have_text("You have won!")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (RuntimeError("a broken search"), "a broken search"),
        (kabal.KabalError("No search."), "No search"),
    ],
)
def test_a_search_that_fails_or_is_missing_says_so_and_play_goes_on(
    visit, monkeypatch, error, words
):
    def fail(*_):
        raise error

    monkeypatch.setattr(registry.solver_for(MID_GAME.rules), "advise", fail)
    page = visit()
    paste(page, MID_GAME)
    expect(page.locator("#banner")).to_contain_text(words)
    tap(on_board(page, "6C"))
    tap(on_board(page, "7H"))
    expect(button(page, "A card to turn up")).to_be_visible()


def test_a_game_by_keyboard_alone(visit):
    page = visit(permissions=[])
    for name in ("Play without a camera", "Enter the cards that I dealt"):
        button(page, name).press("Enter")
    page.keyboard.type("3d ah 6d 8d 8s 2d ah\n")
    expect(page.locator("#toast")).to_have_text("The ace of hearts is used already.")
    page.keyboard.press("Backspace")
    page.keyboard.type("c\n")
    headline(page).to_contain_text("Move the ace")
    button(page, "I did that").press("Enter")
    headline(page).to_have_text("Tap the “?” and choose the card that shows.")
    expect(button(page, "I did that")).to_be_focused()
    button(page, "A card to turn up").press("Enter")
    page.keyboard.type("4h\n")
    expect(on_board(page, "4H")).to_be_focused()
    expect(page.locator("#banner")).not_to_contain_text("Tap the")
    assert page.evaluate(
        "[...document.querySelectorAll('button')].every((one) => one.ariaLabel || one.textContent)"
    )


def test_a_count_can_be_corrected_only_to_one_that_can_hold(visit):
    page = visit()
    give_photo(page, SHOT.of(MID_GAME))
    press(page, "Column 2, 1 face down")
    expect(page.locator(".numbers button")).to_have_text(["0", "1"])
    press(page, "0")
    expect(button(page, "Column 2, 0 face down")).to_be_visible()
    for choose in (lambda offers: offers.first, lambda offers: offers.last):
        page.get_by_role("button", name="Stock,").click()
        offer = choose(page.locator(".numbers button"))
        count = offer.inner_text()
        offer.click()
        expect(page.get_by_role("button", name=f"Stock, {count} card")).to_be_visible()
    assert int(count) < 24


def test_the_rules_form_has_every_game_and_its_presets_before_any_game(visit, server):
    page = visit()
    press(page, "House rules")
    expect(rule(page, "Klondike", "Passes", "Unlimited")).to_be_checked()
    expect(rule(page, "Pyramid", "Passes", "1")).to_be_checked()
    rule(page, "Klondike", "Known as", "Vegas, draw 3").check()
    expect(rule(page, "Klondike", "Passes", "3")).to_be_checked()
    rule(page, "FreeCell", "Free cells", "2").press("Enter")
    until(lambda: len(server.session.settings.rules) == 2)
    assert server.session.settings.rules == {
        "klondike": kabal.Rules(draw=3, passes=3),
        "freecell": FreeCellRules(cells=2),
    }


def test_the_space_bar_says_the_hint_wherever_the_focus_is(visit, camera, server):
    page = filming(visit, camera, AFTER_MOVE)
    headline(page).to_contain_text("ace of spades")
    has_said(page, page.locator("#banner li.trouble").first.inner_text())  # a framing tip stands
    before = server.record
    for control in (
        button(page, "New game"),
        page.get_by_label("Speak"),
        page.get_by_label("Language"),
    ):
        page.evaluate("spoken.length = 0")
        page.keyboard.press("Tab")
        control.press("Space")
        assert spoken(page).startswith("Uncover the card in column 6. Move the ace of spades")
    page.evaluate("spoken.length = 0")
    press(page, "Say it again")
    assert "Move the ace of spades" in spoken(page)
    assert server.record.stamp == before.stamp


def test_news_is_spoken_once_across_a_reload_and_a_restart(visit, server):
    page = visit()
    give_photo(page, SHOT.of(AFTER_MOVE))
    has_said(page, "joining a game under way")
    for again in (page.reload, lambda: server.restart(page)):
        again()
        has_said(page, "ace of spades")
        assert "joining" not in spoken(page)


def test_hints_on_request_in_the_browsers_language(visit):
    page = visit(locale="nb-NO")
    give_photo(page, SHOT.of(AFTER_MOVE))
    has_hint(page)  # its plan moves the controls down
    page.get_by_label("Når jeg spør").check()
    headline(page).to_have_text("Din tur")
    expect(page.locator("#overlay .ink")).to_have_count(0)
    page.keyboard.press("Space")
    headline(page).to_contain_text("Flytt spar ess")
    page.get_by_label("Språk").select_option("da")
    headline(page).to_contain_text("Flyt spar es")
    page.wait_for_function("() => spoken.at(-1).lang === 'da-DK'")


def test_a_thrown_game_is_warned_of_announced_and_reviewed(visit):
    page = visit()
    paste(page, known("KC | KD | KH", "TC QD QH KS", stock="JC QC", passes=1))
    expect(page.locator(".chance.proof")).to_contain_text("A certain win")
    for move in ("king of diamonds.*foundation", "king of hearts.*foundation", "jack", "queen"):
        has_hint(page)
        other_move(page, re.compile(move))
    headline(page).to_have_text(re.compile("The game (has stopped|is lost)"))
    expect(page.locator(".headline")).to_contain_text("took your chance")
    press(page, "Review the game")
    expect(page.locator(".finding")).to_contain_text("Move 4: a mistake")
    expect(page.locator(".you_played .moving")).to_have_count(1)
    expect(page.locator(".better .moving")).to_have_count(1)
    press(page, "Could it have been won, with every card known?")
    expect(page.locator("dialog")).to_contain_text("Move 4 threw that away")
    press(page, "Next")
    expect(page.locator(".step")).to_contain_text("Step 2 of")


@pytest.mark.parametrize("game", ["FreeCell", "Spider"])
def test_every_game_has_hints_a_verdict_and_help(visit, server, game):
    page = visit()
    deal_by_number(page, game, 1)
    has_hint(page)
    has_said(page, page.locator("#hint").inner_text())
    press(page, "I did that")
    until(lambda: server.record.move_count)
    go_to(page, "Solvable?")
    expect(page.locator("#panel .verdict")).to_be_visible()
    press(page, "Help")
    expect(page.locator("dialog section", has_text=game).locator("p").first).to_contain_text(
        "columns"
    )
