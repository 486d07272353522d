"""Plays a deal by its hints, which see only what a player would."""

from collections.abc import Iterator
from typing import Any

from kabal_engine.answers import Advice
from kabal_engine.budget import Budget
from kabal_engine.cards import Card
from kabal_engine.legacy import game_of


def by_hints(
    position: Any, seconds: float, threads: int = 1, moves_per_hint: int | None = None
) -> Iterator[tuple[Any, Advice]]:
    """Each position as the player knows it, with its hint. The last hint has no moves."""
    game = game_of(position)
    advise = game.brain().advise
    seen: set[Card | None] = set()
    while True:
        view = game.as_seen(position, seen)
        advice = advise(view, Budget(seconds, threads=threads))
        yield view, advice
        if not advice.moves:
            return
        for move in advice.moves[:moves_per_hint]:
            position = game.play(position, move)
            seen.update(position.waste)
