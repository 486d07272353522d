"""Says what the signs on a table mean, given that they are all from one deck."""

import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.cards import namer

# The signs of ace, jack, queen and king, and the share of decks that have them.
ALPHABETS = {
    "A J Q K": 0.58,
    "A B D K": 0.1,
    "E B D K": 0.06,
    "Es B D K": 0.04,
    "A Kn D K": 0.02,
    "E Kn D K": 0.04,
    "Es Kn D K": 0.02,
    "A J D K": 0.01,
    "E J D K": 0.005,
    "E J Q K": 0.005,
    "1 J Q K": 0.005,
    "1 B D K": 0.005,
    "1 V D R": 0.05,
    "A V D R": 0.02,
    "A B V H": 0.03,
    "1 11 12 13": 0.01,
}
# For each suit, the share of decks that print it in each of the namer's inks, and in how many
# indices on the table that is worth as much.
USUAL_INKS = np.array(
    [
        [0.88, 0.002, 0.02, 0.1, 0.002],
        [0.002, 0.87, 0.08, 0.002, 0.05],
        [0.002, 0.99, 0.002, 0.002, 0.01],
        [0.98, 0.002, 0.004, 0.02, 0.002],
    ]
)
USUAL_INKS_WEIGHT = 1.0
FOREIGN = 0.004  # the chance of any one letter that is not of the deck's alphabet
MISREAD = 0.001  # the chance that the namer is wrong however certain it is
UNKNOWN_WEIGHT = 2.0  # the namer leans to the signs that it knows
ONE_INDEX = 0.5  # as a witness to the deck, since a card's indices err together
# The most that two signs' looks count against and for their being equal
LIKENESS = -4.0, 2.0
# Where a deck's clubs are cut like spades, the namer is wrong and certain on all of them alike.
SHAPE_TRUST = 0.5
# What a sign may mean that the namer does not know, on a court and on another card.
OTHER_RANKS = np.array([[0.01] + [0.001] * 9 + [0.33] * 3, [0.55] + [0.03] * 9 + [0.06] * 3])


def _meanings(alphabet: str) -> Array:
    """For each sign, 1 at its rank."""
    ace, *courts = alphabet.split()
    texts = [ace, *map(str, range(2, 11)), *courts]
    return np.array([[sign == text for text in texts] for sign in namer.SIGNS], float)


_MEANINGS = np.array([_meanings(alphabet) for alphabet in ALPHABETS])
# A letter that is not of the deck's alphabet is likely misread, and so says as little as any other.
_MISTAKEN = np.array(
    [
        OTHER_RANKS[0] if ranks[10:].any() else OTHER_RANKS[1] if ranks[0] else ranks
        for ranks in _MEANINGS.max(axis=0)
    ]
)
_SHARES = np.array(list(ALPHABETS.values()))


def card_chances(outputs: Array, real: Array) -> Array:
    """The chance of each card for each index. `real` is the chance that it is an index at all."""
    weights = ONE_INDEX * real
    signs = namer.chances(outputs[:, namer.RANK][:, : namer.JOKER])
    suits = _suits(namer.chances(outputs[:, namer.SUIT]), weights)
    known = _ranks(signs, weights)
    known = _consistent(known, outputs[:, namer.RANK_EMBEDDING], weights)
    others = UNKNOWN_WEIGHT * signs[:, len(namer.SIGNS) :]
    ranks = known * signs[:, : len(namer.SIGNS)].sum(axis=1, keepdims=True) + others @ OTHER_RANKS
    ranks /= ranks.sum(axis=1, keepdims=True)
    suits /= suits.sum(axis=1, keepdims=True)
    suits = _consistent(suits, outputs[:, namer.SUIT_EMBEDDING], weights)
    chances: Array = (suits[:, :, None] * ranks[:, None]).reshape(len(outputs), 4 * 13)
    return chances


def likeness(embeddings: Array, others: Array) -> Array:
    """For each pair, the log odds that the two signs are equal."""
    lengths = np.outer(np.linalg.norm(embeddings, axis=1), np.linalg.norm(others, axis=1))
    odds: Array = namer.SAME_SLOPE * (embeddings @ others.T / (lengths + 1e-9) - namer.SAME_COSINE)
    return odds


def _ranks(signs: Array, weights: Array) -> Array:
    """V is a jack or a queen, and a blurred R is no B, by the other letters on the table."""
    known, others = signs[:, : len(namer.SIGNS)], signs[:, len(namer.SIGNS) :]
    fits = known @ np.maximum(_MEANINGS.sum(axis=2), FOREIGN).T + others.sum(axis=1, keepdims=True)
    # A deck prints each sign one way, so equal ones are one witness, and none to themselves.
    read = signs.argmax(axis=1)
    weights = weights / np.maximum(np.bincount(read, weights)[read], 1)
    witnesses = weights * (read[:, None] != read)
    alphabets = namer.chances(np.log(_SHARES) + witnesses @ np.log(fits))
    meanings = np.tensordot(alphabets, _MEANINGS, 1) + FOREIGN * _MISTAKEN
    ranks: Array = (known[:, :, None] * meanings).sum(axis=1)
    return ranks


def _suits(shapes_and_inks: Array, weights: Array) -> Array:
    """Where the diamonds are blue, a red card is a heart however little of its shape shows."""
    seen = shapes_and_inks.reshape(-1, namer.SHAPES, len(namer.INKS))
    known, other = seen[:, : namer.OTHER_SHAPE], seen[:, namer.OTHER_SHAPE :]
    doubted = known**SHAPE_TRUST + 1e-12
    known = doubted * known.sum(axis=1, keepdims=True) / doubted.sum(axis=1, keepdims=True)
    counts = weights[:, None, None] * known
    inks = USUAL_INKS_WEIGHT * USUAL_INKS + counts.sum(axis=0) - counts
    inks /= inks.sum(axis=2, keepdims=True)
    suits: Array = (known * inks).sum(axis=2) + other.sum(axis=2) / 4 + MISREAD / 4
    return suits


def _consistent(meanings: Array, embeddings: Array, weights: Array) -> Array:
    """A sign that does not look like the table's other queens, or clubs, is no sure one."""
    witnesses = weights[:, None] * meanings
    alike = np.clip(likeness(embeddings, embeddings), *LIKENESS)
    np.fill_diagonal(alike, 0)
    support = alike @ witnesses / (witnesses.sum(axis=0) - witnesses + ONE_INDEX)
    meanings = meanings * np.exp(support) + MISREAD / 13
    shares: Array = meanings / meanings.sum(axis=1, keepdims=True)
    return shares
