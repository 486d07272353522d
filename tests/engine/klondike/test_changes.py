import pytest

from kabal_engine.klondike.changes import moves_between
from tests.tables import position

BEFORE = position("7S | # 6H | AC", waste="6D")


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (position("7S 6H | 9C | AC", waste="6D"), ["6H>1"]),
        (position("7S 6D | # 6H | AC", waste="KS"), ["6D>1"]),
        (position("7S | # 6H", "AC", waste="6D"), ["AC>F"]),
        (position("7S | # 6H | AC", waste="KS"), ["draw"]),
        (position("7S | # 6H | AC"), ["recycle"]),
        (position("7S 6H | 9C", "AC", waste="6D"), []),
        (position("7S 6H | 9C | AC", waste="KS"), []),
        (BEFORE, []),
    ],
)
def test_a_single_move_is_named_and_anything_else_is_not(after, expected):
    assert list(map(str, moves_between(BEFORE, after))) == expected
