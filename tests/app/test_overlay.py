import numpy as np
import pytest
from PIL import ImageFont

from kabal import overlay
from kabal.wording import language


def drawn(caption):
    return overlay.annotated(np.zeros((600, 1000, 3), np.uint8), None, None, caption)


def test_the_caption_is_spelled_as_it_is_written():
    assert not np.array_equal(drawn("kløver"), drawn("kloever"))


@pytest.mark.parametrize("code", language.codes())
def test_the_font_has_every_letter_of_each_language(code):
    font = ImageFont.truetype(overlay.FONT, 30)
    box = bytes(font.getmask("\U0010fffd"))
    letters = {sign for sign in str(language.phrasebook(code)) if sign.isalpha()}
    assert [sign for sign in letters | set("♣♦♥♠") if bytes(font.getmask(sign)) == box] == []


def test_a_long_caption_stays_inside_the_picture():
    banner = drawn("Flyt klør bonde fra kolonne 3 over på hjerter dame i kolonne 4. " * 3)[600:]
    assert np.ptp(banner) > 0
    assert np.ptp(banner[:, :4]) == np.ptp(banner[:, -4:]) == 0
