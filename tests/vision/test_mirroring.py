import pytest

from kabal_vision.cards import namer
from kabal_vision.cards.detector import Detector


class OddLettering(Detector):
    """To it, every index looks more like a mirrored one, whichever way round it is."""

    def _look_anew(self, halves, *, is_mirrored):
        found = super()._look_anew(halves, is_mirrored=is_mirrored)
        found.outputs[:, namer.MIRRORED] += (0, 8)
        return found


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_lettering_that_looks_mirrored_both_ways_is_read_the_plainer_way(picture, is_mirrored):
    frame = picture[:, ::-1].copy() if is_mirrored else picture
    assert OddLettering().look(frame).is_mirrored == is_mirrored
