"""Random legal play, with looks skipped and cards hidden."""

import json
import random

from hypothesis import given
from hypothesis import strategies as st

from kabal_engine.cards import DECK
from kabal_engine.following.record import record_from_json, record_to_json
from kabal_engine.games import KlondikeRules, PyramidRules
from kabal_engine.legacy import game_of
from kabal_engine.reviews import moments
from tests.engine.following.table_side import TableSide
from tests.tables import showing

RULES = st.one_of(
    st.builds(KlondikeRules, st.sampled_from([1, 3]), st.sampled_from([None, 3]), st.booleans()),
    st.builds(PyramidRules, st.sampled_from([1, None]), st.booleans(), st.booleans()),
)


def random_moves(side, chance, count):
    legal = game_of(side.truth).legal_moves
    for _ in range(count):
        if moves := list(legal(side.truth)):
            side.make(str(chance.choice(moves)))
            yield


@given(RULES, st.integers(0, 10**6))
def test_what_is_remembered_is_true_and_survives_saving(rules, seed):
    game, chance = game_of(rules), random.Random(seed)
    side = TableSide(game.deal(seed, rules), fan=getattr(rules, "draw", 1) == 3)
    start = side.truth
    for _ in random_moves(side, chance, 50):
        side.look()
        assert side.is_in_step
        talons = [table.waste + table.stock for table in (side.position, side.truth)]
        assert all(mine in (None, true) for mine, true in zip(*talons, strict=True))
    record = side.follower.record
    assert record_from_json(json.loads(json.dumps(record_to_json(record)))).line == record.line
    first = moments(record.line, side.truth)[0]
    assert (first.made, showing(first.table)) == (0, showing(start))
    assert first.table.stock == start.stock


@given(RULES, st.integers(0, 10**6))
def test_it_is_back_in_step_soon_after_any_arm_misread_or_skipped_look(rules, seed):
    game, chance = game_of(rules), random.Random(seed)
    side = TableSide(game.deal(seed, rules), heap=seed % 2)
    for _ in random_moves(side, chance, 40):
        if chance.random() < 0.3:
            continue
        if chance.random() < 0.3:
            side.look(hide=chance.sample(DECK, 12), misread=dict([chance.sample(DECK, 2)]))
        for _ in range(4):
            side.look()
        shown = [showing(table) for table in (side.position, side.truth)]
        if game.name == "klondike":
            shown = [([up for _, up in columns], *rest) for columns, *rest in shown]
        assert shown[0] == shown[1]
