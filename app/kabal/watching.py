"""Watching a table: decides which frames are worth a look, and hands them to the companion."""

from __future__ import annotations

import os
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kabal.companion import Companion, Happening
from kabal.position_types import AnyPosition, public
from kabal.reading import Note, Reading, house_rules_of, note, reading_of
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.legacy import AnyRules
from kabal_engine.observing import Told
from kabal_engine.problems import Problem, Trouble

if TYPE_CHECKING:
    from kabal_vision.arrays import Array
    from kabal_vision.frames.recordings import Recording
    from kabal_vision.frames.sources import Frame
    from kabal_vision.sight import Sight
    from kabal_vision.tracking.settling import Settler

# After this long without rest, look anyway: what moves may lie outside the game.
LOOK_ANYWAY_SECONDS = 2.0
COMPLAIN_SECONDS = 15.0
# A table that the follower is unsure of is read again: at once, and then ever more seldom.
QUICK_LOOKS, LONGEST_PAUSE = 3, 5.0


@dataclass(frozen=True)
class Update:
    frame: int
    reading: Reading  # of that frame alone
    position: AnyPosition | None = None  # set when the followed position has changed
    moves: tuple[str, ...] = ()  # what led to it
    order: tuple[Card, ...] = ()  # set when a deck or stock has been spread
    news: tuple[Note, ...] = ()
    problems: tuple[Note, ...] = ()
    doubts: tuple[Note, ...] = ()


class Watcher:
    """Takes frames one at a time, and answers when it has something new to say."""

    def __init__(
        self,
        companion: Companion,
        recording: Recording | None = None,
        settler: Settler | None = None,
    ) -> None:
        from kabal_vision.tracking.settling import Settler

        self.sight: Sight | None = None  # of the table as it lies now; None while it moves
        self._companion, self._recording, self._settler = companion, recording, settler or Settler()
        self._rested: float | None = None
        self._first_look = self._last_look = 0.0
        self._looks = 0  # in this spell
        self._has_complained = False

    def take(self, frame: Frame) -> Happening | None:
        picture, seconds = frame.picture, frame.seconds
        if isinstance(picture, KabalError):
            raise picture
        if frame.is_settled or seconds is None or self.wants_look(picture, seconds):
            return self.look(picture, seconds)
        return self.complaint(seconds)

    def wants_look(self, picture: Array, seconds: float) -> bool:
        """`picture` may be a small copy of the frame."""
        has_settled = self._settler.has_settled(picture, seconds)
        if self._rested is None:
            self._rested = self._last_look = seconds
        if self._settler.is_resting:
            self._rested, self._has_complained = seconds, False
        else:
            self.sight = None
        if has_settled or seconds - max(self._last_look, self._rested) > LOOK_ANYWAY_SECONDS:
            self._first_look, self._looks = seconds, 0
            return True
        return self.wants_another(seconds)

    def wants_another(self, seconds: float) -> bool:
        if not self._companion.is_waiting:
            return False
        if not self._settler.is_resting:
            return self._looks == 1 and self._first_look > (self._rested or 0)
        pause = min((self._last_look - self._first_look + 1) / 3, LONGEST_PAUSE)
        return self._looks < QUICK_LOOKS or seconds - self._last_look >= pause

    def look(self, picture: Array, seconds: float | None) -> Happening | None:
        self._looks, self._last_look = self._looks + 1, seconds or 0
        if self._recording:
            self._recording.add(picture, seconds)
        happening = self._companion.look(picture, seconds)
        self.sight = self._companion.sight
        if self.sight:
            self._settler.watch_only(self.sight.extent())
        return happening

    def look_again(self) -> None:
        """Though nothing has moved: the player has said something that changes what it means."""
        self._settler.start_over()

    def complaint(self, seconds: float | None) -> Happening | None:
        """Says once that the picture keeps moving. With None, a video has ended."""
        if seconds is None:
            is_due = not self._companion.sight
        else:
            is_due = seconds - (self._rested or 0) > COMPLAIN_SECONDS
        if not is_due or self._has_complained or self._companion.follower.look:
            return None
        self._has_complained = True
        return Happening(problems=(Problem(Trouble.NEVER_STILL),))


def watch(
    source: int | str | os.PathLike[str],
    rules: AnyRules | None = None,
    *,
    save: bool = False,
    spoilers: bool = True,
) -> Generator[Update, None, None]:
    """Follow a camera number, a stream address, a video file or a folder of stills.

    Without `rules`, the game is recognised from the table. With `save`, the last saved game is
    resumed, and every move is saved. Without `spoilers`, positions leave out the face-down cards
    that only a spread has shown.
    """
    from kabal_vision.frames.sources import frames
    from kabal_vision.sight import Sight

    house_rules = house_rules_of(rules)
    companion = Companion(house_rules, save=save, spoilers=spoilers)
    watcher = Watcher(companion)

    def update(number: int, found: Happening) -> Update:
        sight = companion.sight or Sight([], None, None, [], list(found.problems))
        notes = (tuple(map(note, some)) for some in (found.news, found.problems, found.doubts))
        reading = reading_of(sight, house_rules, Told())
        return Update(
            number,
            reading,
            found.position and public(found.position),
            found.moves,
            found.order,
            *notes,
        )

    with closing(frames(source)) as stream:
        for frame in stream:
            if happening := watcher.take(frame):
                yield update(frame.number, happening)
    if happening := watcher.complaint(None):
        yield update(frame.number, happening)
