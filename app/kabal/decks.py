"""The verdict on a deck, or a stock, whose order is known before it is played."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from kabal.verdicts import Verdict, worded_verdict
from kabal.wording.decks import rescue_text
from kabal_engine import answers, verdicts
from kabal_engine.budget import Budget
from kabal_engine.cards import DECK, Card
from kabal_engine.legacy import AnyPosition, game_of, unchecked
from kabal_engine.rescues import Rescue, rescue

RESCUE_TIME = 3  # times that of a verdict


@dataclass(frozen=True)
class DeckVerdict:
    position: AnyPosition
    order: tuple[Card, ...]  # the whole deck that it is dealt from, or only its stock
    found: answers.Verdict
    is_lost: bool = False
    rescue: Rescue | None = None

    @property
    def is_stock(self) -> bool:
        return len(self.order) < len(DECK)

    @property
    def verdict(self) -> Verdict:
        return worded_verdict(self.position, self.found)

    @property
    def advice(self) -> str:
        """How to change an order that cannot be won."""
        return rescue_text(self.rescue, is_stock=self.is_stock) if self.is_lost else ""


def deck_verdict(position: AnyPosition, order: Sequence[Card], budget: Budget) -> DeckVerdict:
    game = game_of(position)
    game.brain()  # loaded before the clock starts
    deck = DeckVerdict(position, tuple(order), verdicts.verdict(position, budget.anew()))
    if deck.found.outcome is not answers.Outcome.UNWINNABLE or game.unknown_count(position):
        return deck

    def dealt(cards: list[Card]) -> Any:
        if deck.is_stock:
            return unchecked(position, stock=tuple(cards))
        return game.laid_out(cards, position.rules)

    return replace(deck, is_lost=True, rescue=rescue(order, dealt, budget.anew(RESCUE_TIME)))
