"""Finds the parts of a frame that differ from an earlier one. Both have one channel."""

import cv2
import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.frames.pixels import brightness, level_of, sampled

LEAST_CHANGE = 0.13  # of the paper's brightness
ABOVE_NOISE = 5.0  # times the usual difference
MOST_NOISE = 2.0  # times the least change
SAMPLES = 60  # along the longer side
GRID = 4  # pixels to a cell, in which changes are gathered


def changed_boxes(before: Array, after: Array, reach: float) -> tuple[list[Array], Array]:
    """Two corners of each changed part, `reach` pixels wider all round, and `before` with those
    parts renewed. The rest stays as it was read, so that a slow change adds up until it counts."""
    ratios = (sampled(before, SAMPLES) + 1.0) / (sampled(after, SAMPLES) + 1.0)
    after = cv2.convertScaleAbs(after, alpha=float(np.median(ratios)))
    difference = cv2.blur(cv2.absdiff(before, after), (2, 2))
    least, usual = LEAST_CHANGE * brightness(before), level_of(sampled(difference, SAMPLES), 0.5)
    # If most of the picture differs that much, it is another scene, and no noise.
    least = max(least, ABOVE_NOISE * usual) if ABOVE_NOISE * usual < MOST_NOISE * least else least
    changed = cv2.dilate((difference > least).view(np.uint8), np.ones((GRID, GRID)))
    cells = cv2.dilate(changed[::GRID, ::GRID], np.ones((2 * round(reach / GRID) + 1,) * 2))
    boxes, renewed = [], before.copy()
    for outline in cv2.findContours(cells, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = (GRID * value for value in cv2.boundingRect(outline))
        renewed[y : y + height, x : x + width] = after[y : y + height, x : x + width]
        boxes.append(np.array([(x, y), (x + width, y + height)]))
    return boxes, renewed
