import pytest

import kabal
from kabal.storage.saves import Store
from kabal.wording import hints as wording
from kabal_engine.formats import to_json
from kabal_engine.formats.typed_moves import meant, words_in
from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.games import GAMES
from kabal_engine.rules.play import legal_moves, play
from tests.app.playing import saved
from tests.tables import AMPLE, MID_GAME, known, pyramid

FREECELL = deal(1, kabal.FreeCellRules())
TWO_QUEENS = pyramid("2H | AH QS", waste="QH", stock="JS AS", table_first=False)


@pytest.fixture
def sitting(kabal_command):
    def run(flags, *typed):
        return kabal_command("play", *flags.split(), stdin="".join(f"{one}\n" for one in typed))

    return run


@pytest.mark.parametrize(
    ("table", "typed", "moves"),
    [
        *((MID_GAME, text, "6C>4") for text in ("6C>4", "6c 7h", "6 4", "6♣ -> 7♥", "K6, 4", "6c")),
        (MID_GAME, "6C 5", ""),
        (known("KC", "JC KD KH KS", waste="QC"), "w", "QC>F"),
        (known("KC | QC", "JC KD KH KS"), "kc", "KC>3"),
        (TWO_QUEENS, "w ah", "AH+QH"),
        (TWO_QUEENS, "ah", "AH+QS AH+QH"),
        (FREECELL, "1 c", "6S>C"),
        (FREECELL, "6s", "6S>C"),
    ],
)
def test_a_move_can_be_typed_in_many_ways(table, typed, moves):
    assert sorted(map(str, meant(table, words_in(typed)))) == sorted(moves.split())


@pytest.mark.parametrize("kind", GAMES.values())
def test_every_move_is_understood_as_it_is_written(kind):
    table = deal(3, kind.of(kind.presets.get("relaxed", {})))
    for turn in range(30):
        moves = list(legal_moves(table))
        for move in (move for move in moves if str(move) not in ("draw", "recycle")):
            assert meant(table, words_in(str(move))) == [move]
        table = play(table, moves[turn % len(moves)]) if moves else table


def test_a_game_is_played_to_its_win_and_counted(sitting):
    line = kabal.solve(kabal.deal(1, kabal.FreeCellRules()), AMPLE, shorten=False).moves
    assert "You have won!" in sitting("1 --game freecell", *line[:-3], "f").out
    (total,) = kabal.totals()
    assert (total.game, total.without_hints) == ("freecell", kabal.Score(1, 1))


@pytest.mark.parametrize("game", ["klondike", "pyramid", "spider"])
def test_hints_can_be_followed_and_no_hidden_card_is_shown(sitting, game):
    first, hint, after = sitting(
        f"2 --game {game} --preset relaxed --json --seconds 0.05", "y"
    ).lines
    assert first["position"] == to_json(
        as_seen(deal(2, GAMES[game].of(GAMES[game].presets["relaxed"])))
    )
    assert after["moves"] == hint["moves"][: len(after["moves"])] != []
    assert Store().load(Store().ids()[-1]).hints


def test_a_move_is_weighed_without_being_made_and_that_counts_as_a_hint(sitting):
    _, one, other = sitting("2 --json --seconds 0.05", "? ah", "3d 3?").lines
    assert (one["move"], one["legal"], other["legal"]) == ("AH>F", True, False)
    record = Store().load(Store().ids()[-1])
    assert (record.move_count, record.hints) == (0, ((1, ()),))


def test_a_note_is_said_once_unless_the_whole_hint_is_asked_for(sitting, monkeypatch):
    monkeypatch.setattr(wording, "_notes", lambda *_: ["Mind the ten."])
    assert sitting("2 --seconds 0.01", *"yyy").out.count("Mind the ten.") == 1
    assert sitting("2 --seconds 0.01", *"hh").out.count("Mind the ten.") == 2


def test_a_lost_game_is_played_on_for_the_most_cards(sitting):
    run = sitting(f"2 --game freecell --cells 0 --seconds {AMPLE}", "h", "y")
    assert run.out.index("Type y to play on") < run.out.index("Played:")


def test_it_goes_on_with_the_game_unless_another_is_asked_for(sitting):
    sitting("2", "ah", "", "u", "q", "ac")
    (line,) = sitting("--json").lines
    assert (line["deal"], line["position"]["foundations"]) == (2, ["AH"])
    assert sitting("3 --json").lines[0]["deal"] == 3
    assert sitting("--resume 1 --json").lines == [line]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("banana", 'understand "banana"'),
        ("\x1b[2J", "understand"),
        ("7" * 5000, "understand"),
        ("KS", "No legal move fits"),
        ("99 1", "No legal move fits"),
        ("3D 3", "not one lower"),
        ("??", "understand"),
        ("u", "nothing to undo"),
    ],
)
def test_a_slip_is_explained_and_the_game_goes_on(sitting, typed, cause):
    run = sitting("2", typed, "ah")
    assert (run.status, cause in run.err, "Played: AH>F" in run.out) == (0, True, True)


@pytest.mark.parametrize(("code", "undo"), [("nb", "angre"), ("da", "fortryd"), ("da", "UNDO")])
def test_it_is_played_in_the_players_language(sitting, code, undo):
    run = sitting(f"2 --language {code}", "?", "EH", undo, "m", "b")
    assert (run.err, Store().load(Store().ids()[-1]).move_count) == ("", 0)


def test_a_game_with_unseen_cards_cannot_be_resumed(sitting):
    saved()
    assert "nobody has seen" in sitting("--resume 1").err
