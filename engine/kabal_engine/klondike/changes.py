"""Which move explains the difference between two looks at a table."""

from kabal_engine.klondike.moves import Move, Turn, legal_moves, play
from kabal_engine.klondike.position import Position


def moves_between(before: Position, after: Position) -> tuple[Move, ...]:
    """The one move that leads from `before` to what `after` shows, or none if no single one does."""
    if after.waste[-1:] == before.waste[-1:] and _same_on_table(before, after):
        return ()
    moves = [*legal_moves(before), Turn.RECYCLE] if before.waste else list(legal_moves(before))
    for move in moves:
        # How the stock and waste divide was only assumed, so the stock may well have been used up.
        if move is Turn.RECYCLE:
            if _same_on_table(before, after) and not after.waste:
                return (move,)
        elif _could_show(play(before, move), after):
            return (move,)
    return ()


def _same_on_table(played: Position, seen: Position) -> bool:
    """A column that waited for its card to be turned may show any one card."""
    return set(played.foundations) == set(seen.foundations) and all(
        one.up == other.up or (bool(one.down) and not one.up and len(other.up) == 1)
        for one, other in zip(played.columns, seen.columns, strict=True)
    )


def _could_show(played: Position, seen: Position) -> bool:
    if played.waste and played.waste[-1]:
        waste_fits = played.waste[-1:] == seen.waste[-1:]
    elif played.waste:
        waste_fits = bool(seen.waste) and seen.waste[-1] not in played.waste
    else:
        waste_fits = True
    return waste_fits and _same_on_table(played, seen)
