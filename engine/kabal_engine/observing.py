"""What one picture cannot show, in either game: the player tells it, or it is assumed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kabal_engine.cards import Card, Pile
from kabal_engine.errors import KabalError
from kabal_engine.klondike import COLUMNS, DEALT_STOCK

ASSUMED_PASS = "pass"
ASSUMED_STOCK = "stock"  # how the stock and waste divide
ASSUMED_IN_HAND = "stock_in_hand"  # that there is a stock at all, as none is in view
ASSUMED_DOWN = "down:"  # followed by a column's number
ASSUMED_READING = "reading"  # that the cards in doubt were read right
ASSUMED_ORDER = "order"  # where the stock cards lie that went by unseen
ASSUMED_PACKETS = "packets"  # that threes, once turned in reverse, will be flipped as one


@dataclass(frozen=True, kw_only=True)
class SeenTalon:
    waste: Pile = ()  # as much of it as shows, the buried card first
    is_fanned: bool = False  # so its cards are neighbours, and not odd corners of a heap
    stock_in_view: bool = False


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
