"""How good a state is just before a card turns or the stock is dealt, by a net from self-play."""

from typing import NamedTuple

import numpy as np

from kabal_engine.search.compiled import Ints, Struct, inner
from kabal_engine.search.net import (
    ACTIVATIONS,
    END,
    FIRST_PART,
    Features,
    add_embeddings,
    log_odds,
    new_features,
)
from kabal_engine.search.simd import Floats, aligned_rows, broadcast, load_row, store_row
from kabal_engine.solvers.spider.search.features import encode_column, encode_features
from kabal_engine.solvers.spider.search.piles import RANK, ColumnStore
from kabal_engine.solvers.spider.search.steps import COLUMNS
from kabal_models import FOLDER

NETS = {suits: FOLDER / f"spider-value-suits-{suits}.npz" for suits in (1, 2, 4)}


class SpiderNet(NamedTuple):
    weights: Floats
    columns: Floats  # the sum of each pile's own embeddings, once it `is_cached`
    features: Features  # scratch space, as are the rest
    activations: Floats
    outs: Ints  # see `count_unseen`


def new_net(weights: Floats, piles: ColumnStore) -> SpiderNet:
    columns, outs = aligned_rows(len(piles.rows)), np.zeros(RANK, np.int64)
    return SpiderNet(weights, columns, new_features(), aligned_rows(ACTIVATIONS), outs)


@inner
def odds_of(rows: Struct, state: Struct, net: SpiderNet) -> float:
    """The logarithm of the odds of the score, which is from 0 to 1."""
    for column in range(COLUMNS):
        pile = state.columns[column]
        if pile and not rows[pile].is_cached:
            rows[pile].is_cached = True
            net.features[encode_column(rows, pile, net.features, 0)] = END
            own = add_embeddings(net.weights, net.features, 0, broadcast(0))[0]
            store_row(net.columns, pile, own)
        store_row(net.activations, FIRST_PART + column, load_row(net.columns, pile))
    encode_features(rows, state, net.outs, net.features, False)
    return log_odds(net.weights, net.features, net.activations, COLUMNS)
