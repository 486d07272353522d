import json
from pathlib import Path

import kabal
from tests.release.comparing import assert_holds
from tests.release.surface import run_json


def moves_seen(lines):
    return [line["moves"] for line in lines if line["event"] == "position"]


def test_each_saved_game_opens_where_it_was_left(release):
    files, (status, games) = sorted(Path("data/games").glob("*.json")), run_json("games")
    assert (status, len(games)) == (0, len(files))
    for file, game in zip(files, games, strict=True):
        last = json.loads((release / file).read_bytes())["events"][-1]
        assert_holds(game["position"], last["position"], file.name)


def test_a_saved_game_can_be_reviewed_by_its_file(release):
    file = sorted(Path("data/games").glob("*.json"))[3]
    first = json.loads(file.read_bytes())["events"][0]
    (line,) = run_json(f"review {file.as_posix()} --seconds 0.5")[1]
    assert_holds(line["position"], first["position"])


def test_the_last_game_is_resumed_and_the_others_are_kept(release):
    before = run_json("games")[1]
    _, lines = run_json("watch pictures/klondike-after.jpg --save --no-hints")
    assert [move for moves in moves_seen(lines) for move in moves] == ["6C>4"]
    (news,) = [line for line in lines if line.get("kind") == "resumed"]
    assert news.keys() >= {"frame", "event", "text", "cards", "column"}
    after = run_json("games")[1]
    assert (after[:-1], after[-1]["moves"]) == (before[:-1], before[-1]["moves"] + 1)


def test_a_recording_replays_and_can_be_recorded_again(release):
    for command in ("watch recording --record again", "watch again"):
        assert moves_seen(run_json(f"{command} --no-hints")[1]) == [[], ["6C>4"]]


def test_every_position_that_was_saved_reads_and_writes_the_same(release):
    for file in Path("data/games").glob("*.json"):
        for event in json.loads(file.read_bytes())["events"]:
            position = kabal.from_json(event["position"])
            assert_holds(kabal.to_json(position), event["position"])
            assert kabal.from_text(kabal.to_text(position)) == position
