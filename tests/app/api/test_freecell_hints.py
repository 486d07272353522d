import pytest

from kabal.api.hints import hint_of
from kabal.wording.catalogues import codes
from kabal.wording.language import in_language
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import FreeCellRules
from kabal_engine.rules.moves import parse_move
from kabal_engine.rules.play import is_won, play
from kabal_engine.search.answers import Advice, Reason
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.freecell.purposes import purposes
from kabal_engine.solvers.registry import solver_for
from tests.engine.solvers.freecell.endgames import position


def told(table, plan):
    line = tuple(map(parse_move, plan.split()))
    hint = hint_of(table, Advice(Reason.WINS, 1, line, purposes=tuple(purposes(table, line))))
    return " ".join((hint.text, *hint.details))


@pytest.mark.parametrize(
    ("table", "plan", "words"),
    [
        (
            position("JS KS QH | QS KH"),
            "QH>C KS>C JS>F",
            "Get the jack of spades home, in three steps: it leads to a certain win. 1. Move the "
            "queen of hearts from column 1 to a free cell: it digs towards the jack of spades. 2. ",
        ),
        (
            position("QS KS | QH KH"),
            "KS>C QS>F KS>F KH>C",
            "it frees the queen of spades for its foundation. "
            "2. Move the queen of spades and the king of spades to the foundations",
        ),
        (
            position("KH KS | JS QS"),
            "KS>C QS>1 JS>F",
            "it clears the way for the queen of spades to go on the king of hearts.",
        ),
        (
            position("KH QH | TS JS QS KS"),
            "QH>F KS>C QS>C JS>C TS>F JS>F QS>F",
            "to its foundation: you can win without building on it.",
        ),
        (
            position("KH KS | JS QS JH QH"),
            "KS>C QH>C JH>F QH>F QS>C KH>F",
            "it uncovers the king of hearts, which is needed later.",
        ),
        (position("JS QS KS | KH", "QH"), "QH>1 KH>C", "in column 1: it frees a cell."),
        (
            position("JS QS KS | QH | KH"),
            "QH>1 KH>C",
            "it empties column 2, which makes room for longer runs.",
        ),
        (
            position("KH QH JH | JS QS KS"),
            "JH>F QH>F KS>C",
            "Move the jack of hearts and the queen of hearts to the foundations: "
            "no other card needs them.",
        ),
        (
            position("KS QS JS | KH QH"),
            "JS>F QH>F QS>F KS>F KH>F",
            "Finish the game: move all the cards to the foundations, the lowest first.",
        ),
        (
            position("TS QH JS | KS | QS KH"),
            "QH>2 KH>C TS>F",
            "To carry the run over, let the jack of spades wait in a free cell.",
        ),
        (
            position("TS QH JS TH | KS | JH QS KH", rules=1),
            "QH>2 KH>C TS>F",
            "Carry the 3 cards over in stages: the ten of hearts to column 4, the 2 cards led by "
            "the queen of hearts to column 2 and the ten of hearts to column 2.",
        ),
    ],
)
def test_a_hint_says_what_its_move_is_for(table, plan, words):
    assert words in told(table, plan)


def test_a_whole_game_is_told_in_each_language():
    table = deal(7, FreeCellRules())
    solver, budget = solver_for(table.rules), Budget.of_states(1_000_000)
    advice = solver.advise(table, budget)
    while advice:
        texts = set()
        for code in codes():
            with in_language(code):
                texts.add(hint_of(table, advice).text)
        assert len(texts) == len(codes())
        before, table = table, play(table, advice.moves[0])
        advice = solver.resume(before, advice, table, budget.anew())
    assert is_won(table)


def test_the_commands_solve_a_numbered_deal(kabal_command):
    words = (11982, "--game", "freecell", "--seconds", 30, "--json")
    assert kabal_command("solve", *words).lines[0]["verdict"] == "unwinnable"
    hint = kabal_command("hint", "--game", "freecell", "--deal", 1, "--json").lines[0]
    assert (hint["win_chance"], hint["proved"]) == (1, True)
