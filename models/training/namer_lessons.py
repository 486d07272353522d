"""What the namer is shown, and how its answers are marked."""

from collections.abc import Iterator

import cv2
import numpy as np
from torch import Tensor
from torch.nn.functional import cross_entropy

from kabal_vision import finder, namer
from kabal_vision.marks import Kind
from kabal_vision.runtime import Net
from training.render.deck import JOKER
from training.render.paint import Array, Rng, log_uniform
from training.shards import Scenes

READABLE = 0.5  # the share of a rank sign that must show
SMALLEST_GLYPH = 5.0
MOST_PER_SCENE = 40
NO_ANSWER = -100  # what cross_entropy ignores
FOUND_SHARE = 0.2
MIRRORED_SHARE = 0.04
# Without the card's end, so that the index alone must do, as it must on a deck unlike ours.
INDEX_ALONE_SHARE = 0.3


def examples(scenes: Scenes, rng: Rng, finder_net: Net | None) -> Iterator[tuple[Array, Array]]:
    """Crops around the true indices. Given a finder, also crops as it really cuts them."""
    for image, labels in scenes.endlessly(rng):
        indices = labels[labels["kind"] == Kind.INDEX]
        readable = (indices["visible"] >= READABLE) & (indices["glyph"] > SMALLEST_GLYPH)
        if not readable.any():
            continue
        chosen = rng.permutation(indices[readable])[:MOST_PER_SCENE]
        decoys = _decoys(rng, labels, chosen)
        batches = [(_shaken(rng, chosen), _answers(chosen)), _unless_on_index(decoys, indices)]
        if finder_net and rng.random() < FOUND_SHARE:
            scale = log_uniform(rng, 62, 90) / float(np.median(labels["width"]))
            found = finder.find_marks(finder_net, image, scale)
            found = found[found["kind"] == Kind.INDEX]
            false_alarms = _unless_on_index(found, indices)
            batches[0] = _where_on_index(found, indices[readable])
            batches += [false_alarms] * 3
        for marks, answers in batches:
            for crop, answer in zip(namer.cut_indices(image, marks), answers, strict=True):
                yield _varied(rng, crop, *answer)


def _answers(labels: Array) -> Array:
    jokers = labels["face"] == JOKER
    ranks = np.where(jokers, namer.JOKER, labels["face"] % 13)
    return np.column_stack([ranks, np.where(jokers, NO_ANSWER, labels["face"] // 13)]).astype(
        np.int64
    )


def _turned(vectors: Array, angles: Array) -> Array:
    sideways = vectors[:, ::-1] * (-1, 1)
    turned: Array = vectors * np.cos(angles)[:, None] + sideways * np.sin(angles)[:, None]
    return turned


def _shaken(rng: Rng, marks: Array) -> Array:
    marks, count = marks.copy(), len(marks)
    slack = np.where(rng.random(count) < 0.2, 2.0, 1.0)
    marks["at"] += rng.normal(0, 0.06, (count, 2)) * (marks["glyph"] * slack)[:, None]
    marks["glyph"] *= np.exp(rng.normal(0, 0.085, count) * slack)
    marks["width"] *= np.exp(rng.normal(0, 0.07, count) * slack)
    marks["length"] *= np.exp(rng.normal(0, 0.07, count) * slack)
    turn = rng.normal(0, 0.07, count) * slack
    marks["up"] = _turned(marks["up"], turn)
    marks["across"] = _turned(marks["across"], turn + rng.normal(0, 0.06, count))
    marks["side"] = np.where(rng.random(count) < 0.12, rng.uniform(-1, 1, count), marks["side"])
    return marks


def _decoys(rng: Rng, labels: Array, indices: Array) -> Array:
    """Indices the wrong way up, the pips below them, corners of backs, and anything else."""
    askew, pips = (_shaken(rng, rng.choice(indices, 1 + len(indices) // 25)) for _ in range(2))
    turn = np.pi / 2 * rng.choice([1, 2, 2, 3], len(askew))
    askew["up"], askew["across"] = _turned(askew["up"], turn), _turned(askew["across"], turn)
    pips["at"] -= pips["up"] * pips["glyph"][:, None] * rng.uniform(0.8, 1.6, (len(pips), 1))
    strays = rng.choice(labels, 1 + len(indices) // 12)
    strays["at"] += rng.normal(0, 0.4, (len(strays), 2)) * strays["width"][:, None]
    strays["side"] = rng.uniform(-1, 1, len(strays))
    backs = rng.permutation(labels[labels["kind"] == Kind.BACK_END])[: 1 + len(indices) // 20]
    backs["side"] = rng.choice([-1, 1], len(backs))
    to_corner = -0.38 * backs["side"][:, None] * backs["across"] - 0.14 * backs["up"]
    backs["at"] += to_corner * backs["width"][:, None]
    return np.concatenate([askew, pips, strays, _shaken(rng, backs)])


def _distances(marks: Array, indices: Array) -> Array:
    """From each mark to each index, in glyph heights; endless where they point different ways."""
    apart = np.linalg.norm(marks["at"][:, None] - indices["at"], axis=2) / indices["glyph"]
    return np.where(marks["up"] @ indices["up"].T > 0.6, apart, np.inf)


def _unless_on_index(marks: Array, indices: Array) -> tuple[Array, Array]:
    marks = marks[_distances(marks, indices).min(axis=1) > 0.7]
    return marks, np.tile(np.array([namer.NO_INDEX, NO_ANSWER], np.int64), (len(marks), 1))


def _where_on_index(marks: Array, indices: Array) -> tuple[Array, Array]:
    distances = _distances(marks, indices)
    hits = distances.min(axis=1) < 0.4
    return marks[hits], _answers(indices[distances.argmin(axis=1)[hits]])


def _varied(rng: Rng, crop: Array, rank: int, suit: int) -> tuple[Array, Array]:
    """The crop, and its rank, its suit and whether it is mirrored."""
    crop = _recoloured(rng, crop)
    if rng.random() < INDEX_ALONE_SHARE:
        crop[namer.CROP :] = 128
    if suit == NO_ANSWER:
        return crop, np.array([rank, suit, NO_ANSWER])
    if rng.random() < MIRRORED_SHARE:
        crop[: namer.CROP] = crop[: namer.CROP, ::-1]
        return crop, np.array([NO_ANSWER, suit, 1])
    return crop, np.array([rank, suit, 0])


def _recoloured(rng: Rng, crop: Array) -> Array:
    """A scene is shown many times, so its colours must not give its cards away."""
    saturation = rng.uniform(0.7, 1.2)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    return cv2.transform(crop, mix * rng.uniform(0.85, 1.08, (3, 1)))


def loss(logits: Tensor, answers: Tensor) -> Tensor:
    rank = cross_entropy(logits[:, namer.RANKS], answers[:, 0], label_smoothing=0.005)
    suit = cross_entropy(logits[:, namer.SUITS], answers[:, 1], label_smoothing=0.002)
    return rank + suit + 0.5 * cross_entropy(logits[:, namer.MIRRORED], answers[:, 2])
