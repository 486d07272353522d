"""A plan is a way to the next unknown card. A rollout plays the best plan, card after card."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kabal_engine.rules.description import Game
from kabal_engine.search.compiled import Ints, Reals, Struct, inner, kernel, shuffle_into
from kabal_engine.search.net import ACTIVATIONS, Features, fitted, log_odds, new_features
from kabal_engine.search.simd import Floats, aligned_rows
from kabal_engine.solvers.general.search.best_first import explore
from kabal_engine.solvers.general.search.features import encode_features, new_census
from kabal_engine.solvers.general.search.packed import Work
from kabal_engine.solvers.general.search.tree import BEST, LEFT, NEWS, Tree, restart
from kabal_engine.solvers.general.search.view import lay_out
from kabal_models import FOLDER

PLANNING = Work(card=20, hidden=20, loose=10, blocking=10, cell=10, clock=4, move=12)
# In a rollout, the states that a plan is chosen among, and the most that are searched to find one.
ENOUGH_STATES, MOST_STATES = 60, 2000
ROLLOUT_CAPACITY = 4 * MOST_STATES
COST_PER_MOVE = 0.004  # in the logarithm of the odds, so that no move is made for next to nothing
FOR_CARDS = 0.05  # the most that a lost game scores, so that hopeless games are played well too
VALUING = 4  # to value a plan takes as long as to go on from this many states


class Judge(NamedTuple):
    weights: Floats  # none in a game that has no net. Its plans go by the work that is left.
    census: Struct  # scratch space, as are the rest
    features: Features
    activations: Floats
    work: Ints  # one number: the states that were searched


def net_file(game: Game) -> Path:
    return FOLDER / f"general-value-{game.name}.npz"


def new_judge(weights: Floats) -> Judge:
    activations = aligned_rows(ACTIVATIONS)
    return Judge(weights, new_census(), new_features(), activations, np.zeros(1, np.int64))


def judge_for(game: Game) -> Judge:
    return new_judge(fitted(net_file(game)) if net_file(game).exists() else aligned_rows(0))


@kernel
def value(tree: Tree, judge: Judge, index: int) -> float:
    """Of a plan: the logarithm of its odds, less its moves. Its features are left in the judge."""
    node, layout = tree.nodes[index], tree.layout
    if not len(judge.weights):
        return float(-node.work - node.moves)
    lay_out(layout, tree.on[index], node.clock + 0, tree.scratch)
    encode_features(
        layout, tree.scratch, tree.on[index], node.clock + 0, judge.census, judge.features
    )
    return float(
        log_odds(judge.weights, judge.features, judge.activations, 0) - COST_PER_MOVE * node.moves
    )


@inner
def share_out(tree: Tree) -> float:
    """Of the cards, where the search came furthest."""
    return float(1 - tree.counters[LEFT] / tree.layout.to_go)


@kernel
def best_plan(tree: Tree, judge: Judge, index: int) -> tuple[int, float]:
    """Once that state's cards are seen: the next plan, or 0 at the end, and its score."""
    layout, view, clock = tree.layout, tree.scratch, tree.nodes[index].clock + 0
    lay_out(layout, tree.on[index], clock, view)
    for card in view.free[: view.free_count]:
        layout.is_unknown[card] = 0
    layout.is_unknown[view.waste] = layout.is_unknown[view.open] = 0
    restart(tree, tree.words[index], clock)
    judge.work[0] += explore(tree, MOST_STATES, ENOUGH_STATES) + VALUING * tree.counters[NEWS]
    if not tree.counters[LEFT]:
        return 0, 1.0
    best, most = 0, -np.inf
    for plan in tree.news[: tree.counters[NEWS]]:
        worth = value(tree, judge, plan + 0)
        if worth > most:
            best, most = plan + 0, worth
    if not (best and len(judge.weights)):
        return best, FOR_CARDS * share_out(tree) ** 2
    return best, 1 / (1 + math.exp(-most - COST_PER_MOVE * tree.nodes[best].moves))


@kernel
def run_rollouts(
    tree: Tree,
    judge: Judge,
    unknown: Ints,
    pools: Ints,
    plans: int,
    starts: Ints,
    first_sample: int,
    scores: Reals,
) -> int:
    """With a net, the score is the mean of its estimates for the start and the next few `plans`.

    That is steadier than a win or a loss. With 0 plans a rollout is played to its end, and scores
    its cards. Returns the states that were searched.
    """
    layout, judge.work[0] = tree.layout, 0
    for row in range(len(scores)):
        sample = first_sample + row
        shuffle_into(layout.face, unknown, pools[sample % len(pools)], sample)
        for n in range(len(starts)):
            for card in unknown:
                layout.is_unknown[card] = 1
            restart(tree, starts[n], starts[n, -1])
            lay_out(layout, tree.on[1], tree.nodes[1].clock + 0, tree.scratch)
            has_net, best, score, made = len(judge.weights) > 0, tree.counters[BEST], 0.0, 0
            counted = int(has_net and tree.scratch.shows_news)
            total = 1 / (1 + math.exp(-value(tree, judge, best))) if counted else 0.0
            while best and (made < plans or not (plans and has_net)):
                best, score = best_plan(tree, judge, best)
                made, total = made + 1, total + score
            if has_net and plans:
                score = (total + (plans - made) * score) / (plans + counted)
            scores[row, n] = score if plans else share_out(tree)
    return int(judge.work[0])
