"""What is uncertain about the role of each pile, and what to ask about its cards."""

from collections.abc import Iterator, Mapping

from kabal_engine.rules.description import Goal
from kabal_engine.rules.problems import Problem, Trouble
from kabal_vision.cards.assignment import NamedCard
from kabal_vision.cards.cards import LEAST_REAL
from kabal_vision.layouts.columns import Columns
from kabal_vision.layouts.fits import LayoutFit


def runs_of(fit: LayoutFit) -> list[list[NamedCard]]:
    piles = fit.geometry.piles if isinstance(fit.geometry, Columns) else ()
    return [pile.run if pile else [] for pile in piles]


def _roles(fit: LayoutFit) -> set[tuple[str, NamedCard]]:
    return {(role[0], pile.buried_first[-1]) for role, pile in fit.sides.roles if pile.faces}


def pile_doubts(
    fit: LayoutFit, rivals: list[LayoutFit], name: Mapping[NamedCard, NamedCard]
) -> Iterator[Problem]:
    if games := [rival.game.name for rival in rivals if rival.game != fit.game]:
        yield Problem(Trouble.WHICH_GAME, games=tuple(dict.fromkeys([fit.game.name, *games])))
    for rival in (rival for rival in rivals if rival.game == fit.game):
        if runs_of(rival) != runs_of(fit):
            yield Problem(Trouble.WHICH_COLUMNS)
            break
        if moved := {name.get(one, one).card for _, one in _roles(rival) ^ _roles(fit)}:
            yield Problem(Trouble.WHICH_PILE, tuple(sorted(moved, key=str)))
            break
    foundations = fit.sides.foundations if fit.game.goal is Goal.BUILD_UP else ()
    for pile in filter(None, (fit.sides.waste, *foundations)):
        uncovered, is_waste = name[pile.buried_first[-1]].card, pile is fit.sides.waste
        others = {name[one].card for one in pile.rivals if name[one].real > LEAST_REAL}
        if not is_waste:  # the lower cards of its suit can only lie beneath
            others = {c for c in others if c.suit != uncovered.suit or c.rank > uncovered.rank}
        if cards := sorted(others - {uncovered}, key=str):
            kind = "waste" if is_waste else "foundations"
            yield Problem(Trouble.WHICH_UNCOVERED, (uncovered, *cards), pile=kind)


def card_questions(
    fit: LayoutFit, runs: list[list[NamedCard]], name: Mapping[NamedCard, NamedCard]
) -> Iterator[tuple[NamedCard, Problem]]:
    """Not of the cards that are buried or out of play, as the answer would change no advice."""
    sides, geometry = fit.sides, fit.geometry
    heaps = {
        "stock": [sides.stock],
        "waste": [sides.waste],
        "foundations": sides.foundations,
        "cells": sides.cells,
    }
    asked = [(one, "columns", n) for n, run in enumerate(runs, 1) for one in run]
    asked += [(p.buried_first[-1], kind, 0) for kind in heaps for p in heaps[kind] if p and p.faces]
    if not isinstance(geometry, Columns):
        asked += [(one.named, "rows", 0) for one in geometry.filled.values() if one.named]
    for named, pile, column in asked:
        cards = name[named].card, *name[named].others
        yield name[named], Problem(Trouble.WHICH_CARD, cards, column or None, pile=pile)
