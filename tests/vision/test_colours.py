import numpy as np
import pytest

from kabal_vision.cards.colours import without_grain
from kabal_vision.cards.marks import MARK, Kind

WOOD, BLUE = (70, 115, 165), (150, 70, 30)


@pytest.mark.parametrize(("back", "kept"), [(BLUE, 4), (WOOD, 6)])
def test_an_edge_in_the_grain_is_dropped_unless_the_backs_have_the_colour_of_the_table(back, kept):
    frame = np.full((400, 600, 3), WOOD, np.uint8)
    frame[100:300, 50:150] = back
    ends = np.zeros(6, MARK)
    ends["kind"], ends["score"], ends["width"] = Kind.BACK_END, 0.6, 100
    ends["up"], ends["across"] = (0, -1), (1, 0)
    ends["at"] = [(100, 100), (100, 120), (100, 140), (100, 160), (100, 70), (400, 200)]
    assert np.array_equal(without_grain(frame, ends), ends[:kept])
