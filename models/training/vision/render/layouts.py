"""Where cards lie, in card widths, in the order in which they were put down."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from training.vision.render.deck import BACK, JOKER
from training.vision.render.paint import Rng, log_uniform, pick


@dataclass(frozen=True)
class Placement:
    face: int
    x: float
    y: float
    angle: float = 0.0  # radians, clockwise


@dataclass(frozen=True)
class Habits:
    """How one player lays out a game."""

    pitch: float = 1.25
    down_step: float = 0.2
    up_step: float = 0.42
    untidiness: float = 0.015
    row_offset: float = -1.9  # from the columns' first cards to the stock; positive is below them
    stock_on_left: bool = True
    waste_fan: float = 0.0
    row_step: float = 0.7  # of a pyramid
    heaps_face_up: bool = False  # the cards removed from it
    holds_stock: bool = False  # out of view


def _pile(
    rng: Rng, faces: Sequence[int], x: float, y: float, untidiness: float, fan: float = 0
) -> list[Placement]:
    slips = rng.normal(0, untidiness, (len(faces), 3))
    return [
        Placement(face, x + n * fan + dx, y + dy, turn)
        for n, (face, (dx, dy, turn)) in enumerate(zip(faces, slips, strict=True))
    ]


def klondike(
    rng: Rng,
    habits: Habits,
    columns: Sequence[Sequence[int]],
    foundations: Sequence[int],
    waste: Sequence[int],
    stock: int,
) -> list[Placement]:
    placements = []
    for n, column in enumerate(columns):
        x, y = n * habits.pitch, rng.normal(0, 2 * habits.untidiness)
        for face in column:
            placements += _pile(rng, [face], x, y, habits.untidiness)
            step = habits.down_step if face == BACK else habits.up_step
            y += step * (1 + np.clip(rng.normal(0, 6 * habits.untidiness), -0.35, 0.35))
            x += rng.normal(0, habits.untidiness / 2)
    places = [habits.pitch * (n if habits.stock_on_left else 6 - n) for n in range(7)]
    y, slip = habits.row_offset, habits.untidiness
    placements += _pile(rng, [BACK] * min(stock, 4), places[0], y, slip)
    fan_start = places[1] - (0 if habits.stock_on_left else 2 * habits.waste_fan)
    placements += _pile(rng, waste[-3:], fan_start, y, slip, habits.waste_fan)
    for x, face in zip(places[3:], foundations, strict=False):
        placements += _pile(rng, [face - 1, face] if face % 13 else [face], x, y, slip / 2)
    return placements


def pyramid(
    rng: Rng,
    habits: Habits,
    rows: Sequence[Sequence[int | None]],
    removed: Sequence[int],
    waste: Sequence[int],
    stock: int,
) -> list[Placement]:
    pitch, slip, placements = min(habits.pitch, 1.2), habits.untidiness, []
    for row, faces in enumerate(rows):
        for n, face in enumerate(faces):
            card = _pile(rng, [face or 0], (n - row / 2) * pitch, row * habits.row_step, slip)
            placements += card * (face is not None)
    side = -1 if habits.stock_on_left else 1
    placements += _pile(rng, [BACK] * 4, 3.8 * side, 0, slip)[:stock]
    placements += _pile(rng, waste[-3:], 2.55 * side, 0, slip)
    heap = removed[-4:] if habits.heaps_face_up else []
    return placements + _pile(rng, heap, -3.3 * side, 0.1, 0.12)


def peaks(
    rng: Rng,
    habits: Habits,
    cards: Sequence[tuple[float, int, int]],
    waste: Sequence[int],
    stock: int,
) -> list[Placement]:
    """Each card is its distance from the middle, its row and its face. The stock lies in front."""
    pitch, slip, placements = min(habits.pitch, 1.2), habits.untidiness, []
    for across, row, face in cards:
        placements += _pile(rng, [face], across * pitch, row * habits.row_step, slip)
    side, y = -0.7 if habits.stock_on_left else 0.7, 3 * habits.row_step - habits.row_offset
    placements += _pile(rng, [BACK] * min(stock, 4), side, y, slip)
    return placements + _pile(rng, waste[-3:], -side, y, slip)


def spread(rng: Rng, habits: Habits, faces: Sequence[int], x: float, y: float) -> list[Placement]:
    rows = [faces[start : start + 13] for start in range(0, len(faces), 13)]
    piles = (
        _pile(rng, row, x, y + 1.85 * n, habits.untidiness, habits.up_step)
        for n, row in enumerate(rows)
    )
    return [placed for pile in piles for placed in pile]


def _any_klondike(rng: Rng, cards: Iterator[int]) -> list[Placement]:
    habits = Habits(
        pitch=rng.uniform(1.02, 1.5),
        down_step=0.012 if rng.random() < 0.1 else log_uniform(rng, 0.1, 0.55),
        up_step=rng.uniform(0.22, 0.6),
        untidiness=log_uniform(rng, 0.006, 0.08),
        row_offset=-rng.uniform(1.65, 2.1),
        stock_on_left=rng.random() < 0.7,
        waste_fan=pick(rng, [0, rng.uniform(0.18, 0.45)]),
    )
    longest = pick(rng, [2, 5, 7, 9])
    columns = [
        [BACK] * int(rng.integers(n + 2)) + list(islice(cards, int(rng.integers(longest))))
        for n in range(7)
    ]
    columns = [c + [next(cards)] * (rng.random() < 0.85) for c in columns]
    return klondike(rng, habits, columns, list(islice(cards, 4)), list(islice(cards, 3)), 4)


def _long_columns(rng: Rng, cards: Iterator[int]) -> list[Placement]:
    """As in FreeCell and Spider: close together, and squeezed where they are buried."""
    pitch, slip = rng.uniform(1.03, 1.3), log_uniform(rng, 0.005, 0.04)
    down_step, up_step = log_uniform(rng, 0.08, 0.24), rng.uniform(0.19, 0.5)
    most_down, placements = pick(rng, [1, 6, 6]), []
    for n in range(7):
        down, up = int(rng.integers(most_down)), int(rng.integers(1, 12))
        squeezed = int(rng.integers(up)) if rng.random() < 0.3 else 0
        steps = (
            [down_step] * down + [rng.uniform(0.08, 0.28)] * squeezed + [up_step] * (up - squeezed)
        )
        y = rng.normal(0, 0.04)
        for face, step in zip([BACK] * down + list(islice(cards, up)), steps, strict=True):
            placements += _pile(rng, [face], n * pitch, y, slip)
            y += step * rng.uniform(0.85, 1.15)
    return placements


def _fresh_deal(rng: Rng, cards: Iterator[int]) -> list[Placement]:
    """Mostly face-down cards, whose edges are the hardest thing to see."""
    step, slip = log_uniform(rng, 0.09, 0.45), log_uniform(rng, 0.006, 0.05)
    habits = Habits(pitch=rng.uniform(1.05, 1.4), down_step=step, untidiness=slip)
    columns = [[BACK] * int(rng.integers(1, 7)) + [next(cards)] for _ in range(7)]
    return klondike(rng, habits, columns, [], [next(cards)], 4)


def _pyramid(rng: Rng, cards: Iterator[int]) -> list[Placement]:
    pitch, step, slip = rng.uniform(1.03, 1.3), rng.uniform(0.42, 1), log_uniform(rng, 0.01, 0.06)
    placements = _pile(rng, [BACK] * 3, -3.4, 0, slip) + _pile(rng, [next(cards)], -2.2, 0, slip)
    for row in range(7):
        for n in range(row + 1):
            if row < 5 or rng.random() < 0.8:
                placements += _pile(rng, [next(cards)], (n - row / 2) * pitch, row * step, slip)
    return placements


def _spread(rng: Rng, cards: Iterator[int]) -> list[Placement]:
    """Tight or wide, either way round, in rows that may overlap."""
    step = log_uniform(rng, 0.16, 0.7) * pick(rng, [1, 1, 1, -1])
    pitch, slip = rng.uniform(1.1, 1.9), log_uniform(rng, 0.008, 0.05)
    rows = [list(islice(cards, 13)) for _ in range(4)]
    return [p for n, row in enumerate(rows) for p in _pile(rng, row, 0, n * pitch, slip, step)]


def _apart(rng: Rng, cards: Iterator[int]) -> list[Placement]:
    """Rows of cards that touch at most."""
    pitch, step, slip = rng.uniform(1, 1.3), rng.uniform(1.5, 1.85), log_uniform(rng, 0.006, 0.05)
    backs = pick(rng, [0, 0.7])
    faces = (BACK if rng.random() < backs else face for face in cards)
    piles = (_pile(rng, [next(faces)], x * pitch, y * step, slip) for x, y in np.ndindex(6, 4))
    return [placed for pile in piles for placed in pile]


def _peaks(rng: Rng, cards: Iterator[int]) -> list[Placement]:
    """As in TriPeaks: rows of backs, each card half over two of the row before."""
    pitch, step, slip = rng.uniform(1.02, 1.3), rng.uniform(0.4, 0.9), log_uniform(rng, 0.008, 0.05)
    placements = []
    for row, n in np.ndindex(4, 7):
        if rng.random() < 0.55 + 0.12 * row:
            face = BACK if row < 3 and rng.random() < 0.8 else next(cards)
            placements += _pile(rng, [face], (n - row / 2) * pitch, row * step, slip)
    fan = pick(rng, [0, rng.uniform(0.1, 0.3)])
    return placements + _pile(rng, [BACK] * 5, 1, 3 * step + 1.8, slip, fan)


def _hands(rng: Rng, cards: Iterator[int]) -> list[Placement]:
    placements = []
    for x, y in ((0, 0), (3, 0), (0, 2.7), (3, 2.7)):
        radius, angle = log_uniform(rng, 0.4, 3), rng.uniform(0, 2 * np.pi)
        step = rng.uniform(0.16, 0.3) / (radius + 0.7)
        pivot_x, pivot_y = x - radius * np.sin(angle), y + radius * np.cos(angle)
        for n, face in enumerate(islice(cards, int(rng.integers(6, 14)))):
            turn = angle + (n - 5 + rng.normal(0, 0.15)) * step
            at = pivot_x + radius * np.sin(turn), pivot_y - radius * np.cos(turn)
            placements.append(Placement(face, *at, turn))
    return placements


def _heaps(rng: Rng, cards: Iterator[int]) -> list[Placement]:
    """A grid of single cards, squared piles and untidy heaps."""
    placements, pitch = [], rng.uniform(1.1, 1.7)
    lean = rng.normal(0, 0.012, 2)
    for x, y in np.ndindex(5, 3):
        count = int(rng.integers(1, 5))
        faces = [BACK] * count if rng.random() < 0.25 else list(islice(cards, count))
        slip = log_uniform(rng, 0.006, 0.25)
        if rng.random() < 0.3:  # a thick pile, seen a little from the side
            faces, slip = [pick(rng, [BACK, faces[0]])] * 3 + faces, 0.005
        for n, p in enumerate(_pile(rng, faces, x * pitch, y * (pitch + 0.5), slip)):
            placements.append(Placement(p.face, p.x + n * lean[0], p.y + n * lean[1], 2 * p.angle))
    return placements


_KINDS: list[Callable[[Rng, Iterator[int]], list[Placement]]] = [
    *[_any_klondike] * 7,
    *[_long_columns, _fresh_deal] * 4,
    *[_heaps, _spread] * 3,
    *[_pyramid] * 2,
    _apart,
    _peaks,
    _hands,
]


def shuffled_faces(rng: Rng, jokers: int) -> list[int]:
    """In no order, so that a net cannot guess a card from its neighbour."""
    faces: list[int] = rng.permutation([*range(JOKER), *[JOKER] * jokers]).tolist()
    return faces


def any_layout(rng: Rng) -> list[Placement]:
    return pick(rng, _KINDS)(rng, cycle(shuffled_faces(rng, jokers=2)))
