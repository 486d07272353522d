"""The page's session. Its owner has a thread of its own, and keeps the hints up to date."""

import logging
import threading
from contextlib import suppress
from functools import partial

import numpy as np

from kabal.session.detector import look_at
from kabal.session.session import Session
from kabal.session.wake_lock import WakeLock
from kabal.storage.settings import Settings
from kabal_engine.errors import KabalError
from kabal_engine.rules.games import GAMES
from kabal_engine.solvers.registry import advisor_for

HINT_SECONDS = 0.5

log = logging.getLogger(__name__)


class HostedSession(Session):
    def __init__(self) -> None:
        super().__init__(Settings.load(), hint_seconds=HINT_SECONDS)
        self.readiness, self.is_compiling = 0.0, False
        self.awaits_phone, self.is_answering, self._is_open = False, True, True
        self._last_timed: object = None
        self._wake_lock = WakeLock()
        self.owner.post(self.resume_race)
        # Daemons, since a compile cannot be interrupted and must not hold up the exit.
        self._thread = threading.Thread(target=self._own, daemon=True)
        self._thread.start()
        threading.Thread(target=self._warm_up, daemon=True).start()

    def await_phone(self, awaits: bool) -> None:
        self.awaits_phone = awaits

    def forget_phones(self) -> None:
        self.feeds.release_phones()
        self.awaits_phone = False

    def go_on_unfilmed(self) -> None:
        """The player has gone on by hand or by photo, so no camera is missed any longer."""
        self.feeds.release(None)
        self.awaits_phone = False

    def stop_answering(self) -> None:
        self.is_answering = False

    def shut_down(self) -> None:
        """From another thread. The changes that are waiting are applied first."""
        self.owner.post(self._end, is_quiet=True)
        self._thread.join()

    def _end(self) -> None:
        self._is_open = False
        self._wake_lock.hold(False)
        self.close()

    def _own(self) -> None:
        while self._is_open:
            try:
                self._keep_time()
                self.owner.apply_next()
            except Exception:
                log.exception("A change failed")

    def _after_change(self) -> None:
        for seat in self.seats:
            seat.hint_worker.update()
        if self.race:
            self.race.judge()
        super()._after_change()

    def _keep_time(self) -> None:
        """Notices what changes by itself: a race's clock, and a camera's silence or unrest."""
        race = self.race
        clock = race and (race.is_counting_down, race.is_out_of_time)
        timed = clock, self.feeds.tabs, [seat.watcher.is_never_still for seat in self.seats]
        if timed != self._last_timed:
            self._last_timed = timed
            self._wake_lock.hold(any(self.feeds.tabs.values()))
            self._after_change()

    def _warm_up(self) -> None:
        """Loads the nets and compiles the searches while the player sets up."""
        from kabal_engine.search.compiled import when_compiling

        when_compiling(lambda: self.owner.post(partial(setattr, self, "is_compiling", True)))
        with suppress(KabalError):  # it is said when a picture or a hint is wanted
            look_at(np.zeros((64, 64, 3), np.uint8))
        for done, rules in enumerate(GAMES.values(), 1):
            with suppress(KabalError):
                advisor_for(rules())
            self.owner.post(partial(setattr, self, "readiness", done / len(GAMES)))
