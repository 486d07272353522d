"""What the namer would say of plain indices, for tests of what is made of it."""

import numpy as np

from kabal_vision.cards import namer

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
