"""Pyramid's self-play, on shuffled packs.

Pyramid is too seldom won to learn from how games end. So the net learns from every rank that may be
turned, and the game goes on with a rank that is sampled with a bias towards the good ones.
"""

import numpy as np

from kabal_engine.rules.cards import DECK
from kabal_engine.rules.deals import deal
from kabal_engine.search.compiled import Ints, Struct, kernel
from kabal_engine.search.net import Features, new_features
from kabal_engine.search.simd import Floats
from kabal_engine.solvers.pyramid.lookahead import Expander, Level, expected
from kabal_engine.solvers.pyramid.search.expectimax import (
    BEST,
    CARDS,
    PARENT,
    RULES,
    SHARE,
    STOCK,
    as_nodes,
    load,
)
from kabal_engine.solvers.pyramid.search.features import (
    PyramidScratch,
    encode_features,
    new_scratch,
)
from kabal_engine.solvers.pyramid.search.packed import PYRAMID, pack
from training.search.learner import Round, copy_features

GAMES = 512  # in a round
LAMBDA = 0.7  # of TD(lambda)
EXPLORATION = 0.15  # how often the second best reply is played
LUCK = 0.55  # a rank is sampled in proportion to its chance of winning, to this power


@kernel
def _encode_nodes(layout: Struct, nodes: Ints, scratch: PyramidScratch, features: Features) -> None:
    for n in range(len(nodes)):
        load(layout, nodes[n])
        encode_features(layout, nodes[n, CARDS], nodes[n, STOCK], scratch)
        copy_features(scratch.features, features[n])


def _chosen(level: Level, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """The outcomes whose game goes on, which reply each plays, and the nodes after those."""
    going = np.flatnonzero(level.replies[:, 0, CARDS])
    is_exploring = (rng.random(len(going)) < EXPLORATION) & (level.replies[going, 1, CARDS] != 0)
    return going, is_exploring.astype(int), level.replies[going, is_exploring.astype(int)]


def played(weights: Floats, rng: np.random.Generator) -> Round:
    layout, (cards, _) = pack(deal(0, RULES))
    packs = rng.permuted(np.tile([card.rank for card in DECK], (GAMES, 1)), axis=1)
    expander, met, steps = Expander(layout, weights), [], []
    dealt = as_nodes(np.full(GAMES, cards), False, cards & ~PYRAMID, packs)
    first = expander.level(dealt, names_cards=False)
    nodes = _chosen(first, rng)[2]
    while len(nodes):
        outcomes, replies = expander.level(nodes, names_cards=True)
        met.append(nodes)
        parents, luck = outcomes[:, PARENT].astype(int), outcomes[:, BEST] ** LUCK
        firsts = np.flatnonzero(np.diff(parents, prepend=-1))
        draws = outcomes[:, SHARE] * luck / rng.exponential(size=len(outcomes))
        lucky = np.flatnonzero((draws == np.maximum.reduceat(draws, firsts)[parents]) & (luck > 0))
        going, chosen, nodes = _chosen(Level(outcomes[lucky], replies[lucky]), rng)
        on = lucky[going]
        # Importance weights, which undo the bias in the sampling of ranks.
        shares = np.bincount(parents, outcomes[:, SHARE] * luck)[parents[on]] / luck[on]
        steps.append((expected(outcomes), parents[on], outcomes[on, BEST], shares * (chosen == 0)))
    targets = [np.zeros(0)]
    for values, going, guesses, shares in reversed(steps):
        values[going] += LAMBDA * shares * (targets[0] - guesses)
        targets.insert(0, values)
    features = new_features(sum(map(len, met)))
    _encode_nodes(layout, np.concatenate(met), new_scratch(), features)
    return Round(features, np.concatenate(targets), float(first.outcomes[:, BEST].mean()))
