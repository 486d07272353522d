import numpy as np

import kabal_models
from kabal_vision.cards import finder, namer
from kabal_vision.cards.marks import MarkKind
from kabal_vision.cards.runtime import OnnxNet
from kabal_vision.frames.pixels import Halves
from training.vision import finder_examples
from training.vision.render.assets import Assets
from training.vision.render.deck import JOKER
from training.vision.render.games import Shot
from training.vision.render.layouts import Placement
from training.vision.render.lettering import decorated
from training.vision.render.scene import Scene
from training.vision.render.training_scenes import training_scene


def scene(seed):
    return training_scene(np.random.default_rng(seed), Assets())


def test_a_scene_depends_only_on_its_seed():
    assert scene(1).picture.tobytes() == scene(1).picture.tobytes() != scene(2).picture.tobytes()


def test_a_films_next_picture_holds_none_of_the_last_ones_cards():
    rng, shot = np.random.default_rng(0), Shot()
    deck, view, table = shot.set_up(rng, shot.view([(0, 0), (4, 0)]))
    film = Scene(rng, deck, view, table.copy())
    for face in range(3):
        film.start_over(table.copy())
        film.lay([Placement(face, 2 * face, 0)])
    assert set(film.labels()["face"]) == {2}
    assert film.owner.max() == 0


def test_labels_lie_on_the_indices_that_they_name():
    net, right = OnnxNet(kabal_models.FOLDER / "namer.onnx"), []
    for image, labels, *_ in map(scene, range(12)):
        clear = labels[
            (labels["kind"] == MarkKind.INDEX) & (labels["visible"] == 1) & (labels["face"] < JOKER)
        ]
        signs = net(namer.cut_indices(Halves(image), clear))[:, namer.RANK].argmax(axis=1)
        numerals = np.isin(clear["face"] % 13, range(1, 10))
        right += list(signs[numerals] == clear["face"][numerals] % 13 - 1)
    assert len(right) > 150
    assert np.mean(right) > 0.8


def test_the_finder_tells_where_hands_are():
    net, both, either = OnnxNet(kabal_models.FOLDER / "finder.onnx"), 0, 0
    rng = np.random.default_rng(0)
    for one in (one for one in map(scene, range(40)) if one.masks.any() and len(one.labels)):
        tiles, masks, _ = finder_examples.example(rng, one)
        found, true = net(tiles)[0, finder.HAND] > 0, masks[0, ..., 0] > 127
        both, either = both + np.sum(found & true), either + np.sum(found | true)
    assert both > 0.7 * either > 0


def test_the_nets_take_15_megabytes_at_most():
    sizes = [file.stat().st_size for file in kabal_models.FOLDER.glob("*.onnx")]
    assert len(sizes) == 3
    assert sum(sizes) <= 15_000_000


def test_a_hairline_sign_can_be_decorated_in_every_manner():
    faint = np.full((50, 4), 90, np.uint8)
    for seed in range(20):
        assert decorated(np.random.default_rng(seed), [faint])[0].any()


def test_extra_fonts_are_trained_on_and_change_no_held_out_deck():
    usual, extra = (tuple(({f"{kind}{n}": None},) for n in range(14)) for kind in "ue")
    trained, held_out = Assets(usual, extra_families=extra).split()
    assert held_out == Assets(usual).split()[1]
    assert all(family in trained.font_families for family in extra)
    assert not any(family in trained.font_families for family in held_out.font_families)
