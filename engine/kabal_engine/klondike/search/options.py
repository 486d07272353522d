"""The moves worth trying. Each rule looks at the state alone, never at the path that led to it."""

from kabal_engine.klondike.search.cardsets import (
    ALL,
    FIRST_TWINS,
    due,
    pairs,
    parents,
    predecessors,
    successors,
    twins,
    unneeded,
)
from kabal_engine.klondike.search.packed import (
    State,
    loose_cards,
    offset,
    places,
    talon_cards_at,
)
from kabal_engine.search.compiled import Record, count, inner


@inner
def legal(layout: Record, state: State, reach: int) -> tuple[int, int]:
    """The cards that can go to a foundation, and those that can go to a column."""
    _, leaders, done, _ = state
    uncovered, fillers, _ = places(layout, state)
    free = ALL if fillers == ALL else pairs(uncovered)  # a run can step aside into the gap
    rising = due(done) & (reach | (leaders | loose_cards(state)) & free)
    fits = pairs(uncovered) >> 4 | fillers
    returning = done & ~predecessors(done) if layout.take_back else 0
    return rising, fits & (reach | leaders & ~layout.grounded | returning)


@inner
def forced(layout: Record, state: State, rising: int) -> int:
    """The lowest card, if any, that can go to its foundation with nothing lost.

    Taking a card from the talon shifts the others and uses up turns. That does no harm if the talon
    is open, nor for its last card when passes are unlimited and the waste is in step.
    """
    held, _, done, _ = state
    safe = rising if layout.relaxed else rising & unneeded(done, layout.take_back)
    talon = held & layout.talon
    if safe & talon and not layout.open_talon:
        in_step = layout.endless and not offset(layout, state)
        safe &= ~talon | (talon_cards_at(layout, held, 1 << count(talon)) if in_step else 0)
    return safe & -safe


@inner
def helpers(wanted: int, spare: int, done: int, fits: int) -> int:
    """The `spare` cards that are wanted in a column, and those that must get there first."""
    found = 0
    while wanted & spare & ~found:
        found |= wanted & spare
        wanted = parents(found & ~fits) | successors(found & done) & done
    return found


@inner
def leading_up_to(cards: int, through: int) -> int:
    """The cards of `through` that form an unbroken sequence in suit just below one of `cards`."""
    found = 0
    while cards:
        cards = predecessors(cards) & through
        found |= cards
    return found


@inner
def worthwhile(layout: Record, state: State, reach: int) -> tuple[int, int]:
    """As `legal`, less the moves that no win needs."""
    held, leaders, done, _ = state
    rising, landing = legal(layout, state, reach)
    safe = forced(layout, state, rising)
    if safe:
        return safe, 0
    if layout.relaxed:
        landing &= ~rising
    uncovered, _, awaited = places(layout, state)
    face_up, fits = leaders | loose_cards(state), pairs(uncovered) >> 4

    # A card on a foundation, or in an open talon, loses nothing by waiting there. So it comes to a
    # column only to carry a card with no other parent, or to take the run off a twin that is due.
    at_call = reach if layout.open_talon else 0
    spare = at_call | (done & ~unneeded(done, True) if layout.take_back else 0)
    needy = (leaders | reach) & ~at_call & ~fits
    wanted = awaited | parents(needy) | twins(due(done) & face_up & ~pairs(uncovered))
    landing &= held & ~at_call | helpers(wanted, spare, done, fits)
    if rising & at_call:
        rising &= ~at_call | leading_up_to(face_up, at_call)

    # With take-back, a loose card goes to its foundation for free. A held card can as well move
    # after that, unless it needs the last place that the loose card's pair has to offer. With
    # any_in_gap it may also need the gap that the loose card's run goes to, so the rule is off.
    free = rising & ~held if layout.take_back and not layout.any_in_gap else 0
    if free:
        pair = pairs(free)
        needed = pair if count(pair) == 2 and uncovered & pair & FIRST_TWINS else 0
        return free | rising & needed, landing & (needed >> 4 | spare)
    return rising, landing
