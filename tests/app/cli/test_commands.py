import json
import subprocess
import sys

import numpy as np
import pytest

import kabal
from kabal.cli.overlay import ARROW
from kabal_engine.rules.deals import deal
from kabal_vision.frames.pictures import load_picture, save_picture
from tests.tables import MID_GAME, showing, table
from training.vision.sample import sample_position

MID_GAME_JSON = json.dumps(kabal.to_json(MID_GAME))


def test_the_demo_reads_its_sample_as_it_was_laid(kabal_command):
    (line,) = kabal_command("demo", "--json").lines
    assert showing(kabal.from_json(line["position"])) == showing(sample_position())
    assert line["sure"]


def test_hint_draws_the_table_and_says_the_move(kabal_command, photo):
    run = kabal_command("hint", photo)
    assert run.status == 0
    assert "Waste: J♠   Foundations: 2♥ A♦ 3♣" in run.out
    assert "    Q♠    9♦   ###   ###   ###   ###   ###\n" in run.out
    assert "Assumed: 18 in the stock and 1 in the waste (--stock 18)." in run.out
    assert "Hint: Uncover the card in column 6: move the six of clubs" in run.out


def test_read_lists_each_card_once_with_its_place(kabal_command, photo):
    (line,) = kabal_command("read", photo, "--json", "--draw", 3).lines
    at = {entry["card"]: entry["at"] for entry in line["cards"]}
    assert (line["layout"], len(line["cards"]), len(at)) == ("klondike", 14, 14)
    assert at["KH"][0] < at["9D"][0] < at["QC"][0]
    assert at["JS"][1] < at["KH"][1] < at["QS"][1]
    assert line["position"]["rules"]["draw"] == 3


def test_the_arrow_runs_from_the_card_to_its_target(kabal_command, photo, picture, tmp_path):
    kabal_command("hint", photo, "--picture", tmp_path / "out.png")
    _, xs = np.nonzero(np.all(load_picture(tmp_path / "out.png") == ARROW, axis=2))
    at = {str(seen.card): seen.at[0] for seen in kabal.read(picture).cards}
    assert (xs.min(), xs.max()) == pytest.approx((at["7H"], at["6C"]), abs=25)


def test_the_picture_never_replaces_the_photo(kabal_command, photo):
    before = photo.read_bytes()
    assert kabal_command("hint", photo, "--picture", photo).status == 2
    assert photo.read_bytes() == before


def test_no_table_is_a_result_for_read_and_an_error_for_hint(kabal_command, picture, photo):
    save_picture(picture[-100:], photo)
    read, hint = (kabal_command(verb, photo, "--json") for verb in ("read", "hint"))
    assert (read.status, read.lines[0]["layout"]) == (0, None)
    assert hint.status == 1
    assert "I see no cards" in hint.lines[0]["error"]


def test_one_bad_input_does_not_stop_the_others(kabal_command, photo, tmp_path):
    (tmp_path / "game.txt").write_text(MID_GAME_JSON)
    run = kabal_command("hint", tmp_path / "absent.jpg", photo, tmp_path / "game.txt", "--json")
    assert run.status == 1
    assert "absent.jpg" in run.lines[0]["error"]
    assert [line["moves"] for line in run.lines[1:]] == [["6C>4"], ["draw"]]


def test_a_broken_position_is_shown_but_gets_no_hint(kabal_command):
    broken = json.dumps(kabal.to_json(table("7S 6C")))
    assert kabal_command("show", "-", "--json", stdin=broken).lines[0]["problems"][0]["cards"] == [
        "6C",
        "7S",
    ]
    assert "six of clubs" in kabal_command("hint", "-", "--json", stdin=broken).lines[0]["error"]


@pytest.mark.parametrize(
    "bad", ["{", "[" * 100_000, "x" * 2_500_000, "3", '{"position": null}'], ids=len
)
def test_a_bad_line_gets_one_error(kabal_command, bad):
    run = kabal_command("show", "-", "--json", stdin=f"{bad}\n\n{MID_GAME_JSON}\n")
    assert ["error" in line for line in run.lines] == [True, False]


def test_each_line_is_answered_before_the_next_is_read():
    command = [sys.executable, "-m", "kabal", "hint", "-", "--json", "--seconds", "0.25"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        for _ in range(2):
            print(MID_GAME_JSON, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["moves"] == ["draw"]


def test_a_player_who_will_not_look_through_the_stock_gets_a_runner_up(kabal_command):
    (line,) = kabal_command("hint", "-", "--json", stdin=MID_GAME_JSON).lines
    assert (line["moves"], line["runners_up"][0]["moves"]) == (["draw"], ["6C>4"])


def test_flags_override_only_the_rules_that_they_name(kabal_command):
    text = json.dumps(kabal.to_json(deal(1, kabal.Rules(3, 3, True))))
    flags = "--game", "klondike", "--passes", "unlimited", "--no-take-back", "--no-must-match"
    (line,) = kabal_command("show", "-", "--json", *flags, stdin=text).lines
    assert line["position"]["rules"] == {
        "draw": 3,
        "passes": None,
        "take_back": False,
        "any_in_gap": False,
    }


def test_a_hint_for_a_numbered_deal_sees_only_what_a_player_would(kabal_command):
    assert "###" in kabal_command("hint", "--deal", 1).out
    assert "###" not in kabal_command("show", "--deal", 1).out


@pytest.mark.parametrize(
    "flags",
    [
        "--draw 4",
        "--passes 0",
        "--down 3",
        "--down a=b",
        "--correct 6H",
        "--game canfield",
        "--seconds x",
    ],
)
def test_a_bad_flag_is_named(kabal_command, flags):
    run = kabal_command("hint", "--deal", 1, *flags.split())
    assert run.status == 2
    assert flags.split()[0] in run.err


def test_a_file_name_cannot_command_the_terminal(kabal_command):
    assert "\\x07" in kabal_command("show", "bell\a.json").err
