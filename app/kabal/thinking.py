"""Thinks about the followed game on a thread of its own, and drops what has gone out of date."""

import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

from kabal.companion import Companion, Update
from kabal.decks import DeckVerdict, deals_of, deck_verdict
from kabal.hints import Hint, hint_of
from kabal.reading import Note
from kabal.verdicts import Verdict, verdict_of
from kabal_engine.answers import Advice, Reason
from kabal_engine.budget import Budget, CalledOff
from kabal_engine.cards import DECK
from kabal_engine.following.talon import can_show_news
from kabal_engine.games import AnyPosition, game_of
from kabal_engine.observing import ASSUMED_ORDER, ASSUMED_READING
from kabal_engine.turns import Turn

VERDICT_SHARE = 0.4  # of a hint's time
SEARCH_MEMORY = 200 * 10**6  # a second of search needs no more


@dataclass(frozen=True)
class Thought:
    hint: Hint | None = None
    verdict: Verdict | None = None
    deck: DeckVerdict | None = None
    news: tuple[Note, ...] = ()


class Thinker:
    def __init__(self, companion: Companion, seconds: float) -> None:
        self._companion, self._seconds = companion, seconds
        self._pool = ThreadPoolExecutor(1)
        self._job: Future[None] | None = None
        self._called_off = threading.Event()
        self._thoughts = deque[Thought]()
        self._judged: object = None  # the game as it stood for the last verdict

    def hear(self, update: Update) -> None:
        if not update.position and not update.order:
            return
        self._called_off.set()
        self._called_off, self._thoughts = threading.Event(), deque()
        work = self._about(update, self._companion.position, self._called_off)

        def think(thoughts: deque[Thought]) -> None:
            with suppress(CalledOff):
                for thought in work:
                    thoughts.append(thought)

        self._job = self._pool.submit(think, self._thoughts)

    def thoughts(self, *, wait: bool) -> Iterator[Thought]:
        """Those that are ready, all about the present position."""
        if self._job and (wait or self._job.done()):
            job, self._job = self._job, None
            job.result()
        while self._thoughts:
            thought = self._thoughts.popleft()
            if hint := thought.hint:
                is_stopped = hint.win_chance == 0 and not hint.moves and not hint.turn_up
                is_certain = hint.proved and hint.win_chance == 1
                news = self._companion.conclude(is_certain=is_certain, is_stopped=is_stopped)
                thought = replace(thought, news=news)
            yield thought

    def close(self) -> None:
        self._called_off.set()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _about(
        self, update: Update, position: AnyPosition | None, called_off: threading.Event
    ) -> Iterator[Thought]:
        record = self._companion.follower.record
        if update.order:
            is_stock = len(update.order) < len(DECK) and record
            assumed = (ASSUMED_READING,) * (not update.reading.sure)
            rules = self._companion.follower.house_rules
            for deal in [record.position] if is_stock else deals_of(update.order, rules, assumed):  # type: ignore[union-attr]
                found = deck_verdict(deal, update.order, self._seconds, SEARCH_MEMORY, called_off)
                yield Thought(deck=found)
        if not position or not update.position or game_of(position).is_won(position):
            return
        game_of(position).brain()  # loaded before the clock starts
        budget = Budget(self._seconds, SEARCH_MEMORY, called_off=called_off)
        yield Thought(hint=followed_hint(position, budget))
        # Turning over known cards changes nothing that a verdict rests on, unless passes count.
        whole = position.waste + position.stock
        standing = replace(game_of(position).table(**vars(position)), waste=(), stock=whole)
        if standing.rules.passes is None:
            standing = replace(standing, pass_number=1)
        if standing != self._judged and not update.order and None not in position.waste[-1:]:
            budget = Budget(VERDICT_SHARE * self._seconds, SEARCH_MEMORY, called_off=called_off)
            verdict, self._judged = verdict_of(position, budget, shorten=False), standing
            yield Thought(verdict=verdict)


def followed_hint(position: AnyPosition, budget: Budget) -> Hint:
    """A hint that counts on the follower to remember what is turned."""
    if None in position.waste[-1:]:
        return hint_of(position, Advice(Reason.SHOW_WASTE, 0.5))
    advice = game_of(position).brain().advise(replace(position, assumed=()), budget)
    only_turns = advice.moves and all(isinstance(move, Turn) for move in advice.moves)
    if advice.reason is Reason.NEW_CARD and only_turns and not can_show_news(position):
        # The unknown cards lie inside packets of three, where turning never shows them.
        guessed = replace(position, assumed=(*position.assumed, ASSUMED_ORDER))
        return hint_of(guessed, Advice(Reason.STUCK, 0))
    return hint_of(position, advice, is_followed=True)
