"""The table seen from straight above, worked out from the shapes of the cards on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kabal_vision.arrays import Array

USUAL_LENGTH = 1.48  # of a card, in card widths
PARALLEL = 2.0  # the weight of a card's direction, against that of its shape
STEPS, SETTLED = 6, 0.003
# How firmly each term is held at zero: scale, stretch, shear, the two of perspective, card length.
STIFFNESS = np.array([0.001, 0.02, 0.02, 1.5, 1.5, 3.0])

Size = tuple[int, int]  # of a frame, in pixels
Spot = tuple[float, float]  # on the plane


@dataclass(frozen=True)
class Plane:
    """Its unit is a card's width, and its y axis runs along most cards' length."""

    matrix: Array
    card_length: float

    def from_picture(self, pixels: Array) -> Array:
        return _mapped(self.matrix, pixels)

    def to_picture(self, points: Array) -> Array:
        return _mapped(self._inverse, points)

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.matrix)

    @cached_property
    def facing(self) -> float:
        """0 when the picture's top is the far side of the table, and 1 when its bottom is."""
        away = self.direction(self.to_picture(np.zeros(2)), np.array([0.0, -1.0]))
        return float(1 + away[1] ** 3) / 2  # cubed, as a view from the side says little

    def tilt(self, pixels: Array) -> float:
        """How flatly the worst of those places is seen, in degrees from straight down."""
        sides = self.from_picture(pixels[:, None] + np.eye(2)) - self.from_picture(pixels)[:, None]
        longer, shorter = np.linalg.svd(sides, compute_uv=False).T
        return float(np.degrees(np.arccos(min(shorter / longer))))

    def from_player(self) -> "Plane":
        """The way round that has the player nearer the bottom of the picture."""
        return self if self.facing <= 0.5 else self.turned_round()

    def direction(self, at: Array, vector: Array) -> Array:
        """The way that each vector, drawn from `at` in the picture, points on the table."""
        return _unit(self.from_picture(at + _unit(vector)) - self.from_picture(at))

    def shows(self, spots: list[Spot], size: Size) -> bool:
        """Whether all of them are in a frame of that size."""
        pixels = self.to_picture(np.array(spots)).tolist()
        return all(0 <= x <= size[0] and 0 <= y <= size[1] for x, y in pixels)

    def centre(self, size: Size) -> Array:
        return self.from_picture(np.divide(size, 2))

    def turned_round(self) -> "Plane":
        return Plane(np.diag([-1, -1, 1]) @ self.matrix, self.card_length)


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.hypot(vectors[..., :1], vectors[..., 1:])
    return unit


def _mapped(matrix: Array, points: Array) -> Array:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    flat: Array = mapped[..., :2] / np.maximum(mapped[..., 2:], 1e-3)
    return flat


def fit_plane(marks: Array) -> Plane:
    """Find the view in which the cards of `marks` are all rectangles of one size."""
    width, origin = float(np.median(marks["width"])), marks["at"].mean(axis=0)
    at = ((marks["at"] - origin) / width).astype(np.float64)
    along = marks["up"] * marks["length"][:, None] / width
    across = marks["across"] * marks["width"][:, None] / width

    points = np.stack([at, at + along / 100, at + across / 100])
    x, y = points[..., 0], points[..., 1]

    def flattened(terms: Array) -> Array:
        """For each row of terms, the cards' lengths and widths as complex numbers."""
        scale, stretch, shear, lean_x, lean_y, _ = terms.T[..., None, None]
        flat = (np.exp(scale + stretch) + 1j * shear) * x + (
            shear + 1j * np.exp(scale - stretch)
        ) * y
        flat /= np.maximum(lean_x * x + lean_y * y + 1, 1e-3)
        sides: Array = 100 * (flat[:, 1:] - flat[:, :1])
        return sides

    terms, nudges = np.zeros(len(STIFFNESS)), 1e-5 * np.eye(len(STIFFNESS) + 1, len(STIFFNESS), -1)
    for _ in range(STEPS):
        sides = flattened(tried := terms + nudges)
        length, breadth = abs(sides).swapaxes(0, 1)
        skew = (sides[:, 0] * sides[:, 1].conj()).real / (length * breadth)
        # Most cards lie parallel. Doubled, the angles of those that lie either way up agree.
        doubled = (sides[:, 0] / length) ** 2
        turn = PARALLEL * np.angle(doubled * doubled.sum(axis=1, keepdims=True).conj()) / 2
        sizes = np.log(length / USUAL_LENGTH) - tried[:, 5:], np.log(breadth)
        errors = np.hstack([*sizes, skew, turn])
        misfits = np.hstack([0.15 * np.arcsinh(errors / 0.15), STIFFNESS * tried])
        slopes = (misfits[1:] - misfits[0]) / 1e-5
        step = np.clip(np.linalg.solve(slopes @ slopes.T, slopes @ misfits[0]), -0.2, 0.2)
        terms -= step
        if abs(step).max() < SETTLED:
            break

    doubled = np.exp(2j * (np.pi / 2 - np.angle(sides[0, 0])))
    usual = doubled.sum()
    usual = doubled[np.real(doubled * np.conj(usual)) >= 0.5 * abs(usual)].sum() or usual
    cos, sin = np.cos(np.angle(usual) / 2), np.sin(np.angle(usual) / 2)
    upright = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    into_widths = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, width]]) / width
    scale, stretch, shear, *lean, longer = terms.tolist()
    view = [[np.exp(scale + stretch), shear, 0], [shear, np.exp(scale - stretch), 0], [*lean, 1]]
    return Plane(upright @ view @ into_widths, USUAL_LENGTH * float(np.exp(longer)))
