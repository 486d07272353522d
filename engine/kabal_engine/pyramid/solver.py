"""Pyramid's `Solver`."""

from kabal_engine.pyramid.advice import advise, compare, play_on, warm_up
from kabal_engine.pyramid.proofs import lost_whatever, won_whatever
from kabal_engine.pyramid.search.solving import solve

__all__ = ["advise", "compare", "lost_whatever", "play_on", "solve", "warm_up", "won_whatever"]
