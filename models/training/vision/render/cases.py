"""Whole tables of every kind with their right reading, to fit the odds on and to measure with."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from kabal_engine.following.looks import face_up_by_site
from kabal_engine.rules.cards import DECK, Card, shuffled
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import GAMES, FreeCellRules, KlondikeRules, PyramidRules, SpiderRules
from kabal_engine.rules.table import Table
from training.vision.render.arrangements import casually_played, in_columns, loose, played
from training.vision.render.assets import Assets
from training.vision.render.deck import JOKER
from training.vision.render.games import Shot, any_shot
from training.vision.render.layouts import Placement, klondike
from training.vision.render.lettering import INVENTED
from training.vision.render.paint import Array, Rng, pick
from training.vision.render.scene import OVERSAMPLING
from training.vision.render.screens import Screen, backdrop, mark_places
from training.vision.render.styles import FaceDesign, Style, training_style

SIZES, STEEPEST = ((1920, 1440), (1920, 1080), (1600, 1200)), 35


class Case(NamedTuple):
    """With neither a table nor an order, the cards are no game."""

    picture: Array
    table: Table | None = None
    order: tuple[Card, ...] | None = None

    def is_shown_by(self, table: Table | None, order: tuple[Card, ...] | None) -> bool:
        """Whether every card that is uncovered or in a run or row is right, and in its pile."""
        return order == self.order and face_up(table) == face_up(self.table)


def face_up(table: Table | None) -> object:
    return table and (table.game.name, face_up_by_site(table))


def case(kind: str, number: int, assets: Assets) -> Case:
    rng = np.random.default_rng([2**21, number, *kind.encode()])
    shot = any_shot(number, assets, pick(rng, SIZES), STEEPEST)
    return KINDS[kind](rng, _styled(rng, shot, is_in_a_program=False), number)


def _styled(rng: Rng, shot: Shot, *, is_in_a_program: bool) -> Shot:
    """Half the decks are ordinary, and all have signs that mean something."""
    style = training_style(rng)
    while style.is_in_a_program != is_in_a_program:
        style = training_style(rng)
    if not is_in_a_program and rng.random() < 0.5:
        return replace(shot, style=Style(design=pick(rng, [FaceDesign.USUAL, FaceDesign.GERMAN])))
    letters = shot.letters if INVENTED in style.letters else style.letters
    return replace(shot, style=replace(style, has_strange_suits=False), letters=letters)


def _klondike(rng: Rng, shot: Shot, number: int) -> Case:
    """One in five has two cards swapped, since people misplay."""
    table = casually_played(deal(number, KlondikeRules()), int(rng.integers(70)))
    if rng.random() < 0.2:
        one, other = (pick(rng, [card for c in table.columns for card in c.up]) for _ in range(2))
        swapped = {one: other, other: one}
        table = table.with_each(lambda card: swapped.get(card, card))
    return Case(_readable(shot).of(table), table)


def _apart(rng: Rng, shot: Shot, number: int) -> Case:
    """A new deal in which no card lies on another."""
    table = deal(number, pick(rng, [KlondikeRules(), KlondikeRules(), PyramidRules()]))
    deck = shot.deck(np.random.default_rng(shot.seed), 100)
    step = deck.height / deck.width + rng.uniform(0.03, 0.3)
    habits = replace(shot.habits, down_step=step, row_step=step, untidiness=0.01)
    return Case(replace(shot, habits=habits, turn=90, size=(2400, 1800)).of(table), table)


def _pyramid(rng: Rng, shot: Shot, number: int) -> Case:
    table = played(number, PyramidRules(), int(rng.integers(25)))
    return Case(shot.of(table), table)


def _rare(rng: Rng, shot: Shot, number: int) -> Case:
    rules = pick(rng, [rules for rules in GAMES.values() if rules.game.is_rare])()
    table = played(number, rules, int(rng.integers(25)))
    return Case(_readable(shot).of(table), table)


def _wide(rng: Rng, shot: Shot, number: int) -> Case:
    table = played(number, pick(rng, [FreeCellRules(), SpiderRules()]), int(rng.integers(30)))
    shot = replace(_readable(shot), turn=(shot.turn + 45) % 90 - 45, size=(2200, 1500))
    return Case(shot.of_cards(in_columns(table, shot, pick(rng, ["above", "swapped"]))), table)


def _readable(shot: Shot) -> Shot:
    """Large print needs runs that are fanned wider."""
    if shot.style.design is not FaceDesign.LARGE_PRINT:
        return shot
    return replace(shot, habits=replace(shot.habits, up_step=0.65))


def _spread(rng: Rng, shot: Shot, number: int) -> Case:
    """Overlapping or side by side, and sometimes with a joker left in."""
    order = tuple(shuffled(number))
    faces = [DECK.index(card) for card in order]
    if rng.random() < 0.25:
        faces.insert(int(rng.integers(len(faces))), JOKER)
    is_apart = rng.random() < 0.25 or shot.style.is_for_screens
    is_apart |= shot.style.design is FaceDesign.LARGE_PRINT
    step = rng.uniform(1.05, 1.25) if is_apart else rng.uniform(0.32, 0.6)
    length = int(rng.integers(9, 14)) if is_apart else pick(rng, [13, 13, 18, 27])
    length += len(faces) % length == 1
    slips = rng.normal(0, shot.habits.untidiness, (len(faces), 3))
    placements = [
        Placement(face, n % length * step + dx, n // length * 1.85 + dy, turn)
        for n, (face, (dx, dy, turn)) in enumerate(zip(faces, slips, strict=True))
    ]
    shot = replace(shot, turn=(shot.turn + 45) % 90 - 45, size=(2200, 1500))
    return Case(shot.of_cards(placements), order=order)


def _no_game(rng: Rng, shot: Shot, number: int) -> Case:
    """Cards dropped anyhow, or a few columns of any cards. Four would be Aces Up."""
    if rng.random() < 0.6:
        return Case(shot.of_cards(loose(number)))
    pack, lengths = iter(shuffled(number)), rng.integers(4, 9, size=pick(rng, [5, 6]))
    columns = [[DECK.index(card) for card in islice(pack, length)] for length in lengths]
    return Case(shot.of_cards(klondike(rng, shot.habits, columns, [], [], 0)))


def _screen(rng: Rng, shot: Shot, number: int) -> Case:
    rules = pick(rng, [KlondikeRules()] * 2 + [FreeCellRules(), SpiderRules(), PyramidRules()])
    table = played(number, rules, pick(rng, [0, int(rng.integers(30))]))
    if isinstance(rules, SpiderRules) and rng.random() < 0.6:
        table = table.with_each(lambda card: card and Card(card.rank, "S"))
        table = replace(table, rules=SpiderRules(suits=1))
    shot = _styled(rng, shot, is_in_a_program=True)
    if rules.game.decks == 1:
        shot = replace(shot, style=replace(shot.style, has_two_backs=False))
    deck = shot.deck(np.random.default_rng(shot.seed), 200)
    length, rank_end = deck.height / deck.width, (deck.index_y + deck.glyph / 2) / deck.width
    up_step = max(min(rank_end * rng.uniform(1.4, 2.2), 0.7), 0.3)
    habits = replace(
        shot.habits,
        up_step=up_step,
        down_step=pick(rng, [up_step, rng.uniform(0.1, 0.3)]),
        untidiness=0,
        row_offset=-length - rng.uniform(0.1, 0.5),
        waste_fan=0,
        heaps_face_up=False,
        holds_stock=False,
    )
    shot = replace(shot, habits=habits, turn=0, tilt=0, size=pick(rng, [(1280, 800), (1700, 1060)]))
    is_wide = len(table.columns) > len(KlondikeRules.game.columns)
    placements = in_columns(table, shot) if is_wide else shot.placements(table)
    places = [
        (n * habits.pitch, y) for n in range(len(table.columns)) for y in (habits.row_offset, 0)
    ]
    view = shot.view([*places, *((placed.x, placed.y) for placed in placements)])
    deck = shot.deck(np.random.default_rng(shot.seed), round(view.card * OVERSAMPLING))
    scene = Screen(rng, deck, view, backdrop(rng, shot.assets, *shot.size, view.card))
    mark_places(rng, scene, places)
    scene.lay(placements)
    return Case(scene.image, table)


KINDS: dict[str, Callable[[Rng, Shot, int], Case]] = {
    "klondike": _klondike,
    "pyramid": _pyramid,
    "wide": _wide,
    "rare": _rare,
    "apart": _apart,
    "spread": _spread,
    "screen": _screen,
    "no game": _no_game,
}
