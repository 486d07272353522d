from dataclasses import replace

import numpy as np

from kabal_engine.rules.cards import DECK
from kabal_vision.cards.assignment import joint_chances, name_faces
from kabal_vision.cards.detector import Detections, Detector
from kabal_vision.cards.faces import join_faces
from kabal_vision.cards.marks import MARK
from kabal_vision.cards.runtime import OnnxNet
from tests.vision.namer_outputs import faces_of, outputs


def looks(*rows):
    table = np.full((len(rows), 52), 1e-4)
    for row, chances in zip(table, rows, strict=True):
        row[list(chances)] = list(chances.values())
    return table / table.sum(axis=1, keepdims=True)


def test_a_clear_sight_settles_a_close_call():
    chances = joint_chances(looks({0: 1.0}, {0: 0.6, 1: 0.4}))
    assert chances[0, 0] > 0.98
    assert chances[1, 1] > 0.98


def test_two_cards_that_look_alike_stay_in_doubt():
    chances = joint_chances(looks({0: 0.5, 1: 0.5}, {0: 0.5, 1: 0.5}))
    assert np.allclose(chances[:, :2], 0.5, atol=0.05)


def test_a_stray_mark_does_not_join_two_cards_that_it_would_suit():
    marks = np.zeros(4, MARK)
    marks["score"], marks["glyph"], marks["width"], marks["length"] = 0.9, 10, 70, 100
    marks["at"] = [(59, 44), (115, 125), (30, 44), (40, 125)]
    marks["up"] = [(0, -1), (0, 1)] * 2
    marks["across"], marks["side"] = [(1, 0), (-1, 0)] * 2, [1, 1, 1, -1]
    read = outputs("3C", "3C", "JH", "3C")
    read[3] = read[1:3].max(axis=0)
    faces = join_faces(Detections(marks, marks[:0], read))
    assert {str(DECK[face.chances.argmax()]) for face in faces} == {"3C", "JH"}


def test_an_index_with_no_far_end_and_no_card_near_it_is_doubted():
    def realness(*spots):
        indices = np.zeros(len(spots), MARK)
        indices["at"], indices["up"], indices["across"] = spots, (0, -1), (1, 0)
        for name, value in {"score": 0.9, "glyph": 14, "width": 80, "length": 120}.items():
            indices[name] = value
        read = outputs("2C", "3D")
        return [face.real for face in join_faces(Detections(indices, indices[:0], read))]

    assert max(realness((100, 100), (500, 100))) < 0.8
    assert min(realness((100, 100), (100, 140))) > 0.99


def test_a_faint_index_is_doubted_more_if_no_other_is_of_its_size():
    def realness(size):
        indices = np.zeros(5, MARK)
        indices["at"] = [(100 + 100 * n, 100) for n in range(5)]
        indices["up"], indices["across"] = (0, -1), (1, 0)
        indices["score"] = [0.9, 0.9, 0.9, 0.9, 0.2]
        for name, value in {"glyph": 14, "width": 80, "length": 120}.items():
            indices[name] = [value] * 4 + [value * size]
        read = outputs("2C", "3D", "4H", "5S", "6C")
        return sum(face.real for face in join_faces(Detections(indices, indices[:0], read))) - 4

    assert realness(0.5) < realness(1) < 1


def test_a_weak_face_for_which_a_whole_pack_has_no_name_left_is_a_phantom():
    *pack, again = faces_of(outputs(*map(str, DECK), "2C"))
    for real, is_a_card in ((0.6, False), (0.9999, True)):
        faces = [*(replace(one, real=0.9999) for one in pack), replace(again, real=real)]
        named = name_faces(faces, unseen=0.02)
        assert [one.real > 0.5 for one in named] == [True] * len(DECK) + [is_a_card]


def test_a_weak_face_is_a_card_if_the_pack_lacks_its_name():
    faces = [replace(face, real=0.2) for face in faces_of(outputs("2C", "3D"))]
    assert all(one.real > 0.5 for one in name_faces(faces, unseen=0.02))


def test_hundreds_of_marks_are_named_in_small_batches(monkeypatch):
    marks, sizes, run = np.zeros(500, MARK), [], OnnxNet.__call__
    marks["at"], marks["up"], marks["across"] = (50, 50), (0, -1), (1, 0)
    marks["score"], marks["glyph"], marks["width"], marks["length"] = 0.9, 14, 80, 120
    monkeypatch.setattr("kabal_vision.cards.detector.find_marks", lambda *_: marks)
    monkeypatch.setattr(OnnxNet, "__call__", lambda net, x: sizes.append(len(x)) or run(net, x))
    assert len(Detector().look(np.zeros((100, 100, 3), np.uint8)).outputs) == 500
    assert max(sizes) <= 64
