"""Watching a table: decides which frames are worth a look, and hands them to the companion."""

from __future__ import annotations

import os
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING

from kabal.companion import Companion, Update
from kabal.reading import Reading, house_rules_of, note
from kabal_engine.errors import KabalError
from kabal_engine.games import AnyRules
from kabal_engine.problems import Problem, Trouble

if TYPE_CHECKING:
    from kabal_vision.recordings import Recording
    from kabal_vision.sight import Sight
    from kabal_vision.sources import Frame

# After this long without rest, look anyway: what moves may lie outside the game.
LOOK_ANYWAY_SECONDS = 2.0
COMPLAIN_SECONDS = 15.0
# A table that the follower is unsure of is read again: at once, and then ever more seldom.
QUICK_LOOKS, LONGEST_PAUSE = 3, 5.0
_NEVER_STILL = (note(Problem(Trouble.NEVER_STILL)),)


class Watcher:
    """Takes frames one at a time, and answers when it has something new to say."""

    def __init__(self, companion: Companion, recording: Recording | None = None) -> None:
        from kabal_vision.settling import Settler

        self.sight: Sight | None = None  # of the table as it lies now; None while it moves
        self._companion, self._recording, self._settler = companion, recording, Settler()
        self._rested: float | None = None
        self._first_look = self._last_look = 0.0
        self._looks = 0  # in this spell
        self._has_complained = False

    def take(self, frame: Frame) -> Update | None:
        picture, seconds = frame.picture, frame.seconds
        if isinstance(picture, KabalError):
            raise picture
        if frame.is_settled or seconds is None:
            return self._look(frame)
        has_settled = self._settler.has_settled(picture, seconds)
        if self._rested is None:
            self._rested = self._last_look = seconds
        if self._settler.is_resting:
            self._rested, self._has_complained = seconds, False
        else:
            self.sight = None
        is_overdue = seconds - max(self._last_look, self._rested) > LOOK_ANYWAY_SECONDS
        if has_settled or is_overdue:
            self._first_look, self._looks = seconds, 0
            return self._look(frame)
        if self._companion.is_waiting and self._is_time_again(seconds):
            return self._look(frame)
        return self.complain(frame) if seconds - self._rested > COMPLAIN_SECONDS else None

    def _is_time_again(self, seconds: float) -> bool:
        if not self._settler.is_resting:
            return self._looks == 1 and self._first_look > (self._rested or 0)
        pause = min((self._last_look - self._first_look + 1) / 3, LONGEST_PAUSE)
        return self._looks < QUICK_LOOKS or seconds - self._last_look >= pause

    def _look(self, frame: Frame) -> Update | None:
        picture = frame.picture
        assert not isinstance(picture, KabalError)
        self._looks, self._last_look = self._looks + 1, frame.seconds or 0
        if self._recording:
            self._recording.add(picture, frame.seconds)
        update = self._companion.look(frame.number, picture, frame.seconds)
        self.sight = self._companion.sight
        if self.sight:
            self._settler.watch_only(self.sight.extent())
        return update

    def complain(self, frame: Frame) -> Update | None:
        """Says once that the picture keeps moving, unless the game is followed all the same."""
        if self._has_complained or self._companion.follower.look:
            return None
        self._has_complained = True
        reading = Reading(None, (), None, (), _NEVER_STILL, False, None)
        return Update(frame.number, reading, problems=_NEVER_STILL)

    def finish(self, frame: Frame) -> Update | None:
        """After the last frame: a video in which nothing ever rested should not end in silence."""
        return None if self._companion.sight else self.complain(frame)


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
    from kabal_vision.sources import frames

    watcher = Watcher(Companion(house_rules_of(rules), save=save, spoilers=spoilers))
    with closing(frames(source)) as stream:
        for frame in stream:
            if update := watcher.take(frame):
                yield update
    if update := watcher.finish(frame):
        yield update
