import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kabal_engine.errors import KabalError
from kabal_engine.formats import from_json, to_json
from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.games import KlondikeRules
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.validity import checked
from tests.tables import MID_GAME

any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["AS", "??", "x"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["up", "down", "draw"]), inner),
    max_leaves=8,
)


@given(st.integers(0, 10**6), st.booleans())
def test_a_position_reads_back_from_its_json(number, hide):
    position = deal(number, KlondikeRules(3, 2, True))
    position = as_seen(position) if hide else position
    assert checked(from_json(to_json(position), RuleOverrides())) == position


@settings(max_examples=200)
@given(st.sampled_from([*to_json(MID_GAME), "assumed"]), any_json)
def test_any_value_in_any_field_is_understood_or_refused(field, value):
    try:
        table = from_json(to_json(MID_GAME) | {field: value}, RuleOverrides())
    except KabalError as error:
        assert str(error).endswith(".")
    else:
        assert from_json(to_json(table), RuleOverrides()) == table


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 2"),
        ({"game": "canfield"}, "canfield"),
        ({"columns": []}, "7 columns"),
        ({"waste": ["1X"]}, "waste.*1X"),
        ({"wast": []}, "wast"),
        ({"rules": {"passes": 1}, "pass": 2}, "pass 2"),
    ],
)
def test_errors_name_the_cause(change, cause):
    with pytest.raises(KabalError, match=cause):
        from_json(to_json(MID_GAME) | change, RuleOverrides())
