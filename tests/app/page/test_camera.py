"""The page in real Chromium, with rendered games as its camera."""

import re

import pytest
from playwright.sync_api import expect

import kabal
from kabal.page.server import Server
from kabal_engine.rules.cards import shuffled
from kabal_engine.rules.deals import deal
from kabal_engine.rules.moves import parse_move
from kabal_engine.rules.play import play
from tests.app.page.browser import launch
from tests.app.page.player import (
    PHONE,
    WIDE,
    arrow,
    button,
    correct,
    filming,
    give_photo,
    go_to,
    has_hint,
    has_said,
    headline,
    on_board,
    press,
    spoken,
    until,
)
from tests.tables import AFTER_MOVE, MID_GAME, SHOT, known, pyramid
from training.vision.render.games import Film

LATE_KLONDIKE = known("KC | | QD KD | KH | | | KS", "JC JD QH QS", stock="QC")
LATE_PYRAMID = pyramid("QH | 4C 9D | KD -- --", stock="AS 5H 8H")


@pytest.mark.parametrize(
    ("start", "moves"),
    [
        (LATE_KLONDIKE, "draw QC>F KC>F KH>F KD>1 QD>F KD>F KS>F"),
        (LATE_PYRAMID, "KD 4C+9D draw AS+QH"),
    ],
    ids=["klondike", "pyramid"],
)
def test_from_the_first_visit_to_a_win(visit, camera, server, start, moves):
    page = visit()
    expect(page.locator("#welcome")).to_contain_text("Klondike, Pyramid, FreeCell, Spider, Golf")
    press(page, "Start the camera")
    headline(page).to_contain_text("I see no cards")

    film, truth = Film(WIDE, start), start
    camera.show(film.picture(truth))
    if start.rows:
        page.get_by_role("button", name=re.compile("Danish game.*% of deals")).click()
    has_hint(page)
    expect(arrow(page).first).to_be_attached()
    has_said(page, page.locator("#hint").inner_text())

    for made, move in enumerate(moves.split(), 1):
        truth = play(truth, parse_move(move))
        camera.show(film.picture(truth))
        until(lambda made=made: server.record.move_count == made)
    headline(page).to_have_text("You have won!")
    has_said(page, "You have won!")
    assert spoken(page).count("You have won!") == 1
    assert page.evaluate("spoken.every((one) => one.localService)")
    go_to(page, "Past games")
    expect(page.locator(".past .badge")).to_have_text("Won")


def test_a_correction_and_its_undo_outlast_a_restart(visit, camera, server):
    page = filming(visit, camera, MID_GAME)
    correct(page, "QC", "KC")
    server.restart(page)
    until(lambda: server.session.solo.watcher.seen)  # so the correction has met a later frame
    expect(arrow(page).first).to_be_attached()
    expect(on_board(page, "KC")).to_be_visible()
    expect(on_board(page, "QC")).to_have_count(0)
    press(page, "Undo")
    expect(on_board(page, "QC")).to_be_visible()


def test_a_lost_connection_hides_the_hint_and_a_restart_resumes_the_game(visit, camera, server):
    page = filming(visit, camera, MID_GAME)
    has_hint(page)
    server.stop()
    headline(page).to_contain_text("No contact")
    expect(arrow(page)).to_have_count(0)
    camera.show(WIDE.of(AFTER_MOVE))
    server.start()
    headline(page).to_contain_text("ace of spades")
    expect(page.locator("#connection")).to_be_hidden()
    assert [record.move_count for record in server.saved] == [1]


def test_nothing_of_a_table_stays_once_it_is_dark_gone_or_put_away(visit, camera):
    page = filming(visit, camera, AFTER_MOVE)
    for hide in (lambda: camera.show(WIDE.of(AFTER_MOVE) * 0), camera.clear):
        camera.show(WIDE.of(AFTER_MOVE))
        headline(page).to_contain_text("ace of spades")
        expect(arrow(page).first).to_be_attached()
        hide()
        expect(page.locator(".headline.trouble")).to_be_visible()
        expect(page.locator("#banner")).not_to_contain_text("ace of spades")
        expect(arrow(page)).to_have_count(0)
        expect(page.locator(".moving")).to_have_count(0)
    press(page, "New game")
    expect(page.locator("#panel .board")).to_have_count(0)
    expect(page.locator(".headline li, .chance")).to_have_count(0)


def test_a_photo_after_the_camera_has_its_own_picture_arrow_and_hint(visit, camera):
    page = filming(visit, camera, MID_GAME)
    press(page, "Stop the camera")
    expect(page.locator("#picture")).to_be_hidden()
    give_photo(page, SHOT.of(AFTER_MOVE))
    headline(page).to_contain_text("ace of spades")
    expect(arrow(page).first).to_be_attached()
    assert page.evaluate("[still.naturalWidth, still.naturalHeight]") == list(SHOT.size)


def test_a_refused_camera_says_what_to_do_and_a_photo_gets_its_hint(visit):
    page = visit(permissions=[])
    press(page, "Start the camera")
    expect(page.locator("#welcome [role=alert]")).to_contain_text("may not use the camera")
    give_photo(page, SHOT.of(AFTER_MOVE))
    headline(page).to_contain_text("ace of spades")
    expect(page.locator("#banner")).not_to_contain_text("camera")


def test_the_camera_menu_changes_the_camera_and_an_unplugged_one_gives_way(visit, playwright):
    label = "video.srcObject?.getVideoTracks()[0].label"
    browser = launch(playwright, cameras=2)
    page = visit(browser=browser)
    press(page, "Start the camera")
    page.get_by_role("combobox", name="Camera").select_option(label="fake_device_1")
    page.wait_for_function(f"() => {label} === 'fake_device_1'")
    page.evaluate("localStorage.kabal = JSON.stringify({ format: 1, camera: 'unplugged' })")
    page.reload()
    page.wait_for_function(f"() => {label} === 'fake_device_0'")
    browser.close()


def test_more_tabs_neither_hang_the_page_nor_take_the_camera_unasked(visit, camera):
    first = filming(visit, camera, MID_GAME)
    *_, last = [visit() for _ in range(7)]
    expect(button(last, "Film from here instead")).to_be_visible()
    camera.show(WIDE.of(AFTER_MOVE))
    for page in (first, last):
        headline(page).to_contain_text("ace of spades")
    expect(first.locator("#video")).to_be_visible()
    expect(last.locator("#video")).to_be_hidden()
    press(last, "Film from here instead")
    expect(first.locator("#toast")).to_contain_text("Another tab or device is filming now")
    expect(first.locator("#video")).to_be_hidden()


def test_a_doubtful_card_is_asked_about_with_its_crop(visit):
    picture = SHOT.of(MID_GAME)
    x, y = next(seen.at for seen in kabal.read(picture).cards if str(seen.card) == "4S")
    # Only the rank is left of it, and so only its colour can be known.
    picture[y + 14 : y + 38, x - 66 : x - 40] = picture[y - 16 : y + 38, x - 48 : x + 58] = 212
    page = visit()
    give_photo(page, picture)
    expect(page.locator(".question")).to_contain_text("four of")
    page.wait_for_function("() => document.querySelector('.question img')?.naturalWidth > 0")
    page.locator('.question [data-card="4S"]').click()
    expect(page.locator(".question")).to_have_count(0)
    expect(on_board(page, "4S")).to_be_visible()


def test_a_spread_deck_is_solved_and_its_deal_is_known(visit, camera):
    page = visit()
    camera.show(WIDE.of_spread(shuffled(2)))
    press(page, "Start the camera")
    expect(page.locator("#panel")).to_contain_text("starts with the three of diamonds")
    expect(page.locator("#panel")).to_contain_text("It cannot be won")
    button(page, "Step through the win").first.click()
    expect(page.locator(".step")).to_contain_text("Step 1 of")
    page.keyboard.press("Escape")
    camera.show(WIDE.of(deal(2, kabal.Rules())))
    expect(page.locator(".chance.proof")).to_be_visible()
    go_to(page, "Solvable?")
    page.get_by_label("No spoilers").check()
    expect(page.locator(".chance.estimate")).to_be_visible()


def test_a_phone_films_for_the_laptop_and_comes_back_after_a_restart(visit, camera, server):
    printed, laptop = server.running.address, visit(permissions=[])
    press(laptop, "Use my phone")
    expect(laptop.locator("dialog")).to_contain_text(re.compile("firewall.*not private"))
    press(laptop, "Show the code")
    address = laptop.locator(".address").inner_text()
    assert address.startswith("https://127.0.0.1:")
    phone = filming(visit, camera, MID_GAME, address=address, ignore_https_errors=True, **PHONE)
    laptop.wait_for_function("() => still.naturalWidth > 0")
    expect(laptop.locator("dialog")).to_be_hidden()
    expect(on_board(visit(printed), "6C")).to_be_visible()

    phone.context.set_offline(True)
    headline(phone).to_contain_text("No contact")
    expect(laptop.locator("#banner")).to_contain_text("The camera has dropped out")
    server.restart()
    expect(laptop.locator("#banner")).to_contain_text("waits for the phone")
    camera.show(WIDE.of(AFTER_MOVE))
    phone.context.set_offline(False)
    for page in (phone, laptop):
        headline(page).to_contain_text("ace of spades")
    expect(laptop.locator("#banner")).not_to_contain_text("phone")


def test_the_code_can_be_had_for_another_adapter(visit, monkeypatch):
    hosts = ["127.0.0.1", "127.0.0.2"]
    monkeypatch.setattr(Server, "hosts", hosts)
    page = visit()
    press(page, "Use my phone")
    press(page, "Show the code")
    first = page.locator(".code").get_attribute("src")
    page.get_by_label(hosts[1]).click()
    expect(page.locator(".address")).to_contain_text(f"https://{hosts[1]}:")
    assert page.locator(".code").get_attribute("src") != first
