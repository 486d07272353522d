"""Klondike's `Solver`."""

from kabal_engine.klondike.advice import advise, warm_up
from kabal_engine.klondike.proofs import lost_whatever, won_whatever
from kabal_engine.klondike.search.solving import solve

__all__ = ["advise", "lost_whatever", "solve", "warm_up", "won_whatever"]
