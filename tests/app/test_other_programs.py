"""Boards, packs and deal numbers as other programs have them, and games that are not ours."""

import json
import re
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kabal
from kabal.api.position_types import table_of
from kabal_engine.formats import to_board
from kabal_engine.rules.cards import DECK, shuffled
from kabal_engine.rules.games import GAMES
from tests.engine.playouts import played
from tests.tables import AMPLE, SHARED

FREECELL = kabal.FreeCellRules()
ENDGAME = "Founds: H-9 C-T D-9 S-T\nFC: TD - - -\nKH QC JD\nKC QH JS TH\n\nKS\nQD JC\nKD\nQS\nJH\n"
needs_samples = pytest.mark.skipif(not SHARED.exists(), reason="the samples are not here")


def words(cards):
    return " ".join(map(str, cards))


def lines_of(cards, sizes):
    cards = iter(cards)
    return "\n".join(words(islice(cards, size)) for size in sizes)


@pytest.mark.parametrize(
    ("number", "column"),
    [
        (1, "JD KD 2S 4C 3S 6D 6S"),
        (3_000_000_000, "8D TS JS TD JH JD JC"),
        (6_000_000_000, "2D 2C QS 8D KD 8C 4C"),
        (2**33 - 1, "TC 8S 8C 6C 5H 5C 9C"),
    ],
)
def test_freecell_has_the_numbers_of_microsoft_and_freecell_pro(number, column):
    """The columns are those of PySol's own dealer, pysol_cards."""
    assert words(kabal.deal(number, FREECELL).columns[0].up) == column


@pytest.mark.parametrize("command", ["show --deal", "deal", "play", "survey --count 1 --first"])
def test_a_number_past_the_last_deal_is_refused(kabal_command, command):
    run = kabal_command(*command.split(), 2**33, "--game", "freecell")
    assert run.status == 1
    assert "end at 8589934591" in run.err


@pytest.mark.parametrize("kind", GAMES.values())
def test_no_games_numbers_wrap(kind):
    numbers = [5 + 2**bits for bits in (31, 32, 33, 64) if 2**bits < (kind.game.last_deal or 2**99)]
    assert len({kabal.deal(number, kind()) for number in [5, *numbers]}) == len(numbers) + 1


def program_board(number, suits):
    """Spider as programs deal it, with only these suits."""
    board = to_board(table_of(kabal.deal(number, kabal.SpiderRules())))
    other = dict(zip("CSDH", suits[0] * 2 + suits[-1] * 2, strict=True))
    return re.sub(r"\b(\w)([CDHS])\b", lambda card: card[1] + other[card[2]], board)


@pytest.mark.parametrize("suits", ["S", "SH"])
def test_spider_may_have_the_pack_that_programs_deal(suits):
    board, rules = program_board(3, suits), kabal.SpiderRules(suits=len(suits))
    position = kabal.from_text(board, rules)
    assert to_board(table_of(position)) == board
    assert kabal.from_text(board) == kabal.from_json(kabal.to_json(position)) == position
    ordinary = kabal.moves(kabal.deal(3, rules))
    assert [move[2:] for move in kabal.moves(position)] == [move[2:] for move in ordinary]
    with pytest.raises(kabal.KabalError, match="three times or more"):
        kabal.from_text(board, kabal.SpiderRules(suits=4))
    with pytest.raises(kabal.KabalError, match="king of spades is there three times or more"):
        kabal.from_text(board.replace("AS", "KS", 1), rules)


def test_a_line_for_a_programs_pack_names_its_cards():
    position = kabal.from_text(re.sub("<.S>", "??", program_board(3, "S"), count=1))
    verdict = kabal.solve(position, AMPLE, shorten=False)
    assert verdict.verdict == "winnable"
    assert {move[1] for move in verdict.moves if move != "draw"} == {"S"}


def test_a_card_that_a_finished_run_must_hold_cannot_be_in_play():
    text = "game: spider\nrules: suits 2\nfoundations: KS KS KC KC KH KH KD\n"
    text += "1: KD QD JD TD 9D 8D 7D 6D 5D 4D 3D 2D\n2: "
    assert kabal.from_text(text + "AH")
    with pytest.raises(kabal.KabalError, match="ace of clubs is in play, but should lie under"):
        kabal.from_text(text + "AC")


@pytest.mark.parametrize(("suits", "queen"), [(1, "Q?"), (2, "Q?"), (4, "QD")])
def test_a_line_names_no_suit_that_it_cannot_know(suits, queen):
    text = f"game: spider\nrules: suits {suits}\nfoundations: KS KS KC KC KH KH KD\n"
    text += "1: ?? | AD\n2: KD\n3: JD TD 9D 8D 7D 6D 5D 4D 3D 2D"
    verdict = kabal.solve(kabal.from_text(text), AMPLE)
    assert {move[:2] for move in verdict.moves if move[0] == "Q"} == {queen}
    position = kabal.from_text(text.replace("??", "QH" if suits < 4 else "QD"))
    for move in verdict.moves:
        position = kabal.play(position, move)
    assert len(position.foundations) == 8


def test_a_blank_line_among_the_columns_is_an_empty_one():
    position = kabal.from_text(ENDGAME)
    assert [len(column.up) for column in position.columns] == [3, 4, 0, 1, 2, 1, 1, 1]
    no_cells = kabal.from_text(ENDGAME.replace("FC: TD - - -\n", "").replace("JH", "JH TD"))
    assert no_cells.columns[:7] == position.columns[:7]


@given(st.integers(0, 10**6), st.sampled_from(["freecell", "spider", "klondike"]), st.data())
def test_any_empty_column_may_be_a_blank_line(number, game, data):
    table = played(number, GAMES[game](), 0)
    gap, heap = data.draw(st.permutations(range(len(table.columns))))[:2]
    moved = table.columns[gap].down + table.columns[gap].up
    part = "down" if table.game.hides else "up"
    taller = replace(table.columns[heap], **{part: moved + getattr(table.columns[heap], part)})
    table = table.with_column(heap + 1, taller).with_column(gap + 1, type(taller)())
    board = re.sub("(?m)^: ?", "", to_board(table))
    assert kabal.from_text(board).columns == table.columns


@pytest.mark.parametrize("cells", ["FC", "Freecell", "Freecells"])
@pytest.mark.parametrize("done", ["Decks", "Deck", "Found", "Founds", "Foundation", "Foundations"])
def test_every_label_of_fc_solve_is_read(cells, done):
    text = ENDGAME.replace("FC", cells).replace("Founds", done).replace(" -", " *")
    assert kabal.from_text(text) == kabal.from_text(ENDGAME)


@pytest.mark.parametrize("title", ["Game #617", "FreeCell deal 617", "Microsoft FreeCell no. 617"])
def test_a_title_is_passed_over(title):
    position = kabal.deal(617, FREECELL)
    columns = [words(column.up) for column in position.columns]
    rows = [words(card for c in position.columns for card in c.up[n : n + 1]) for n in range(7)]
    for lines in (columns, rows):
        assert kabal.from_text("\n".join([title, *lines, "", ""])) == position


def test_klondikes_columns_are_not_taken_for_a_list():
    deal = kabal.deal(7)
    columns = [words(column.down + column.up) for column in deal.columns]
    assert kabal.from_text("\n".join([*columns, words(deal.stock)]), kabal.Rules()) == deal
    rows = lines_of(shuffled(7), [1, 2, 3, 4, 5, 6, 7, 24]).splitlines()
    assert kabal.from_text("\n".join(row.center(20) for row in rows), kabal.Rules()) == deal


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines_of(DECK, [8, 8, 8, 7, 6, 5, 4, 3, 2, 1]), "shape of no game"),
        (lines_of(DECK, [3, 6, 9, 12, 1, 21]), "shape of no game"),
        (lines_of(DECK * 2, [4] * 10 + [64]), "shape of no game"),
        ("FC: KS QS\n" + lines_of(DECK, [5] * 10), "No game that Kabal plays has 10 columns"),
        ("Bakers Game\n" + lines_of(DECK, [7] * 4 + [6] * 4), "Line 1: This is in no form"),
        ("-- Tableau --\nAS ## ##\n-- Stock | Waste --\nKS", "no form that Kabal knows.*PySol"),
    ],
    ids=["simple simon", "wider peaks", "forty thieves", "seahaven", "title", "printout"],
)
def test_another_game_or_form_gets_no_verdict(text, cause):
    with pytest.raises(kabal.KabalError, match=cause):
        kabal.from_text(text)


@pytest.mark.parametrize(
    ("flags", "game"),
    [("--cells 2", "freecell"), ("--suits 1", "spider"), ("--no-must-match", "pyramid")],
)
def test_a_flag_that_one_game_has_chooses_it(kabal_command, flags, game):
    run = kabal_command("deal", 11982, "--json", *flags.split())
    assert (run.lines[0]["position"]["game"], run.err) == (game, "")
    pack = words(run.lines[0]["order"])
    (line,) = kabal_command("show", "-", "--json", *flags.split(), stdin=pack).lines
    assert line["position"] == run.lines[0]["position"]


def test_a_flag_that_the_inputs_game_lacks_is_named(kabal_command):
    positions = (kabal.deal(1), kabal.deal(2), kabal.deal(1, FREECELL))
    stdin = "\n".join(json.dumps(kabal.to_json(one)) for one in positions)
    run = kabal_command("show", "-", "--json", "--cells", 2, stdin=stdin)
    assert [line.get("unused_flags") for line in run.lines] == [["--cells"], ["--cells"], None]
    assert (run.status, run.err.count("Klondike has no use for --cells")) == (0, 1)
    assert "--draw" in kabal_command("deal", 1, "--game", "spider", "--draw", 3).err


def test_json_may_stand_before_the_command(kabal_command):
    assert kabal_command("--json", "deal", 1).lines == kabal_command("deal", 1, "--json").lines


@needs_samples
@pytest.mark.parametrize("name", ["other-game.*", "unknown-form.*", "spider.impossible.*"])
def test_samples_that_are_refused(name):
    (file,) = (SHARED / "deals/typed").glob(name)
    with pytest.raises(kabal.KabalError):
        kabal.load(file)


@needs_samples
def test_samples_that_are_read():
    folder = SHARED / "deals/typed"
    assert set(map(kabal.load, folder.glob("freecell-617.*"))) == {kabal.deal(617, FREECELL)}
    for name in ("freecell.blank-column.txt", "spider.all-spades.txt", "spider.one-unknown.json"):
        verdict = kabal.solve(kabal.load(folder / name), AMPLE, shorten=False)
        assert verdict.verdict == "winnable"
    assert any(move.startswith("Q?") for move in verdict.moves)


@needs_samples
@pytest.mark.parametrize("name", ["golf.pysol", "yukon.pysol", "tripeaks.rows"])
def test_a_sample_of_a_rare_game_is_known_by_its_shape(name):
    position = kabal.load(SHARED / f"deals/typed/{name}.txt")
    assert kabal.to_json(position)["game"] == name.partition(".")[0]
    assert kabal.solve(position, AMPLE, shorten=False).proved
