"""Each game's search. They are loaded on first use, as Numba is slow to import."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from kabal_engine.answers import Advice, Verdict
from kabal_engine.budget import Budget
from kabal_engine.description import Game
from kabal_engine.errors import KabalError
from kabal_engine.table import Table


@dataclass(frozen=True)
class Solver:
    advise: Callable[[Table, Budget], Advice]
    solve: Callable[..., Verdict]  # with every card known
    lost_whatever: Callable[[Table, Budget], Verdict | None]
    won_whatever: Callable[[Table, Budget], Verdict | None]


@cache
def _klondike() -> Solver:
    from kabal_engine.klondike import advice, proofs
    from kabal_engine.klondike.search.solving import solve

    advice.warm_up()
    # A winning line names every card.
    return Solver(advice.advise, solve, proofs.lost_whatever, lambda _table, _budget: None)


@cache
def _pyramid() -> Solver:
    from kabal_engine.pyramid import advice, proofs
    from kabal_engine.pyramid.search.solving import solve

    advice.warm_up()
    return Solver(advice.advise, solve, proofs.lost_whatever, proofs.won_whatever)


SOLVERS = {"klondike": _klondike, "pyramid": _pyramid}


def solver_for(game: Game) -> Solver:
    if game.name not in SOLVERS:
        raise KabalError("Kabal has no hints or verdicts for {game} yet.", game=game.name)
    return SOLVERS[game.name]()
