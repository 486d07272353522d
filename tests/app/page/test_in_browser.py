"""The page in real Chromium, with rendered games as its camera."""

import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import kabal
from kabal import saves
from kabal_engine.cards import shuffled
from kabal_engine.dealing import deal
from kabal_engine.legacy import game_of
from kabal_vision.frames.pictures import save_picture
from tests.app.page.conftest import CAMERA_SIZE, until
from tests.tables import AFTER_MOVE, MID_GAME, SHOT, known, pyramid
from training.render.games import Film

WIDE = replace(SHOT, size=CAMERA_SIZE)
PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}
LATE_KLONDIKE = known("KC | | QD KD | KH | | | KS", "JC JD QH QS", stock="QC")
LATE_PYRAMID = pyramid("QH | 4C 9D | KD -- --", stock="AS 5H 8H")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def headline(page):
    return expect(page.locator("#hint"))


def on_board(page, card):
    return page.locator(f'.board [data-card="{card}"]')


def has_said(page, words):
    page.wait_for_function("words => spoken.some((one) => one.text.includes(words))", arg=words)


def filming(visit, camera, table, **device):
    page = visit(**device)
    camera.show(WIDE.of(table))
    page.locator("#welcome button.main").click()
    expect(page.locator(".board")).to_be_visible()
    return page


@pytest.mark.parametrize(
    ("start", "moves", "misread"),
    [
        (LATE_KLONDIKE, "draw QC>F KC>F KH>F KD>1 QD>F KD>F KS>F", ("KS", "QC")),
        (LATE_PYRAMID, "KD 4C+9D draw AS+QH", ("4C", "4S")),
    ],
    ids=["klondike", "pyramid"],
)
def test_from_the_first_visit_to_a_win(visit, camera, server, start, moves, misread):
    page, game = visit(), game_of(start)
    expect(page.locator("#welcome figure")).to_have_count(3)
    press(page, "Start the camera")
    headline(page).to_contain_text("I see no cards")
    has_said(page, "I see no cards")

    film, truth = Film(WIDE, start), start
    camera.show(film.picture(truth))
    if game.name == "pyramid":
        page.get_by_role("button", name=re.compile("Traditional.*% of deals")).click()
    expect(page.locator(".headline.hint")).to_be_visible()
    expect(page.locator("#overlay .ink > *").first).to_be_attached()
    has_said(page, page.locator("#hint").inner_text())

    (read, told), seat = misread, server.running.room.solo
    earlier = seat.picture
    on_board(page, read).click()
    page.locator(f'dialog [data-card="{told}"]').click()
    expect(on_board(page, told)).to_be_visible()
    page.reload()
    expect(page.locator("#video")).to_be_visible()
    until(lambda: seat.picture is not earlier)  # so the correction has met a later frame
    expect(page.locator("#overlay .ink > *").first).to_be_attached()
    expect(on_board(page, told)).to_be_visible()
    expect(on_board(page, read)).to_have_count(0)
    press(page, "Undo")
    expect(on_board(page, read)).to_be_visible()

    for made, move in enumerate(moves.split(), 1):
        truth = game.play(truth, game.parse_move(move))
        camera.show(film.picture(truth))
        until(lambda made=made: server.record.move_count == made)
    headline(page).to_have_text("You have won!")
    has_said(page, "You have won!")
    assert page.evaluate("spoken.every((one) => one.localService)")
    page.get_by_role("link", name="Past games").click()
    expect(page.locator(".past .badge")).to_have_text("Won")


def test_a_refused_camera_says_what_to_do(visit):
    page = visit(permissions=())
    press(page, "Start the camera")
    expect(page.locator("#welcome [role=alert]")).to_contain_text("may not use the camera")
    expect(page.get_by_text("Choose a photo").first).to_be_visible()


def test_a_lost_connection_shows_and_a_restart_resumes_the_game(visit, camera, server):
    page = filming(visit, camera, MID_GAME)
    server.stop()
    expect(page.locator("#connection")).to_contain_text("No contact")
    camera.show(WIDE.of(AFTER_MOVE))
    server.start()
    headline(page).to_contain_text("ace of spades")
    expect(page.locator("#connection")).to_be_hidden()
    assert (server.record.move_count, len(saves.game_files())) == (1, 1)


def test_hints_on_request_in_the_browsers_language(visit, camera):
    page = filming(visit, camera, AFTER_MOVE, locale="nb-NO")
    page.get_by_label("Når jeg spør").check()
    headline(page).to_have_text("Din tur")
    expect(page.locator("#overlay .ink")).to_have_count(0)
    page.keyboard.press("Space")
    headline(page).to_contain_text("Flytt spar ess")
    page.get_by_label("Språk").select_option("da")
    headline(page).to_contain_text("Flyt spar es")
    page.wait_for_function("spoken.at(-1).lang === 'da-DK'")


def test_a_doubtful_card_is_asked_about_with_its_crop(visit, tmp_path):
    picture = SHOT.of(MID_GAME)
    x, y = next(seen.at for seen in kabal.read(picture).cards if str(seen.card) == "4S")
    # Only the rank is left of it, and so only its colour can be known.
    picture[y + 14 : y + 38, x - 66 : x - 40] = picture[y - 16 : y + 38, x - 48 : x + 58] = 212
    save_picture(picture, tmp_path / "doubt.png")
    page = visit()
    page.locator("#welcome input[type=file]").set_input_files(tmp_path / "doubt.png")
    expect(page.locator(".question")).to_contain_text("four of")
    page.wait_for_function("document.querySelector('.question img')?.naturalWidth > 0")
    page.locator('.question [data-card="4S"]').click()
    expect(page.locator(".question")).to_have_count(0)
    expect(on_board(page, "4S")).to_be_visible()


def test_a_game_by_keyboard_with_no_camera(visit, server):
    page = visit(permissions=())
    for name in ("Play without a camera", "Klondike"):
        page.get_by_role("button", name=name, exact=True).press("Enter")
    for card in ("3D", "AH", "6D", "8D", "8S", "2D", "AC"):
        page.locator(f'.deck [data-card="{card}"]').press("Enter")
    headline(page).to_contain_text("Move the ace")
    page.get_by_role("button", name="I did that").press("Enter")
    page.get_by_role("button", name="A card to turn up").press("Enter")
    page.get_by_role("button", name="Four of hearts").press("Enter")
    expect(on_board(page, "4H")).to_be_visible()
    page.get_by_role("button", name="Column 6, 5 face down").press("Enter")
    press(page, "3")
    expect(page.get_by_role("button", name="Column 6, 3 face down")).to_be_visible()
    press(page, "Klondike: draw 1, unlimited passes, no take-back")
    page.get_by_role("group", name="Cards turned at a time").get_by_label("3").check()
    expect(page.locator(".rules")).to_contain_text("draw 3")
    assert page.evaluate(
        "[...document.querySelectorAll('button')].every((one) => one.ariaLabel || one.textContent)"
    )


def test_a_thrown_game_is_warned_of_announced_and_reviewed(visit):
    page, start = visit(), known("KC | KD | KH", "TC QD QH KS", stock="JC QC", passes=1)
    press(page, "Play without a camera")
    page.get_by_label("Or type any position").fill(kabal.to_text(start))
    press(page, "Use this position")
    expect(page.locator(".chance.proof")).to_contain_text("A certain win")
    for move in (
        "Move the king of diamonds.*foundation",
        "Move the king of hearts.*foundation",
        "jack of clubs shows",
        "queen of clubs shows",
    ):
        expect(page.locator(".headline.hint")).to_be_visible()
        press(page, "Another move")
        page.get_by_role("button", name=re.compile(move)).click()
        expect(page.locator("dialog")).to_be_hidden()
    headline(page).to_have_text("The game has stopped")
    expect(page.locator(".headline")).to_contain_text("took your chance")
    press(page, "Could it have been won?")
    expect(page.locator("dialog")).to_contain_text("Move 4 threw that away")
    press(page, "Next")
    expect(page.locator(".step")).to_contain_text("Step 2 of")


def test_a_spread_deck_and_a_winnable_deal(visit, camera):
    page = visit()
    camera.show(WIDE.of_spread(shuffled(2)))
    press(page, "Start the camera")
    expect(page.locator("#panel")).to_contain_text("starts with the three of diamonds")
    expect(page.locator("#panel")).to_contain_text("It cannot be won")
    press(page, "Step through the win")
    expect(page.locator(".step")).to_contain_text("Step 1 of")
    page.keyboard.press("Escape")
    camera.show(WIDE.of(deal(2, kabal.Rules())))
    expect(page.locator(".chance.proof")).to_be_visible()
    page.get_by_role("link", name="Solvable?").click()
    page.get_by_label("No spoilers").check()
    expect(page.locator(".chance.estimate")).to_be_visible()
    press(page, "Klondike")
    expect(page.locator("dialog .card")).to_have_count(52)


def test_a_race_under_one_camera(visit, camera):
    half = replace(SHOT, size=(CAMERA_SIZE[0] // 2, CAMERA_SIZE[1]))
    left, right = deal(2, kabal.Rules()), deal(3, kabal.Rules())
    camera.show(np.hstack([half.of(left), half.of(right)]))
    page = visit()
    page.get_by_role("link", name="Race").click()
    page.get_by_label("left of the picture").fill("<b>Åse</b>")
    page.get_by_label("right of the picture").fill("B")
    press(page, "Set up the race")
    press(page, "Start the race")
    headline(page).to_have_text("Go!")
    game = game_of(left)
    camera.show(np.hstack([half.of(game.play(left, game.parse_move("AH>F"))), half.of(right)]))
    expect(page.locator(".racer .count")).to_have_text(["1 / 52", "0 / 52"])
    page.get_by_label("B agrees to hints").check()
    expect(page.locator(".moving")).to_have_count(0)
    page.get_by_label("<b>Åse</b> agrees to hints").check()
    expect(page.locator(".racer > p").first).to_contain_text("ace of clubs")
    page.get_by_label("B is stuck").check()
    page.get_by_label("<b>Åse</b> is stuck").check()
    headline(page).to_have_text("<b>Åse</b> wins!")


def test_the_laptop_shows_the_game_that_the_phone_films(visit, camera):
    laptop = visit(permissions=())
    press(laptop, "Use my phone")
    expect(laptop.locator("dialog")).to_contain_text(re.compile("firewall.*not private"))
    press(laptop, "Show the code")
    address = laptop.locator(".address").inner_text()
    assert address.startswith("https://127.0.0.1:")
    filming(visit, camera, AFTER_MOVE, address=address, ignore_https_errors=True, **PHONE)
    headline(laptop).to_contain_text("ace of spades")
    laptop.wait_for_function("document.getElementById('still').naturalWidth > 0")
    expect(laptop.locator("dialog")).to_be_hidden()
