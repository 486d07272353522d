"""From what one picture shows to a whole table: the rules fix some of it, the rest is assumed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kabal_engine.cards import DECK, Card, Pile
from kabal_engine.errors import KabalError
from kabal_engine.klondike.position import COLUMNS, DEALT_STOCK, Column, Rules, Table

ASSUMED_PASS = "pass"
ASSUMED_STOCK = "stock"  # how the stock and waste divide
ASSUMED_IN_HAND = "stock_in_hand"  # that there is a stock at all, as none is in view
ASSUMED_DOWN = "down:"  # followed by a column's number
ASSUMED_READING = "reading"  # that the cards in doubt were read right
GREATEST_MISCOUNT = 2


@dataclass(frozen=True)
class Observation:
    runs: tuple[Pile, ...]  # each column's face-up cards, the buried one first
    backs: tuple[int, ...]  # how many face-down cards can be told apart in each column
    foundations: tuple[Card, ...] = ()
    waste: Pile = ()  # as much of it as shows
    stock_in_view: bool = False
    estimated: frozenset[int] = frozenset()  # columns, from 0, whose backs were not all made out


@dataclass(frozen=True)
class Told:
    """What the player says, which beats what was seen or assumed."""

    down: Mapping[int, int] = field(default_factory=dict)  # face-down cards by column number
    stock: int | None = None
    pass_number: int | None = None
    cards: Mapping[Card, Card] = field(default_factory=dict)  # from what was read to what it is

    def __post_init__(self) -> None:
        for column, count in self.down.items():
            if column not in range(1, COLUMNS + 1) or count not in range(COLUMNS):
                raise KabalError(
                    f"Column {column} cannot have {count} face-down cards: "
                    f"the columns are 1 to {COLUMNS}, and each hides 0 to {COLUMNS - 1}."
                )
        if self.stock is not None and self.stock not in range(DEALT_STOCK + 1):
            raise KabalError(f"The stock holds 0 to {DEALT_STOCK} cards, not {self.stock}.")


def complete(seen: Observation, rules: Rules, told: Told) -> Table:
    face_up = sum(map(len, seen.runs)) + sum(card.rank for card in seen.foundations)
    hidden = len(DECK) - face_up
    least_stock = int(seen.stock_in_view) if told.stock is None else told.stock
    downs, guessed = _face_down(
        seen, told, hidden - DEALT_STOCK, hidden - len(seen.waste) - least_stock
    )
    assumed = [f"{ASSUMED_DOWN}{n + 1}" for n in guessed]

    unseen = max(hidden - sum(downs) - len(seen.waste), 0)
    if told.stock is None:
        # The fewest turns that explain the waste.
        buried = min(-len(seen.waste) % rules.draw, max(unseen - least_stock, 0))
        assumed += [ASSUMED_STOCK] * bool(seen.waste and unseen > least_stock)
        assumed += [ASSUMED_IN_HAND] * (unseen > buried and not seen.stock_in_view)
    elif told.stock > unseen or (told.stock < unseen and not seen.waste):
        raise KabalError(
            f"The stock cannot hold {told.stock}: the table leaves {unseen} cards unseen."
        )
    else:
        buried = unseen - told.stock
    if told.pass_number is None and (rules.passes or 1) > 1:
        assumed.append(ASSUMED_PASS)
    return Table(
        columns=tuple(Column((None,) * n, run) for n, run in zip(downs, seen.runs, strict=True)),
        foundations=seen.foundations,
        stock=(None,) * (unseen - buried),
        waste=(None,) * buried + seen.waste,
        rules=rules,
        pass_number=1 if told.pass_number is None else told.pass_number,
        assumed=tuple(assumed),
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
