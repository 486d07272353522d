"""A cloth can pass for backs and faint indices, above all where the cards are small."""

from dataclasses import replace

import numpy as np
import pytest

import kabal
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import SpiderRules
from kabal_vision.cards.detector import Detector
from kabal_vision.cards.finder import MOST_MARKS, clearest
from kabal_vision.cards.framing import Framing
from kabal_vision.cards.marks import MARK, MarkKind, speckles
from kabal_vision.frames.pixels import Halves
from training.vision.render.cases import face_up
from training.vision.render.games import Shot

TABLE = deal(1, SpiderRules())
SHOT = Shot(seed=3, size=(1920, 1080))


def from_afar(shot):
    return shot.of_cards(shot.placements(TABLE), frame=[(0, -3), (0, 15)])


def marks_at(spots, kind, score):
    marks = np.zeros(len(spots), MARK)
    marks["at"], marks["kind"], marks["score"] = spots, kind, score
    marks["width"], marks["length"] = 80, 120
    return marks


@pytest.mark.parametrize("width", [0.4, 2.2])
def test_the_cards_are_read_though_a_glance_misjudges_their_size(monkeypatch, width):
    picture = from_afar(SHOT)
    true = Detector().look(picture).basis.card_width
    wrong = Framing(Halves(picture).whole, width * true)
    monkeypatch.setattr(Detector, "_glances", lambda *_: iter([wrong]))
    assert Detector().look(picture).basis.card_width == pytest.approx(true, rel=0.15)


def test_cards_beyond_the_part_that_a_glance_chose_are_found(monkeypatch):
    picture = from_afar(SHOT)
    basis = Detector().look(picture).basis
    part = Framing(basis.box - [(0, 0), (round(2.5 * basis.card_width), 0)], basis.card_width)
    monkeypatch.setattr(Detector, "_glances", lambda *_: iter([part]))
    assert face_up(kabal.read(picture)._table) == face_up(TABLE)


@pytest.mark.parametrize("seed", range(115, 120))
def test_a_small_deal_is_found_on_a_busy_cloth(seed):
    picture = from_afar(replace(SHOT, seed=seed, surface=None))
    assert face_up(kabal.read(picture)._table) == face_up(TABLE)


@pytest.mark.parametrize(("count", "dropped"), [(3, 0), (60, 60)])
def test_faint_marks_away_from_the_cards_are_the_table_only_if_they_are_many(count, dropped):
    card = marks_at([(0, 0), (40, 0)], MarkKind.INDEX, [0.9, 0.2])
    strays = marks_at([(500 + 50 * n, 0) for n in range(count)], MarkKind.INDEX, 0.3)
    is_table = speckles(np.concatenate([card, strays]))
    assert (is_table[:2].sum(), is_table.sum()) == (0, dropped)


def test_a_host_of_backs_crowds_out_no_index():
    backs = marks_at(np.zeros((2000, 2)), MarkKind.BACK_END, np.linspace(0.5, 0.6, 2000))
    marks = np.concatenate([backs, marks_at([(0, 0)], MarkKind.INDEX, 0.3)])
    most = MOST_MARKS[MarkKind.BACK_END]
    assert sorted(clearest(marks)) == list(range(2000 - most, 2001))
