"""Renders a game, watches, obeys the hint and renders again, with arms, bumps and skipped looks."""

import multiprocessing
import os
import resource
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from itertools import takewhile
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

import kabal
from kabal.followed_advice import followed_advice
from kabal.hints import hint_of
from kabal.watching import Watcher, companion_for
from kabal_engine.budget import Budget
from kabal_engine.dealing import deal
from kabal_engine.legacy import GAMES, PYRAMID, game_of, unchecked
from kabal_engine.moves import Turn
from kabal_engine.play import next_turn
from training.render.assets import Assets, debian_assets
from training.render.games import Film, any_shot
from training.sample import casual_move

SIZE, STEEPEST = (1440, 1200), 25
ARM, BUMP, SKIP = 0.1, 0.06, 0.15  # the chances for each look
RESTING_LOOKS = 3  # how many the watcher gets at one table before it counts as needing correction
MOST_LOOKS = 300
HINT_SECONDS = 0.02
RULES: dict[str, list[Any]] = {
    "klondike": [kabal.Rules(), kabal.Rules(draw=3)],
    "pyramid": [kabal.PyramidRules(), kabal.PyramidRules(3, table_first=False, must_match=False)],
}


@dataclass(frozen=True)
class Outcome:
    fault: str
    looks: int
    is_won: bool
    megabytes: float
    process: int


@cache
def assets_of(decks: Path, held_out: bool) -> Assets:
    cv2.setNumThreads(1)
    return debian_assets(decks).split()[held_out]


def showing(table: Any) -> object:
    if table.rows:
        return table.rows, table.waste[-1:]
    return [column.up for column in table.columns], set(table.foundations), table.waste[-1:]


def unasked_move(truth: Any) -> Any:
    if truth.rows:
        return next(iter(game_of(truth).legal_moves(truth)), None)
    return casual_move(truth)


def obeyed(truth: Any, position: Any, hint: kabal.Hint) -> Any:
    """Up to the first move that is no turn. `position` is the game as the watcher has it."""
    game: Any = game_of(truth)
    moves = list(map(game.parse_move, hint.moves))
    turns = list(takewhile(lambda move: isinstance(move, Turn), moves))
    named = reduce(game.play, turns, unchecked(position)).waste[-1:]
    # A player turns until the card that the hint names shows, however many turns that takes.
    ahead = [truth]
    while len(ahead) <= len(turns) + 2 and (turn := next_turn(ahead[-1])) in game.legal_moves(
        ahead[-1]
    ):
        ahead.append(game.play(ahead[-1], turn))
    showing_it = (table for table in ahead[1:] if turns and table.waste[-1:] == named)
    truth = next(showing_it, ahead[: len(turns) + 1][-1])
    move = next(iter(moves[len(turns) :]), None)
    return game.play(truth, move) if move in game.legal_moves(truth) else truth


def play(decks: Path, held_out: bool, name: str, number: int) -> Outcome:
    rng, rules = np.random.default_rng([7, number]), RULES[name][number % 2]
    truth = deal(number, rules)
    # A sharp camera, since it is the following that is measured here, and not the reading.
    shot = any_shot(number, assets_of(decks, held_out), SIZE, STEEPEST).by_the_manual()
    film = Film(replace(shot, damaged=False), truth)
    # The rules are given, as a player would, but the game is recognised.
    companion = companion_for(rules.to_json(), save=False, spoilers=True)
    watcher, looks, fault = Watcher(companion), 0, "never ended"
    while looks < MOST_LOOKS:
        if rng.random() < BUMP:
            film.bump()
        arms = [True] * (looks > 0 and rng.random() < ARM) + [False] * RESTING_LOOKS
        for arm in arms:
            watcher.look(film.picture(truth, arm=arm), None)
            looks += 1
            if not arm and (position := companion.position) and showing(position) == showing(truth):
                break
        else:
            fault = "lost track"
            break
        hint = hint_of(*followed_advice(position, Budget(HINT_SECONDS, threads=1)))
        if not hint.moves:
            is_won = game_of(truth).is_won(truth)
            is_right = not hint.turn_up and (hint.win_chance == 1) == is_won
            # Many a pyramid is proved lost as it is dealt, and is played out all the same.
            if is_right and not is_won and name == PYRAMID.name and (move := unasked_move(truth)):
                truth = game_of(truth).play(truth, move)
                continue
            fault = "" if is_right else f"ended with: {hint.text}"
            break
        before, truth = truth, obeyed(truth, position, hint)
        if truth == before:
            # Cards went by unseen, so the stock ran out sooner than the watcher could know.
            is_over = hint.moves[0] in tuple(Turn) and not unasked_move(truth)
            fault = "" if is_over else f"an impossible hint: {hint.text}"
            break
        if rng.random() < SKIP and (move := unasked_move(truth)):
            truth = game_of(truth).play(truth, move)
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    megabytes = pages * resource.getpagesize() / 10**6
    return Outcome(fault, looks, game_of(truth).is_won(truth), megabytes, os.getpid())


@click.command()
@click.option("--games", default=50, show_default=True, help="Of each kind.")
@click.option("--first", default=0, show_default=True)
@click.option("--decks", type=Path, default="build/training", help="Where fonts and art are kept.")
@click.option("--held-out", is_flag=True, help="Use the fonts and art that training never saw.")
def main(games: int, first: int, decks: Path, held_out: bool) -> None:
    jobs = [(name, number) for number in range(first, first + games) for name in GAMES]
    outcomes: dict[tuple[str, int], Outcome] = {}
    with ProcessPoolExecutor(None, multiprocessing.get_context("spawn")) as pool:
        for job, outcome in zip(
            jobs, pool.map(partial(play, decks, held_out), *zip(*jobs, strict=True)), strict=True
        ):
            outcomes[job] = outcome
            if outcome.fault:
                print(*job, f"look {outcome.looks}: {outcome.fault}", flush=True)
    for name in GAMES:
        mine = [outcome for (game, _), outcome in outcomes.items() if game == name]
        followed = sum(not outcome.fault for outcome in mine)
        looks, won = sum(one.looks for one in mine), sum(one.is_won for one in mine)
        print(f"{name}: {followed} of {len(mine)} followed to the end, {won} won, {looks} looks")
    for process in {outcome.process for outcome in outcomes.values()}:
        sizes = [one.megabytes for one in outcomes.values() if one.process == process]
        quarters = [f"{max(part):.0f}" for part in np.array_split(sizes, min(4, len(sizes)))]
        print(f"MB in one process, the most in each quarter of the run: {', '.join(quarters)}")


if __name__ == "__main__":
    main()
