"""A state unpacked: which cards are free, and whether one of those is unknown."""

import numpy as np
from numpy.typing import NDArray

from kabal_engine.rules.cards import KING, SUITS
from kabal_engine.search.compiled import Struct, inner, struct
from kabal_engine.solvers.general.search.packed import (
    CELL,
    ENDLESS,
    HOME,
    MOST_CARDS,
    MOST_COLUMNS,
    NONE,
    OUTRANK,
    PAIR_OFF,
    PASS,
    PLACE,
    PLAY_OFF,
    PLAYED,
    ROW,
    TABLE,
    TALON,
)

Bytes = NDArray[np.uint8]
ACES = len(SUITS)
MOST_STEPS = MOST_CARDS * (MOST_COLUMNS + 2)


def new_view() -> Struct:
    return struct(
        above=(np.int64, MOST_CARDS),
        ends=(np.int64, MOST_COLUMNS),  # each column's uncovered card
        free=(np.int64, MOST_CARDS),  # those, and the free cards of the rows and cells
        steps=(np.int64, MOST_STEPS),
        step_count=np.int64,
        # Counts, and the waste's and the open stock's card
        **dict.fromkeys(("free_count", "gaps", "in_cells", "on_table", "left"), np.int64),
        **dict.fromkeys(("waste", "open"), np.int64),
        **dict.fromkeys(("free_faces", "home_faces", "cell_faces"), np.int64),
        shows_news=np.bool_,
    )


@inner
def waste_card(layout: Struct, on: Bytes, clock: int) -> int:
    for card in range(clock % PASS - 1, layout.first_talon - 1, -1):
        if on[card] == TALON:
            return card
    return NONE


@inner
def stock_card(layout: Struct, on: Bytes, clock: int) -> int:
    for card in range(clock % PASS, layout.cards):
        if on[card] == TALON:
            return card
    return NONE


@inner
def turned(layout: Struct, on: Bytes, clock: int) -> int:
    """The clock after a draw, or after the waste is turned over. -1 if neither can be done."""
    passes = clock - clock % PASS
    if stock_card(layout, on, clock) != NONE:
        for _ in range(layout.draw):
            card = stock_card(layout, on, clock)
            clock = clock if card == NONE else passes + card + 1
        return clock
    if passes == PASS * layout.last_pass or waste_card(layout, on, clock) == NONE:
        return -1
    return int(passes + PASS * (layout.last_pass != ENDLESS) + layout.first_talon)


@inner
def is_free(layout: Struct, on: Bytes, card: int) -> bool:
    """Of a card in the rows."""
    one, other = layout.over[card, 0], layout.over[card, 1]
    return bool((one == NONE or on[one] != ROW) and (other == NONE or on[other] != ROW))


@inner
def end_of(view: Struct, card: int) -> int:
    """The uncovered card of its pile."""
    while view.above[card] != NONE:
        card = view.above[card]
    return card


@inner
def _add_free(layout: Struct, view: Struct, card: int) -> None:
    view.free[view.free_count] = card
    view.free_count += 1
    view.free_faces |= 1 << layout.face[card]
    view.shows_news |= layout.is_unknown[card] > 0


@inner
def lay_out(layout: Struct, on: Bytes, clock: int, view: Struct) -> None:
    view.above[: layout.cards], view.ends[:] = NONE, NONE
    view.free_count = view.free_faces = view.home_faces = view.cell_faces = view.in_cells = 0
    view.shows_news = False
    piles = in_play = in_talon = 0
    for card in range(layout.cards):
        under = on[card] & PLACE
        in_play += under <= TALON
        if under < TABLE:
            view.above[under] = card
        elif under < ROW:
            view.ends[under - TABLE if layout.deals else piles], piles = card, piles + 1
        elif under == ROW and is_free(layout, on, card):
            _add_free(layout, view, card)
        elif under == CELL:
            view.cell_faces |= 1 << layout.face[card]
            view.in_cells += 1
        elif under == HOME:
            view.home_faces |= 1 << layout.face[card]
        in_talon += under == TALON
    for column in range(layout.columns):
        if view.ends[column] != NONE:
            view.ends[column] = end_of(view, view.ends[column])
            _add_free(layout, view, view.ends[column])
    for card in range(layout.cards if view.in_cells else 0):
        if on[card] == CELL:
            _add_free(layout, view, end_of(view, card))
    view.gaps, view.on_table, view.left = layout.columns - piles, in_play - in_talon, in_play
    if layout.goal == PAIR_OFF or layout.goal == PLAY_OFF:
        view.left = view.on_table
    elif layout.goal == OUTRANK:
        view.left -= ACES
    view.waste = NONE if on[layout.cards + PLAYED] else waste_card(layout, on, clock)
    view.open = stock_card(layout, on, clock) if layout.open_stock else NONE
    view.shows_news |= layout.is_unknown[view.waste] + layout.is_unknown[view.open] > 0


@inner
def rank_of(layout: Struct, card: int) -> int:
    return int(layout.face[card] % KING + 1)
