import numpy as np
import pytest

from kabal_engine.rules.cards import DECK
from kabal_vision.cards import namer
from tests.vision.namer_outputs import faces_of, outputs, sure_name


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


def test_kings_that_look_like_twelves_are_no_queens_beside_the_real_ones():
    rows = outputs("12H", "12S", "QC", "QD", "QH", "JS", "JD", "JC", "AS", "AH")
    assert [str(DECK[face.chances.argmax()]) for face in faces_of(rows)[:2]] == ["KH", "KS"]


def test_one_sign_is_no_proof_of_a_rare_alphabet_however_often_it_shows():
    assert names(outputs("12H", "12S", "12C", "12D", "7S")) == [None] * 4 + ["7S"]
