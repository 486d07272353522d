"""What a player knows of a stock that is turned onto a waste."""

from kabal_engine.errors import KabalError
from kabal_engine.rules.rows import unturned
from kabal_engine.rules.table import Table


def is_remembered(table: Table) -> bool:
    """Whether the next position can be expected to name the cards that turning shows now."""
    has_forgotten = None in table.waste or (table.pass_number > 1 and None in table.stock)
    return not (table.is_one_look or table.assumed or has_forgotten)


def waiting_columns(table: Table) -> tuple[int, ...]:
    """Those whose last card is unknown."""
    return tuple(n for n, c in enumerate(table.columns, 1) if not (c.is_empty or c.uncovered))


def waits_for_card(table: Table) -> bool:
    """Whether a card that is not known has come to lie uncovered."""
    in_talon = None in (*table.waste[-1:], *table.open_card)
    return bool(in_talon or waiting_columns(table) or unturned(table))


def require_waste_card(table: Table) -> None:
    if None in table.waste[-1:]:
        raise KabalError("The uncovered waste card is ??. It lies face up, so name it.")
    if None in table.open_card:
        raise KabalError("The stock's next card is ??. It lies face up, so name it.")
