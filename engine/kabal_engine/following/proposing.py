"""The follower as one that reads a record and proposes events."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from kabal_engine.cards import Card
from kabal_engine.description import Rules
from kabal_engine.following import follower as keeping
from kabal_engine.following import record as kept
from kabal_engine.following.evidence import Look
from kabal_engine.games import GAMES
from kabal_engine.problems import Problem, Trouble
from kabal_engine.records.record import Event, Kind, Record, Result

_FROM_THE_RECORD = (Trouble.WON, Trouble.CERTAIN_WIN, Trouble.RESUMED, Trouble.RULES_CHANGED)


@dataclass(frozen=True)
class Proposal:
    events: tuple[Event, ...] = ()
    news: tuple[Problem, ...] = ()
    is_deal_known: bool = False
    is_cleared: bool = False


class Follower:
    def __init__(self, rules_for: Callable[[str], Rules]) -> None:
        self._rules_for, self._keeper = rules_for, keeping.Follower({})
        self.look: Look | None = None
        self.problems: list[Problem] = []
        self.is_waiting = self.is_confirming = False

    def doubts(self, _record: Record) -> list[Problem]:
        return self._keeper.doubts()

    def take(
        self,
        record: Record | None,
        looks: Iterable[Look],
        seconds: float | None,
        deck: Sequence[Card] = (),
    ) -> Proposal:
        keeper, copy = self._keeper, None
        if record:
            copy = kept.Record(is_certain=record.is_certain)
            copy.is_cleared_away = record.result is not Result.PLAYING
            for event in record.line[record.floor :]:
                copy.add(kept.Event(kept.Kind.PLAY, event.table, event.moves))
            for card in record.told:
                keeper.memory.tell(card)
        keeper.record, keeper.deck, count = copy, deck, len(copy.events) if copy else 0
        keeper.usual_rules = {name: self._rules_for(name) for name in GAMES}
        change = keeper.take(looks, seconds)
        self.look, self.problems = keeper.look, keeper.problems
        self.is_waiting, self.is_confirming = keeper.is_waiting, keeper.is_confirming
        if not change or not (after := keeper.record):
            return Proposal()
        events = tuple(
            Event(
                Kind.SEEN if e.kind == "play" and not e.moves else Kind(e.kind),
                e.position,
                e.moves,
                e.undone,
            )
            for e in after.events[count if after is copy else 0 :]
        )
        news = tuple(one for one in change.news if one.kind not in _FROM_THE_RECORD)
        return Proposal(events, news, after.is_deck_known, after.is_cleared_away)
