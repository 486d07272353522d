"""Resizes a picture and measures its light, quickly."""

import cv2
import numpy as np

from kabal_vision.arrays import Array

WHITE = 225
GREATEST_GAIN = 5.0
WHOLE_FRAME = np.array([(0.0, 0.0), (1.0, 1.0)])  # two corners, as shares of its size


def scaled(image: Array, size: tuple[int, int]) -> Array:
    """Resize without aliasing. Exact halving is many times faster than any other area filter."""
    if image.shape[1] >= 1.5 * size[0] and min(image.shape[:2]) >= 2:
        return scaled(halved(image), size)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def halved(image: Array) -> Array:
    height, width = image.shape[0] // 2, image.shape[1] // 2
    even = image[: 2 * height, : 2 * width]
    return cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)


def brightness(image: Array) -> float:
    """How bright the brightest things are, glints aside. Where there are cards, that is paper."""
    step = max(1, max(image.shape) // 100)
    blue, green, red = cv2.split(image[::step, ::step])
    return level_of(np.maximum(np.maximum(blue, green), red), 0.99)


def level_of(grey: Array, share: float) -> int:
    """The level that this share of the pixels stay within. Counting is faster than sorting."""
    counts = cv2.calcHist([grey], [0], None, [256], [0, 256])
    return int(np.searchsorted(counts.cumsum(dtype=float), share * grey.size))


def brightened(image: Array) -> Array:
    gain = np.clip(WHITE / max(brightness(image), 1), 1, GREATEST_GAIN)
    return cv2.convertScaleAbs(image, alpha=float(gain)) if gain > 1 else image
