import numpy as np

import kabal_models
from kabal_vision.cards import namer
from kabal_vision.cards.marks import Kind
from kabal_vision.cards.runtime import Net
from training.render.assets import Assets
from training.render.deck import JOKER
from training.render.scene import training_scene


def scene(seed):
    return training_scene(np.random.default_rng(seed), Assets())


def test_a_scene_depends_only_on_its_seed():
    assert scene(1)[0].tobytes() == scene(1)[0].tobytes() != scene(2)[0].tobytes()


def test_labels_lie_on_the_indices_that_they_name():
    net, right = Net(kabal_models.FOLDER / "namer.onnx"), []
    for image, labels in map(scene, range(10)):
        clear = labels[
            (labels["kind"] == Kind.INDEX) & (labels["visible"] == 1) & (labels["face"] < JOKER)
        ]
        ranks = net(namer.cut_indices(image, clear))[:, namer.RANKS].argmax(axis=1)
        right += list(ranks == clear["face"] % 13)
    assert len(right) > 200
    assert np.mean(right) > 0.9


def test_the_nets_take_15_megabytes_at_most():
    sizes = [file.stat().st_size for file in kabal_models.FOLDER.glob("*.onnx")]
    assert len(sizes) == 2
    assert sum(sizes) <= 15_000_000
