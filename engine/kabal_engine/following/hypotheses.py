"""A hypothesis is one history of the game. A search carries each on to what a look shows."""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count, pairwise

from kabal_engine.following import talon
from kabal_engine.following.alignment import Aligner, Alignment
from kabal_engine.following.costs import PLAIN, TUNED
from kabal_engine.following.memory import Memory
from kabal_engine.following.slots import slots, with_card
from kabal_engine.following.steps import Way, after
from kabal_engine.following.transitions import dealt_columns, misplays, ways_on
from kabal_engine.records.record import EventKind, Record
from kabal_engine.records.replay import in_hindsight
from kabal_engine.records.tables import under
from kabal_engine.rules.moves import FOUNDATION
from kabal_engine.rules.problems import Problem, Trouble
from kabal_engine.rules.table import Table
from kabal_engine.rules.validity import broken_rules

# How many tables are carried on from. To take back and play on unseen is rare.
MOST_TABLES, MOST_FOR_A_STILL, MOST_WITH_MISPLAY, MOST_AFTER_TAKE_BACK = 24, 160, 10, 3
EVENTS_BACK = 12


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """It goes on from the record, or from an earlier event of it."""

    start: Table
    cost: float = 0.0  # of its steps, and of the looks before the last
    undone: int = 0  # how many events were taken back to come to `start`
    way: Way = ()
    fit: Alignment = field(default_factory=Alignment)  # to the last look
    misfit: float = 0.0  # and the cost of that

    @property
    def table(self) -> Table:
        return after(self.way, self.start)

    @property
    def total(self) -> float:
        return self.cost + self.misfit

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(move for step in self.way for move in step.moves)

    @property
    def troubles(self) -> list[Problem]:
        return [step.trouble for step in self.way if step.trouble]

    @property
    def remarks(self) -> list[Problem]:
        return [step.remark for step in self.way if step.remark]

    @property
    def standing_trouble(self) -> Problem | None:
        """That of its last move. To play on is to accept the move before."""
        return next((step.trouble for step in self.way[::-1] if step.moves or step.trouble), None)

    @property
    def is_misplayed(self) -> bool:
        return any(trouble.kind is not Trouble.OTHER_RULE for trouble in self.troubles)

    @property
    def is_as_seen(self) -> bool:
        """No pile plainly shows otherwise."""
        return not self.fit.contradictions

    def then(self, way: Way) -> "Hypothesis":
        cost = self.cost + sum(step.cost for step in way)
        return Hypothesis(self.start, cost, self.undone, self.way + way)


def taken_back(latest: Hypothesis, record: Record, memory: Memory) -> Iterator[Hypothesis]:
    """The histories before `latest`, the nearest first. What has shown since stays known."""
    cost = latest.cost
    for kept in reversed(range(len(latest.way))):
        cost += TUNED.further_back * len(latest.way[kept].moves)
        yield Hypothesis(latest.start, cost, latest.undone, latest.way[:kept])
    line, table = record.line[record.floor :][-EVENTS_BACK:], record.table
    for undone, (event, before) in enumerate(pairwise(line[::-1]), 1):
        later, table, cards = table, before.table, slots(before.table)
        learned = in_hindsight(under(table, later.rules), event.moves, later) or table
        for slot, card in slots(learned).items():
            # What one look showed and the next takes back may have been a misread.
            if card and not cards.get(slot, card) and memory.of(card, slot).looks > 1:
                table = with_card(table, slot, card)
        if broken_rules(table):  # a card that showed later was thought to lie elsewhere then
            table = before.table
        cost += TUNED.further_back * len(event.moves)
        yield Hypothesis(table, cost, undone)


def as_it_lies(aligner: Aligner, one: Hypothesis) -> Hypothesis:
    """Held against the look, with no further step."""
    _, fit = next(talon.endings(aligner, one.table, aligner.fit(one.table)))
    return replace(one, fit=fit, misfit=aligner.misfit(fit))


def explained(
    aligner: Aligner, beam: list[Hypothesis], earlier: Iterable[Hypothesis] = ()
) -> list[Hypothesis]:
    """The likely ways on from `beam`, or from an `earlier` history, the likeliest first."""
    search, costs = _Explainer(aligner), aligner.costs
    search.run(beam, MOST_FOR_A_STILL if aligner.is_still else MOST_TABLES)
    search.reach = 0  # what follows is so rare that it is of interest only if it fits best
    # Only a card that shows somewhere else speaks for a take-back. One that is hidden does not.
    unmoved = as_it_lies(aligner, beam[0]).fit
    if any(pair.is_odd or pair.is_contradicted for pair in unmoved.faults):
        least = beam[0].cost + unmoved.floor
        for one in earlier if least + costs.take_back < search.bound else ():
            if one.cost + unmoved.floor + costs.take_back >= search.bound:
                break
            search.run([replace(one, cost=one.cost + costs.take_back)], MOST_AFTER_TAKE_BACK)
        # Much can happen between two stills, so any lawful play is likelier than a misplay.
        as_seen = (one for one in search.found.values() if one.is_as_seen)
        is_lawful = aligner.is_still and any(not one.remarks for one in as_seen)
        if least + costs.misplay < search.bound and not is_lawful:
            search.run(beam[:1], MOST_WITH_MISPLAY, may_misplay=True)
    found = sorted(search.found.values(), key=lambda one: one.total)
    lawful = [h for h in found if not any(s.trouble and s.kind is EventKind.MEND for s in h.way)]
    return lawful if aligner.is_still and any(one.is_as_seen for one in lawful) else found


class _Explainer:
    """A best-first search, which keeps the cheapest way to each table."""

    def __init__(self, aligner: Aligner) -> None:
        self.aligner, self.found = aligner, dict[Table, Hypothesis]()
        self.bound = math.inf  # the least total of those that are as seen
        self.reach = aligner.costs.margin  # how far behind that a hypothesis is worth finding

    def run(self, roots: list[Hypothesis], most: int, *, may_misplay: bool = False) -> None:
        aligner, costs, order = self.aligner, self.aligner.costs, count()
        cheapest = {root.table: root.cost for root in roots}
        waiting = []
        for root in roots:
            fit = aligner.fit(root.table)
            self._finish(root, fit, is_root=True)
            waiting.append((root.cost + self._distance(root.table, fit), next(order), root, fit))
        heapq.heapify(waiting)
        while waiting and most:
            nearest, _, node, fit = heapq.heappop(waiting)
            room = self.bound + self.reach - fit.floor
            if node.cost >= room:
                continue
            if node not in roots:
                self._finish(node, fit)
            most -= 1
            ways = ways_on(node.table, fit, aligner) if node.cost + costs.move < room else iter(())
            if may_misplay:
                ways = chain(ways, misplays(node.table, fit, aligner))
            for way in ways:
                child, table = node.then(way), way[-1].table
                # With faults enough, anything can be explained.
                is_wild = len(child.troubles) > len(roots[0].troubles) + 1
                if is_wild or child.cost >= min(room, cheapest.get(table, math.inf)):
                    continue
                cheapest[table], new = child.cost, aligner.fit(table)
                # A card that shows where it was has not been moved, unless that is its double.
                distance = child.cost + self._distance(table, new)
                if new.matches >= fit.matches or (table.game.decks > 1 and distance < nearest):
                    heapq.heappush(waiting, (distance, next(order), child, new))

    def _finish(self, node: Hypothesis, rest: Alignment, *, is_root: bool = False) -> None:
        """Keeps `node` with the stock turned to what the waste shows."""
        for way, fit in talon.endings(self.aligner, node.table, rest):
            one = replace(node.then(way), fit=fit, misfit=self.aligner.misfit(fit))
            is_old, key = is_root and not way, one.table.moved(assumed=())
            if not (is_old and self.reach) and one.total >= self.bound + 2 * self.reach:
                continue
            if (known := self.found.get(key)) and known.total <= one.total:
                continue
            if is_old or one.is_misplayed or not broken_rules(one.table):
                self.found[key] = one
                if one.is_as_seen:
                    self.bound = min(self.bound, one.total)

    def _distance(self, table: Table, fit: Alignment) -> float:
        """Orders the search. Unlike the cost, it falls with each card that nears its place."""
        costs, hidden = self.aligner.costs, self.aligner.look.hidden
        ahead = [pair.read.card for pair in fit.loose if pair.read and pair.site == FOUNDATION]
        to_go = sum(max(card.rank - table.foundation_height(card.suit), 0) for card in ahead)
        unseen = sum(not (pair.read or pair.site in hidden) for pair in fit.pairs)
        # A draw would account for so much that the moves before it were never tried.
        dealt = (costs.misread - costs.new_card - 1) * dealt_columns(table, fit, self.aligner)
        per_card = costs.move + costs.new_card
        return fit.cost + (PLAIN + per_card) * to_go + per_card * unseen - dealt
