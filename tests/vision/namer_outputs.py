"""What the namer would say of plain indices, for tests of what is made of it."""

import numpy as np

from kabal_engine.rules.cards import DECK
from kabal_vision.cards import namer
from kabal_vision.cards.detector import Detections
from kabal_vision.cards.faces import join_faces
from kabal_vision.cards.marks import MARK

USUAL_INKS = {"C": "black", "D": "red", "H": "red", "S": "black"}


def outputs(*indices):
    """Each is a sign and a suit, as "KnH", and may go on with an ink, as "7D blue". "?" is a sign
    on a court that the namer does not know, and "?1" and "?2" are two of them."""
    rows = np.zeros((len(indices), namer.OUTPUTS), np.float32)
    for row, index in zip(rows, indices, strict=True):
        name, _, ink = index.partition(" ")
        text, suit = name[:-1], "CDHS".index(name[-1])
        sign = namer.SIGNS.index(text) if text in namer.SIGNS else namer.OTHER_ON_COURT
        ink = namer.INKS.index(ink or USUAL_INKS[name[-1]])
        row[[sign, namer.SUIT.start + suit * len(namer.INKS) + ink]] = 12
        row[namer.RANK_EMBEDDING] = np.random.default_rng(list(text.encode())).normal(size=24)
        row[namer.SUIT_EMBEDDING.start + suit] = 1
    return rows


def detections_of(rows, glyph=14):
    """In one fanned column."""
    marks = np.zeros(len(rows), MARK)
    marks["at"][:, 1] = 45 * np.arange(len(rows))
    marks["up"], marks["across"], marks["side"] = (0, -1), (1, 0), 1
    marks["score"], marks["glyph"], marks["width"], marks["length"] = 0.9, glyph, 80, 120
    return Detections(marks, marks[:0], rows)


def faces_of(rows, glyph=14):
    return sorted(join_faces(detections_of(rows, glyph)), key=lambda face: face.middle[1])


def sure_name(face):
    return str(DECK[face.chances.argmax()]) if face.chances.max() > 0.9 else None
