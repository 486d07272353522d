"""The steps from a state, by the terms of any description.

A step is a card, the place that it goes to or its partner, and the clock then, in a byte each.
Where turning is free, it takes in the turns that it needs. A step with no card turns the stock.
"""

from kabal_engine.rules.cards import ACE, KING
from kabal_engine.search.compiled import Struct, count, inner, lowest
from kabal_engine.solvers.general.search.packed import (
    BUILD_UP,
    CELL,
    DOWN,
    EASED,
    GONE,
    HASTY,
    HOME,
    NONE,
    OUTRANK,
    PAIR_OFF,
    PLACE,
    PLAY_OFF,
    PLAYED,
    ROW,
    TABLE,
    TALON,
)
from kabal_engine.solvers.general.search.view import (
    Bytes,
    end_of,
    rank_of,
    stock_card,
    turned,
    waste_card,
)

ONCE, TO_NEWS = TABLE, ROW  # the other number of a turn


@inner
def _add(view: Struct, card: int, other: int, clock: int) -> None:
    view.steps[view.step_count] = card + 256 * other + 256**2 * clock
    view.step_count += 1


@inner
def _is_due(layout: Struct, view: Struct, card: int) -> bool:
    face = layout.face[card]
    return bool(face % KING + 1 == ACE or view.home_faces >> face - 1 & 1)


@inner
def _harmless(layout: Struct, view: Struct, card: int) -> int:
    """Where a free card can go at no loss, whatever follows. NONE if there is no such place."""
    face = layout.face[card]
    if layout.goal == BUILD_UP and not layout.take_back and _is_due(layout, view, card):
        # No card is left that could go on it.
        return NONE if layout.children[face] & ~view.home_faces else HOME
    # The higher card stays, and outranks all that this one does.
    if layout.goal == OUTRANK and layout.partners[face] & view.free_faces:
        return GONE
    return GONE if layout.drops_kings and face % KING + 1 == KING else NONE


@inner
def _spare_places(layout: Struct, view: Struct, parents: int) -> int:
    """In the eased game: how many more cards those parents can carry."""
    return count(parents & view.free_faces) - count(
        layout.children[lowest(parents)] & view.cell_faces
    )


@inner
def _builds(layout: Struct, view: Struct, on: Bytes, card: int, clock: int) -> None:
    parents, under, own = layout.parents[layout.face[card]], on[card] & PLACE, end_of(view, card)
    if layout.kind == EASED:
        has_other = parents & view.free_faces & ~(1 << layout.face[own])
        if under != CELL and has_other and _spare_places(layout, view, parents) > 0:
            _add(view, card, CELL, clock)
        return
    is_built = under < TABLE and parents >> layout.face[under] & 1 and not on[under] & DOWN
    if layout.kind == HASTY and is_built and not _is_due(layout, view, under):
        return
    for end in view.ends[: layout.columns]:
        if end != NONE and end != own and parents >> layout.face[end] & 1:
            _add(view, card, end, clock)
            if layout.kind == HASTY:
                return


@inner
def _transfers(layout: Struct, view: Struct, on: Bytes, card: int, length: int, clock: int) -> None:
    face, under, room = layout.face[card], on[card] & PLACE, layout.cells - view.in_cells + 1
    if length == 1 and layout.goal == BUILD_UP and under != HOME and _is_due(layout, view, card):
        is_place = layout.kind == EASED and under != TALON and layout.children[face]
        if not is_place or _spare_places(
            layout, view, layout.parents[lowest(layout.children[face])]
        ):
            _add(view, card, HOME, clock)
    if layout.parents[face] & view.free_faces and (
        not layout.has_cells or length <= room << view.gaps
    ):
        _builds(layout, view, on, card, clock)
    may_fill = layout.fills_gaps and (layout.any_in_gap or rank_of(layout, card) == KING)
    if view.gaps and may_fill and (not layout.has_cells or length <= room << view.gaps - 1):
        for column in range(layout.columns if layout.deals else 0):
            if view.ends[column] == NONE:
                _add(view, card, TABLE + column, clock)
        if not layout.deals and under != TABLE:
            _add(view, card, TABLE, clock)
    if length == 1 and under < ROW and view.in_cells < layout.cells:
        _add(view, card, CELL, clock)


@inner
def _from_columns(layout: Struct, view: Struct, on: Bytes, clock: int) -> None:
    """And from the cells and foundations."""
    for n in range(view.free_count):
        card, length = view.free[n], 1
        while True:
            if not layout.is_unknown[card]:
                _transfers(layout, view, on, card, length, clock)
            under = on[card] & PLACE
            if under >= TABLE or on[under] & DOWN:
                break
            is_run = layout.joins[layout.face[card]] >> layout.face[under] & 1
            if not (layout.lifts_any or (is_run and not layout.is_unknown[under])):
                break
            card, length = under, length + 1
    for card in range(layout.cards if layout.take_back else 0):
        is_covered = rank_of(layout, card) < KING and view.home_faces >> layout.face[card] + 1 & 1
        if on[card] == HOME and not is_covered:
            _transfers(layout, view, on, card, 1, clock)


@inner
def _pairs(layout: Struct, view: Struct, card: int, first: int, clock: int) -> bool:
    """Of that card alone, or with a free one from the `first` on. Whether there were any."""
    partners, is_found = layout.partners[layout.face[card]], rank_of(layout, card) == KING
    if is_found:
        _add(view, card, GONE, clock)
    for n in range(first, view.free_count if partners & view.free_faces else 0):
        if partners >> layout.face[view.free[n]] & 1:
            _add(view, card, view.free[n], clock)
            is_found = True
    return is_found


@inner
def _from_rows(layout: Struct, view: Struct, on: Bytes, clock: int) -> bool:
    is_found = False
    for n in range(view.free_count):
        is_found |= _pairs(layout, view, view.free[n], n + 1, clock)
    for card in range(layout.first_talon if layout.covering_pair else 0):
        lying = cover = 0
        for over in layout.over[card]:
            if over != NONE and on[over] == ROW:
                lying, cover = lying + 1, over
        partners = layout.partners[layout.face[card]] & view.free_faces
        if on[card] == ROW and lying == 1 and partners >> layout.face[cover] & 1:
            _add(view, card, cover, clock)
            is_found = True
    return is_found


@inner
def _with_talon(
    layout: Struct, view: Struct, on: Bytes, waste: int, opened: int, clock: int
) -> bool:
    """The steps that take the waste's or the open stock's card. Whether the waste's can go."""
    if layout.goal != PAIR_OFF:
        if waste != NONE:
            _transfers(layout, view, on, waste, 1, clock)
        return False
    is_match = waste != NONE and _pairs(layout, view, waste, 0, clock)
    if opened != NONE:
        _pairs(layout, view, opened, 0, clock)
        if waste != NONE and layout.partners[layout.face[waste]] >> layout.face[opened] & 1:
            _add(view, waste, opened, clock)
            is_match = True
    return is_match


@inner
def _onto_waste(layout: Struct, view: Struct, faces: int, clock: int) -> None:
    for n in range(view.free_count if faces else 0):
        if faces >> layout.face[view.free[n]] & 1:
            _add(view, view.free[n], GONE, clock)


@inner
def _through_talon(layout: Struct, view: Struct, on: Bytes, clock: int) -> None:
    """Each card of it is tried at the earliest time that it shows."""
    waste, opened = view.waste, view.open
    waiting, played = view.free_faces, on[layout.cards + PLAYED] & PLACE
    for _ in range(layout.cards - layout.first_talon + 2):
        if layout.goal != PLAY_OFF:
            if _with_talon(layout, view, on, waste, opened, clock) and layout.must_match:
                return
        elif played or waste != NONE:
            fitting = layout.serves[played - 1 if played else layout.face[waste]]
            _onto_waste(layout, view, waiting & fitting, clock)
            waiting, played = waiting & ~fitting, 0
        clock = turned(layout, on, clock)
        if clock < 0:
            return
        waste = waste_card(layout, on, clock)
        opened = stock_card(layout, on, clock) if layout.open_stock else NONE
        if not layout.turns_freely or layout.is_unknown[waste] or layout.is_unknown[opened]:
            _add(view, NONE, TO_NEWS if layout.turns_freely else ONCE, clock)
            return


@inner
def list_steps(layout: Struct, view: Struct, on: Bytes, clock: int) -> None:
    """Into the view, which must be that of this state."""
    view.step_count = 0
    for n in range(view.free_count):
        place = _harmless(layout, view, view.free[n])
        if place != NONE:
            _add(view, view.free[n], place, clock)
            return
    if layout.goal == PAIR_OFF:
        if _from_rows(layout, view, on, clock) and layout.table_first:
            return
    elif layout.goal != PLAY_OFF:
        _from_columns(layout, view, on, clock)
    if layout.deals:
        may_deal = not view.gaps or layout.deal_on_empty or view.on_table < layout.columns
        if may_deal and stock_card(layout, on, clock) != NONE:
            _add(view, NONE, ONCE, clock)
    else:
        _through_talon(layout, view, on, clock)
