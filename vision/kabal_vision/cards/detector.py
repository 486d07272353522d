"""Runs the nets over a frame, or over the parts of it that have changed."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

import kabal_models
from kabal_vision.arrays import Array
from kabal_vision.cards import namer
from kabal_vision.cards.changes import changed_boxes
from kabal_vision.cards.finder import clearest, find_marks
from kabal_vision.cards.framing import BEST_WIDTH, MOST_PIXELS, Framing
from kabal_vision.cards.marks import CLEAR_MARK, MARK, ON_HAND, MarkKind, distances, speckles
from kabal_vision.cards.naming import Namers, plain_indices
from kabal_vision.cards.perspective import view_from_above
from kabal_vision.cards.runtime import OnnxNet
from kabal_vision.frames.pixels import Halves, gain_for, lightened, outline_of, placing

GLANCES = (560, 960, 280, 1600)  # the frame's longer side in pixels, tried until cards show
# A card's width in pixels where the finder may miss whole piles, and where two frames are compared.
LEAST_WIDTH, COMPARED_WIDTH = 30.0, 50.0
CHANGE_REACH = 0.55  # card widths around a change
# And around that. With little, the finder is quicker and errs half as often again.
CONTEXT, WIDE_CONTEXT = 0.4, 0.9
STRAIGHTENINGS, AS_CLEAR = 2, 0.9  # one that makes the marks less clear than this is dropped
SAME_MARK = 0.08  # card widths
FRAMINGS = 4  # the most that are tried
ENOUGH_MARKS, FEWEST_PLAIN = 4, 2  # for a glance to be followed, and then to have been right
# Log odds of being mirrored. On tables that are not, the indices' mean stays under -4.3, and on
# those that are, over -3.4: few were trained on, and an A or an 8 looks the same either way.
MIRRORED_ODDS, MOST_FOR_ONE, SELDOM_MIRRORED = -3.8, 4.0, 3.0
MOST_RENEWED = 2  # unclear indices in one look


@dataclass(frozen=True)
class Basis:
    """What a look rests on, and the next is compared with."""

    picture: Array  # a small copy of the frame's green
    box: Array  # two corners of the part that has the cards
    card_width: float
    view: Array  # through which the finder was given that part
    changes: tuple[Array, ...] = ()  # the boxes that this look found changed


@dataclass(frozen=True)
class Detections:
    """Every mark in a frame."""

    indices: Array
    ends: Array
    outputs: Array  # the namer's, a row for each of `indices`
    is_mirrored: bool = False  # then the marks are those of the frame flipped
    basis: Basis | None = None
    hands: Array = field(default_factory=lambda: np.zeros(0, MARK))
    # The indices of cards that were then named with doubt. The next look finds them anew.
    doubted: Array = field(default_factory=lambda: np.zeros(0, MARK))


class Detector:
    def __init__(self, models: Path = kabal_models.FOLDER, threads: int = 0) -> None:
        self._finder = OnnxNet(models / "finder.onnx", threads)
        self._namers = Namers(models, threads)

    def look(self, frame: Array, previous: Detections | None = None) -> Detections:
        """Given what the same camera showed before, only what has changed is read again."""
        frame, is_mirrored = lightened(frame), bool(previous and previous.is_mirrored)
        halves = Halves(cv2.flip(frame, 1) if is_mirrored else frame)
        if previous and (again := self._look_again(halves, previous)):
            return again
        found = self._look_anew(halves, is_mirrored=is_mirrored)
        if (evidence := _of_mirroring(found)).sum() > SELDOM_MIRRORED:
            # Small or odd lettering looks mirrored either way round, so the two are compared.
            flipped = Halves(cv2.flip(halves.frame, 1))
            other = self._look_anew(flipped, is_mirrored=not is_mirrored)
            if len(against := _of_mirroring(other)) and against.mean() < evidence.mean():
                halves, found = flipped, other
        outputs = self._namers.made_clearer(halves, found.indices, found.outputs)
        return replace(found, outputs=outputs)

    def _look_anew(self, halves: Halves, *, is_mirrored: bool) -> Detections:
        """A glance finds the cards and their size. Then it looks until they are seen well."""
        none, glances, most = np.zeros(0, MARK), self._glances(halves), -1
        found = Detections(none, none, np.zeros((0, namer.OUTPUTS), np.float32), is_mirrored)
        framing = next(glances, None)
        for _ in range(FRAMINGS):
            if not framing:
                break
            marks, basis = self._find(halves, framing)
            indices, outputs = self._namers.named(halves, marks)
            plain, (ends, hands) = plain_indices(indices, outputs), _ends_and_hands(marks)
            if len(plain) > AS_CLEAR * most:
                most = len(plain)
                found = Detections(indices, ends, outputs, is_mirrored, basis, hands)
            is_witnessed = len(plain) >= FEWEST_PLAIN
            framing = (
                framing.bettered(halves, marks, plain) if is_witnessed else next(glances, None)
            )
        return found

    def _glances(self, halves: Halves) -> Iterator[Framing]:
        """One that shows few marks, or small ones, comes last."""
        gain, doubtful = gain_for(halves.frame), dict[int, Framing]()
        for side in GLANCES:
            scale = side / max(halves.frame.shape)
            marks = find_marks(self._finder, halves, halves.whole, placing(scale), gain)
            clear, likely = (marks[marks["score"] > CLEAR_MARK * share] for share in (1, 0.5))
            if len(clear):
                framing = Framing.around(halves, likely, clear)
                if len(clear) >= ENOUGH_MARKS and framing.card_width * scale >= LEAST_WIDTH:
                    yield framing
                else:
                    doubtful.setdefault(len(clear), framing)
        if doubtful:
            yield doubtful[max(doubtful)]

    def _find(self, halves: Halves, framing: Framing) -> tuple[Array, Basis]:
        box, width, view = framing.box, framing.card_width, placing(framing.scale)
        gain = gain_for(halves.part(box))
        marks = find_marks(self._finder, halves, box, view, gain)
        # The finder underrates how steep a view is, so a second straightening still gains.
        for _ in range(STRAIGHTENINGS):
            clear = marks[marks["score"] > CLEAR_MARK]
            from_above = view_from_above(clear, halves.whole[1], BEST_WIDTH)
            if from_above is None or _area(outline_of(from_above, box)) > MOST_PIXELS:
                break
            again = find_marks(self._finder, halves, box, from_above, gain)
            if _clarity(again) < AS_CLEAR * _clarity(marks):
                break
            marks, view = again, from_above
        return marks[~speckles(marks)], Basis(_compared(halves, width)[0], box, width, view)

    def _look_again(self, halves: Halves, previous: Detections) -> Detections | None:
        """None when much has changed.

        When nothing has, a second opinion is wanted: first on the last change, then on everything.
        """
        if not (basis := previous.basis):
            return None
        width = basis.card_width
        picture, factor = _compared(halves, width)
        if picture.shape != basis.picture.shape:
            return None
        changes, picture = changed_boxes(basis.picture, picture, CHANGE_REACH * width / factor)
        boxes = [factor * box for box in changes or basis.changes]
        # An arm changes much that is beside the game, and is no reason to read the game again.
        of_game = sum(_area(np.clip(box, *basis.box)) for box in boxes)
        if not boxes or max(2 * of_game, sum(map(_area, boxes)) / 2) > _area(basis.box):
            return None
        marks, gain = (
            np.concatenate([previous.indices, previous.ends, previous.hands]),
            gain_for(halves.part(basis.box)),
        )
        # What one frame left unclear is found anew. Renewed marks go last, so all get a turn.
        unclear = previous.indices[np.isin(previous.indices, previous.doubted)]
        spots = unclear["at"][~np.any([_within(unclear, box) for box in boxes], axis=0)]
        boxes += [
            halves.widened(np.array([at, at]), CHANGE_REACH * width) for at in spots[:MOST_RENEWED]
        ]
        is_kept, found = np.ones(len(marks), bool), marks[:0]
        for n, box in enumerate(boxes):
            is_kept &= ~_within(marks, box)
            context = halves.widened(box, (CONTEXT if n < len(changes) else WIDE_CONTEXT) * width)
            new = find_marks(self._finder, halves, context, basis.view, gain)
            new = new[_within(new, halves.widened(box, SAME_MARK * width))]
            found = np.concatenate([found, _without(new, found, SAME_MARK * width)])
        # A mark on the edge of a box may lie inside it in one look and outside in the other.
        found = _without(found, marks[is_kept], SAME_MARK * width)
        is_table = speckles(np.concatenate([marks, found]))
        is_kept, found = is_kept & ~is_table[: len(marks)], found[~is_table[len(marks) :]]
        old_indices = is_kept[: len(previous.indices)]
        ends, hands = _ends_and_hands(np.concatenate([marks[is_kept], found]))
        indices, outputs = self._namers.named(halves, found)
        outputs = self._namers.made_clearer(halves, indices, outputs)
        indices = np.concatenate([previous.indices[old_indices], indices])
        kept = np.sort(clearest(indices))
        return Detections(
            indices[kept],
            ends[clearest(ends)],
            np.concatenate([previous.outputs[old_indices], outputs])[kept],
            previous.is_mirrored,
            replace(basis, picture=picture, changes=tuple(changes)),
            hands,
        )


def _ends_and_hands(marks: Array) -> tuple[Array, Array]:
    is_hand = marks["kind"] == ON_HAND
    return marks[~is_hand & (marks["kind"] != MarkKind.INDEX)], marks[is_hand]


def _compared(halves: Halves, card_width: float) -> tuple[Array, int]:
    """Green alone, since red ink is as dark in it as black. And the size of its pixels."""
    picture, factor = halves.coarsest(COMPARED_WIDTH / card_width)
    return cv2.extractChannel(picture, 1), factor


def _clarity(marks: Array) -> float:
    """Not of backs, which the grain of a table gives the more of, the more it is stretched."""
    return float(np.sum(marks["score"][marks["kind"] != MarkKind.BACK_END] ** 2))


def _area(box: Array) -> float:
    return float(np.prod(box[1] - box[0]))


def _within(marks: Array, box: Array) -> Array:
    inside: Array = np.all((marks["at"] >= box[0]) & (marks["at"] < box[1]), axis=1)
    return inside


def _without(marks: Array, others: Array, distance: float) -> Array:
    is_near = distances(marks, others) < distance
    rest: Array = marks[~np.any(is_near & (marks["kind"][:, None] == others["kind"]), axis=1)]
    return rest


def _of_mirroring(found: Detections) -> Array:
    """What each clear index says for its being mirrored, in log odds."""
    plain, mirrored = found.outputs[found.indices["score"] > CLEAR_MARK, namer.MIRRORED].T
    evidence: Array = np.clip(mirrored - plain - MIRRORED_ODDS, -MOST_FOR_ONE, MOST_FOR_ONE)
    return evidence
