"""What the finder's marks of hands hide."""

from dataclasses import replace

import numpy as np
import pytest

from kabal.session.detector import look_at
from kabal_vision.cards.marks import MARK
from kabal_vision.tracking.hands import at_rest
from kabal_vision.tracking.motion import Activity
from tests.tables import MID_GAME, SHOT


@pytest.mark.parametrize(("apart", "is_hand"), [(0.2, True), (1.5, False)])
def test_spots_are_a_hand_only_if_they_touch(apart, is_hand):
    found, spots = look_at(SHOT.of(MID_GAME)), np.zeros(4, MARK)
    spots["at"] = [(300 + n * apart * found.basis.card_width, 700) for n in range(len(spots))]
    nothing = np.zeros(SHOT.size[::-1], bool)
    stirred = Activity(nothing, nothing, ~nothing)
    _, activity = at_rest(replace(found, hands=spots), stirred, SHOT.size)
    assert activity.hands.any() == is_hand
