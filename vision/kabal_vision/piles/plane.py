"""The table seen from straight above, worked out from the shapes of the cards on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kabal_vision.arrays import Array

USUAL_LENGTH = 1.48  # of a card, in card widths
STEPS, SETTLED = 6, 0.001
# How firmly each term is held at zero: scale, stretch, shear, the two of perspective, card length.
STIFFNESS = np.array([0, 0.02, 0.02, 1.5, 1.5, 3.0])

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

    @property
    def tilt(self) -> float:
        """In degrees from straight down, by how much shorter the table looks one way."""
        sides = self.to_picture(0.01 * np.eye(2)) - self.to_picture(np.zeros(2))
        longer, shorter = np.linalg.svd(sides, compute_uv=False)
        return float(np.degrees(np.arccos(shorter / longer)))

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

    def view(terms: Array) -> Array:
        scale, stretch, shear, lean_x, lean_y, _ = terms
        x, y = np.exp(scale + stretch), np.exp(scale - stretch)
        return np.array([[x, shear, 0], [shear, y, 0], [lean_x, lean_y, 1]])

    points = np.stack([at, at + along / 100, at + across / 100])

    def flattened(terms: Array) -> Array:
        """The cards' lengths and widths, as complex numbers."""
        flat = _mapped(view(terms), points).view(complex)[..., 0]
        sides: Array = 100 * (flat[1:] - flat[0])
        return sides

    def misfit(terms: Array) -> Array:
        sides = flattened(terms)
        length, breadth = abs(sides)
        skew = (sides[0] * sides[1].conj()).real / (length * breadth)
        errors = np.concatenate([np.log(length / USUAL_LENGTH) - terms[5], np.log(breadth), skew])
        return np.concatenate([0.15 * np.arcsinh(errors / 0.15), STIFFNESS * terms])

    terms = np.zeros(len(STIFFNESS))
    for _ in range(STEPS):
        now = misfit(terms)
        slopes = np.column_stack(
            [(misfit(terms + 1e-5 * d) - now) / 1e-5 for d in np.eye(len(terms))]
        )
        step = np.clip(np.linalg.lstsq(slopes, now, rcond=None)[0], -0.2, 0.2)
        terms -= step
        if abs(step).max() < SETTLED:
            break

    # Doubled, the angles of cards that lie either way up agree.
    doubled = np.exp(2j * (np.pi / 2 - np.angle(flattened(terms)[0])))
    usual = doubled.sum()
    usual = doubled[np.real(doubled * np.conj(usual)) >= 0.5 * abs(usual)].sum() or usual
    cos, sin = np.cos(np.angle(usual) / 2), np.sin(np.angle(usual) / 2)
    upright = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    into_widths = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, width]]) / width
    return Plane(upright @ view(terms) @ into_widths, USUAL_LENGTH * float(np.exp(terms[5])))
