"""Each command that fits the reader runs for a few steps, and writes files that it can use."""

import copy
import gzip
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from kabal_vision import odds
from kabal_vision.cards import finder, namer
from kabal_vision.cards.runtime import OnnxNet
from training.vision.render.assets import Assets

torch = pytest.importorskip("torch")


@pytest.fixture
def work(tmp_path):
    """With the assets that need no package installed."""
    (tmp_path / "assets.pickle.gz").write_bytes(gzip.compress(pickle.dumps(Assets())))
    return tmp_path


def test_the_nets_are_trained_and_exported(work):
    options = ["--work", work, "--minutes", "0.02", "--workers", "1"]
    subprocess.run([sys.executable, "-m", "training", *options], check=True)
    _, states = torch.load(work / "checkpoint.pt")
    assert [steps > 1 for steps, *_ in states.values()] == [True, True]
    pictures = np.random.default_rng(0).integers(256, size=(1, 96, 96, 3), dtype=np.uint8)
    marks, crops = OnnxNet(work / "finder.onnx")(pictures), pictures[:, :, : namer.CROP].copy()
    names = np.vstack(
        [OnnxNet(work / file)(crops) for file in ("namer.onnx", "careful_namer.onnx")]
    )
    assert (marks.shape, names.shape) == ((1, finder.CHANNELS, 24, 24), (2, namer.OUTPUTS))
    assert np.isfinite([marks.std(), names.std()]).all()


def test_the_odds_are_fitted_in_the_shipped_form(work, monkeypatch):
    from training.vision import classifier
    from training.vision.odds import main

    shipped, in_use = json.loads(odds.FILE.read_text()), copy.copy(odds.fitted())
    monkeypatch.setattr(odds, "fitted", lambda: in_use)
    monkeypatch.setattr(classifier, "STEPS", 200)
    options = f"--work {work} --out {work / 'odds.json'} --scenes 20 --tables 1".split()
    assert CliRunner().invoke(main, options, catch_exceptions=False).exit_code == 0
    fitted = json.loads((work / "odds.json").read_text())
    assert fitted.keys() == shipped.keys()
    for name, layers in fitted.items():
        assert layers != shipped[name]
        assert list(map(np.shape, layers)) == list(map(np.shape, shipped[name]))
