"""Holds pyramids against a look, and offers the removals that the look points to."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, ClassVar

from kabal_engine.cards import KING, Card, Pile
from kabal_engine.following import talon
from kabal_engine.following.evidence import UNEXPLAINED
from kabal_engine.following.matching import MOVE, NEW_CARD, Fit, Matcher, Renaming, Step, Way
from kabal_engine.moves import Removal, removal
from kabal_engine.notation import UNKNOWN
from kabal_engine.pairing import SUM, free_cards, owed_ranks, unnamed_cards
from kabal_engine.play import applied, legal_moves
from kabal_engine.problems import Problem, Trouble
from kabal_engine.pyramid import ROWS
from kabal_engine.pyramid.observation import Observation
from kabal_engine.table import Table
from kabal_engine.validity import named_cards

# An arm hides many cards at once, so each after the first says little, until it has lasted.
FIRST_UNSEEN, FURTHER_UNSEEN, LASTINGLY_UNSEEN = 4.0, 0.3, 6.0
UNEXPECTED_ASIDE = 4.0
ILLEGAL = 3.5
WENT_EARLIER = 5.0  # while an arm was in the way
OTHER_PARTNER = 4.0
IMAGINED = 2.0  # a removed card that was only ever seen on the heap
MOST_FAINT = 2


class PyramidMatcher(Matcher):
    GENTLER_RULES: ClassVar = {"must_match": False, "table_first": False, "passes": None}

    @staticmethod
    def named(table: Table) -> set[Card]:
        return set(named_cards(table))

    @staticmethod
    def hidden(table: Table) -> set[Card]:
        return {card for card in table.stock + table.waste[:-1] if card}

    @staticmethod
    def renamed(table: Table, name: Renaming) -> Table:
        def anew(pile: Pile) -> Pile:
            return tuple(card and name(card) for card in pile)

        return replace(
            table,
            rows=tuple(map(anew, table.rows)),
            stock=anew(table.stock),
            waste=anew(table.waste),
            removed=tuple(filter(None, anew(table.removed))),
        )

    def is_legal(self, table: Table, move: Any) -> bool:
        return move in legal_moves(table)

    def fit(self, table: Table) -> Fit:
        look, seen, total = self.look, self.look.seen, Fit()
        assert isinstance(seen, Observation)
        missing = []
        for row, reads in zip(table.rows, seen.rows, strict=True):
            for card, read in zip(row, reads, strict=True):
                if read:
                    cost = look.as_card(read, card) if card else look.as_nothing(read)
                    if card and self.memory.is_told(card):
                        cost = 0
                    pairs = ((read, card),) * bool(card)
                    total += Fit(cost, pairs=pairs, odd=(read,) * (cost > UNEXPLAINED))
                elif card and card not in self.memory.faint:
                    missing.append(card)
        strangers = [r for r in seen.aside if set(table.removed).isdisjoint(look.names(r))]
        for read in strangers:
            # A card deep in a heap is easily misread, but not one that lies alone.
            is_plain = read in missing or read in table.waste[-1:] or len(seen.aside) == 1
            cost = min(look.as_nothing(read), UNEXPECTED_ASIDE * (1 + is_plain))
            total += Fit(cost, odd=(read,) * (read in missing and cost > UNEXPLAINED))
        cost = FIRST_UNSEEN + FURTHER_UNSEEN * (len(missing) - 1) if missing else 0
        if self.has_lasted and _could_have_gone(table, missing):
            cost = LASTINGLY_UNSEEN * len(missing)
        pull, is_obstructed = FIRST_UNSEEN * len(missing), bool(missing)
        return total + Fit(cost, pull, missing=tuple(missing), is_obstructed=is_obstructed)

    def faint_cards(self, table: Table, fit: Fit) -> set[Card]:
        missing = [card for card in fit.missing if card in table.places]
        if len(missing) > MOST_FAINT or _could_have_gone(table, missing):
            return set()
        return set(missing) - set(free_cards(table))

    def ways_on(self, table: Table, fit: Fit) -> Iterator[Way]:
        there = {card for _, card in fit.pairs}
        gone = [card for card in free_cards(table) if card not in there]
        aside = [read for read in self.look.seen.aside if read not in table.removed]
        talon_cards = [card for card in table.waste + table.stock if card]
        unnamed = unnamed_cards(table)
        others = talon_cards + [card for card in aside if card in unnamed]
        for card in gone:
            if card.rank == KING:
                yield from self._removing(table, (), removal(card))
                continue
            for partner in (other for other in others if other.rank + card.rank == SUM):
                yield from self._with_waste(table, partner, removal(card, partner))
            if any(other.rank + card.rank == SUM for other in unnamed):
                yield from self._with_unseen(table, card)
        for king in (card for card in others if card.rank == KING):
            if king in aside or king in table.waste[-1:] + table.stock[:1]:
                yield from self._with_waste(table, king, removal(king))
        for pair in combinations(gone + list(filter(None, table.waste[-1:])), 2):
            move = removal(*pair)
            if sum(card.rank for card in pair) == SUM:
                yield from self._removing(table, (), move)
            elif set(pair) <= {*fit.missing, *aside} and KING not in (pair[0].rank, pair[1].rank):
                trouble = Problem(Trouble.NOT_A_PAIR, pair)
                yield (Step(applied(table, move), ILLEGAL, (str(move),), trouble),)
        for card in aside:
            if card in unnamed and owed_ranks(table)[card.rank]:
                yield (Step(replace(table, removed=(*table.removed, card)), MOVE),)
        yield from self.renamings(table, fit.pairs)
        yield from self._other_partners(table)

    def _other_partners(self, table: Table) -> Iterator[Way]:
        """A card that was thought gone is on the waste, so another of its rank went, or no king."""
        cards, cut = table.waste + table.stock, len(table.waste)
        for read in set(self.look.seen.waste[-1:]).intersection(table.removed):
            gone = tuple(card for card in table.removed if card != read)
            if not self.memory.sightings[read]:
                stock = (read,) * (read.rank == KING) + table.stock
                yield (Step(replace(table, removed=gone, stock=stock), IMAGINED, is_mend=True),)
            for n, twin in enumerate(cards):
                if twin and twin.rank == read.rank and not self.memory.is_told(twin):
                    rest, place = [*cards[:n], *cards[n + 1 :]], cut - (n < cut)
                    rest.insert(place, read)
                    mended = talon.with_talon(replace(table, removed=(*gone, twin)), rest, place)
                    yield (Step(mended, OTHER_PARTNER, is_mend=True),)

    def _removing(self, table: Table, way: Way, move: Removal) -> Iterator[Way]:
        if allowed := self.allowing(way[-1].table if way else table, move):
            after = applied(allowed.table, move)
            yield (*way, Step(after, MOVE + allowed.cost, (str(move),), allowed.trouble))

    def _with_waste(self, table: Table, card: Card, move: Removal) -> Iterator[Way]:
        if (way := talon.to_uncover(self, table, card)) is not None:
            yield from self._removing(table, way, move)

    def _with_unseen(self, table: Table, card: Card) -> Iterator[Way]:
        """Its partner came off the stock and went, without ever lying on the waste."""
        moves = (f"{card}+{UNKNOWN}",)
        if (way := talon.to_uncover(self, table, None)) is not None:
            turned = way[-1].table if way else table
            after = replace(applied(turned, removal(card)), waste=turned.waste[:-1])
            yield (*way, Step(after, MOVE + NEW_CARD, moves))
        if self.has_lasted and None in table.waste + table.stock:
            after = talon.less_one_unknown(applied(table, removal(card)))
            yield (Step(after, WENT_EARLIER, moves, is_mend=True),)


def _could_have_gone(table: Table, cards: list[Card]) -> bool:
    """Whether no card that stays lies on any of them."""
    places = table.places
    covers = (
        table.rows[row + 1][n : n + 2]
        for row, n in map(places.__getitem__, cards)
        if row < ROWS - 1
    )
    return all(card is None or card in cards for cover in covers for card in cover)
