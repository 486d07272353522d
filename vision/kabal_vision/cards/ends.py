"""Judges the ends of backs by the rest of the table, which the finder does not see.

A deck's backs all begin alike and have one size, where ornaments and the grain of wood do not.
"""

import cv2
import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.cards.features import FAINTEST, in_frames_of, likeness_in_size
from kabal_vision.cards.finder import sigmoid
from kabal_vision.cards.marks import CLEAR_END, MarkKind, clear_face_ends, distances, usual
from kabal_vision.frames.pixels import level_of, sampled
from kabal_vision.odds import log_odds, logit

# In card widths: a strip of a back's pattern, one of its border, and one just outside its end.
ACROSS = np.linspace(-0.3, 0.3, 7)
INSIDE_END = np.array([(x, y) for x in ACROSS for y in (0.09, 0.115, 0.14)])
BORDER = np.array([(x, y) for x in ACROSS for y in np.linspace(0.015, 0.09, 6)])
IN_LANE, NEIGHBOURS = 0.3, (-0.3, -0.14, -0.05, 0.05, 0.14, 0.3)  # the latter bound five bands
BY_A_FACE, FEW_BACKS = 1.2, 8  # card widths, and marks
TABLE_SAMPLES = 64  # along the longer side of the picture


def inside(frame: Array, ends: Array, strip: Array = INSIDE_END) -> Array:
    """For each end, the colours of a strip just inside it."""
    axes = np.stack([ends["across"], -ends["up"]], axis=1) * ends["width"][:, None, None]
    spots = np.clip(ends["at"][:, None] + strip @ axes, 0, np.array(frame.shape[1::-1]) - 1)
    x, y = spots.astype(int).transpose(2, 0, 1)
    colours: Array = frame[y, x]
    return colours


def rescored(frame: Array, ends: Array) -> Array:
    """Each end of a back gets the chance that it is one as its score."""
    ends, is_back = ends.copy(), ends["kind"] == MarkKind.BACK_END
    if is_back.any():
        ends["score"][is_back] = sigmoid(log_odds("back", back_features(frame, ends)))
    return ends


def back_features(frame: Array, ends: Array) -> Array:
    """A row for each end of a back, of which there must be some."""
    is_back = ends["kind"] == MarkKind.BACK_END
    backs = ends[is_back]
    colours = inside(frame, backs).mean(axis=1)
    borders = inside(frame, backs, BORDER).reshape(len(backs), len(ACROSS), -1).mean(axis=1)
    table = np.array([level_of(one, 0.5) for one in cv2.split(sampled(frame, TABLE_SAMPLES))])
    witnesses = _as_witnesses(backs, ends)
    differences = [
        abs(colours - usual(colours, witnesses)),
        abs(borders - usual(borders, witnesses)),
        abs(colours - table),
    ]
    logs = np.log1p([difference.mean(axis=1) for difference in differences])
    across, along = in_frames_of(backs[:, None], ends["at"] - backs["at"][:, None]).transpose(
        2, 0, 1
    )
    in_lane = (abs(across) < IN_LANE) & (backs["up"] @ ends["up"].T > 0)
    in_lane[:, is_back] &= ~np.eye(len(backs), dtype=bool)
    bands, others = np.digitize(along, NEIGHBOURS), ends["score"] * in_lane
    columns = [
        logit(backs["score"], FAINTEST),
        np.log(backs["score"] / usual(backs["score"], witnesses)),
        *logs,
        *(logs - usual(logs.T, witnesses)[:, None]),
        likeness_in_size(ends["width"], ends["score"])[is_back],
        *((others * (bands == n) * is_back).max(axis=1) for n in range(1, len(NEIGHBOURS))),
        (others * (abs(along) < NEIGHBOURS[3]) * ~is_back).max(axis=1),
    ]
    return np.column_stack(columns)


def _as_witnesses(backs: Array, ends: Array) -> Array:
    """Scored so that those away from any face count as a few. A cloth can give hundreds."""
    faces, witnesses = clear_face_ends(ends), backs.copy()
    apart = distances(backs, faces) / faces["width"]
    is_away = (apart > BY_A_FACE).all(axis=1)
    crowd = np.sum(backs["score"][is_away] > CLEAR_END / 2)
    witnesses["score"][is_away] *= np.sqrt(FEW_BACKS / max(crowd, FEW_BACKS))
    return witnesses
