import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import kabal
from kabal import saves
from kabal.reviews import shown_cards
from kabal_engine.dealing import deal
from kabal_engine.following.follower import Follower
from kabal_engine.legacy import KLONDIKE
from kabal_engine.moves import Turn
from kabal_engine.notation import names
from kabal_vision.frames.pictures import save_picture
from tests.engine.following.table_side import TableSide
from tests.tables import AFTER_MOVE, AMPLE, MID_GAME, SHOT

FORMAT_1 = Path(__file__).with_name("saved-game-format-1.json")
WON_IN_ONE_PASS = 2
KILLED_WHILE_SAVING = """
import os, signal
from kabal import saves
game = saves.load_game(saves.game_files()[0])
game.record.add(game.record.events[-1])
os.fsync = lambda _: os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
saves.save(game)
"""


def saved(moves="AH>F AC>F draw AS>F", rules=None, number=2):
    side = TableSide(deal(number, rules))
    side.play(moves)
    game = saves.new_game(side.follower.record)
    saves.save(game)
    return game, side.truth


def hidden_cards(game, truth):
    piles = [
        (mine.down, true.down)
        for mine, true in zip(game.record.position.columns, truth.columns, strict=True)
    ]
    piles.append((game.record.position.stock, truth.stock))
    return [true for pair in piles for mine, true in zip(*pair, strict=True) if not mine]


def test_watch_saves_and_resumes_only_when_asked(kabal_command, tmp_path):
    for name, table in (("before", MID_GAME), ("after", AFTER_MOVE)):
        (tmp_path / name).mkdir()
        save_picture(SHOT.of(table), tmp_path / name / "1.jpg")
    list(kabal.watch(tmp_path / "before"))
    assert kabal_command("games", "--json").lines == []
    list(kabal.watch(tmp_path / "before", save=True))
    (update,) = kabal.watch(tmp_path / "after", save=True)
    assert (update.moves, update.news[0].kind) == (("6C>4",), "resumed")
    (line,) = kabal_command("games", "--json").lines
    assert (line["game"], line["moves"], line["result"]) == ("klondike", 1, "playing")


def test_a_game_saved_in_format_1_opens_whole():
    game = saves.load_game(FORMAT_1)
    assert [move for event in game.record.line for move in event.moves] == ["AC>F", "draw"]
    assert len(game.record.events) == len(json.loads(FORMAT_1.read_text())["events"])
    assert game.record.position.columns[1].down == (kabal.Card(4, "H"),)


def test_a_kill_in_the_middle_of_a_save_leaves_the_last_good_state():
    game, _ = saved()
    before = game.path.read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING]).returncode not in (0, 1)
    assert (saves.game_files(), game.path.read_bytes()) == ([game.path], before)


def test_a_full_disk_leaves_it_too_and_the_play_goes_on(monkeypatch):
    game, _ = saved()
    before, saver = game.path.read_bytes(), saves.Saver()
    record, _ = saver.resume(None)
    Follower({}, record).play(["draw"])

    def full(_file):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        saver.save(record)
    assert "No space" in saver.problems[0].detail
    assert (list(game.path.parent.iterdir()), game.path.read_bytes()) == ([game.path], before)
    saver.save(record)
    assert (saver.problems, saves.load_game(game.path).record.move_count) == ([], 5)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:500], "damaged or cut short"),
        (lambda _: "", "damaged or cut short"),
        (lambda _: "[]", "must be a JSON object"),
        (lambda text: text.replace('"format": 1', '"format": 2', 1), "format 2"),
        (lambda text: text.replace('"3D"', '"6D"', 1), "Event 1"),
        (lambda text: text.replace('"play"', '["play"]', 1), "Event 2"),
    ],
)
def test_a_damaged_file_is_reported_and_left_alone(kabal_command, photo, spoil, cause):
    good, (bad, _) = saved(), saved()
    bad.path.write_text(damaged := spoil(bad.path.read_text()))
    listing = kabal_command("games", "--json")
    assert (listing.lines[0]["file"], listing.status) == (str(good[0].path), 1)
    assert cause in listing.lines[1]["error"]
    (update,) = kabal.watch(photo, save=True)
    assert update.news[0].kind == "damaged_save"
    assert (bad.path.read_text(), len(saves.game_files())) == (damaged, 3)


def test_the_review_asks_for_the_hidden_cards_in_order(kabal_command):
    saved()
    run = kabal_command("review", "--hidden", "2C 8H")
    assert "42 cards" in run.err
    assert "2 in column 3" in run.err
    assert run.status == 1


def test_the_review_names_the_move_that_threw_a_deal_away(kabal_command):
    game, truth = saved("draw " * 24, kabal.Rules(passes=1), WON_IN_ONE_PASS)
    typed = ", ".join(names(hidden_cards(game, truth))).lower()
    (line,) = kabal_command("review", 1, "--hidden", typed, "--json", "--seconds", AMPLE).lines
    assert (line["verdict"], line["proved"], line["lost_by"]) == ("winnable", True, ["draw"])
    position = deal(WON_IN_ONE_PASS, truth.rules)
    assert kabal.from_json(line["position"]) == position
    for _ in range(line["lost_at"]):
        assert kabal.solve(position, AMPLE, shorten=False).verdict == "winnable"
        position = KLONDIKE.play(position, Turn.DRAW)
    assert kabal.solve(position, AMPLE).verdict == "unwinnable"


def test_the_hidden_cards_can_be_shown_in_a_photo(kabal_command, tmp_path):
    game, truth = saved("draw " * 24)
    save_picture(SHOT.of_spread(hidden_cards(game, truth)), tmp_path / "hidden.jpg")
    assert (
        "still can"
        in kabal_command("review", "--hidden", tmp_path / "hidden.jpg", "--seconds", AMPLE).out
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["7"], "no game 7"),
        (["--hidden", "2C 2C"], "twice"),
        (["--hidden", "a.jpg"], "no such file"),
    ],
)
def test_a_bad_review_says_why(kabal_command, words, cause):
    saved()
    assert cause in kabal_command("review", *words).err


@pytest.mark.parametrize(
    "typed", ['["AS", "TH"]', "as 10h.", "A♠️/10♥️", "“AS - TH”", "\ufeffAS\r\nTH"]
)
def test_hidden_cards_are_read_however_they_are_punctuated(typed):
    assert names(shown_cards(typed)) == ["AS", "TH"]
