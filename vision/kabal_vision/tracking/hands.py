"""What the hands do to a look: a card that moves is no evidence, and a pile may be hidden."""

import math
from dataclasses import replace

import cv2
import numpy as np

from kabal_engine.following.looks import REMOVED, STOCK, WASTE, Site
from kabal_engine.rules.moves import CELL, FOUNDATION
from kabal_vision.arrays import Array
from kabal_vision.cards.detector import Detections
from kabal_vision.layouts.columns import Columns
from kabal_vision.layouts.layout import Ground, Layout
from kabal_vision.piles.plane import Size, Spot
from kabal_vision.tracking.motion import Activity

# No hand leaves so many of the indices readable under it. That is the camera, or the light.
MOST_UNDER_HAND, MOST_IN_A_STILL, FEW_MARKS = 0.75, 0.4, 8
# In card widths: the part of a card that is tried, and how near the game a hand may hold a card.
ON_CARD = np.array([(x, y) for x in (-0.36, 0, 0.36) for y in (-0.55, -0.2, 0.2, 0.55)])
HAND_SPOT = 0.27
FEWEST_SPOTS = 3  # that touch. Fewer are a patch of the table.
CARRIED = 0.5  # a chance
AROUND_GAME, GRID, SAME_PLACE = 1.2, 0.4, 0.75


def at_rest(detections: Detections, activity: Activity, size: Size) -> tuple[Detections, Activity]:
    """Without the marks that move or are carried, and the activity, mirrored if the frame is."""

    most = MOST_IN_A_STILL if activity.is_still else MOST_UNDER_HAND

    def of_hands(mask: Array) -> Array:
        mask = mask[:, ::-1] if detections.is_mirrored else mask
        under = _within(mask, detections.indices["at"], size)
        is_no_hand = under.sum() > max(most * len(under), FEW_MARKS)
        return np.zeros_like(mask) if is_no_hand else mask

    moving = of_hands(activity.moving)
    hands = moving | of_hands(activity.hands)
    if not activity.is_still:
        stirred = activity.stirred[:, ::-1] if detections.is_mirrored else activity.stirred
        hands |= _marked_hands(detections, stirred.shape, size) & stirred
    indices, ends = (
        ~_within(moving, one["at"], size) & ~((one["carried"] > CARRIED) & hands.any())
        for one in (detections.indices, detections.ends)
    )
    resting = replace(
        detections,
        indices=detections.indices[indices],
        outputs=detections.outputs[indices],
        ends=detections.ends[ends],
    )
    return resting, replace(activity, moving=moving, hands=hands)


def _marked_hands(detections: Detections, shape: tuple[int, ...], size: Size) -> Array:
    """Where the finder sees one. It knows a hand that rests, or has the table's colour."""
    mask, scale = np.zeros(shape, np.uint8), shape[1] / size[0]
    reach = HAND_SPOT * scale * detections.basis.card_width if detections.basis else 0
    spots = detections.hands["at"] * scale
    touching = np.linalg.norm(spots[:, None] - spots, axis=2) < 2 * reach
    for x, y in spots[touching.sum(axis=1) >= FEWEST_SPOTS].round().astype(int).tolist():
        cv2.circle(mask, (x, y), round(reach), 1, cv2.FILLED)
    return mask.view(bool)


def without_held(layout: Layout, known: Ground, activity: Activity, size: Size) -> Layout:
    """Cards by a hand among the columns are held or half hidden, and are no new side pile."""
    ground, seen, columns = layout.ground, layout.observation, layout.ground.geometry
    if activity.is_still or not isinstance(columns, Columns):  # no photo is taken in mid-move
        return layout

    def is_held(spot: Spot) -> bool:
        x, y = spot
        if y < columns.line + columns.slant * x or any(
            math.dist(spot, at) < SAME_PLACE for at in known.sides.values()
        ):
            return False
        lane = np.mgrid[x : x + 1 : 1, columns.line : y + 1 : GRID].reshape(2, -1).T
        return bool(
            _within(activity.hands, ground.plane.to_picture(lane[:, None] + ON_CARD), size).any()
        )

    sides = {name: at for name, at in ground.sides.items() if not is_held(at)}
    if len(sides) == len(ground.sides):
        return layout
    spots = ground.plane.from_picture(
        np.array([named.face.middle for named in layout.cards]).reshape(-1, 2)
    )
    held = {
        named.card
        for named, (x, y) in zip(layout.cards, spots.tolist(), strict=True)
        if is_held((x, y))
    }
    foundations, cells, waste = (
        tuple(read for read in pile if read.card not in held)
        for pile in (seen.foundations, seen.cells, seen.waste)
    )
    seen = replace(seen, foundations=foundations, cells=cells, waste=waste)
    return replace(layout, observation=seen, ground=replace(ground, sides={**known.sides, **sides}))


def hidden_sites(layout: Layout, activity: Activity, size: Size) -> tuple[frozenset[Site], bool]:
    """The piles that a hand is at, and whether one is anywhere over the game."""
    if not activity.hands.any():
        return frozenset(), False
    plane, spots = layout.ground.plane, _card_spots(layout)
    points = np.array([spot for _, spot in spots])[:, None] + ON_CARD
    covered = _within(activity.hands, plane.to_picture(points), size)
    hidden = {site for (site, _), under in zip(spots, covered, strict=True) if under.any()}
    if activity.is_still:  # the light differs from photo to photo, and may pass for an arm
        middles = [named.face.middle for named in layout.cards if named.face.shows_both_ends]
        whole = plane.from_picture(np.reshape(middles, (-1, 2))).tolist()
        hidden -= {site for site, at in spots if any(math.dist(at, one) < GRID for one in whole)}
        return frozenset(hidden), bool(hidden)
    low, high = points.min(axis=(0, 1)) - AROUND_GAME, points.max(axis=(0, 1)) + AROUND_GAME
    game = np.mgrid[low[0] : high[0] : GRID, low[1] : high[1] : GRID].reshape(2, -1).T
    is_handled = bool(hidden or _within(activity.hands, plane.to_picture(game), size).any())
    return frozenset(hidden), is_handled


def _card_spots(layout: Layout) -> list[tuple[Site, Spot]]:
    """Where the middles of each pile's cards lie, or would."""
    ground, spots = layout.ground, list[tuple[Site, Spot]]()
    if isinstance(ground.geometry, Columns):
        for n, pile in enumerate(ground.geometry.piles):
            first = ground.geometry.place(n)
            last = pile.last if pile else first
            along = np.linspace(first, last, 2 + int(abs(last[1] - first[1]))).tolist()
            spots += [(n + 1, (x, y)) for x, y in along]
    else:
        spots += ground.geometry.spots.items()
    sites = {FOUNDATION: "foundations", CELL: "cells", STOCK: STOCK, WASTE: WASTE, REMOVED: REMOVED}
    for name, pixel in layout.places.items():
        site = name if name in sites else name[0]
        if sites.get(site) in ground.game.piles:
            x, y = ground.plane.from_picture(pixel).tolist()
            spots.append((site, (x, y)))
    return spots


def _within(mask: Array, pixels: Array, size: Size) -> Array:
    shape = np.array(mask.shape[::-1])
    cells = np.floor(pixels * shape / size).astype(int)
    inside = np.all((cells >= 0) & (cells < shape), axis=-1)
    cells = np.clip(cells, 0, shape - 1)
    within: Array = inside & mask[cells[..., 1], cells[..., 0]]
    return within
