"""Everything that the server holds: one game, perhaps a race, and who is filming."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from kabal.companion import Companion
from kabal.page.race import SIDES, Race
from kabal.page.seat import Seat
from kabal.page.settings import Settings
from kabal.reading import look_at
from kabal_engine.errors import KabalError
from kabal_engine.legacy import GAMES

SOLO, BOTH = "solo", "both"
CAMERA_GONE = 4.0  # seconds without a frame
TICK = 0.2
WARM_UP_STEPS = 2 + len(GAMES)


@dataclass
class Camera:
    device: str
    heard: float
    preview: bytes = b""  # for the other devices
    is_busy: bool = False


class Room:
    def __init__(self) -> None:
        self.settings = Settings.load()
        self.listeners: set[Callable[[], None]] = set()
        self.cameras: dict[str, Camera] = {}  # by what each films
        self.race: Race | None = None
        self.warmed, self.is_compiling, self.is_closed = 0, False, False
        self._lock = threading.Lock()
        companion = Companion({}, save=True, spoilers=self.settings.spoilers)
        companion.follower.usual_rules = self.settings.rules | companion.follower.usual_rules
        self.solo = Seat(companion, self.changed)
        self.solo.tell((self.settings.damage,) if self.settings.damage else ())
        threading.Thread(target=self._warm_up, daemon=True).start()
        threading.Thread(target=self._keep_time, daemon=True).start()

    def changed(self) -> None:
        if self.race:
            self.race.judge()
        for listener in list(self.listeners):
            listener()

    def seats(self, target: str) -> list[Seat]:
        race = self.race
        if target == SOLO:
            return [self.solo]
        if race and target in ((BOTH,) if race.shares_camera else SIDES):
            return list(race.seats.values()) if target == BOTH else [race.seats[target]]
        raise KabalError("That game is not being played.")

    def seat(self, name: str) -> Seat:
        return self.race.seats[name] if self.race and name in SIDES else self.seats(name)[0]

    def claim(self, target: str, device: str) -> None:
        for seat in self.seats(target):
            seat.watcher.look_again()  # a reload may have lost the frame that was last asked for
        others = {name: camera for name, camera in self.cameras.items() if camera.device != device}
        self.cameras = others | {target: Camera(device, time.monotonic())}
        self.changed()

    @contextmanager
    def filming(self, target: str, device: str) -> Iterator[Camera | None]:
        """The camera, or None if this frame is to be dropped. Frames never wait for their turn."""
        with self._lock:
            if target not in self.cameras:
                self.claim(target, device)
            camera = self.cameras.get(target)
            if camera and (camera.device != device or camera.is_busy):
                camera = None
            if camera:
                camera.is_busy, camera.heard = True, time.monotonic()
        try:
            yield camera
        finally:
            if camera:
                camera.is_busy = False

    def set_race(self, race: Race | None) -> None:
        old, self.race, self.cameras = self.race, race, {}
        if old:
            old.close()
        self.changed()

    def remember_rules(self) -> None:
        """The follower may have switched them by itself."""
        usual = self.solo.companion.follower.usual_rules
        changed = {
            n: r for n, r in usual.items() if r != self.settings.rules.get(n, GAMES[n].rules())
        }
        if changed:
            self.settings.rules |= changed
            with suppress(KabalError):  # the game's own saving says so already
                self.settings.save()

    def close(self) -> None:
        self.is_closed = True
        self.solo.close()
        self.set_race(None)

    def _warm_up(self) -> None:
        from kabal_engine.search.compiled import when_compiling

        def note_compiling() -> None:
            self.is_compiling = True

        when_compiling(note_compiling)
        jobs = [
            lambda: look_at(np.zeros((64, 64, 3), np.uint8)),
            *(g.brain for g in GAMES.values()),
        ]
        for job in (lambda: None, *jobs):
            job()
            self.warmed += 1
            self.changed()

    def _keep_time(self) -> None:
        while not self.is_closed:
            time.sleep(TICK)
            now, cameras = time.monotonic(), dict(self.cameras)
            gone = [name for name, camera in cameras.items() if now - camera.heard > CAMERA_GONE]
            for name in gone:
                self.cameras.pop(name, None)
            self.remember_rules()
            race = self.race
            is_starting = race and race.elapsed is not None and 0 <= race.elapsed < 2 * TICK
            if gone or is_starting or (race and race.judge()):
                self.changed()
