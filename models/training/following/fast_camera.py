"""A camera with no pixels. It hides what arms lie over, and errs as often as the real reader."""

import math
from collections.abc import Mapping, Sequence
from random import Random

from kabal_engine.following.looks import REMOVED, STOCK, WASTE, Look, Site, face_up_by_site
from kabal_engine.observation.observations import Observation, ObservedCard, SeenColumn
from kabal_engine.rules.cards import DECK, Card
from kabal_engine.rules.moves import CELL, FOUNDATION
from training.following.people import GRIP, Instant
from training.following.tabletop import Laid, Spot
from training.following.video import shoulder

# In card widths, from the middle of an arm: what it covers, is at, and is near enough to hold.
COVERS, TOUCHES, NEAR = 0.55, 1.05, 2.2
RESTING = 0.1  # the most that a hand moves from frame to frame, for its card to be read
FAINT = 0.6  # the chance that the reader gives to a wrong name which it is unsure of


class FastCamera:
    def __init__(
        self, instants: Sequence[Instant], counts: Mapping[str, int], chance: Random
    ) -> None:
        """`counts` are the real reader's, from `ErrorTally`."""
        self._instants, self._counts, self._chance = instants, counts, chance
        self._errors: dict[tuple[Site, Card], ObservedCard | None] = {}

    def hidden(self, number: int) -> frozenset[Site]:
        """By an arm, or because its cards have only just moved."""
        one, last = self._instants[number], self._instants[max(number - 1, 0)]
        if not one.hands:
            return frozenset()
        top = one.top
        spots = [(laid.site, (laid.at.x, laid.at.y)) for laid in top.cards]
        piles = {"cells": CELL, "foundations": FOUNDATION, STOCK: STOCK, WASTE: WASTE}
        sites: list[Site] = [s for s in face_up_by_site(top.table) if not isinstance(s, str)]
        sites += [site for name, site in piles.items() if name in top.table.game.piles]
        spots += [(site, top.spot(site)) for site in sites]
        touched = {site for site, spot in spots if self._away(one, spot) < TOUCHES}
        touched |= {laid.site for laid in self._held(one, last)}
        return frozenset(touched | {laid.site for laid in set(top.cards) ^ set(last.top.cards)})

    def look(self, number: int) -> Look:
        one, last = self._instants[number], self._instants[max(number - 1, 0)]
        top, hidden, table = one.top, self.hidden(number), one.top.table
        resting = set(last.top.cards if one.hands else top.cards)
        showing = [
            laid
            for laid in top.cards
            if laid in resting and self._away(one, (laid.at.x, laid.at.y - 0.5)) > COVERS
        ]
        piles: dict[Site, list[ObservedCard]] = {}
        old, self._errors = self._errors, {}
        for site, card, _ in [*showing, *self._held(one, last)]:
            if card and (read := self._read(site, card, site in hidden, old)):
                piles.setdefault(site, []).append(read)

        def column(n: int) -> SeenColumn:
            backs = sum(laid.site == n and not laid.card for laid in showing)
            is_squared = top.habits.down_step < 0.05
            up = piles.get(n, [])[-1 if n in top.squared else 0 :]
            return SeenColumn(tuple(up), min(backs, 1) if is_squared else backs)

        waste = tuple(piles.get(WASTE, [])[0 if top.habits.waste_fan else -1 :])
        seen = Observation(
            table.game,
            tuple(column(n + 1) for n in range(len(table.columns))),
            tuple(
                tuple(next(iter(piles.get((r, n), [])), None) for n in range(len(row)))
                for r, row in enumerate(table.rows)
            ),
            frozenset(one.site for one in showing if isinstance(one.site, tuple) and not one.card),
            cells=tuple(piles.get(CELL, [])),
            foundations=tuple(piles.get(FOUNDATION, [])),
            waste=waste,
            removed=tuple(piles.get(REMOVED, [])),
            opened=next(iter(piles.get(STOCK, [])), None),
            is_fanned=len(waste) > 1,
            stock_in_view=any(laid.site == STOCK for laid in showing),
        )
        is_near = any(self._away(one, (laid.at.x, laid.at.y)) < NEAR for laid in top.cards)
        return Look(seen, hidden=hidden, is_handled=bool(hidden) or is_near)

    def _held(self, one: Instant, last: Instant) -> list[Laid]:
        """Cards that are held still over a column seem to lie on it."""
        if not one.carried or math.dist(one.hands[one.carrier], last.hands[one.carrier]) > RESTING:
            return []
        x, y = one.hands[one.carrier]
        under = [
            laid for laid in one.top.cards if math.dist((laid.at.x, laid.at.y), (x, y - GRIP)) < 0.7
        ]
        columns = [laid for laid in under if isinstance(laid.site, int)]
        return [laid._replace(card=card) for laid in columns[-1:] for card in one.carried[:1]]

    def _read(
        self,
        site: Site,
        card: Card,
        is_hidden: bool,
        old: Mapping[tuple[Site, Card], ObservedCard | None],
    ) -> ObservedCard | None:
        counts, chance, where = self._counts, self._chance, "by_hand" if is_hidden else "clear"
        stays = counts["repeated"] / max(counts["errors"], 1)
        luck, reads = chance.random() / max(1 - stays, 0.01), max(counts[f"reads_{where}"], 1)
        plain, faint = counts[f"plain_{where}"] / reads, counts[f"faint_{where}"] / reads
        read: ObservedCard | None
        if (site, card) in old and chance.random() < stays:
            read = old[site, card]
        elif luck < plain + faint:
            alike = [one for one in DECK if one != card and (luck < plain or one.looks_like(card))]
            name = chance.choice(alike)
            read = ObservedCard(
                name, {name: 1.0} if luck < plain else {name: FAINT, card: 1 - FAINT}
            )
        elif luck < plain + faint + counts["missing"] / max(counts["piles"], 1):
            read = None
        else:
            return ObservedCard.clear(card)
        self._errors[site, card] = read
        return read

    def _away(self, one: Instant, spot: Spot) -> float:
        """From the nearest arm."""
        distances = [math.inf]
        for hand, tip in enumerate(one.hands):
            start, end = complex(*tip), complex(*shoulder(self._instants, hand))
            along = (end - start) / abs(end - start)
            offset = (complex(*spot) - start) / along - COVERS
            distances.append(abs(offset.imag) if offset.real > 0 else abs(offset))
        return min(distances)
