"""`python -m training.spider`: fit Spider's value net by self-play, with TD(lambda).

A game scores 1 if it is won. A lost one scores a little for each card that was turned and each run
that was finished, so that there is something to learn from in hopeless games too.
"""

import json
import time
from collections import deque
from itertools import count
from pathlib import Path

import click
import numpy as np

from kabal_engine.cards import KING
from kabal_engine.search.compiled import Ints, inner, kernel
from kabal_engine.spider.search import value
from kabal_engine.spider.search.piles import CARD, DOWN, RANK, SUIT, UNDER, Piles
from kabal_engine.spider.search.plans import ROOM, best_plan, find_plans
from kabal_engine.spider.search.tree import COLUMNS, SHOWS_NEWS, WINNER, Tree, new_tree, set_root
from kabal_engine.spider.search.value import TRAITS, UNITS, Floats, Net, new_net

FILE = Path(value.__file__).with_suffix(".json")
MOST_HINTS, DEALT_HIDDEN, PACK = 50, 44, 104
FOR_TURNING, FOR_FINISHING = 0.15, 0.15  # the most that a lost game scores for each
LAMBDA = 0.5
GAMES = {1: 30, 2: 70, 4: 100}  # in one round, by the number of suits
ROUNDS_KEPT, BATCH, STEPS = 60, 2048, 60
# Each trait is divided by about its spread while fitting.
SCALE = np.ones(TRAITS, np.float32)
SCALE[[value.ALL_HIDDEN, value.SHOWN]] = 12
SCALE[[value.OFF_SUIT, value.BREAKS, value.ON_LOWER, value.UNDER_KINGS, value.RUN_LENGTHS]] = 5
SCALE[[value.OFF_SUIT_LAST, value.BEST_SUIT, value.BEST_SUIT_LAST, value.RANKS_LAST]] = 2
SCALE[[value.EASIEST, value.NEXT_EASIEST, value.RUN_LENGTHS + 1, value.TURNED + 2]] = 2
SCALE[[*range(value.OUTS, value.TURNED), value.SHORTAGE]] = 0.2


@inner
def _settle(cards: Ints, sizes: Ints, column: int) -> None:
    size, run = sizes[column], 1
    while run < size and cards[column, size - run - 1] == cards[column, size - run] + 1:
        run += 1
    if run == KING:
        size = sizes[column] = size - KING
    if size and cards[column, size - 1] == DOWN:
        cards[column, size - 1] = 0


@kernel
def _turn_up(cards: Ints, sizes: Ints, pack: Ints, taken: int, unseen: Floats) -> int:
    """Name each unknown card that shows, from `pack`. Gives how many of that are now taken."""
    for column in range(COLUMNS):
        while sizes[column] and not cards[column, sizes[column] - 1]:
            cards[column, sizes[column] - 1], taken = pack[taken], taken + 1
            _settle(cards, sizes, column)
    unseen[:] = 0
    for card in pack[taken:]:
        unseen[card & RANK] += 1 / (PACK - taken)
    return taken


@kernel
def _lay_out(state: Ints, piles: Piles, cards: Ints, sizes: Ints) -> None:
    """The columns of `state`, and an unknown card on each if it is one to draw in."""
    for column in range(COLUMNS):
        pile, size = state[column], 0
        while pile:
            pile, size = piles[pile, UNDER], size + 1
        pile, cards[column, size], sizes[column] = state[column], 0, size + 1 - state[SHOWS_NEWS]
        for place in range(size - 1, -1, -1):
            cards[column, place], pile = piles[pile, CARD], piles[pile, UNDER]


def play(
    tree: Tree, net: Net, suits: int, pack: Ints, states: int, met: Floats
) -> tuple[int, float]:
    """Play a game. Gives the number of hints, whose traits are put in `met`, and the score."""
    cards, sizes = np.full((COLUMNS, PACK), DOWN), np.array([6] * 4 + [5] * 6)
    cards[np.arange(COLUMNS), sizes - 1] = 0
    unseen, taken, draws_left = np.zeros(KING + 1, np.float32), 0, 5
    for hints in count():
        taken = _turn_up(cards, sizes, pack, taken, unseen)
        set_root(tree, cards, sizes, draws_left)
        deque(find_plans(tree, False, states), 0)
        best, _ = best_plan(tree, net, suits, False, unseen)
        if not best:
            break
        met[hints] = net.traits
        _lay_out(tree.states[best], tree.piles, cards, sizes)
        draws_left -= 1 - int(tree.states[best, SHOWS_NEWS])
    turned, finished = 1 - (PACK - taken) / DEALT_HIDDEN, 1 - sizes.sum() / PACK
    return hints, 1 if tree.counters[WINNER] else FOR_TURNING * turned + FOR_FINISHING * finished


def shuffled(suits: int, rng: np.random.Generator) -> Ints:
    """From NumPy's generator, so that no game is a numbered deal."""
    cards = np.arange(PACK)
    return rng.permutation(cards % KING + 1 + SUIT * (cards // KING % suits))


class Learner:
    def __init__(self, weights: Floats, outputs: Floats) -> None:
        self._fitted = [weights * SCALE[:, None], outputs.copy()]
        self._means = [np.zeros_like(one) for one in self._fitted]
        self._squares = [np.ones_like(one) / 1000 for one in self._fitted]

    @property
    def weights(self) -> tuple[Floats, Floats]:
        return self._fitted[0] / SCALE[:, None], self._fitted[1]

    def forward(self, traits: Floats) -> tuple[Floats, Floats]:
        units = traits @ self.weights[0]
        units[:, 1:] = np.maximum(units[:, 1:], 0)
        return units, 1 / (1 + np.exp(-units @ self._fitted[1]))

    def step(self, traits: Floats, targets: Floats, rate: float) -> None:
        """Adam, on the cross-entropy."""
        units, scores = self.forward(traits)
        errors = (scores - targets) / len(targets)
        back = np.outer(errors, self._fitted[1]) * (units != 0)
        slopes = traits.T @ back / SCALE[:, None], units.T @ errors
        for fitted, mean, square, slope in zip(
            self._fitted, self._means, self._squares, slopes, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            fitted -= rate * (mean / (np.sqrt(square) + 1e-6) + 0.02 * fitted)


def first_weights(rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A player's rules of thumb in the linear unit, and the others close to silent."""
    weights = rng.normal(0, 0.1, (TRAITS, UNITS)) / SCALE[:, None]
    outputs = rng.normal(0, 0.01, UNITS)
    weights[:, 0], outputs[0] = 0, 1
    thumb = [value.ONE, value.ALL_HIDDEN, value.OFF_SUIT, value.BREAKS, value.MOVABLE + 1]
    weights[thumb, 0] = 3, -0.1, -0.05, -0.12, 0.08
    weights[value.GAPS_OVER : value.SHAPES, 0] = 0.25
    return weights.astype(np.float32), outputs.astype(np.float32)


def returns(learner: Learner, traits: Floats, lengths: Ints, scores: Floats) -> Floats:
    """For games that are padded to one length, the target of each hint."""
    values = learner.forward(traits.reshape(-1, TRAITS))[1].reshape(len(traits), -1)
    targets = np.repeat(scores[:, None], MOST_HINTS, axis=1)
    for n in range(MOST_HINTS - 2, -1, -1):
        blend = (1 - LAMBDA) * values[:, n + 1] + LAMBDA * targets[:, n + 1]
        targets[:, n] = np.where(n + 1 < lengths, blend, scores)
    return targets


def save(weights: Floats, outputs: Floats) -> None:
    rows = np.vstack([weights, outputs]).astype(float).round(4).tolist()
    FILE.write_text(json.dumps(rows, separators=(",", ":")).replace("],", "],\n") + "\n")


@click.command()
@click.option("--rounds", default=200, show_default=True, help="Of 200 games each.")
@click.option("--states", default=1500, show_default=True, help="For each hint.")
@click.option("--rate", default=0.002, show_default=True, help="It falls to a tenth of this.")
@click.option("--seed", default=0, show_default=True)
@click.option("--resume", is_flag=True, help="Go on from the weights that are shipped.")
def main(rounds: int, states: int, rate: float, seed: int, resume: bool) -> None:
    rng = np.random.default_rng(seed)
    learner = Learner(*(new_net()[:2] if resume else first_weights(rng)))
    tree, each = new_tree((ROOM + 1) * states), np.repeat(list(GAMES), list(GAMES.values()))
    all_traits = np.zeros((ROUNDS_KEPT * len(each), MOST_HINTS, TRAITS), np.float32)
    all_lengths, all_scores = np.zeros(len(all_traits), int), np.zeros(len(all_traits), np.float32)
    won = deque[Floats](maxlen=20)
    for done in range(rounds):
        net, first = new_net(learner.weights), done % ROUNDS_KEPT * len(each)
        for n, suits in enumerate(each.tolist(), first):
            pack = shuffled(suits, rng)
            all_lengths[n], all_scores[n] = play(tree, net, suits, pack, states, all_traits[n])
        won.append(all_scores[first : first + len(each)] == 1)
        kept = slice((done + 1) * len(each))
        traits, lengths, scores = all_traits[kept], all_lengths[kept], all_scores[kept]
        game, hint = np.nonzero(np.arange(MOST_HINTS) < lengths[:, None])
        targets = returns(learner, traits, lengths, scores)
        for batch in rng.integers(len(game), size=(min(STEPS, 3 * done), BATCH)):
            at = game[batch], hint[batch]
            learner.step(traits[at], targets[at], rate * 0.1 ** (done / rounds))
        save(*learner.weights)
        shares = (f"{n} suits {np.array(won)[:, each == n].mean():.3f}" for n in GAMES)
        print(f"Round {done}, {time.process_time():.0f} s:", *shares, flush=True)


if __name__ == "__main__":
    main()
