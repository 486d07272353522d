"""Resizes a picture and measures its light, quickly."""

from functools import reduce

import cv2
import numpy as np

from kabal_vision.arrays import Array

WHITE = 225
GREATEST_GAIN, NOISY_GAIN = 14.0, 3.0
NOISE = 10  # grey levels of a dark frame, summed over its colours, that are smoothed away
HALVED_BELOW = 2 / 3  # the scale at which plain interpolation begins to alias
WHOLE_FRAME = np.array([(0.0, 0.0), (1.0, 1.0)])  # two corners, as shares of its size


class Halves:
    """A frame and its halvings, made when first needed.

    Exact halving is many times faster than any other filter that shrinks without aliasing.
    """

    def __init__(self, frame: Array) -> None:
        self.frame, self._levels = frame, [frame]
        self.whole = np.array([(0, 0), frame.shape[1::-1]])

    def coarsest(self, scale: float) -> tuple[Array, int]:
        """The least detailed copy that can be resized to `scale`, and the size of its pixels."""
        level = 0
        while scale * 2**level <= HALVED_BELOW and min(self._levels[level].shape[:2]) >= 2:
            if (level := level + 1) == len(self._levels):
                height, width = (side // 2 for side in self._levels[-1].shape[:2])
                even = self._levels[-1][: 2 * height, : 2 * width]
                self._levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        return self._levels[level], 2**level

    def seen_through(self, view: Array, box: Array) -> tuple[Array, Array]:
        """The part in `box` as a homography shows it, and the way back to the frame's pixels."""
        outline, middle = outline_of(view, box), box.mean(axis=0)
        steps = projected(view, middle + np.eye(2)) - projected(view, middle)
        level, factor = self.coarsest(np.hypot(*steps.T).max())
        size = np.maximum(np.round(outline[1] - outline[0]), 1).astype(int)
        if view[0, 1] or view[1, 0] or view[2, :2].any():
            back = np.linalg.inv(view) @ placing(1, outline[0])
            within = np.linalg.inv(placing(factor, (factor - 1) / 2)) @ back
            flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
            return cv2.warpPerspective(level, within, size.tolist(), None, flags, border), back
        # Resizing is several times faster than warping.
        corner = np.minimum(box[0] // factor, np.array(level.shape[1::-1]) - 1)
        right, bottom = np.maximum(box[1] // factor, corner + 1)
        part = level[corner[1] : bottom, corner[0] : right]
        step = factor * np.array(part.shape[1::-1]) / size
        return cv2.resize(part, size.tolist()), placing(step, factor * corner + (step - 1) / 2)

    def widened(self, box: Array, margin: float) -> Array:
        """In whole pixels, within the frame, and never empty."""
        corner = np.clip(box[0] - margin, 0, self.whole[1] - 1).astype(int)
        return np.array([corner, np.clip(box[1] + margin, corner + 1, self.whole[1])], int)

    def part(self, box: Array) -> Array:
        return self.frame[box[0, 1] : box[1, 1], box[0, 0] : box[1, 0]]


def placing(scale: Array | float, shift: Array | float = 0) -> Array:
    """The homography that scales and then shifts."""
    matrix = np.eye(3)
    matrix[:2, :2] *= scale
    matrix[:2, 2] = shift
    return matrix


def projected(matrix: Array, points: Array) -> Array:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    flat: Array = mapped[..., :2] / np.maximum(mapped[..., 2:], 1e-3)
    return flat


def outline_of(view: Array, box: Array) -> Array:
    """Two corners of the box that holds all of `box` in that view."""
    corners = projected(view, np.array([(x, y) for x in box[:, 0] for y in box[:, 1]]))
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def scaled(image: Array, size: tuple[int, int]) -> Array:
    return cv2.resize(Halves(image).coarsest(size[0] / image.shape[1])[0], size)


def sampled(image: Array, longest: int) -> Array:
    """Evenly spaced pixels, no more than that along either side. Slicing is much slower."""
    step = -(-max(image.shape[:2]) // longest)
    size = [-(-side // step) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_NEAREST)


def brightness(image: Array) -> float:
    """How bright the brightest things are, glints aside. Where there are cards, that is paper."""
    return level_of(reduce(cv2.max, cv2.split(sampled(image, 100))), 0.99)


def level_of(grey: Array, share: float) -> int:
    """The level that this share of the pixels stay within. Counting is faster than sorting."""
    counts = cv2.calcHist([grey], [0], None, [256], [0, 256])
    return int(np.searchsorted(counts.cumsum(dtype=float), share * grey.size))


def gain_for(image: Array) -> float:
    """What brings its paper up to white."""
    return float(np.clip(WHITE / max(brightness(image), 1), 1, GREATEST_GAIN))


def lightened(frame: Array) -> Array:
    """A dark frame brought up to white, without the noise that would come up with it."""
    if (gain := gain_for(frame)) < NOISY_GAIN:
        return frame
    return cv2.bilateralFilter(cv2.convertScaleAbs(frame, alpha=gain), 5, NOISE * gain, 1.5)
