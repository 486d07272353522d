"""What the finder is shown of a scene, and what it should answer."""

from collections.abc import Iterator

import cv2
import numpy as np

from kabal_vision.cards import finder
from kabal_vision.cards.marks import Kind
from kabal_vision.frames.pixels import brightened, scaled
from training.render.paint import Array, Rng, log_uniform

TILE = 192
CELLS = TILE // finder.STRIDE
SCALES_PER_SCENE, TILES_PER_SCALE = 2, 3
PLAINLY_VISIBLE, HARDLY_VISIBLE = 0.6, 0.3  # between the two, neither answer is a mistake

# A target has the net's channels, then which heat counts, then how much each cell's pose counts.
COUNTS = slice(finder.CHANNELS, finder.CHANNELS + len(Kind))
POSE_WEIGHT, IS_INDEX = COUNTS.stop, COUNTS.stop + 1


def examples(rng: Rng, image: Array, labels: Array) -> Iterator[tuple[Array, Array]]:
    for _ in range(SCALES_PER_SCENE):
        # The first look at a frame meets cards of any size, the second only the usual one.
        width = log_uniform(rng, 58, 100) if rng.random() < 0.7 else log_uniform(rng, 28, 170)
        side = max(TILE, round(len(image) * min(width / np.median(labels["width"]), 2.2)))
        scale, marks = side / len(image), labels.copy()
        look = brightened(scaled(image, (side, side)))
        marks["at"] = (marks["at"] + 0.5) * scale - 0.5
        for name in ("glyph", "width", "length"):
            marks[name] *= scale
        for _ in range(TILES_PER_SCALE if side > 1.5 * TILE else 1):
            yield _tile(rng, look, marks)


def _tile(rng: Rng, image: Array, labels: Array) -> tuple[Array, Array]:
    # The edges of face-down cards are the hardest to learn.
    backs = labels[labels["kind"] == Kind.BACK_END]
    near = backs if len(backs) and rng.random() < 0.4 else labels
    near_a_card = near["at"][rng.integers(len(near))] - rng.uniform(0.15, 0.85, 2) * TILE
    corner = near_a_card if rng.random() < 0.8 else rng.uniform(-30, len(image) - TILE + 30, 2)
    left, top = np.clip(corner, 0, len(image) - TILE).astype(int)
    tile, labels = image[top : top + TILE, left : left + TILE], labels.copy()
    labels["at"] -= (left, top)
    for _ in range(rng.integers(4) * (rng.random() < 0.6)):
        tile = cv2.rotate(tile, cv2.ROTATE_90_CLOCKWISE)
        for name in ("at", "up", "across"):
            labels[name] = labels[name][:, ::-1] * (-1, 1)
        labels["at"] += (TILE - 1, 0)
    inside = np.all((labels["at"] > -0.5) & (labels["at"] < TILE - 0.6), axis=1)
    return tile, _target(labels[inside]).astype(np.float16)


def _target(labels: Array) -> Array:
    target = np.zeros((IS_INDEX + 1, CELLS, CELLS), np.float32)
    target[COUNTS] = 1
    for mark in labels[labels["visible"] > HARDLY_VISIBLE]:
        x, y = ((mark["at"] + 0.5) / finder.STRIDE).tolist()
        rows = slice(max(int(y) - 3, 0), min(int(y) + 4, CELLS))
        columns = slice(max(int(x) - 3, 0), min(int(x) + 4, CELLS))
        area = target[:, rows, columns]
        offset = np.array([x - 0.5, y - 0.5])[:, None, None] - np.mgrid[rows, columns][::-1]
        is_index = mark["kind"] == Kind.INDEX
        # An end is a line, so its middle is only roughly placed along it.
        sideways = 0.9 if is_index else max(1.0, 0.08 * mark["width"] / finder.STRIDE)
        along = offset[0] * mark["up"][0] + offset[1] * mark["up"][1]
        across = offset[0] * mark["up"][1] - offset[1] * mark["up"][0]
        bump = np.exp(-0.5 * ((along / 0.8) ** 2 + (across / sideways) ** 2))
        if mark["visible"] < PLAINLY_VISIBLE:
            area[COUNTS][mark["kind"]][bump > 0.1] = 0
            continue
        np.maximum(area[mark["kind"]], 0.99 * bump, out=area[mark["kind"]])
        target[mark["kind"], int(y), int(x)] = 1
        weight = bump * (bump > 0.25) * (1 if is_index else 0.3)
        mine = weight > area[POSE_WEIGHT]
        sizes = np.log([mark["glyph"], mark["width"], mark["length"]] / finder.USUAL_SIZES)
        pose = [*mark["up"], *mark["across"], *sizes, mark["side"] > 0, mark["uncovered"]]
        area[finder.OFFSET, mine] = offset[:, mine]
        area[finder.UP.start : finder.CHANNELS, mine] = np.array(pose)[:, None]
        area[POSE_WEIGHT, mine], area[IS_INDEX, mine] = weight[mine], is_index
    return target
