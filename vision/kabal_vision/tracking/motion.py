"""Tells, spot by spot, what moves, where an arm lies, and whether cards lie anew and at rest.

An arm is found by how it lies, and not by its look: it is new, and reaches in from the edge.
"""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.frames.pixels import brightness, sampled
from kabal_vision.tracking.differences import (
    NEAR,
    THUMBNAIL,
    beyond_tremor,
    compared,
    ink,
    noise_between,
    strongest,
    thumbnail,
)

INTERVAL = 0.08  # seconds. Between pictures that are closer, a slow hand would seem to rest.
STILLS_APART = 3.0  # seconds that are counted for each still
# In seconds. What lies still for longer is part of the table, and a shadow soon is.
LONGEST_REST, LONGEST_FAINT_REST = 60.0, 0.8
# Shares of the paper's brightness
CHANGE, ARM_CHANGE, PAPER = 0.1, 0.04, 0.7
OTHER_LIGHT = 1.6  # times as bright, or as dim
INK_CHANGE = 35  # levels
# Pixels of the thumbnail
LEAST_CHANGED, BLUR_REACH, HAND_REACH, EDGE = 5, 5, 15, 6
LEAST_ARM, GREATEST_ARM = 0.004, 0.4  # of the picture
SHARP_OUTLINE = 0.15  # the share of an outline that must be new for something to have come


@dataclass(frozen=True)
class Activity:
    """Masks of one picture, at the thumbnail's size."""

    moving: Array
    hands: Array  # the arms, with what they hold or have just put down, and all that moves
    stirred: Array  # where something has moved of late, and so may be an arm
    is_still: bool = False  # it is a photo, in which nothing is known to move


def _grown(mask: Array, reach: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), np.ones((reach, reach), np.uint8)).view(bool)


class Moment:
    """One picture, against the one just before it and against the table as it was last read."""

    def __init__(
        self, now: Array, before: Array | None, table: Array, is_table: Array, rested: Array
    ) -> None:
        self.picture, self._table, self._is_table = now, table, is_table
        self._rested = rested  # for each spot, in seconds
        self.white, self._is_still = brightness(now), before is None
        self._noise = noise_between(now if before is None else before, now)
        self.change = max(CHANGE * self.white, self._noise)
        self.moved = np.zeros(now.shape[:2], bool)
        if before is not None:
            moved = compared(before, now, self.change)[1] > self.change
            self.moved = moved if np.count_nonzero(moved) >= LEAST_CHANGED else self.moved

    @cached_property
    def activity(self) -> Activity:
        moving = _grown(self.moved, BLUR_REACH)
        return Activity(moving, moving | self.arms, self._rested < LONGEST_REST, self._is_still)

    @cached_property
    def _against_table(self) -> tuple[Array, Array]:
        return compared(self._table, self.picture, self.change)

    @cached_property
    def changed(self) -> Array:
        changed: Array = self._against_table[1] > self.change
        return changed

    @cached_property
    def arms(self) -> Array:
        table, difference = self._against_table
        longest = np.where(self.changed | self.paper, LONGEST_REST, LONGEST_FAINT_REST)
        new = (difference > max(ARM_CHANGE * self.white, self._noise)) & (self._rested < longest)
        new &= self._is_table
        # Thin lines are the edges of cards that have shifted a little.
        solid = cv2.morphologyEx((new | self.moved).view(np.uint8), cv2.MORPH_OPEN, NEAR)
        solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, NEAR, iterations=2)
        arms = np.zeros(solid.shape, bool)
        if np.count_nonzero(solid) == np.count_nonzero(solid[EDGE:-EDGE, EDGE:-EDGE]):
            return arms
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(solid)
        size = np.array(solid.shape[::-1])
        for n, (*corner, width, height, area) in enumerate(boxes.tolist()):
            is_at_edge = min(corner) < EDGE or (size - corner - (width, height)).min() < EDGE
            if n and is_at_edge and LEAST_ARM < area / solid.size < GREATEST_ARM:
                region = labels == n
                if (region & self.moved).any() or self._has_come(region, table):
                    arms |= region
        return arms

    def _has_come(self, region: Array, table: Array) -> bool:
        """What has gone had its outline in the picture before, and a change of light has none."""
        outline = cv2.morphologyEx(region.view(np.uint8), cv2.MORPH_GRADIENT, NEAR) > 0
        old, new = (
            strongest(cv2.morphologyEx(one, cv2.MORPH_GRADIENT, NEAR, iterations=2))[outline] + 0.0
            for one in (table, self.picture)
        )
        least = ARM_CHANGE * self.white
        come, gone = float(np.mean(new > old + least)), float(np.mean(old > new + least))
        return come > max(SHARP_OUTLINE, gone)

    @cached_property
    def paper(self) -> Array:
        return self._paper_in(self.picture)

    def _paper_in(self, picture: Array) -> Array:
        white = np.quantile(sampled(self.picture, 80).reshape(-1, 3), 0.99, axis=0)
        blank = cv2.inRange(picture, PAPER * white, np.full(3, 255.0))
        paper: Array = cv2.morphologyEx(blank, cv2.MORPH_CLOSE, NEAR, iterations=2) > 0
        return paper

    def shows_news(self, unread: Array) -> bool:
        """Whether cards have come or gone, and rest. By an arm, only `unread` paper counts."""
        resting = self.changed & ~_grown(self.moved, HAND_REACH)
        if np.count_nonzero(resting) < LEAST_CHANGED:
            return False
        table = self._against_table[0]
        resting &= beyond_tremor(ink(table), ink(self.picture)) > INK_CHANGE
        if np.count_nonzero(resting) < LEAST_CHANGED:
            return False
        is_card = self.paper | self._paper_in(table)
        news = np.where(_grown(self.arms, BLUR_REACH), self.paper & unread, is_card)
        return bool(np.count_nonzero(resting & news) >= LEAST_CHANGED)

    @cached_property
    def covered(self) -> Array:
        return _grown(self.activity.hands, BLUR_REACH)

    def table(self) -> Array:
        """The picture, with the table as it last showed in place of the hands."""
        return cv2.copyTo(self._against_table[0], self.covered.view(np.uint8), self.picture.copy())


class MotionDetector:
    def __init__(self) -> None:
        self.moment: Moment | None = None
        self._recent: deque[tuple[float, Array]] = deque(maxlen=4)
        self._seconds = self._white = 0.0
        self._table: Array = np.zeros(0)
        self._is_table: Array = np.zeros(0)  # for each spot of it, and not a hand that was missed
        self._renewed: Array = np.zeros(0)  # the spots of it that the last look showed
        self._last_moved: Array = np.zeros(0)  # for each spot
        self._unread: Array = np.zeros(0)  # the spots that have moved since they were read at rest

    @property
    def has_news(self) -> bool:
        if not (moment := self.moment):
            return False
        # Pictures are compared as if lit alike, but in the dark nothing can be read.
        dimmer, brighter = sorted((moment.white + 1, self._white + 1))
        is_relit = brighter > OTHER_LIGHT * dimmer
        return is_relit or bool(self._unread.any() and moment.shows_news(self._unread))

    def show(self, picture: Array, seconds: float | None) -> Moment:
        """`picture` may be a small copy of the frame. `seconds` is None for a still."""
        # A frame is brought down to the size of its small copies, or the two could not be compared.
        now = thumbnail(picture, max(self._table.shape) or THUMBNAIL)
        self._seconds = self._seconds + STILLS_APART if seconds is None else seconds
        if self._table.size and abs(np.subtract(self._table.shape, now.shape)).max() <= 2:
            now = cv2.resize(now, self._table.shape[1::-1])  # a small copy is rounded otherwise
        else:
            now = thumbnail(picture)
            self._table, self._unread = now, np.ones(now.shape[:2], bool)
            self._is_table = self._renewed = self._unread
            self._last_moved = np.full(now.shape[:2], self._seconds)
            self._recent.clear()
        earlier = [one for at, one in self._recent if self._seconds - at >= INTERVAL]
        before = None if seconds is None else earlier[-1] if earlier else now
        rested = self._seconds - self._last_moved
        last, self.moment = self.moment, Moment(now, before, self._table, self._is_table, rested)
        stirred = self.moment.moved
        if seconds is None and last and last.picture.shape == now.shape:
            stirred = compared(last.picture, now, self.moment.change)[1] > self.moment.change
        if stirred.any():
            stirred = _grown(stirred, HAND_REACH)
            self._last_moved[stirred], self._unread = self._seconds, self._unread | stirred
            rested[stirred] = 0
        self._recent.append((self._seconds, now))
        return self.moment

    def mark_read(self) -> Activity:
        """The last picture is being read."""
        assert self.moment
        self._table, self._white = self.moment.table(), self.moment.white
        self._unread = _grown(self.moment.moved, HAND_REACH) | (
            self.moment.arms & ~self.moment.paper
        )
        self._renewed = ~self.moment.covered
        self._is_table = self._is_table | self._renewed
        return self.moment.activity

    def note_hands(self, spots: Array) -> None:
        """The finder saw hands at these shares of the picture that was read.

        One that was taken for the table would, once it has gone, leave a ghost that passes for it.
        """
        missed = np.zeros(self._renewed.shape, np.uint8)
        for x, y in (spots * missed.shape[::-1]).astype(int).tolist():
            if self._renewed[y : y + 1, x : x + 1].any():
                cv2.circle(missed, (x, y), HAND_REACH, 1, cv2.FILLED)
        self._is_table = self._is_table & ~(missed.view(bool) & self._renewed)
