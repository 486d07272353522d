import cv2
import numpy as np
import pytest

from kabal_vision.tracking.motion import LONGEST_REST, STILLS_APART, MotionDetector

CARD, ELSEWHERE = (400, 300), (150, 120)


def table(*cards):
    grain = cv2.blur(np.random.default_rng(0).normal(0, 60, (540, 960, 1)), (40, 5))[..., None]
    picture = np.clip(grain + (70, 115, 165), 0, 255).astype(np.uint8)
    for x, y in (*cards, (700, 100), (820, 100), (150, 400)):
        cv2.rectangle(picture, (x - 30, y - 45), (x + 30, y + 45), (225, 225, 225), -1)
    return picture


def with_arm(picture, look, to=CARD):
    mask = cv2.line(np.zeros(picture.shape[:2], np.uint8), (520, 600), to, 255, 80)
    sleeve = np.zeros_like(picture)
    sleeve[:] = look[0]
    sleeve[np.arange(540) // 12 % 2 == 0] = look[-1]
    return cv2.copyTo(sleeve, mask, picture.copy())


def covers(*pictures):
    """Whether the card is covered in the last picture, when the others showed the game."""
    detector = MotionDetector()
    for picture in pictures:
        detector.show(picture, None)
        hands = detector.mark_read().hands
    return hands[CARD[1] * len(hands) // 540, CARD[0] * len(hands) // 540]


SKIN = [(130, 155, 205)]
LOOKS = [SKIN, [(45, 60, 90)], [(235, 235, 235)], [(15, 15, 15)], [(200, 60, 30), (240, 240, 240)]]


@pytest.mark.parametrize("look", LOOKS, ids=["light", "dark", "white", "black", "striped"])
def test_an_arm_of_any_look_covers_a_card(look):
    assert covers(table(CARD), with_arm(table(CARD), look))


def test_it_is_found_though_the_camera_and_the_light_have_changed():
    later = np.roll(with_arm(table(CARD), SKIN), (9, 6), (0, 1)) * 0.7
    assert covers(table(CARD), later.astype(np.uint8))


def test_a_card_that_has_gone_is_not_covered():
    assert not covers(table(CARD), table(ELSEWHERE))


def test_nor_is_it_when_an_arm_that_lay_beside_it_has_gone_too():
    assert not covers(with_arm(table(CARD), SKIN, to=(430, 370)), table())


def test_nor_under_a_soft_shadow():
    shade = cv2.blur(with_arm(np.full((540, 960, 3), 255, np.uint8), [(140,) * 3]), (150, 150))
    assert not covers(table(CARD), cv2.multiply(table(), shade, scale=1 / 255))


def test_an_arm_that_rests_stays_an_arm_but_not_for_ever():
    resting = with_arm(table(CARD), SKIN)
    looks = round(LONGEST_REST / STILLS_APART)
    assert covers(table(CARD), *[resting] * looks)
    assert not covers(table(CARD), *[resting] * (looks + 1))


def test_an_arm_that_the_finder_saw_in_the_first_frame_leaves_no_ghost():
    detector, to = MotionDetector(), np.array([(520, 540), CARD])
    detector.show(with_arm(table(CARD), SKIN), 0)
    detector.mark_read()
    detector.note_hands(np.linspace(*to, 12) / (960, 540))
    # It goes, and another part of the picture that its ghost touches goes on moving.
    for n in range(1, 8):
        picture = table(CARD)
        cv2.rectangle(picture, (440 + 6 * n, 480), (700, 540), SKIN[0], -1)
        detector.show(picture, n / 10)
        hands = detector.mark_read().hands
    assert not hands[CARD[1] // 2, CARD[0] // 2]
    assert hands[-5, 330]


def test_a_faint_patch_that_rests_beside_an_arm_is_soon_the_table():
    detector, covered = MotionDetector(), []
    patched = table()
    patched[200:, 330:470] -= 14
    for n, picture in enumerate([table(), *[patched] * 15]):
        picture = cv2.rectangle(picture.copy(), (470, 460 + 8 * (n % 2)), (700, 540), SKIN[0], -1)
        detector.show(picture, n / 10)
        covered.append(detector.mark_read().hands[CARD[1] // 2, CARD[0] // 2])
    assert (covered[2], covered[-1]) == (True, False)
