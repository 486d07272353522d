import numpy as np

from kabal_vision.naming import joint_chances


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
