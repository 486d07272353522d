"""Turning the stock, which both games do alike."""

from enum import StrEnum
from typing import Protocol

from kabal_engine.cards import Pile
from kabal_engine.errors import KabalError


class Turn(StrEnum):
    DRAW = "draw"
    RECYCLE = "recycle"


class _Passes(Protocol):
    @property
    def passes(self) -> int | None: ...


class HasTalon(Protocol):
    @property
    def stock(self) -> Pile: ...
    @property
    def waste(self) -> Pile: ...
    @property
    def pass_number(self) -> int: ...
    @property
    def assumed(self) -> tuple[str, ...]: ...
    @property
    def is_one_look(self) -> bool: ...
    @property
    def rules(self) -> _Passes: ...


def next_turn(table: HasTalon) -> Turn | None:
    if table.stock:
        return Turn.DRAW
    passes = table.rules.passes
    return Turn.RECYCLE if table.waste and (passes is None or table.pass_number < passes) else None


def is_remembered(table: HasTalon) -> bool:
    """Whether the next position can be expected to name the cards that turning shows now."""
    has_forgotten = None in table.waste or (table.pass_number > 1 and None in table.stock)
    return not (table.is_one_look or table.assumed or has_forgotten)


def require_waste_card(table: HasTalon) -> None:
    if None in table.waste[-1:]:
        raise KabalError("The uncovered waste card is ??. It lies face up, so name it.")


def check_passes(passes: object) -> None:
    if passes is not None and (type(passes) is not int or passes < 1):
        raise KabalError(f"passes must be 1 or more, or unlimited, not {passes!r}.")


def check_pass_number(table: HasTalon) -> None:
    number, passes = table.pass_number, table.rules.passes
    if type(number) is not int or number < 1:
        raise KabalError(f"The pass must be 1 or more, not {number!r}.")
    if number > (passes or number):
        raise KabalError(f"This is pass {number}, but the rules allow {passes}.")
