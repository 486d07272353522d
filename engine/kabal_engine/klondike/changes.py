"""Which move explains the difference between two looks at a table."""

from kabal_engine.klondike.moves import Move, Shift, legal_moves, shifted
from kabal_engine.klondike.position import Table
from kabal_engine.turns import Turn


def moves_between(before: Table, after: Table) -> tuple[Move, ...]:
    """The one move that leads from `before` to what `after` shows. None, if no single one does."""
    same_waste = before.waste[-1:] == after.waste[-1:]
    if _same_on_table(before, after):
        # How the stock and waste divide was only assumed, so either turn may have been legal.
        return () if same_waste else (Turn.DRAW if after.waste else Turn.RECYCLE,)
    for move in legal_moves(before):
        if isinstance(move, Shift) and _same_on_table(shifted(before, move), after):
            return (move,) if same_waste or move.card in before.waste else ()
    return ()


def _same_on_table(played: Table, seen: Table) -> bool:
    """A column that waited for its card to be turned may show any one card."""
    return set(played.foundations) == set(seen.foundations) and all(
        one.up == other.up or (bool(one.down) and not one.up and len(other.up) == 1)
        for one, other in zip(played.columns, seen.columns, strict=True)
    )
