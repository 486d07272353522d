"""The hypotheses that are still in the running, and whether one of them has won."""

from dataclasses import dataclass, replace
from functools import cached_property

from kabal_engine.following.alignment import Aligner
from kabal_engine.following.hypotheses import Hypothesis, as_it_lies
from kabal_engine.following.looks import WASTE, Site, differing_sites, face_up_by_site
from kabal_engine.following.steps import Step, after
from kabal_engine.rules.cards import Card
from kabal_engine.rules.stock_memory import waits_for_card
from kabal_engine.rules.table import Table

WIDTH = 8
# After a look, the table as it is seen is never further behind than this.
SIGHT_BEHIND = 1.0
DEALING_LOOKS = 6  # that must agree on cards which a hand may still be dealing
ALIKE = 1.0  # two fits to one look that differ by less do not tell the hypotheses apart


@dataclass(frozen=True)
class Beam:
    """After one look."""

    hypotheses: list[Hypothesis]  # the likeliest first
    aligner: Aligner
    recorded: Table

    @staticmethod
    def of(found: list[Hypothesis], aligner: Aligner, recorded: Table) -> "Beam":
        if as_seen := [one.total for one in found if one.is_as_seen]:
            gain = max(min(as_seen) - min(one.total for one in found) - SIGHT_BEHIND, 0)
            found = [
                replace(one, cost=one.cost - gain)
                if one.is_as_seen
                else _if_refuted(one, min(as_seen) - gain, aligner)
                for one in found
            ]
        return Beam(sorted(found, key=lambda one: one.total), aligner, recorded)

    @property
    def best(self) -> Hypothesis:
        return self.hypotheses[0]

    @cached_property
    def rivals(self) -> list[Hypothesis]:
        most = self.best.total + self.aligner.costs.margin
        return [one for one in self.hypotheses[1:] if one.total < most]

    @cached_property
    def is_decided(self) -> bool:
        """Whether the best may be written down: it shows, and no look could still upset it."""
        if self.aligner.is_still:
            return True
        # Two looks with no hand about contradict the record, and a third would only say the same.
        is_last_word = self.aligner.memory.same_looks > 1 and not (
            as_it_lies(self.aligner, Hypothesis(self.recorded)).is_as_seen
        )
        is_clear = is_last_word or all(map(self._goes_on_from_best, self.challengers))
        return is_clear and not self._unshown

    @cached_property
    def challengers(self) -> list[Hypothesis]:
        """The rivals that another look could put in the lead."""
        return list(filter(self._can_be_told_apart, self.rivals))

    @cached_property
    def awaited(self) -> list[Site]:
        """The hidden piles that would decide."""
        sites = self._unshown.union(
            *(differing_sites(h.table, self.best.table) for h in self.rivals)
        )
        return sorted(sites & self.aligner.look.hidden, key=str)

    @property
    def faults(self) -> set[tuple[Site, Card | None]]:
        return {pair.key for one in (self.best, *self.rivals) for pair in one.fit.faults}

    @property
    def contradicted(self) -> set[tuple[Site, Card | None]]:
        return {pair.key for one in (self.best, *self.rivals) for pair in one.fit.contradictions}

    @property
    def disputed(self) -> list[Card]:
        """The face-up cards that a rival has elsewhere."""
        lying, others = face_up_by_site(self.best.table), [h.table for h in self.rivals]
        return [
            card
            for piles in map(face_up_by_site, others)
            for site, pile in lying.items()
            for card in pile
            if card and card not in piles[site]
        ]

    @property
    def disputes_order(self) -> bool:
        """Whether a close rival differs in the stock and waste alone."""
        best, most = self.best.table, self.best.total + self.aligner.costs.margin / 2
        return any(
            one.total < most
            and one.table.waste + one.table.stock != best.waste + best.stock
            and not differing_sites(one.table, best)
            for one in self.rivals
        )

    def _goes_on_from_best(self, one: Hypothesis) -> bool:
        """So it agrees with all that the best would write down."""
        way = self.best.way
        return bool(way) and one.undone == self.best.undone and one.way[: len(way)] == way

    def _can_be_told_apart(self, rival: Hypothesis) -> bool:
        sites = differing_sites(rival.table, self.best.table)
        is_alike = abs(rival.misfit - self.best.misfit) < ALIKE
        # A card that is in the hand by one of them will be put down.
        held, own = ({p.key[1] for p in one.fit.missing} for one in (rival, self.best))
        is_open = bool(own - held or not (held - own).isdisjoint(self.best.table.waste))
        return bool(sites & self.aligner.look.hidden or (sites and (is_open or not is_alike)))

    @cached_property
    def _unshown(self) -> set[Site]:
        """Where the last move has yet to show: the hand may not have finished it."""
        best, look, memory = self.best, self.aligner.look, self.aligner.memory
        last = max((n for n, step in enumerate(best.way) if step.moves), default=0)
        before = after(best.way[:last], best.start) if last else self.recorded
        changed, was = differing_sites(before, best.table), face_up_by_site(before)
        known = {card for column in before.columns for card in column.down}
        named, sites = set(self.recorded.in_play), set()
        for pair in (pair for pair in best.fit.pairs if pair.site in changed):
            held = pair.held
            is_glimpsed = pair.read and not pair.read.is_plain and pair.site in look.hidden
            if pair.is_odd or (is_glimpsed and pair.site != WASTE and pair.key[1] not in named):
                sites.add(pair.site)
            elif held and not (pair.read or held.is_buried):
                is_new = held.card not in (*was[pair.site], *before.waste[-2:-1], *known)
                is_dealt = not held.card and type(pair.site) is not str
                has_stopped = min(memory.calm_looks, memory.repeats[pair.key]) >= DEALING_LOOKS
                if (is_dealt and not has_stopped) or (look.is_handled and is_new):
                    sites.add(pair.site)
        packet = best.table.waste[-best.table.rules.draw :]
        if WASTE in changed & look.hidden and look.seen.is_fanned and None in packet:
            sites.add(WASTE)  # the hand may hide the fan's last card
        if look.hidden and waits_for_card(best.table) and not waits_for_card(before):
            sites |= changed
        return sites

    @cached_property
    def _running(self) -> list[Hypothesis]:
        """Not those that only name a card otherwise. The memory adds up what faint looks say."""
        best, *others = self.hypotheses

        def only_renames(one: Hypothesis) -> bool:
            return one.moves == best.moves and any(step.renamed for step in one.way)

        return [best, *(h for h in others if not (best.is_as_seen and only_renames(h)))][:WIDTH]

    def carried_on(self) -> list[Hypothesis]:
        """For the next look. The record's own table stays among them, however far behind."""
        least, most = self.best.total, 2 * self.aligner.costs.margin
        kept = [one for one in self._running if one.total < least + most]
        if all(one.table != self.recorded for one in kept):
            costs = [one.total for one in self.hypotheses if one.table == self.recorded]
            kept.append(Hypothesis(self.recorded, min([least + most, *costs])))
        return [Hypothesis(one.start, one.total - least, one.undone, one.way) for one in kept]

    def rebased(self, written: Hypothesis, added: int) -> list[Hypothesis]:
        """Once the best is in the record, whose line has grown by `added` events.

        Those that look the same go on, as what it would take to put the record right.
        """
        best, most, kept = self.best, 2 * self.aligner.costs.margin, [written]
        for one in self._running[1:]:
            if (
                (cost := one.total - best.total) >= most
                or one.troubles
                or (self._can_be_told_apart(one) and not self._goes_on_from_best(one))
            ):
                continue
            if one.undone == best.undone and one.way[: len(best.way)] == best.way:
                kept.append(Hypothesis(written.start, cost, way=one.way[len(best.way) :]))
            elif differing_sites(one.table, best.table) and one.undone >= best.undone:
                kept.append(Hypothesis(one.start, cost, one.undone + added, one.way))
            else:
                kept.append(Hypothesis(written.start, cost, way=(Step(one.table, 0),)))
        return kept


def _if_refuted(one: Hypothesis, as_seen: float, aligner: Aligner) -> Hypothesis:
    """What a still or two looks plainly contradict is out of the running."""
    is_repeated = any(pair.key in aligner.memory.contradicted for pair in one.fit.contradictions)
    if not (aligner.is_still or is_repeated):
        return one
    return replace(one, cost=max(one.cost, as_seen + aligner.costs.margin + ALIKE - one.misfit))
