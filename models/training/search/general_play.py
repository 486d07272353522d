"""Self-play for the general search: the net plays shuffled packs, and learns by TD(lambda)."""

from functools import cache

import numpy as np

from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.description import Rules
from kabal_engine.rules.games import AcesUpRules, GolfRules, PyramidRules, TriPeaksRules, YukonRules
from kabal_engine.search.compiled import Ints, Reals, kernel
from kabal_engine.search.net import Features, new_features
from kabal_engine.search.simd import Floats
from kabal_engine.solvers.general.search import plans
from kabal_engine.solvers.general.search.packed import FACES, Packed
from kabal_engine.solvers.general.search.plans import Judge, best_plan, new_judge, value
from kabal_engine.solvers.general.search.tree import BEST, NEWS, Tree, new_tree, restart
from training.search.learner import Round, copy_features

GAMES = 256  # in a round
LAMBDA = 0.6  # of TD(lambda)
EXPLORATION = 0.05  # how often a random plan is played
_MICROSOFT = PyramidRules.of(PyramidRules.presets["microsoft"])
# For each net, the rules that it plays by in turn.
RULE_SETS: list[list[Rules]] = [
    [GolfRules(), GolfRules(), GolfRules(wrap=True)],
    [*[TriPeaksRules()] * 3, TriPeaksRules(wrap=False)],
    [YukonRules()],
    [AcesUpRules()],
    [_MICROSOFT, _MICROSOFT.changed(passes=1), *_MICROSOFT.variations(["open_stock"])],
]


@kernel
def _play(
    tree: Tree, judge: Judge, start: Ints, dice: Reals, features: Features, targets: Reals
) -> tuple[int, bool]:
    """Gives the number of examples, and whether the game was won."""
    restart(tree, start, start[-1])
    best, total, strayed = tree.counters[BEST], 0, 0
    while True:
        best, score = best_plan(tree, judge, best)
        if total:
            targets[total - 1] = score
        if not best:
            break
        other = int(dice[total] / EXPLORATION * tree.counters[NEWS])
        if other < tree.counters[NEWS] and tree.news[other] != best:
            best, strayed = tree.news[other] + 0, strayed | 1 << total
        value(tree, judge, best)
        copy_features(judge.features, features[total])
        total += 1
    for n in range(total - 1, 0, -1):
        if not strayed >> n & 1:
            targets[n - 1] += LAMBDA * (targets[n] - targets[n - 1])
    return total, score == 1


def played(rule_sets: list[Rules], weights: Floats, rng: np.random.Generator) -> Round:
    """The share won is that under the first of the rules."""
    judge, total, won = new_judge(weights), 0, list[bool]()
    features, targets = new_features(GAMES * FACES), np.empty(GAMES * FACES)
    for game, dice in enumerate(rng.random((GAMES, FACES))):
        rules = rule_sets[game % len(rule_sets)]
        tree, unknown, start = _fresh(rules)
        tree.layout["face"][:FACES] = rng.permutation(FACES)  # so no game is a numbered deal
        tree.layout["is_unknown"][unknown] = 1
        examples, is_won = _play(tree, judge, start, dice, features[total:], targets[total:])
        total += examples
        won += [is_won] * (rules == rule_sets[0])
    return Round(features[:total], targets[:total], float(np.mean(won)))


@cache
def _fresh(rules: Rules) -> tuple[Tree, Ints, Ints]:
    packed = Packed(as_seen(deal(0, rules)))
    tree = new_tree(
        packed.layout, plans.ROLLOUT_CAPACITY, packed.hasty(plans.PLANNING), prunes=False
    )
    return tree, packed.unknown, packed.state(packed.whole)
