"""Plays a deal by its hints, which see only what a player would."""

from collections.abc import Iterator

from kabal_engine.advice.advisor import advice_for
from kabal_engine.rules.cards import Card
from kabal_engine.rules.deals import as_seen
from kabal_engine.rules.play import play
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Advice, HintAim, HintStyle
from kabal_engine.search.budget import Budget


def by_hints(
    table: Table,
    budget: Budget,
    moves_per_hint: int | None = None,
    style: HintStyle = HintStyle.STRONGEST,
    aim: HintAim = HintAim.WIN,
) -> Iterator[tuple[Table, Advice]]:
    """Each position as the player knows it, with its hint. The last hint has no moves."""
    seen: set[Card | None] = set()
    while True:
        view = as_seen(table, seen)
        advice = advice_for(view, budget, style, aim)
        yield view, advice
        if not advice.moves:
            return
        for move in advice.moves[:moves_per_hint]:
            table = play(table, move)
            seen.update(table.waste, table.open_card)
