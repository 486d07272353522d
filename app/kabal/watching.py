"""Watching a table: each time it comes to rest, it is read afresh."""

from __future__ import annotations

import os
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kabal.reading import Reading, note, readable_rules, reading_of, see
from kabal_engine.errors import KabalError
from kabal_engine.klondike.changes import moves_between
from kabal_engine.klondike.observation import Told
from kabal_engine.klondike.position import Position, Rules, broken_rules
from kabal_engine.problems import Problem, Trouble

if TYPE_CHECKING:
    from kabal_vision.sight import Sight
    from kabal_vision.sources import Frame

# After this long without rest, look anyway: what moves may lie outside the game.
LOOK_ANYWAY_SECONDS = 3.0
COMPLAIN_SECONDS = 15.0
_NEVER_STILL = Reading(None, (), (), (note(Problem(Trouble.NEVER_STILL)),), False, None)


@dataclass(frozen=True)
class Update:
    frame: int
    reading: Reading
    position: Position | None = None  # set when the position has changed
    moves: tuple[str, ...] = ()  # what led to it, where one move explains the change


class Watcher:
    """Takes frames one at a time, and answers when it has something new to say."""

    def __init__(self, rules: Rules) -> None:
        from kabal_vision.settling import Settler

        self.sight: Sight | None = None  # of the table as it lies now; None while it moves
        self._rules, self._settler = rules, Settler()
        self._position: Position | None = None
        self._said: object = None
        self._rested: float | None = None
        self._looked = 0.0

    def take(self, frame: Frame) -> Update | None:
        picture, seconds = frame.picture, frame.seconds
        if isinstance(picture, KabalError):
            raise picture
        if seconds is None or self._settler.has_settled(picture, seconds):
            self.sight = see(picture, Told())
            self._settler.watch_only(self.sight.extent(picture))
            return self._update(frame.number, reading_of(self.sight, self._rules, Told()))
        if self._settler.is_resting or self._rested is None:
            self._rested = self._looked = seconds
            return None
        self.sight = None
        if seconds - self._looked > LOOK_ANYWAY_SECONDS:
            self._looked = seconds
            self._settler.watch_only(see(picture, Told()).extent(picture))
        moving = seconds - self._rested > COMPLAIN_SECONDS
        return self._update(frame.number, _NEVER_STILL) if moving else None

    def finish(self, frame: Frame) -> Update | None:
        """After the last frame: a video in which nothing ever rested should not end in silence."""
        return self._update(frame.number, _NEVER_STILL) if self._said is None else None

    def _update(self, number: int, reading: Reading) -> Update | None:
        table = reading._table
        said, self._said = self._said, (table, reading.doubts, reading.problems)
        if said == self._said:
            return None
        update, before = Update(number, reading), self._position
        if table is None or broken_rules(table):
            return update
        if before and replace(reading.position, assumed=before.assumed) == before:
            return update
        self._position = reading.position
        moves = moves_between(before, self._position) if before else ()
        return replace(update, position=self._position, moves=tuple(map(str, moves)))


def watch(
    source: int | str | os.PathLike[str], rules: Rules | None = None
) -> Generator[Update, None, None]:
    """Follow a camera number, a stream address, a video file or a folder of stills."""
    from kabal_vision.sources import frames

    watcher = Watcher(readable_rules(rules))
    with closing(frames(source)) as stream:
        for frame in stream:
            if update := watcher.take(frame):
                yield update
    if update := watcher.finish(frame):
        yield update
