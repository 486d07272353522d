"""From what one picture shows to a whole table: the rules fix some of it, the rest is assumed."""

from dataclasses import dataclass

from kabal_engine.cards import DECK, Card, Pile
from kabal_engine.errors import KabalError
from kabal_engine.games import KlondikeRules
from kabal_engine.klondike import COLUMNS, DEALT_STOCK
from kabal_engine.observing import ASSUMED_DOWN, ASSUMED_IN_HAND, ASSUMED_PASS, ASSUMED_STOCK, Told
from kabal_engine.table import Column, Table

GREATEST_MISCOUNT = 2


@dataclass(frozen=True, kw_only=True)
class SeenTalon:
    waste: Pile = ()  # as much of it as shows, the buried card first
    is_fanned: bool = False  # so its cards are neighbours, and not odd corners of a heap
    stock_in_view: bool = False


def divided(
    seen: SeenTalon, unseen: int, packet: int, passes: int | None, told: Told
) -> tuple[Pile, Pile, list[str]]:
    """The stock and the waste, which share `unseen` unknown cards, and what that assumes."""
    assumed = []
    if told.stock is None:
        # The fewest turns that explain the waste.
        buried = min(-len(seen.waste) % packet, max(unseen - seen.stock_in_view, 0))
        assumed += [ASSUMED_STOCK] * bool(seen.waste and unseen > seen.stock_in_view)
        assumed += [ASSUMED_IN_HAND] * (unseen > buried and not seen.stock_in_view)
    elif told.stock > unseen or (told.stock < unseen and not seen.waste):
        raise KabalError(
            f"The stock cannot hold {told.stock}: the table leaves {unseen} cards unseen."
        )
    else:
        buried = unseen - told.stock
    assumed += [ASSUMED_PASS] * (told.pass_number is None and (passes or 1) > 1)
    return (None,) * (unseen - buried), (None,) * buried + seen.waste, assumed


@dataclass(frozen=True)
class Observation(SeenTalon):
    runs: tuple[Pile, ...]  # each column's face-up cards, the buried one first
    backs: tuple[int, ...]  # how many face-down cards can be told apart in each column
    foundations: tuple[Card, ...] = ()
    estimated: frozenset[int] = frozenset()  # columns, from 0, whose backs were not all made out


def complete(seen: Observation, rules: KlondikeRules, told: Told) -> Table:
    face_up = sum(map(len, seen.runs)) + sum(card.rank for card in seen.foundations)
    hidden = len(DECK) - face_up
    least_stock = int(seen.stock_in_view) if told.stock is None else told.stock
    downs, guessed = _face_down(
        seen, told, hidden - DEALT_STOCK, hidden - len(seen.waste) - least_stock
    )
    unseen = max(hidden - sum(downs) - len(seen.waste), 0)
    stock, waste, assumed = divided(seen, unseen, rules.draw, rules.passes, told)
    return Table(
        columns=tuple(Column((None,) * n, run) for n, run in zip(downs, seen.runs, strict=True)),
        foundations=seen.foundations,
        stock=stock,
        waste=waste,
        rules=rules,
        pass_number=1 if told.pass_number is None else told.pass_number,
        assumed=(*(f"{ASSUMED_DOWN}{n + 1}" for n in guessed), *assumed),
        is_one_look=True,
    )


def _dealt_face_down(backs: tuple[int, ...]) -> list[int]:
    """How many cards each column hid at the deal. Some players deal from the right."""
    usual = list(range(COLUMNS))

    def excess(limits: list[int]) -> int:
        return sum(max(count - limit, 0) for count, limit in zip(backs, limits, strict=True))

    return usual[::-1] if excess(usual[::-1]) + 2 < excess(usual) else usual


def _face_down(seen: Observation, told: Told, least: int, most: int) -> tuple[list[int], list[int]]:
    """The face-down counts, which must add up to `least` or more, and which of them are guesses."""
    dealt = _dealt_face_down(seen.backs)
    free = [n for n in range(COLUMNS) if n + 1 not in told.down and (seen.runs[n] or seen.backs[n])]
    limits = [
        max(dealt[n], not seen.runs[n]) if n in free else told.down.get(n + 1, 0)
        for n in range(COLUMNS)
    ]
    counted = [min(seen.backs[n], limits[n]) if n in free else limits[n] for n in range(COLUMNS)]
    if sum(limits) <= least:
        return limits, []
    if sum(counted) > most + GREATEST_MISCOUNT:
        most = sum(counted)  # the table itself is wrong, which the broken rules will say
    showing = [n for n in free if counted[n]]
    fanned = any(counted[n] > 1 for n in free)
    if fanned and least <= sum(counted) <= most:
        return counted, [n for n in free if n in seen.estimated]

    # Too few backs, and never two in a column: the piles are squared up, so take them as dealt.
    squared = (showing or free) if sum(counted) < least and not fanned else []
    as_dealt = sum(counted) + sum(limits[n] - counted[n] for n in squared)
    downs = counted.copy()
    while sum(downs) < max(least, min(most, as_dealt)):
        short = [n for n in free if downs[n] < limits[n]]
        downs[max(short, key=lambda n: (n in showing, limits[n] - downs[n]))] += 1
    while sum(downs) > most and (spare := [n for n in free if downs[n] > (not seen.runs[n])]):
        downs[max(spare, key=lambda n: (n in seen.estimated, downs[n]))] -= 1
    return downs, [
        n for n in free if limits[n] and (counted[n] < limits[n] or downs[n] != counted[n])
    ]
