import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kabal_engine.cards import DECK
from kabal_vision.cards import namer
from kabal_vision.cards.detector import Detections
from kabal_vision.cards.faces import join_faces
from kabal_vision.cards.knowledge import DeckKnowledge
from kabal_vision.cards.marks import MARK
from tests.vision.namer_outputs import outputs

CARDS = {str(card): card for card in DECK}


def faces_of(rows):
    """In one fanned column."""
    marks = np.zeros(len(rows), MARK)
    marks["at"][:, 1] = 45 * np.arange(len(rows))
    marks["up"], marks["across"], marks["side"] = (0, -1), (1, 0), 1
    marks["score"], marks["glyph"], marks["width"], marks["length"] = 0.9, 14, 80, 120
    return sorted(join_faces(Detections(marks, marks[:0], rows)), key=lambda face: face.middle[1])


def sure_name(face):
    return str(DECK[face.chances.argmax()]) if face.chances.max() > 0.9 else None


def names(rows):
    return [sure_name(face) for face in faces_of(rows)]


@pytest.mark.parametrize(
    ("indices", "cards"),
    [
        (["VH", "RS", "DC", "1D"], ["JH", "KS", "QC", "AD"]),
        (["VH", "HS", "BC", "AD"], ["QH", "KS", "JC", "AD"]),
        (["KnH", "DS", "KC", "ED"], ["JH", "QS", "KC", "AD"]),
        (["11H", "12S", "13C", "1D"], ["JH", "QS", "KC", "AD"]),
        (["VH", "7S"], [None, "7S"]),
        (["?H", "7S"], [None, "7S"]),
    ],
)
def test_the_other_letters_say_what_a_letter_means(indices, cards):
    assert names(outputs(*indices)) == cards


def test_a_red_card_is_a_heart_where_the_diamonds_are_blue():
    def covered_suit(*others):
        rows = outputs("5H", *others)
        rows[0] = np.maximum(rows[0], outputs("5D")[0])
        return names(rows)[0]

    assert covered_suit("2D", "3H", "4D", "6H") is None
    assert covered_suit(*(f"{rank}D blue" for rank in range(2, 11)), *["3H"] * 4) is None
    assert covered_suit(*[f"{rank}D blue" for rank in range(2, 11)] * 2, *["3H"] * 4) == "5H"


@pytest.mark.parametrize(("as_club", "name"), [(9, None), (0, "5S")])
def test_a_spade_with_a_little_of_a_club_in_it_is_doubted(as_club, name):
    rows = outputs("5S", "7H")
    rows[0, namer.SUIT.start] = as_club
    assert names(rows)[0] == name


def test_a_queen_unlike_the_other_queens_is_doubted():
    rows = outputs("QH", "QS", "QC", "QD")
    rows[3, namer.SIGNS.index("K")] = 9
    assert names(rows)[3] == "QD"
    rows[3, namer.RANK_EMBEDDING] = outputs("KD")[0, namer.RANK_EMBEDDING]
    assert names(rows)[:3] == ["QH", "QS", "QC"]
    assert names(rows)[3] != "QD"


def test_a_strange_sign_costs_one_correction():
    first, *others = faces_of(outputs("?1H", "?1S", "?1C", "?2C", "7D"))
    knowledge = DeckKnowledge().taught(first, CARDS["QH"])
    kept = DeckKnowledge.from_json(json.loads(json.dumps(knowledge.to_json())))
    assert kept == knowledge
    assert [sure_name(kept.applied(face)) for face in others] == ["QS", "QC", None, "7D"]


def test_a_later_correction_replaces_an_earlier_one():
    first, second = faces_of(outputs("?H", "?S"))
    knowledge = DeckKnowledge().taught(first, CARDS["QH"]).taught(first, CARDS["KH"])
    assert sure_name(knowledge.applied(second)) == "KS"


def test_a_corrected_close_call_leaves_plain_cards_alone():
    rows = outputs("8H", "8S")
    rows[0, namer.SIGNS.index("6")] = 12
    blurred, plain = faces_of(rows)
    assert sure_name(DeckKnowledge().taught(blurred, CARDS["6H"]).applied(plain)) == "8S"


def test_a_plainly_read_card_teaches_nothing():
    assert DeckKnowledge().taught(faces_of(outputs("8H"))[0], CARDS["8H"]) == DeckKnowledge()


JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["rank", "suit", namer.EDITION]),
    lambda inner: st.lists(inner, max_size=6),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 4), JSON)
def test_damaged_knowledge_never_spoils_a_reading(place, value):
    strange, plain = faces_of(outputs("?H", "7S"))
    (row,) = DeckKnowledge().taught(strange, CARDS["QH"]).to_json()
    row[place] = value
    for knowledge in map(DeckKnowledge.from_json, ([row], value)):
        assert np.isclose(knowledge.applied(strange).chances.sum(), 1)
        assert sure_name(knowledge.applied(plain)) == "7S"
