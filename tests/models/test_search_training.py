"""Each command that fits a search runs for a few steps, and writes a copy of the shipped file."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from kabal_engine.search.net import fitted
from kabal_engine.solvers.freecell.guesses import FAMILY
from training.search import chances, freecell, freecell_chances, move_order, values


def run(command, words):
    result = CliRunner().invoke(command.main, words.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture
def refitted(tmp_path, monkeypatch):
    """The names of the entries that a command changes in a JSON file."""

    def changed(command, words, file_name, owner=None):
        shipped = getattr(owner or command, file_name)
        copy = Path(shutil.copy(shipped, tmp_path))
        monkeypatch.setattr(owner or command, file_name, copy)
        run(command, words)
        old, new = (json.loads(file.read_text()) for file in (shipped, copy))
        assert {n: np.shape(old[n]) for n in old} == {n: np.shape(new[n]) for n in new}
        assert "NaN" not in copy.read_text()
        return [name for name in old if new[name] != old[name]]

    return changed


def test_the_chances(refitted):
    name = "klondike, draw 1, limited"
    assert refitted(chances, "--only draw.1..limited$ --share 0.005", "FILE") == [name]


def test_the_chances_of_freecell(refitted):
    assert refitted(freecell_chances, "--share 0.02", "FILE", chances) == [FAMILY]


def test_the_order_of_moves(refitted, monkeypatch):
    monkeypatch.setattr(move_order, "TRIALS", 10)
    assert len(refitted(move_order, "--only 1 --rounds 2", "FILE")) == 1


def test_the_weights_of_freecell(refitted, monkeypatch):
    monkeypatch.setattr(freecell, "TRIALS", 2)
    assert refitted(freecell, "quick --rounds 2", "WEIGHTS_FILE") == ["quick"]


@pytest.mark.parametrize("name", ["draw-3", "pyramid", "spider-1", "general-golf"])
def test_a_net_goes_on_from_the_shipped_one(name, tmp_path, monkeypatch):
    schedule, file = values.SCHEDULES[name], tmp_path / "value.npz"
    shutil.copy(schedule.file, file)
    monkeypatch.setitem(values.SCHEDULES, name, schedule._replace(file=file))
    run(values, f"{name} --start {name} --share {2.5 / schedule.rounds}")
    with np.load(schedule.file) as old, np.load(file) as new:
        assert 0 < np.abs(new["weights"] - old["weights"]).max() < 0.5
    assert fitted.__wrapped__(file).shape == fitted(schedule.file).shape
