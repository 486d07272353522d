"""The other moves that are listed beside a hint."""

from kabal.wording.other_moves import runner_up_texts, told_apart
from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.games import YukonRules
from kabal_engine.rules.moves import parse_move
from kabal_engine.search.answers import Choice


def test_no_two_runners_up_differ_only_in_their_count_of_steps():
    table = as_seen(deal(3, YukonRules()))
    lines = ["AD>F KH>1 AC>F AS>F 2C>7", "AD>F KH>1 AC>F AS>F 8C>5 JS>6 3D>2 2C>F", "AD>F"]
    first, longer, other = (Choice(tuple(map(parse_move, line.split())), 0.5) for line in lines)
    assert runner_up_texts(table, first, None) != runner_up_texts(table, longer, None)
    assert told_apart(table, [first, longer, other]) == [first, other]
