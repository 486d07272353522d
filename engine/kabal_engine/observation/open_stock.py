"""An open stock is one more face-up pile. A picture cannot tell it from the waste or a heap."""

from dataclasses import replace

from kabal_engine.observation.observations import Observation
from kabal_engine.rules.table import Table


def with_open_stock(seen: Observation, table: Table | None) -> Observation:
    """The piles beside the rows, told apart by their cards. `table` is the game as it last lay.

    A new card can only show on the stock, and of two known ones the stock's is the later.
    """
    reads = [*seen.waste[-1:], *seen.removed]
    if not table:
        opened = next(iter(reads[1:] or reads), None)
        rest = tuple(read for read in reads if read is not opened)
        return replace(seen, opened=opened, waste=rest[:1], removed=rest[1:])
    talon = table.waste + table.stock
    gone = [read for read in reads if read.card in table.removed or read.card in table.places]
    known = sorted((r for r in reads if r.card in talon), key=lambda read: talon.index(read.card))
    shown = [*known, *(read for read in reads if read not in gone + known)]
    if shown[2:]:  # so one has only just been removed: most likely one that plays by now
        gone.append(shown.pop(-2))
    is_open = shown[1:] or (shown and shown[0].card not in table.waste)
    opened = shown.pop() if is_open else None
    return replace(seen, opened=opened, waste=tuple(shown[-1:]), removed=tuple(gone))
