"""Thinks about the followed game on a thread of its own, and drops what has gone out of date."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from kabal.companion import Companion, Happening
from kabal.decks import DeckVerdict, deck_verdict
from kabal_engine import verdicts
from kabal_engine.answers import Advice, Reason, Verdict
from kabal_engine.budget import Budget, CalledOff
from kabal_engine.cards import DECK
from kabal_engine.following.talon import can_show_news
from kabal_engine.legacy import GAMES, AnyPosition, game_of, unchecked
from kabal_engine.moves import Turn
from kabal_engine.observing import ASSUMED_ORDER, ASSUMED_READING
from kabal_engine.problems import Problem

VERDICT_SHARE = 0.4  # of a hint's time
DECK_TIME = 3  # times that of a hint
SEARCH_MEMORY = 200 * 10**6  # a second of search needs no more


@dataclass(frozen=True)
class Thought:
    position: Any  # what it is about
    advice: Advice | None = None
    verdict: Verdict | None = None
    deck: DeckVerdict | None = None
    news: tuple[Problem, ...] = ()


class Thinker:
    def __init__(
        self, companion: Companion, seconds: float, when_ready: Callable[[], None] = lambda: None
    ) -> None:
        self._companion, self._seconds, self._when_ready = companion, seconds, when_ready
        self._pool = ThreadPoolExecutor(1)
        self._job: Future[None] | None = None
        self._called_off = threading.Event()
        self._thoughts = deque[Thought]()
        self._judged: object = None  # the game as it stood for the last verdict

    def hear(self, happening: Happening) -> None:
        if not happening.position and not happening.order:
            return
        self._called_off.set()
        self._called_off, self._thoughts = threading.Event(), deque()
        budget = Budget(self._seconds, SEARCH_MEMORY, called_off=self._called_off)
        work = self._about(happening, self._deals(happening), budget)

        def think(thoughts: deque[Thought]) -> None:
            with suppress(CalledOff):
                for thought in work:
                    thoughts.append(thought)
                    self._when_ready()

        self._job = self._pool.submit(think, self._thoughts)

    def thoughts(self, *, wait: bool) -> Iterator[Thought]:
        """Those that are ready, all about the present position."""
        if self._job and (wait or self._job.done()):
            job, self._job = self._job, None
            job.result()
        while self._thoughts:
            thought = self._thoughts.popleft()
            if advice := thought.advice:
                is_certain = advice.reason is Reason.WINS and not thought.position.assumed
                is_stopped = advice.reason in (Reason.STUCK, Reason.LOST)
                news = self._companion.conclude(is_certain=is_certain, is_stopped=is_stopped)
                thought = replace(thought, news=news)
            yield thought

    def close(self) -> None:
        self._called_off.set()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _deals(self, happening: Happening) -> list[Any]:
        """The games that a spread makes known."""
        follower, order = self._companion.follower, list(happening.order)
        if len(order) == len(DECK):
            asked = follower.house_rules.get("game")
            games = [game for game in GAMES.values() if asked in (None, game.name)]
            tables = [game.laid_out(order, follower.rules_for(game)) for game in games]
        else:
            tables = [follower.record.position] if order and follower.record else []
        doubted = (ASSUMED_READING,) * bool(happening.doubts)
        return [game_of(t).checked(replace(t, assumed=t.assumed + doubted)) for t in tables]

    def _about(self, happening: Happening, deals: list[Any], budget: Budget) -> Iterator[Thought]:
        for deal in deals:
            longer = replace(budget, seconds=DECK_TIME * budget.seconds)
            yield Thought(deal, deck=deck_verdict(deal, happening.order, longer))
        position = happening.position
        if not position or game_of(position).is_won(position):
            return
        game_of(position).brain()  # loaded before the clock starts
        advised, advice = followed_advice(position, budget.anew())
        yield Thought(advised, advice)
        # Turning over known cards changes nothing that a verdict rests on, unless passes count.
        standing: Any = position
        if position.rules.passes is None:
            whole = position.waste + position.stock
            standing = unchecked(position, waste=(), stock=whole, pass_number=1)
        if standing != self._judged and None not in position.waste[-1:]:
            found = verdicts.verdict(position, budget.anew(VERDICT_SHARE), shorten=False)
            self._judged = standing
            yield Thought(position, verdict=found)


def followed_advice(position: AnyPosition, budget: Budget) -> tuple[AnyPosition, Advice]:
    """Advice that counts on the follower's memory, and the position with all that it assumes."""
    if None in position.waste[-1:]:
        return position, Advice(Reason.SHOW_WASTE, 0)
    advice = game_of(position).brain().advise(replace(position, assumed=()), budget)
    only_turns = advice.moves and all(isinstance(move, Turn) for move in advice.moves)
    if advice.reason is Reason.NEW_CARD and only_turns and not can_show_news(position):
        # The unknown cards lie inside packets of three, where turning never shows them.
        return replace(position, assumed=(*position.assumed, ASSUMED_ORDER)), Advice(
            Reason.STUCK, 0
        )
    if only_turns and ASSUMED_ORDER in position.assumed:
        # The unknown card may come sooner than is thought, so each card must be shown.
        return position, replace(
            advice, moves=advice.moves[: 1 + (advice.moves[0] is Turn.RECYCLE)]
        )
    return position, advice
