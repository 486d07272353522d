"""Films a performance: the renderer's cards and table, with arms, shadows, light and bumps."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from kabal_engine.rules.cards import DECK
from training.following.people import GRIP, Instant
from training.following.tabletop import Spot, Tabletop
from training.vision.render.camera import View, rotation
from training.vision.render.deck import BACK
from training.vision.render.games import Shot
from training.vision.render.hands import any_hand, with_hand_on
from training.vision.render.layouts import Placement
from training.vision.render.paint import Array, noise
from training.vision.render.scene import Scene

BUMP, SWITCH = 0.002, 0.002  # the chances in each frame, of the camera and of a lamp
SHOULDERS = 9.0  # card widths beyond the hands' first place
# An arm is drawn once, pointing right, in a picture of its own.
ARM_PICTURE, ARM_TIP, ARM_CARD = (900, 1000), np.array([960.0, 450.0]), 56.0
SHADOW_SCALE = 8


def shoulder(instants: Sequence[Instant], hand: int) -> Spot:
    (left, y), (right, _) = instants[0].hands
    return (left + right) / 2 + (hand - 0.5) * 5, y + SHOULDERS


def filmed(shot: Shot, instants: Sequence[Instant]) -> Iterator[Array]:
    """A picture of each instant. One with no hands is a photo, from a camera that has moved."""
    rng, tops = np.random.default_rng([shot.seed, 3]), {id(one.top): one.top for one in instants}
    spots = [(laid.at.x, laid.at.y) for top in tops.values() for laid in top.cards]
    (left, top), (right, bottom) = np.min(spots, axis=0) - 0.3, np.max(spots, axis=0) + 0.3
    view = shot.view([(left, top), (right, bottom + 1)])
    deck, _, surface = shot.set_up(np.random.default_rng(shot.seed), view)
    scene, size = Scene(rng, deck, view, surface), (view.width, view.height)
    arms, shade, blur = [_arm(rng)] * 2, rng.uniform(0.1, 0.4), rng.uniform(0.4, 0.9)
    shadow_shift = np.array([[1, 0, rng.normal(0, 0.3)], [0, 1, rng.normal(0, 0.3)], [0, 0, 1]])
    small = view.width // SHADOW_SCALE, view.height // SHADOW_SCALE
    lamp = np.exp(0.08 * noise(rng, *small, 40, 40))[..., None] * rng.uniform(0.92, 1.08, 3)
    grains = [rng.normal(128, 2.5, surface.shape).astype(np.uint8) for _ in range(3)]
    laid: tuple[Tabletop, Array] | None = None
    light, bumped = rng.uniform(0.7, 1), None
    for number, one in enumerate(instants):
        if not laid or laid[0] is not one.top:
            laid = one.top, _with_cards(scene, surface, [card.at for card in one.top.cards])
        picture, shadow = (
            _with_cards(scene, laid[1], _carried(one)),
            np.zeros(small[::-1], np.uint8),
        )
        for hand, tip in enumerate(one.hands):
            on_table = _posed(tip, shoulder(instants, hand))
            arm = cv2.warpPerspective(
                arms[hand], view.homography() @ on_table, size, flags=cv2.INTER_NEAREST
            )
            cv2.copyTo(cv2.cvtColor(arm, cv2.COLOR_BGRA2BGR), cv2.extractChannel(arm, 3), picture)
            cast = np.diag([1, 1, SHADOW_SCALE]) @ view.homography() @ shadow_shift @ on_table
            shadow |= cv2.warpPerspective(arms[hand], cast, small)[..., 3]
        if rng.random() < (SWITCH if one.hands else 1):
            light = rng.uniform(0.55, 1.05)
        if rng.random() < (BUMP if one.hands else 1):
            bumped = _bump(rng, view)
        gain = light * lamp * (1 - shade * cv2.blur(shadow, (7, 7))[..., None] / 255)
        picture = cv2.multiply(
            picture, cv2.resize((gain * 180).astype(np.uint8), size), scale=1 / 180
        )
        if bumped is not None:
            picture = cv2.warpAffine(picture, bumped, size, borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.GaussianBlur(picture, (5, 5), blur)
        yield cv2.addWeighted(picture, 1, grains[number % len(grains)], 1, -128)


def _arm(rng: np.random.Generator) -> Array:
    hand = any_hand(rng, ARM_TIP, 0, ARM_CARD, grips=True)
    picture, mask = with_hand_on(rng, np.zeros((*ARM_PICTURE, 3), np.uint8), hand)
    return np.dstack([picture, (mask > 200).astype(np.uint8) * 255])


def _posed(tip: Spot, shoulder: Spot) -> Array:
    """From the arm's own picture to the table."""
    pose = rotation(float(np.arctan2(tip[1] - shoulder[1], tip[0] - shoulder[0])))
    pose[:2, 2] = tip
    to_card_widths = np.array([[1, 0, -ARM_TIP[0]], [0, 1, -ARM_TIP[1]], [0, 0, ARM_CARD]])
    matrix: Array = pose @ to_card_widths
    return matrix


def _carried(one: Instant) -> list[Placement]:
    if not one.carried:
        return []
    (x, y), step = one.hands[one.carrier], one.top.habits.up_step
    faces = (DECK.index(card) if card else BACK for card in one.carried)
    return [Placement(face, x, y - GRIP + n * step, 0.05) for n, face in enumerate(faces)]


def _with_cards(scene: Scene, picture: Array, placements: list[Placement]) -> Array:
    scene.start_over(picture.copy())
    for placed in placements:
        scene.rng = np.random.default_rng(placed.face % len(DECK))  # so it lies the same way up
        scene.lay([placed])
    return scene.image


def _bump(rng: np.random.Generator, view: View) -> Array:
    middle = view.width / 2, view.height / 2
    matrix: Array = cv2.getRotationMatrix2D(middle, rng.uniform(-2, 2), rng.uniform(0.95, 1))
    matrix[:, 2] += rng.uniform(-0.3, 0.3, 2) * view.card
    return matrix
