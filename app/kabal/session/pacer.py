"""Decides which frames of a video are worth reading. It never waits for the hands to leave."""

import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.frames.pixels import WHOLE_FRAME
from kabal_vision.tracking.motion import INTERVAL, Activity, Moment, MotionDetector

# What has changed is read after this long, though it never came to rest or looked like cards.
LOOK_ANYWAY_SECONDS = 2.0
COMPLAIN_SECONDS = 15.0
# A table that the follower is unsure of is read again: at once, and then ever more seldom.
QUICK_LOOKS, LONGEST_PAUSE = 3, 5.0
# A turned card shows for about this long, so a longer gap between frames can miss one.
LONG_GAP, MOST_LONG_GAPS = 0.6, 5

UNRELATED = 0.35  # seconds. So old a picture does not tell what moves in a frame that is asked for.


class Pacer:
    def __init__(self) -> None:
        self.is_waiting = False  # another look at the same table could change something
        self.is_behind = False  # the frames have come too seldom to show every move
        self._motion = MotionDetector()
        self._game, self._waste = WHOLE_FRAME, np.zeros((0, 2))
        self._is_stirred = self._is_waste_stirred = True  # since the last look
        self._shown: tuple[Array, float] | None = None
        self._rested: float | None = None
        self._first_look = self._last_look = self._last_check = 0.0
        self._looks = 0  # in this spell
        self._long_gaps, self._has_rested = 0, False

    def watch(self, game: Array, waste: Array) -> None:
        """Two corners of the game, and of any waste's middle, as shares of the frame."""
        self._game, self._waste = np.clip(game, 0, 1), np.clip(waste, 0, 1)

    def start_over(self) -> None:
        self._is_stirred = True

    def is_due(self, seconds: float) -> bool:
        """Whether a frame at that time could tell anything that the last one did not."""
        return not self._shown or seconds - self._shown[1] >= INTERVAL

    def wants_look(self, picture: Array, seconds: float) -> bool:
        """`picture` may be a small copy of the frame."""
        if not self.is_due(seconds):
            return False
        last, moment = self._shown, self.show(picture, seconds)
        if not last:  # so nothing is known to rest
            self._rested = self._last_check = seconds
            return False
        is_resting, is_waste_resting = self._resting(moment)
        if is_resting:
            self._rested, self._has_rested = seconds, True
        elif last[1] == self._last_look:
            self._long_gaps = self._long_gaps + 1 if seconds - last[1] > LONG_GAP else 0
            self.is_behind |= self._long_gaps >= MOST_LONG_GAPS
        is_overdue = seconds - self._last_check > LOOK_ANYWAY_SECONDS
        self._last_check = seconds if is_overdue else self._last_check
        # One card on the waste can look too much like the last for a thumbnail to tell them apart.
        if (
            (self._is_stirred and is_resting)
            or (self._is_waste_stirred and is_waste_resting)
            or self._motion.has_news
            or (is_overdue and (self._is_stirred or moment.changed.any()))
        ):
            self._first_look, self._looks = seconds, 0
            return True
        return self.wants_another(seconds)

    def show(self, picture: Array, seconds: float | None) -> Moment:
        moment = self._motion.show(picture, seconds)
        self._shown = None if seconds is None else (picture, seconds)
        self._is_stirred |= not self._resting(moment)[0]
        self._is_waste_stirred |= bool(self._at_waste(moment.moved).any())
        return moment

    def wants_another(self, seconds: float) -> bool:
        pause = min((self._last_look - self._first_look + 1) / 3, LONGEST_PAUSE)
        return self.is_waiting and (self._looks < QUICK_LOOKS or seconds - self._last_look >= pause)

    def note_look(self, picture: Array, seconds: float | None) -> Activity:
        """Gives what the hands do in that picture."""
        moment = self._motion.moment
        if not (moment and self._shown and self._shown[0] is picture and self._shown[1] == seconds):
            if seconds and self._shown and seconds - self._shown[1] > UNRELATED:
                self.show(picture, seconds - 2 * INTERVAL)  # so nothing is taken to move
            moment = self.show(picture, seconds)
        self._looks += 1
        self._last_look = self._last_check = seconds or 0
        self._is_stirred = not self._resting(moment)[0]
        self._is_waste_stirred = bool(self._at_waste(moment.moved).any())
        return self._motion.mark_read()

    def note_hands(self, spots: Array) -> None:
        """That the look found, as shares of the frame."""
        self._motion.note_hands(spots)

    def is_never_still(self, seconds: float | None) -> bool:
        """With None, a video has ended."""
        if seconds is None:
            return self._rested is not None and not self._has_rested
        return self._rested is not None and seconds - self._rested > COMPLAIN_SECONDS

    def _resting(self, moment: Moment) -> tuple[bool, bool]:
        """Whether the game is at rest, and whether a card is at rest on the waste."""
        is_moving = _part(moment.moved, self._game).any()
        is_laid = self._is_waste_stirred and not self._at_waste(moment.moved).any()
        return not is_moving, bool(is_laid and self._at_waste(moment.paper).any())

    def _at_waste(self, mask: Array) -> Array:
        return _part(mask, self._waste) if len(self._waste) else mask[:0]


def _part(mask: Array, corners: Array) -> Array:
    (left, top), (right, bottom) = (corners * mask.shape[::-1]).astype(int)
    return mask[top : bottom + 1, left : right + 1]
