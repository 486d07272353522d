"""The ways to take a frame as a game, the likeliest first. Each is worked out when it is drawn."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from kabal_engine.rules.description import Game
from kabal_engine.rules.games import games_named
from kabal_vision.layouts.assembly import layout_of
from kabal_vision.layouts.doubts import runs_of
from kabal_vision.layouts.fits import LayoutFit, best_fits, rarity, refits
from kabal_vision.layouts.layout import Ground, Layout
from kabal_vision.layouts.weights import Cost
from kabal_vision.piles.piles import LaidCards
from kabal_vision.piles.plane import Spot


def fit_layouts(piles: LaidCards, games: list[Game]) -> Iterator[Layout]:
    """As one of these. There are none if the cards are likelier no game."""
    fits = best_fits(piles, games)
    for layout in _layouts(piles, fits, {}):
        yield replace(layout, lead=rarity(fits[0].game, games) - fits[0].cost - layout.cost)


def likeliest_game(piles: LaidCards, expected: str) -> Game | None:
    """Half dealt, games look alike, so the one that is expected has the benefit of the doubt."""
    fits = best_fits(piles, games_named(expected))
    fits += best_fits(piles, games_named(None))
    return min(fits, key=lambda fit: fit.cost).game if fits else None


def refit_layouts(piles: LaidCards, ground: Ground) -> Iterator[Layout]:
    yield from _layouts(piles, refits(piles, ground), ground.sides)


def _layouts(
    piles: LaidCards, fits: list[LayoutFit], known: Mapping[str, Spot]
) -> Iterator[Layout]:
    """One for each fit that puts some face-up card elsewhere than the better fits do."""
    taken = []
    for fit in fits:
        if (parts := (fit.game, runs_of(fit), fit.sides.waste, fit.sides.foundations)) not in taken:
            taken.append(parts)
            rivals = [other for other in fits if other.cost < fit.cost + Cost.CLOSE]
            yield layout_of(piles, fit, rivals, known, fit.cost - fits[0].cost)
