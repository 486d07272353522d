"""Each game's search. They are loaded on first use, as Numba is slow to import."""

from functools import cache
from typing import Protocol

from kabal_engine.machine import loading
from kabal_engine.rules.description import Rules
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Advice, Choice, HintStyle, Line, SearchResult
from kabal_engine.search.budget import Budget


class Solver(Protocol):
    """What the module `solver` in a game's folder offers."""

    def advise(self, table: Table, budget: Budget, style: HintStyle = ..., /) -> Advice:
        """A hint. Like `compare` and `play_on`, it uses only the cards that `table` names.

        It remembers no plan. A game whose search may change course in the middle of one offers
        `resume(start, advice, table, budget)`, for what is left of a plan at `table`. The advisor
        then keeps its hints out of circles.
        """

    def compare(
        self, table: Table, one: Line, other: Line, budget: Budget, /
    ) -> tuple[Choice, Choice]:
        """The chances after two lines, judged alike. Each may end by showing an unknown card."""

    def play_on(self, table: Table, budget: Budget, /) -> Line:
        """Moves that get the most cards out, or none if no more can be got out."""

    def solve(
        self, table: Table, budget: Budget, /, *, shorten: bool = False, write: bool = True
    ) -> SearchResult:
        """Needs every card known. Without `write` it returns no line, which is quicker."""

    def lost_whatever(self, table: Table, budget: Budget, /) -> SearchResult | None:
        """A proof of loss that holds however the unknown cards lie."""

    def won_whatever(self, table: Table, budget: Budget, /) -> SearchResult | None:
        """A win that is over before any unknown card shows."""

    def warm_up(self) -> None:
        """Compile or load the verdicts' kernels, so that no search spends its own time on that.

        A game whose hints have kernels of their own offers `warm_up_hints` for those.
        """


# The games that have a hand-tuned search, and the house rules that none of those knows.
KERNELS, GENERAL_RULES = ("klondike", "pyramid", "freecell", "spider"), ("open_stock",)


def solver_for(rules: Rules) -> Solver:
    """Ready for verdicts."""
    return _loaded(_folder(rules))


def advisor_for(rules: Rules) -> Solver:
    """Ready for hints too. Their nets take far longer to compile, so a verdict does without."""
    return _with_hints(_folder(rules))


def _folder(rules: Rules) -> str:
    is_tuned = rules.game.name in KERNELS and not any(getattr(rules, n) for n in GENERAL_RULES)
    return rules.game.name if is_tuned else "general"


@cache
def _loaded(folder: str) -> Solver:
    with loading("Numba"):
        solver = _imported(folder)
        solver.warm_up()
    return solver


@cache
def _with_hints(folder: str) -> Solver:
    solver = _loaded(folder)
    if warm_up_hints := getattr(solver, "warm_up_hints", None):
        with loading("Numba"):
            warm_up_hints()
    return solver


def _imported(folder: str) -> Solver:
    """Each is named, so that mypy holds it to the protocol."""
    match folder:
        case "klondike":
            from kabal_engine.solvers.klondike import solver as klondike

            return klondike
        case "pyramid":
            from kabal_engine.solvers.pyramid import solver as pyramid

            return pyramid
        case "freecell":
            from kabal_engine.solvers.freecell import solver as freecell

            return freecell
        case "spider":
            from kabal_engine.solvers.spider import solver as spider

            return spider
    from kabal_engine.solvers.general import solver as general

    return general
