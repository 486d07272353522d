"""One player's place at the page: a companion, the camera that feeds it, and what it thinks."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from kabal.companion import Companion, Happening
from kabal.thinking import Thinker, Thought
from kabal.watching import Watcher
from kabal_engine.cards import Card
from kabal_engine.following.keeping import Change
from kabal_engine.legacy import game_of
from kabal_engine.moves import Turn
from kabal_engine.problems import Problem, Trouble
from kabal_vision.arrays import Array
from kabal_vision.frames.pictures import close_up, fitted
from kabal_vision.tracking.settling import Settler

HINT_SECONDS = 0.5
# Shorter than for `watch`: two frames must still agree, and the second comes later still.
STILL_SECONDS = 0.1
LOOKS_AT_A_PHOTO = 2
LARGEST_SHOWN = 1600  # pixels
MOST_NEWS, LONGEST_COURSE = 4, 400
# A move throws much away if the chance falls by this, or to this share of what it was.
GREAT_LOSS, SMALL_SHARE, WORTH_KEEPING = 0.15, 0.5, 0.04

_numbers = count(1)


@dataclass(frozen=True)
class Loss:
    before: float
    after: float


class Seat:
    def __init__(
        self, companion: Companion, changed: Callable[[], None], part: tuple[float, float] = (0, 1)
    ) -> None:
        self.companion, self.part = companion, part  # which of the picture's width is this player's
        self.lock = threading.RLock()
        self.watcher = Watcher(companion, settler=Settler(STILL_SECONDS))
        self.picture: Array | None = None  # the last that was read. It is never stored.
        self.hint: Thought | None = None
        self.verdict: Thought | None = None
        self.decks: list[Thought] = []
        self.order: tuple[Card, ...] = ()
        self.loss: Loss | None = None
        self.complaints: tuple[Problem, ...] = ()
        self.news = deque[tuple[int, Problem]](maxlen=MOST_NEWS)
        self.course = deque[float](maxlen=LONGEST_COURSE)
        self.turn = 0  # counts the positions, so that a page can tell a new hint from the old
        self._changed, self._thinker = (
            changed,
            Thinker(companion, HINT_SECONDS, self._take_thoughts),
        )
        self._ignored: tuple[Thought, tuple[str, ...]] | None = None  # a hint, and what was played
        self.hear(companion.after(None))

    def wants_look(self, small: Array) -> bool:
        with self.lock:
            now = time.monotonic()
            if self.watcher.wants_look(self._own(small), now):
                return True
            if complaint := self.watcher.complaint(now):
                self.complaints = complaint.problems
                self._changed()
            return False

    def look(self, picture: Array, *, is_photo: bool = False) -> bool:
        """True if another frame is wanted at once."""
        with self.lock:
            self.picture, self.complaints = self._own(picture), ()
            for _ in range(LOOKS_AT_A_PHOTO if is_photo else 1):
                self.hear(self.watcher.look(self.picture, None if is_photo else time.monotonic()))
                if self.companion.follower.look or not self.companion.is_waiting:
                    break
            if not self.companion.follower.is_confirming:
                self._changed()  # the arrow may have moved, even if the game has not
            return not is_photo and self.watcher.wants_another(time.monotonic())

    def _own(self, picture: Array) -> Array:
        left, right = (round(share * picture.shape[1]) for share in self.part)
        return picture[:, left : max(right, left + 1)]

    def shown(self, card: str | None) -> Array | None:
        """The last picture, or the corner of that card in it."""
        with self.lock:
            picture, sight = self.picture, self.companion.sight
        if picture is None or not card:
            return picture if picture is None else fitted(picture, LARGEST_SHOWN)
        named = next((one for one in sight.cards if str(one.card) == card), None) if sight else None
        upright = picture[:, ::-1] if sight and sight.is_mirrored else picture
        return close_up(upright, named.face.indices[0]) if named else None

    def ask(self, request: Callable[[], Change | None]) -> None:
        """Something that the player wants of the follower."""
        with self.lock:
            self.hear(self.companion.after(request()))
            self.watcher.look_again()
            self._changed()

    def hear(self, happening: Happening | None) -> None:
        if not happening:
            return
        kinds = {problem.kind for problem in happening.news}
        if kinds & {Trouble.NEW_GAME, Trouble.JOINED}:
            self.course.clear()
            self.order, self.decks = (), []
        if happening.position or not self.companion.position:
            self._ignored = (self.hint, happening.moves) if self.hint and happening.moves else None
            self.hint = self.loss = None
            self.turn += 1
            self.news.clear()
            if not happening.moves or any(move not in tuple(Turn) for move in happening.moves):
                self.verdict = None
        if happening.order:
            self.order, self.decks = happening.order, []
        self.tell(happening.news)
        self._thinker.hear(happening)

    def tell(self, news: tuple[Problem, ...]) -> None:
        self.news.extend((next(_numbers), problem) for problem in news)

    def _take_thoughts(self) -> None:
        with self.lock:
            for thought in self._thinker.thoughts(wait=False):
                self.tell(thought.news)
                if thought.advice:
                    self.hint, self.loss = thought, self._loss(thought)
                    if thought.advice.is_weighed:
                        self.course.append(thought.advice.win_chance)
                self.verdict = thought if thought.verdict else self.verdict
                self.decks += [thought] * bool(thought.deck)
        self._changed()

    def _loss(self, now: Thought) -> Loss | None:
        """What the last move threw away. The luck of a card that it showed is left out of that."""
        if not self._ignored or not now.advice or not (advice := self._ignored[0].advice):
            return None
        then, played = self._ignored
        if not advice.moves or str(advice.moves[0]) == played[0]:
            return None
        named = game_of(now.position).sense.matcher.named
        chances = [c.win_chance for c in advice.runners_up if str(c.moves[0]) == played[0]]
        if not chances and named(now.position) == named(then.position) and now.advice.is_weighed:
            chances = [now.advice.win_chance]
        before, after = advice.win_chance, max(chances, default=advice.win_chance)
        is_great = before - after >= GREAT_LOSS or before > max(after / SMALL_SHARE, WORTH_KEEPING)
        return Loss(before, after) if is_great else None

    def close(self) -> None:
        self._thinker.close()
