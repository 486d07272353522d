"""What the namer is shown of a scene, and what it should answer."""

import numpy as np

from kabal_vision.cards import finder, namer
from kabal_vision.cards.marks import MARK, MarkKind
from kabal_vision.cards.runtime import OnnxNet
from kabal_vision.frames.pixels import Halves, gain_for, placing
from training.vision.render.deck import JOKER
from training.vision.render.lettering import rank_texts
from training.vision.render.paint import Array, Rng, log_uniform
from training.vision.render.styles import Style
from training.vision.render.training_scenes import Labelled

READABLE, UNREADABLE = 0.5, 0.35  # of a rank sign showing; between the two, any answer will do
SMALLEST_GLYPH = 4.5
PLAIN_GLYPH = 12  # smaller ones are shown less often, as there is less to learn from them
MOST_PER_SCENE = 56
NO_ANSWER = -100  # what cross_entropy ignores
NO_FACE = JOKER + 1
FOUND_SHARE = 0.35
MIRRORED_SHARE = 0.04
# An answer has the classes of the net's three heads, then what says which crops show equal signs.
SIGN, SUIT_AND_INK, WAY_ROUND, RANK, SUIT, SCENE = range(6)


def examples(rng: Rng, scene: Labelled, finder_net: OnnxNet | None) -> tuple[Array, Array] | None:
    """Crops around the true indices. Given a finder, also crops as it really cuts them."""
    image, labels, _, style = scene
    halves, indices = Halves(image), labels[labels["kind"] == MarkKind.INDEX]
    indices, slivers = (indices[(indices["visible"] > UNREADABLE) == is_so] for is_so in (1, 0))
    readable = indices[(indices["visible"] >= READABLE) & (indices["glyph"] > SMALLEST_GLYPH)]
    sizes = np.minimum(readable["glyph"], readable["width"] / 6)  # in a steep view, either shrinks
    is_shown = rng.random(len(readable)) < sizes / PLAIN_GLYPH
    if not len(chosen := rng.permutation(readable[is_shown])[:MOST_PER_SCENE]):
        return None
    decoys = np.concatenate([_decoys(rng, labels, chosen), rng.permutation(slivers)[:2]])
    batches = [_with_faces(_shaken(rng, chosen), chosen["face"]), _unless_on_index(decoys, indices)]
    if finder_net and rng.random() < FOUND_SHARE:
        scale = log_uniform(rng, 56, 86) / float(np.median(labels["width"]))
        found = finder.find_marks(finder_net, halves, halves.whole, placing(scale), gain_for(image))
        found = found[found["kind"] == MarkKind.INDEX]
        batches[0] = _where_on_index(found, readable)
        batches += [_unless_on_index(found, indices)] * 3
    marks, faces = (np.concatenate(part) for part in zip(*batches, strict=True))
    answers = _answers(style)[faces]
    answers[:, SCENE] = rng.integers(2**62)
    crops = namer.cut_indices(halves, marks)
    mirrored = (faces < JOKER) & (rng.random(len(faces)) < MIRRORED_SHARE)
    crops[mirrored, : namer.CROP] = crops[mirrored, : namer.CROP, ::-1]
    answers[mirrored, WAY_ROUND] = 1
    answers[mirrored, SIGN] = answers[mirrored, RANK] = NO_ANSWER
    order = rng.permutation(len(crops))
    return crops[order], answers[order]


def _answers(style: Style) -> Array:
    """A row for each face, and a last one for what is no index."""
    answers = np.full((NO_FACE + 1, SCENE + 1), NO_ANSWER, np.int64)
    for rank, text in enumerate(rank_texts(style.letters)):
        other = namer.OTHER_ON_COURT if rank >= 10 else namer.OTHER_SIGN
        sign = namer.SIGNS.index(text) if text in namer.SIGNS else other
        for suit, ink in enumerate(style.inks):
            shape = namer.OTHER_SHAPE if style.has_strange_suits else suit
            suit_and_ink = shape * len(namer.INKS) + namer.INKS.index(ink)
            answers[13 * suit + rank, :SCENE] = sign, suit_and_ink, 0, rank, suit
    answers[[JOKER, NO_FACE], SIGN] = namer.JOKER, namer.NO_INDEX
    return answers


def _with_faces(marks: Array, faces: Array) -> tuple[Array, Array]:
    return marks[list(MARK.names or ())].astype(MARK), faces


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
    marks["inset"] += rng.normal(0, 0.015, (count, 2)) * slack[:, None]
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
    backs = rng.permutation(labels[labels["kind"] == MarkKind.BACK_END])[: 1 + len(indices) // 20]
    backs["side"] = rng.choice([-1, 1], len(backs))
    to_corner = -0.38 * backs["side"][:, None] * backs["across"] - 0.14 * backs["up"]
    backs["at"] += to_corner * backs["width"][:, None]
    return np.concatenate([askew, pips, strays, _shaken(rng, backs)])


def distances(marks: Array, indices: Array) -> Array:
    """From each mark to each index, in glyph heights; endless where they point different ways."""
    apart = np.linalg.norm(marks["at"][:, None] - indices["at"], axis=2) / indices["glyph"]
    return np.where(marks["up"] @ indices["up"].T > 0.6, apart, np.inf)


def _unless_on_index(marks: Array, indices: Array) -> tuple[Array, Array]:
    marks = marks[distances(marks, indices).min(axis=1, initial=np.inf) > 0.7]
    return _with_faces(marks, np.full(len(marks), NO_FACE))


def _where_on_index(marks: Array, indices: Array) -> tuple[Array, Array]:
    apart = distances(marks, indices)
    hits = apart.min(axis=1) < 0.4
    return _with_faces(marks[hits], indices["face"][apart.argmin(axis=1)[hits]])
