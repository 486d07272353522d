"""Any deck, layout, table and camera together: the pictures that the nets learn from."""

from itertools import cycle
from typing import NamedTuple

import cv2
import numpy as np

from training.vision.render.assets import Assets
from training.vision.render.camera import View, in_dim_light, on_a_screen, photographed
from training.vision.render.deck import BACK
from training.vision.render.designs import deck_of
from training.vision.render.layouts import Placement, any_layout, shuffled_faces
from training.vision.render.paint import Array, Rng, log_uniform, pick
from training.vision.render.scene import OVERSAMPLING, Scene
from training.vision.render.screens import Screen, backdrop, mark_places, program_layout
from training.vision.render.styles import Style, training_style
from training.vision.render.tables import any_table, jumble


class Labelled(NamedTuple):
    picture: Array
    labels: Array
    masks: Array  # of hands and of carried cards, as two channels
    style: Style


def training_scene(rng: Rng, assets: Assets) -> Labelled:
    style = training_style(rng)
    scene, picture = (_in_a_program if style.is_in_a_program else _on_a_table)(rng, assets, style)
    return Labelled(picture, scene.labels(), scene.masks(), style)


def _on_a_table(rng: Rng, assets: Assets, style: Style) -> tuple[Scene, Array]:
    card, placements = log_uniform(rng, 40, 120), any_layout(rng)
    tilt = np.radians(rng.uniform(0, 28) if rng.random() < 0.66 else rng.uniform(28, 66))
    card = max(card, 62) if tilt > np.pi / 4 else card
    view = _any_view(rng, placements, card, tilt)
    deck = deck_of(rng, assets, round(card * OVERSAMPLING), style)
    surface = jumble if rng.random() < 0.1 else any_table
    scene = Scene(rng, deck, view, surface(rng, assets, view.width, view.height, card))
    scene.unevenness = pick(rng, [0, rng.uniform(0, 0.08), rng.uniform(0, 0.3)])
    scene.gloss = pick(rng, [1, rng.uniform(0, 0.4)])
    if rng.random() < 0.03:
        mark_places(rng, scene, [(1.3 * n, y) for n in range(7) for y in (-1.9, 0)])
    scene.lay(placements)
    if rng.random() < 0.04:
        scene.reach_in()
    for _ in range(pick(rng, [0] * 10 + [1, 1, 2])):
        held = pick(rng, [0, 0, 1, 1, 1, 3])
        faces = [pick(rng, [BACK, *rng.integers(52, size=3).tolist()]) for _ in range(held)]
        scene.play(faces)
    glyph = min(deck.glyph, 0.22 * deck.width) / OVERSAMPLING * np.cos(tilt) ** 0.5
    return scene, _through_any_camera(rng, scene.image, glyph)


def _in_a_program(rng: Rng, assets: Assets, style: Style) -> tuple[Scene, Array]:
    """A screenshot, or a photograph of the screen."""
    card, is_photographed = log_uniform(rng, 45, 120), rng.random() < 0.2
    deck = deck_of(rng, assets, round(card * OVERSAMPLING), style)
    placements, places = program_layout(rng, deck, cycle(shuffled_faces(rng, jokers=0)))
    tilt = np.radians(rng.uniform(0, 25)) if is_photographed else None
    view = _any_view(rng, placements, card, tilt)
    scene = Screen(rng, deck, view, backdrop(rng, assets, view.width, view.height, card))
    mark_places(rng, scene, places)
    scene.lay(placements)
    if is_photographed:
        glyph = min(deck.glyph, 0.22 * deck.width) / OVERSAMPLING
        return scene, _through_any_camera(rng, on_a_screen(rng, scene.image), glyph)
    return scene, _as_jpeg(rng, scene.image, 60) if rng.random() < 0.3 else scene.image


def _any_view(rng: Rng, placements: list[Placement], card: float, tilt: float | None) -> View:
    """Of a part of the layout. With no tilt, it is exactly square."""
    spots = np.array([(placed.x, placed.y) for placed in placements])
    x, y = (spots.mean(axis=0) + pick(rng, list(spots))) / 2
    side = round(card * (7 if card < 70 else 5.3))
    if tilt is None:
        return View(side, side, card, (x, y - rng.uniform(0, 1)))
    squarely = np.pi / 2 * pick(rng, [0, 0, 0, 1, 2, 3]) + rng.normal(0, 0.07)
    turn = squarely if rng.random() < 0.7 else rng.uniform(0, 2 * np.pi)
    axis = pick(rng, [0.0, 0.0, -turn, rng.uniform(0, 2 * np.pi)])
    return View(side, side, card, (x, y), turn, tilt, axis, rng.uniform(8, 14))


def _through_any_camera(rng: Rng, image: Array, glyph: float) -> Array:
    kind = rng.random()
    if kind < 0.1:
        return _as_jpeg(rng, cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 1)), 85)
    if kind < 0.2:
        blurred = cv2.GaussianBlur(image, (0, 0), glyph * rng.uniform(0.03, 0.08))
        return _as_jpeg(rng, in_dim_light(rng, blurred), 72)
    return _as_jpeg(rng, photographed(rng, image, glyph), 40)


def _as_jpeg(rng: Rng, image: Array, worst: int) -> Array:
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(worst, 97))])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
