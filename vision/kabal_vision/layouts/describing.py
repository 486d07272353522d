"""From a fit to a layout: the cards named by the rules, and the observation with its doubts."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from statistics import median

import numpy as np

from kabal_engine.cards import DECK, KING, Card
from kabal_engine.description import Game, Goal, Suits
from kabal_engine.observing import Observation, SeenCard, SeenColumn
from kabal_engine.problems import Problem, Trouble
from kabal_vision.arrays import Array
from kabal_vision.cards.marks import clear_face_ends
from kabal_vision.cards.naming import NamedCard, name_faces
from kabal_vision.layouts.backs import count_backs
from kabal_vision.layouts.columns import Columns
from kabal_vision.layouts.doubts import pile_doubts, runs_of
from kabal_vision.layouts.fitting import Fit
from kabal_vision.layouts.layout import Ground, Layout
from kabal_vision.layouts.places import places_of
from kabal_vision.layouts.weights import Length, Odds, Share
from kabal_vision.piles.gathering import Pile, lying_by_ends
from kabal_vision.piles.piles import Piles
from kabal_vision.piles.plane import Spot

FAINTEST_NAME = 1e-5

Names = Mapping[NamedCard, NamedCard]  # from a card as first named to the same in its game


def layout_of(
    piles: Piles, fit: Fit, rivals: list[Fit], known: Mapping[str, Spot], cost: float
) -> Layout:
    game, plane, geometry, sides = fit.game, fit.plane, fit.geometry, fit.sides
    name = _renamed(fit, piles.spread.cards if piles.spread else [])
    runs = [_without_phantoms(run, name, game) for run in runs_of(fit)]
    observation = _observation(fit, runs, name)

    def names(cards: Iterable[NamedCard]) -> tuple[Card, ...]:
        return tuple(name[named].card for named in cards)

    doubts = [Problem(kind, names(about)) for kind, about in pile_doubts(fit, rivals)]
    doubts += geometry.unread(lying_by_ends(clear_face_ends(piles.cards.ends), plane))
    for n, (column, run, read) in enumerate(
        zip(observation.columns, runs, runs_of(fit), strict=True)
    ):
        if None in column.up or run != read:
            doubts.append(Problem(Trouble.UNREAD_CARD, column=n + 1))
    problems = list(geometry.cut_off(plane, piles.cards.size))
    if strays := names(named for pile in sides.strays for named in pile.buried_first):
        problems.insert(0, Problem(Trouble.STRAY_CARD, strays))
    phantoms = set().union(*runs_of(fit)).difference(*runs)
    ground = Ground(game, plane, geometry, {**known, **{r: pile.last for r, pile in sides.roles}})
    return Layout(
        observation,
        [renamed for named, renamed in name.items() if named not in phantoms],
        [[name[named] for named in run] for run in runs],
        ground,
        places_of(ground, sides),
        cost,
        list(dict.fromkeys(doubts)),
        problems,
        geometry.has_room(plane, piles.cards.size),
    )


def _observation(fit: Fit, runs: list[list[NamedCard]], name: Names) -> Observation:
    game, geometry, sides = fit.game, fit.geometry, fit.sides
    seen = {named: _seen(renamed) for named, renamed in name.items()}
    columns, rows = list[SeenColumn](), list[tuple[SeenCard | None, ...]]()
    if isinstance(geometry, Columns):
        backs = count_backs(geometry.piles, game.columns, fit.plane) if game.hides else {}
        ys = [[face.y for face in pile.faces] if pile else [] for pile in geometry.piles]
        step = median([b - a for one in ys for a, b in pairwise(one)] or [Length.USUAL_STEP])
        for pile, run, places in zip(geometry.piles, runs, ys, strict=True):
            up = _with_holes([seen[named] for named in run], places, step, game)
            columns.append(SeenColumn(up, *backs[pile]) if pile in backs else SeenColumn(up))
    else:
        cards = {place: seen[one.named] for place, one in geometry.filled.items() if one.named}
        rows = [tuple(cards.get((r, n)) for n in range(r + 1)) for r in range(game.rows)]
    foundations = [seen[pile.buried_first[-1]] for pile in sides.foundations]
    if game.goal is Goal.FINISH_RUNS:  # which may lie with either end showing
        foundations = [SeenCard.clear(Card(KING, one.card.suit)) for one in foundations]
    waste = sides.waste.buried_first[-1 if rows else 0 :] if sides.waste else []
    return Observation(
        game,
        tuple(columns),
        tuple(rows),
        cells=tuple(seen[pile.buried_first[-1]] for pile in sides.cells),
        foundations=tuple(foundations),
        waste=tuple(seen[named] for named in waste),
        removed=tuple(seen[named] for pile in sides.removed for named in pile.run),
        is_fanned=len(waste) > 1 and sides.waste is not None and _is_fanned(sides.waste),
        stock_in_view=sides.stock is not None,
    )


def _seen(named: NamedCard) -> SeenCard:
    chances = {DECK[n]: p for n, p in enumerate(named.chances.tolist()) if p > FAINTEST_NAME}
    return SeenCard(named.card, chances, min(named.face.real, named.confidence / Odds.LEGIBLE))


def _without_phantoms(run: list[NamedCard], name: Names, game: Game) -> list[NamedCard]:
    """Backs can give illegible marks before a run, which they cannot start."""
    first = next((n for n, one in enumerate(run) if name[one].confidence > Odds.LEGIBLE), 0)
    return [
        one
        for n, one in enumerate(run)
        if n >= first
        or not game.shows_only_runs
        or game.builds.fit(name[run[first]].card, name[one].card, first - n)
    ]


def _is_fanned(pile: Pile) -> bool:
    spots = {member.named: member.at for member in pile.faces}
    steps = np.diff([spots[named] for named in pile.buried_first[-3:]], axis=0)
    # The mean, since one index places a card's middle less well than two do.
    return bool(np.hypot(*steps.mean(axis=0)) > Length.FAN_STEP and steps[0] @ steps[-1] > 0)


def _with_holes(
    run: list[SeenCard], ys: list[float], step: float, game: Game
) -> tuple[SeenCard | None, ...]:
    """With an unknown card wherever one has room to lie, and the rules allow it."""
    gaps = [b - a for a, b in pairwise(ys[len(ys) - len(run) :])]
    cards: list[SeenCard | None] = list(run[:1])
    for (parent, child), gap in zip(pairwise(run), gaps, strict=True):
        if game.shows_only_runs:
            has_room = gap > Share.ROOM_FOR_TWO * min(*gaps, Length.USUAL_STEP)
            is_missing = has_room and game.builds.fit(child.card, parent.card, 2)
        else:
            is_missing = gap > Share.ROOM_FOR_TWO * max(step, median(gaps) if gaps[2:] else 0)
        cards += [None, child] if is_missing else [child]
    return tuple(cards)


@cache
def _fits_run(builds: Suits) -> Array:
    return np.array([[builds.fit(card, parent) for card in DECK] for parent in DECK], float)


def _renamed(fit: Fit, spread: list[NamedCard]) -> Names:
    """The game's own cards, with each name as much likelier as its rules make it."""
    game, geometry, runs = fit.game, fit.geometry, runs_of(fit)
    filled = () if isinstance(geometry, Columns) else geometry.filled.values()
    in_play = [named for run in runs for named in run] + [one.named for one in filled if one.named]
    beside = (*(pile for _, pile in fit.sides.roles), *fit.sides.strays)
    cards = in_play + [named for pile in beside for named in pile.run]
    faces = [named.face for named in cards + spread]
    row, prior = {named: n for n, named in enumerate(cards)}, np.ones((len(faces), len(DECK)))
    pairs = [pair for run in runs for pair in pairwise(run)]
    # On a table that breaks the rules throughout, or was dealt so, the rules tell nothing.
    lawful = (1 + sum(game.builds.fit(b.card, a.card) for a, b in pairs)) / (1 + len(pairs))
    odds = Odds.FITS_RUN * lawful**3 * _fits_run(game.builds)
    for parent, child in pairs:
        prior[row[child]] *= 1 + parent.face.chances @ odds
        prior[row[parent]] *= 1 + odds @ child.face.chances
    for pile in fit.sides.foundations if game.goal is Goal.BUILD_UP else ():
        highest = DECK.index(card := pile.buried_first[-1].card)
        under = Odds.UNDER_FOUNDATION ** (lawful if game.shows_only_runs else 2)
        prior[: len(in_play), highest - card.rank + 1 : highest] *= under
    return dict(zip(cards, name_faces(faces, prior, game.decks), strict=False))
