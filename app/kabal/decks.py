"""The verdict on a deck, or a stock, whose order is known before it is played."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from threading import Event
from typing import Any

from kabal.verdicts import Verdict, has_unknown, verdict_of
from kabal.wording.decks import rescue_text
from kabal_engine.answers import Outcome
from kabal_engine.budget import USUAL_MEMORY, Budget
from kabal_engine.cards import Card
from kabal_engine.games import GAMES, AnyPosition, game_of
from kabal_engine.notation import Json
from kabal_engine.rescues import Rescue, rescue

RESCUE_TIME = 3  # times that of a verdict


@dataclass(frozen=True)
class DeckVerdict:
    position: AnyPosition
    verdict: Verdict
    rescue: Rescue | None = None
    advice: str = ""  # how to change an order that cannot be won


def deals_of(order: Sequence[Card], house_rules: Json, assumed: tuple[str, ...]) -> list[Any]:
    """The deck as it would be dealt for the game asked for, or else for each."""
    games = [game for game in GAMES.values() if house_rules.get("game", game.name) == game.name]
    tables = [
        game.laid_out(list(order), game.rules(**game.own_rules(house_rules))) for game in games
    ]
    return [game_of(table).checked(replace(table, assumed=assumed)) for table in tables]


def deck_verdict(
    position: AnyPosition,
    order: Sequence[Card],
    seconds: float,
    memory: int = USUAL_MEMORY,
    called_off: Event | None = None,
) -> DeckVerdict:
    """`order` is the whole deck that `position` was dealt from, or only its stock."""
    game = game_of(position)
    game.brain()
    verdict = verdict_of(position, Budget(seconds, memory, called_off=called_off))
    is_lost = verdict.verdict == Outcome.UNWINNABLE or verdict.winnable_share == 0
    if not is_lost or has_unknown(position):
        return DeckVerdict(position, verdict)
    is_stock = len(order) == len(position.stock)

    def restocked(cards: list[Card]) -> Any:
        return replace(game.table(**vars(position)), stock=tuple(cards))

    dealt: Callable[[list[Card]], Any] = (
        restocked if is_stock else lambda cards: game.laid_out(cards, position.rules)
    )
    found = rescue(order, dealt, Budget(RESCUE_TIME * seconds, memory, called_off=called_off))
    return DeckVerdict(position, verdict, found, rescue_text(found, is_stock=is_stock))
