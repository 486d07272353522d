"""What the namer is shown of a scene, and what it should answer."""

from collections.abc import Iterator

import numpy as np

from kabal_vision.cards import finder, namer
from kabal_vision.cards.marks import Kind
from kabal_vision.cards.runtime import Net
from training.render.deck import JOKER
from training.render.paint import Array, Rng, log_uniform

READABLE, UNREADABLE = 0.5, 0.35  # of a rank sign showing; between the two, any answer will do
SMALLEST_GLYPH = 5.0
MOST_PER_SCENE = 40
NO_ANSWER = -100  # what cross_entropy ignores
FOUND_SHARE = 0.25
MIRRORED_SHARE = 0.04


def examples(
    rng: Rng, image: Array, labels: Array, finder_net: Net | None
) -> Iterator[tuple[Array, Array]]:
    """Crops around the true indices. Given a finder, also crops as it really cuts them."""
    indices = labels[labels["kind"] == Kind.INDEX]
    indices, slivers = (indices[(indices["visible"] > UNREADABLE) == is_so] for is_so in (1, 0))
    readable = indices[(indices["visible"] >= READABLE) & (indices["glyph"] > SMALLEST_GLYPH)]
    if not len(readable):
        return
    chosen = rng.permutation(readable)[:MOST_PER_SCENE]
    decoys = np.concatenate([_decoys(rng, labels, chosen), rng.permutation(slivers)[:2]])
    batches = [(_shaken(rng, chosen), _answers(chosen)), _unless_on_index(decoys, indices)]
    if finder_net and rng.random() < FOUND_SHARE:
        scale = log_uniform(rng, 62, 90) / float(np.median(labels["width"]))
        found = finder.find_marks(finder_net, image, scale)
        found = found[found["kind"] == Kind.INDEX]
        batches[0] = _where_on_index(found, readable)
        batches += [_unless_on_index(found, indices)] * 3
    for marks, answers in batches:
        for crop, answer in zip(namer.cut_indices(image, marks), answers, strict=True):
            yield _maybe_mirrored(rng, crop, *answer)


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


def _maybe_mirrored(rng: Rng, crop: Array, rank: int, suit: int) -> tuple[Array, Array]:
    """The crop, and its rank, its suit and whether it is mirrored."""
    if suit == NO_ANSWER:
        return crop, np.array([rank, suit, NO_ANSWER])
    if rng.random() < MIRRORED_SHARE:
        crop[: namer.CROP] = crop[: namer.CROP, ::-1]
        return crop, np.array([NO_ANSWER, suit, 1])
    return crop, np.array([rank, suit, 0])
