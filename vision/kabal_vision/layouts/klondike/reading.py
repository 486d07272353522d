"""From the cards in a frame to an observation of a Klondike table, with its doubts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kabal_engine.cards import DECK, Card
from kabal_engine.description import Suits
from kabal_engine.klondike import COLUMNS, GAME
from kabal_engine.klondike.observation import Observation
from kabal_engine.problems import Problem, Trouble
from kabal_vision.arrays import Array
from kabal_vision.cards.naming import NamedCard, name_faces
from kabal_vision.layouts.klondike.backs import column_counts
from kabal_vision.layouts.klondike.doubts import (
    cut_off_columns,
    odd_foundations,
    rival_fits,
    unclear_heaps,
    unread_columns,
)
from kabal_vision.layouts.klondike.fitting import CLOSE_FIT, Fit, fit_tables
from kabal_vision.layouts.klondike.places import places_of, side_spots
from kabal_vision.layouts.klondike.refitting import Lanes, refit_tables
from kabal_vision.layouts.layout import LEGIBLE, Ground, Layout, Size
from kabal_vision.piles.gathering import Pile, gather_piles
from kabal_vision.piles.plane import Plane, in_frame

FEWEST_PILES = 5
USUAL_STEP = 0.4  # in card widths, between the cards of a run
LONG_RUN = 11 * USUAL_STEP  # from the line of the columns to the last card of a long one
FAN_STEP = 0.1
ROOM_FOR_TWO = 1.5  # steps
# How much likelier a card is for fitting its run. Enough for a close call, not for a clear sight.
RUN_ODDS = 25.0
UNDER_FOUNDATION_ODDS = 0.2

_FITS_RUN = np.array(
    [[Suits.ALTERNATE.fit(card, parent) for card in DECK] for parent in DECK], float
)


def read_afresh(
    cards: list[NamedCard], ends: Array, plane: Plane, size: Size, *, is_asked_for: bool
) -> Iterator[Layout]:
    fits = fit_tables(cards, ends, plane, size)
    if fits and _is_klondike(fits[0]):
        yield from _sights(cards, ends, fits, None, size)


def read_again(cards: list[NamedCard], ends: Array, ground: Ground, size: Size) -> Iterator[Layout]:
    fits = refit_tables(gather_piles(cards, ends, ground.plane), ground)
    return _sights(cards, ends, fits, ground, size)


def _sights(
    cards: list[NamedCard], ends: Array, fits: list[Fit], before: Ground | None, size: Size
) -> Iterator[Layout]:
    """One for each fit that puts some face-up card elsewhere than the better fits do."""
    taken = set()
    for fit in fits:
        if (parts := (fit.columns.piles, fit.sides.waste, fit.sides.foundations)) not in taken:
            taken.add(parts)
            rivals = [other for other in fits if other.cost < fit.cost + CLOSE_FIT]
            sight = _sight(cards, ends, [fit, *rivals], before, size)
            yield replace(sight, cost=fit.cost - fits[0].cost)


def _sight(
    cards: list[NamedCard], ends: Array, fits: list[Fit], before: Ground | None, size: Size
) -> Layout:
    fit = fits[0]
    runs = [pile.run if pile else [] for pile in fit.columns.piles]
    highest = [pile.buried_first[-1] for pile in fit.sides.foundations]
    renamed = name_faces([named.face for named in cards], _expected(cards, runs, highest))
    name = dict(zip(cards, renamed, strict=True))
    if phantoms := _phantoms(runs, name):
        piles = [
            pile and Pile([member for member in pile.members if member.named not in phantoms])
            for pile in fit.columns.piles
        ]
        fit = replace(fit, columns=replace(fit.columns, piles=tuple(piles)))
        renamed = [name[named] for named in cards if named not in phantoms]

    def names(pile: list[NamedCard]) -> tuple[Card, ...]:
        return tuple(name[named].card for named in pile)

    whole_runs = tuple(
        _with_holes(pile, names(pile.run)) if pile else () for pile in fit.columns.piles
    )
    backs, estimated = column_counts(fit.columns.piles)
    observation = Observation(
        runs=whole_runs,
        backs=backs,
        estimated=estimated,
        foundations=names(highest),
        waste=names(fit.sides.waste.buried_first if fit.sides.waste else []),
        is_fanned=bool(fit.sides.waste and _is_fanned(fit.sides.waste)),
        stock_in_view=fit.sides.stock is not None,
    )
    open_questions = (rival_fits(fits) or odd_foundations(fit)) + unclear_heaps(fit)
    doubts = [Problem(kind, names(about)) for kind, about in open_questions]
    unread = unread_columns(fit, ends) | {n for n, run in enumerate(whole_runs, 1) if None in run}
    unread |= set(phantoms.values())
    doubts += [Problem(Trouble.UNREAD_CARD, column=n) for n in sorted(unread)]
    strays = [named for pile in fit.sides.strays for named in pile.buried_first]
    problems = [Problem(Trouble.STRAY_CARD, names(strays))] * bool(strays)
    problems += [Problem(Trouble.CUT_OFF, column=n) for n in cut_off_columns(fit, size)]
    sides = {**(before.sides if before else {}), **side_spots(fit, observation.foundations)}
    ground = Ground(fit.plane, Lanes.of(fit.columns, before.lattice if before else None), sides)
    places = places_of(fit, sides)
    ends_of_runs = np.array([fit.columns.place(0), fit.columns.place(COLUMNS - 1)]) + (0, LONG_RUN)
    has_room = in_frame(fit.plane.to_picture(ends_of_runs), size)
    return Layout(GAME.name, observation, renamed, ground, places, 0, doubts, problems, has_room)


def _phantoms(
    runs: list[list[NamedCard]], name: dict[NamedCard, NamedCard]
) -> dict[NamedCard, int]:
    """Illegible marks before a run that they cannot start, by column. Backs can give those."""
    phantoms = {}
    for n, run in enumerate(runs, 1):
        first = next((k for k, one in enumerate(run) if name[one].confidence > LEGIBLE), 0)
        for steps, one in enumerate(run[:first][::-1], 1):
            if not Suits.ALTERNATE.fit(name[run[first]].card, name[one].card, steps):
                phantoms[one] = n
    return phantoms


def _is_fanned(pile: Pile) -> bool:
    spots = {member.named: member.at for member in pile.faces}
    steps = np.diff([spots[named] for named in pile.buried_first[-3:]], axis=0)
    # The mean, since one index places a card's middle less well than two do.
    return bool(
        len(steps) and np.hypot(*steps.mean(axis=0)) > FAN_STEP and steps[0] @ steps[-1] > 0
    )


def _with_holes(pile: Pile, run: tuple[Card, ...]) -> tuple[Card | None, ...]:
    """The run, with an unknown card wherever one is missing from the order and has room to lie."""
    gaps = np.diff([member.y for member in pile.faces])
    cards: list[Card | None] = list(run[:1])
    for (parent, child), gap in zip(pairwise(run), gaps, strict=True):
        has_room = gap > ROOM_FOR_TWO * min(gaps.min(), USUAL_STEP)
        cards += (
            [None, child] if has_room and Suits.ALTERNATE.fit(child, parent, steps=2) else [child]
        )
    return tuple(cards)


def _is_klondike(fit: Fit) -> bool:
    """A few cards side by side are no game. Late in one, the foundations make up the number."""
    piles = [*fit.columns.piles, fit.sides.stock, fit.sides.waste, *fit.sides.foundations]
    return sum(map(bool, piles)) >= FEWEST_PILES


def _expected(
    cards: list[NamedCard], runs: list[list[NamedCard]], highest: list[NamedCard]
) -> Array:
    """How much likelier the rules make each name for each card."""
    row = {named: n for n, named in enumerate(cards)}
    prior = np.ones((len(cards), len(DECK)))
    pairs = [pair for run in runs for pair in pairwise(run)]
    # On a table that breaks the rules throughout, the rules tell nothing.
    lawful = (1 + sum(Suits.ALTERNATE.fit(child.card, parent.card) for parent, child in pairs)) / (
        1 + len(pairs)
    )
    odds = RUN_ODDS * lawful**3
    for parent, child in pairs:
        prior[row[child]] *= 1 + odds * parent.face.chances @ _FITS_RUN
        prior[row[parent]] *= 1 + odds * _FITS_RUN @ child.face.chances
    in_runs = [row[named] for run in runs for named in run]
    for named in highest:
        number = DECK.index(named.card)
        prior[in_runs, number - named.card.rank + 1 : number] *= UNDER_FOUNDATION_ODDS**lawful
    return prior
