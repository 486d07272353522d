"""Random legal play of every game, with looks skipped and cards hidden."""

import random
from collections import Counter

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from kabal_engine.following.beam import DEALING_LOOKS
from kabal_engine.following.looks import face_up_by_site
from kabal_engine.following.slots import slots
from kabal_engine.records.record import EventKind
from kabal_engine.records.tables import face_up, renamed
from kabal_engine.rules.cards import DECK
from kabal_engine.rules.deals import deal
from kabal_engine.rules.description import Stock
from kabal_engine.rules.games import GAMES
from kabal_engine.rules.play import legal_moves
from kabal_engine.rules.problems import Trouble
from kabal_engine.rules.validity import broken_rules
from tests.engine.following.table_side import TableSide

RULES = st.one_of(
    st.builds(rules, **{rule.name: st.sampled_from(rule.choices) for rule in rules.declared()})
    for rules in GAMES.values()
)


def random_moves(side, chance, count):
    for _ in range(count):
        if moves := list(legal_moves(side.truth)):
            side.make(str(chance.choice(moves)))
            yield


@settings(max_examples=16, phases=[Phase.generate])
@given(RULES, st.integers(0, 10**6))
def test_what_is_remembered_is_true_and_came_by_legal_moves(rules, seed):
    side = TableSide(deal(seed, rules), fan=rules.draw == 3)
    for _ in random_moves(side, random.Random(seed), 30):
        side.look()
        assert side.is_in_step
    for slot, card in slots(side.position).items():
        assert slot[0] not in ("columns", "talon") or card in (None, slots(side.truth)[slot])
    assert EventKind.MEND not in [event.kind for event in side.record.events]


@settings(max_examples=16, phases=[Phase.generate])
@given(RULES, st.integers(0, 10**6))
def test_it_is_back_in_step_soon_after_any_arm_misread_or_skipped_look(rules, seed):
    chance = random.Random(seed)
    side = TableSide(deal(seed, rules), heap=seed % 2)
    for _ in random_moves(side, chance, 20):
        if chance.random() < 0.3:
            continue
        if chance.random() < 0.3:
            side.look(hide=chance.sample(DECK, 12), misread=dict([chance.sample(DECK, 2)]))
        for _ in range(4):
            side.look()
        assert Counter(face_up(side.position)) == Counter(face_up(side.truth))


@settings(max_examples=12, phases=[Phase.generate])
@given(RULES, st.integers(0, 10**6))
def test_no_look_however_wrong_gives_a_table_that_breaks_the_rules(rules, seed):
    chance = random.Random(seed)
    side = TableSide(deal(seed, rules), fan=True, heap=True)
    for n, _ in enumerate(random_moves(side, chance, 12)):
        if n % 3 == 2:
            misread = {card: chance.choice(DECK) for card in chance.sample(DECK, 6)}
            for _ in range(2):
                side.look(hide=chance.sample(DECK, 4), misread=misread)
                assert not [one for one in side.proposal.events[-1:] if broken_rules(one.table)]


def another_table(side, chance):
    """One that the memory is wrong about: played on or back unseen, or with two cards swapped."""
    earlier = side.truth
    for _ in random_moves(side, chance, chance.randrange(1, 8)):
        side.look()
    if chance.random() < 0.5:
        side.truth = earlier
    list(random_moves(side, chance, chance.randrange(12)))
    table = side.truth
    ends = [column.uncovered for column in table.columns if column.up] or face_up(table)
    one, other = chance.choice(ends), chance.choice(table.in_play)
    swapped = renamed(table, lambda card: {one: other, other: one}.get(card, card))
    return table if broken_rules(swapped) or table.game.decks > 1 else swapped


@settings(max_examples=120, phases=[Phase.generate])
@given(RULES, st.integers(0, 10**6), st.booleans())
def test_a_pile_that_shows_plainly_is_as_it_shows_whatever_was_remembered(rules, seed, is_still):
    chance, side = random.Random(seed), TableSide(deal(seed, rules))
    side.truth = another_table(side, chance)
    # A deal onto the columns that lacks a card may be a pause, and is given more time.
    looks = DEALING_LOOKS if rules.game.stock is Stock.TO_COLUMNS else 2
    for seconds in [None] if is_still else range(looks):
        side.look(seconds)
    held, shown = face_up_by_site(side.position), face_up_by_site(side.truth)
    in_view = Counter(card for pile in shown.values() for card in pile)
    # A remembered card that shows nowhere may be covered, so it is unseen and not gone.
    unseen = Counter(card for pile in held.values() for card in pile) - in_view
    is_misplay_named = set(side.problems) - {Trouble.UNEXPLAINED}
    for site, pile in () if is_misplay_named else held.items():
        rest = iter(pile)
        assert all(card in rest for card in shown[site])
        assert Counter(pile) - Counter(shown[site]) <= unseen
