"""From the cards in a frame to an observation of a pyramid, with its doubts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kabal_engine.cards import KING
from kabal_engine.pairing import SUM
from kabal_engine.problems import Problem, Trouble
from kabal_engine.pyramid import GAME, PLACES, ROWS
from kabal_engine.pyramid.observation import Observation
from kabal_vision.arrays import Array
from kabal_vision.cards.marks import Kind
from kabal_vision.cards.naming import NamedCard
from kabal_vision.layouts.layout import STOCK, WASTE, Ground, Layout, Size, Spots, familiarity
from kabal_vision.layouts.pyramid.lattice import Lattice, best_lattice
from kabal_vision.piles.gathering import Pile, gather_piles, lying_by_ends
from kabal_vision.piles.plane import Plane, in_frame

PLAINLY_A_PYRAMID = 5  # cards
MOST_PILES_BESIDE = 3  # of a smaller one
MOST_UPSIDE_DOWN = 18  # a diamond of 16 cards is a pyramid either way up, and two may lie by it
NEXT_TO = 2.2  # card widths
ON_THE_PYRAMID = 0.9
CLEAR_END, SAME_END = 0.6, 0.3
# Costs
HEAP, FURTHER_HEAP = 2.0, 1.0
FAR_FROM_STOCK, PAIRED_IN_WASTE, NOTHING_GONE = 2.0, 2.5, 6.0
CLOSE_CALL, WORTH_TRYING = 1.0, 9.0
HEAP_PLACE = "removed"


def read_afresh(
    cards: list[NamedCard], ends: Array, plane: Plane, size: Size, *, is_asked_for: bool
) -> Iterator[Layout]:
    view = plane.from_player()
    lattice = best_lattice(_middles(cards, view))
    if lattice.worth <= MOST_UPSIDE_DOWN:
        turned = best_lattice(_middles(cards, view.turned_round()))
        if turned.worth > lattice.worth:
            lattice, view = turned, view.turned_round()
    if len(lattice.filled) == 1 and not is_asked_for:
        return
    if len(lattice.filled) == 1:
        lattice = _lone_card(cards, ends, view)
    piles = _side_piles(cards, ends, lattice, view)
    is_crowded = sum(bool(pile.faces) for pile in piles) > MOST_PILES_BESIDE
    if lattice.worth >= PLAINLY_A_PYRAMID or (lattice.worth > 0 and not is_crowded):
        yield from _sights(cards, ends, piles, Ground(view, lattice, {}), size)


def read_again(cards: list[NamedCard], ends: Array, ground: Ground, size: Size) -> Iterator[Layout]:
    lattice = ground.lattice.refilled(_middles(cards, ground.plane))
    piles = _side_piles(cards, ends, lattice, ground.plane)
    return _sights(cards, ends, piles, replace(ground, lattice=lattice), size)


def _middles(cards: list[NamedCard], plane: Plane) -> Array:
    return plane.from_picture(np.array([named.face.middle for named in cards]).reshape(-1, 2))


def _lone_card(cards: list[NamedCard], ends: Array, plane: Plane) -> Lattice:
    """The last card of a pyramid lies by itself, and further from the stock than the waste does."""
    piles, points = gather_piles(cards, ends, plane), _middles(cards, plane)
    stocks = [pile.last for pile in piles if not pile.faces and not pile.is_faint]

    def loneliness(n: int) -> tuple[bool, float]:
        is_single = any(pile.run == [cards[n]] for pile in piles)
        return is_single, min((np.hypot(*(points[n] - s)) for s in stocks), default=points[n, 0])

    tip = max(range(len(cards)), key=loneliness)
    return replace(best_lattice(points[tip : tip + 1]), filled={(0, 0): tip})


def _side_piles(cards: list[NamedCard], ends: Array, lattice: Lattice, plane: Plane) -> list[Pile]:
    others = [named for n, named in enumerate(cards) if n not in lattice.filled.values()]
    taken = np.array([lattice.spots[place] for place in lattice.filled]).reshape(-1, 2)
    return [
        pile
        for pile in gather_piles(others, ends, plane)
        if pile.faces
        or not (pile.is_faint or np.any(np.hypot(*(taken - pile.last).T) < ON_THE_PYRAMID))
    ]


def _sights(
    cards: list[NamedCard], ends: Array, piles: list[Pile], ground: Ground, size: Size
) -> Iterator[Layout]:
    """One for each pile that could be the waste. The others are heaps of removed cards."""
    lattice, plane = ground.lattice, ground.plane
    face_up, stocks = [p for p in piles if p.faces], [p for p in piles if not p.faces]
    costs = {
        waste: _cost(waste, face_up, stocks, lattice, ground.sides) for waste in (*face_up, None)
    }
    ranked = sorted(costs, key=costs.__getitem__)
    rows = tuple(
        tuple(
            cards[lattice.filled[row, n]].card if (row, n) in lattice.filled else None
            for n in range(row + 1)
        )
        for row in range(ROWS)
    )
    for waste in ranked:
        if costs[waste] > costs[ranked[0]] + WORTH_TRYING:
            return
        heaps = [pile for pile in face_up if pile is not waste]
        beside = waste.last if waste else ground.sides.get(STOCK, lattice.spots[0, 0])
        stock = min(stocks, key=lambda pile: np.hypot(*(pile.last - beside)), default=None)
        aside = tuple(named.card for pile in heaps for named in pile.run)
        shown = tuple(named.card for named in (waste.buried_first[-1:] if waste else ()))
        seen = {STOCK: stock, WASTE: waste, HEAP_PLACE: heaps[0] if heaps else None}
        sides = {**ground.sides, **{name: pile.last for name, pile in seen.items() if pile}}
        rivals = [one for one in ranked[:2] if one is not waste]
        doubts = _unread(cards, ends, ground)
        if rivals and costs[rivals[0]] < costs[waste] + CLOSE_CALL:
            about = tuple(p.buried_first[-1].card for p in (waste, rivals[0]) if p)
            doubts.append(Problem(Trouble.WHICH_PILE, about))
        if waste and waste.rivals:
            about = tuple(named.card for named in (waste.buried_first[-1], *waste.rivals))
            doubts.append(Problem(Trouble.WHICH_UNCOVERED, about))
        yield Layout(
            GAME.name,
            Observation(rows, aside, waste=shown, stock_in_view=bool(stock)),
            cards,
            replace(ground, sides=sides),
            {name: plane.to_picture(spot) for name, spot in _places(sides, lattice).items()},
            costs[waste] - costs[ranked[0]],
            doubts,
            _problems(heaps, ground, size),
        )


def _cost(
    waste: Pile | None, face_up: list[Pile], stocks: list[Pile], lattice: Lattice, sides: Spots
) -> float:
    heaps = [pile for pile in face_up if pile is not waste]
    cost = sum(familiarity([m.at for m in pile.faces], HEAP_PLACE, sides) for pile in heaps)
    if heaps:
        cost += HEAP + FURTHER_HEAP * (len(heaps) - 1)
        cost += NOTHING_GONE * (len(lattice.filled) == PLACES and _ranks(heaps[0]) != [KING])
    if waste:
        cost += familiarity([waste.last], WASTE, sides)
        cost += PAIRED_IN_WASTE * (sum(_ranks(waste)[-2:]) == SUM and len(waste.faces) > 1)
        nearest = min((float(np.hypot(*(waste.last - s.last))) for s in stocks), default=0)
        cost += min(FAR_FROM_STOCK * max(nearest - NEXT_TO, 0), 2 * FAR_FROM_STOCK)
    return cost


def _ranks(pile: Pile) -> list[int]:
    return [named.card.rank for named in pile.buried_first]


def _places(sides: Spots, lattice: Lattice) -> Spots:
    beside_tip = lattice.spots[0, 0] - (3.5, 0)
    stock = sides.get(STOCK, sides[WASTE] - (1.3, 0) if WASTE in sides else beside_tip)
    return {STOCK: stock, WASTE: sides.get(WASTE, stock + (1.3, 0))}


def _unread(cards: list[NamedCard], ends: Array, ground: Ground) -> list[Problem]:
    """Places that must hold a card, or at which the far end of one shows."""
    lattice = ground.lattice
    places, spots = set(lattice.holes), np.array(list(lattice.spots.values()))
    clear = ends[(ends["kind"] == Kind.FACE_END) & (ends["score"] > CLEAR_END)]
    for card in lying_by_ends(clear, ground.plane):
        away = dict(zip(lattice.spots, np.hypot(*(spots - card.at).T).tolist(), strict=True))
        if not any(away[place] < 2 * SAME_END for place in lattice.filled):
            places.update(place for place in away if away[place] < SAME_END)
    return [Problem(Trouble.UNREAD_IN_ROW, count=row + 1) for row in sorted({r for r, _ in places})]


def _problems(heaps: list[Pile], ground: Ground, size: Size) -> list[Problem]:
    lattice = ground.lattice
    # Where the pyramid could go on, the picture must show that it does not.
    could_lie = [
        spot - (0, 0.3 * ground.plane.card_length)
        for (row, n), spot in lattice.spots.items()
        if all((row - 1, k) in lattice.filled for k in (n - 1, n) if 0 <= k < row)
    ]
    is_cut = not in_frame(ground.plane.to_picture(np.array(could_lie)), size)
    taken = np.array([lattice.spots[place] for place in lattice.filled]).reshape(-1, 2)
    strays = tuple(
        member.named.card
        for pile in heaps
        for member in pile.faces
        if member.named and np.any(np.all(abs(taken - member.at) < (0.9, 1.2), axis=1))
    )
    return [Problem(Trouble.PYRAMID_CUT_OFF)] * is_cut + [
        Problem(Trouble.STRAY_CARD, strays)
    ] * bool(strays)
