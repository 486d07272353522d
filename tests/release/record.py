"""Writes what the installed Kabal offers and answers into a release's folder."""

import json
import os
import sys
from pathlib import Path

import kabal
from tests.release.surface import AMPLE, described, flags, run_json

COMMANDS = "demo read show hint solve watch games review cameras deal survey"
HIDDEN = "4H TC TD 9D QD 2S 5C 9C 5H 6H 7C 9H 7S JS KC KS JH 8C 6S 3S QC"
PHOTO = "pictures/klondike.jpg"
SEEN = "position.game position.rules position.columns.up position.waste.-1 position.rows"
VERDICT = "input verdict proved"

# Each command, and the fields whose values must stay. The others need only keep their types.
CASES = {
    "deal 7": "deal order position",
    "deal --deal 123456789 --draw 3 --passes 3 --take-back": "deal order position",
    "deal 7 --game pyramid": "deal order position",
    "deal 7 --game pyramid --passes unlimited --no-table-first --no-must-match": "position",
    "deal 7 --game pyramid --draw 3 --take-back --table-first --must-match": "position",
    "deal 7 --game klondike --draw 1 --no-take-back --no-table-first": "position",
    f"deal 2 --winnable --seconds {AMPLE}": "deal order position verdict",
    "show --deal 7 --language nb": "input position problems",
    "--language da show positions/klondike.json positions/klondike.txt": "input position problems",
    "show positions/pyramid.json positions/pyramid.txt positions/cards.txt": "input position",
    "show positions/klondike.txt --draw 1 --passes unlimited --no-take-back": "position",
    "show positions/cards.txt --game klondike": "position",
    "show positions/broken.txt": "position problems.kind problems.cards problems.column",
    "show missing.txt positions/lost.txt": "input position",
    f"show {PHOTO}": SEEN,
    f"read {PHOTO} pictures/pyramid.jpg": f"input layout problems {SEEN}",
    f"read {PHOTO} --down 2=1,7=5 --stock 10 --passes 3 --pass 2 --correct JS=5S": (
        f"{SEEN} position.pass position.stock"
    ),
    "read pictures/spread.jpg": "layout order position",
    "read pictures/empty.jpg": "layout cards position",
    "hint --deal 2 --seconds 0,1": "input turn_up",
    "hint positions/one-move.txt": "moves turn_up proved win_chance",
    "hint positions/turn-up.txt --seconds 0.1": "moves turn_up",
    "hint positions/lost.txt": "moves proved win_chance",
    "hint positions/broken.txt pictures/empty.jpg": "input",
    f"hint {PHOTO} --seconds 0.1": f"input proved {SEEN}",
    "demo --seconds 0.1": "position.game",
    f"solve --deal 2 --no-shorten --memory 200 --seconds {AMPLE}": VERDICT,
    f"solve positions/one-move.txt --shorten --seconds {AMPLE}": f"{VERDICT} moves",
    f"solve positions/lost.txt positions/pyramid.json --seconds {AMPLE}": f"{VERDICT} moves",
    f"solve {PHOTO} --seconds 0.2": f"input proved {SEEN}",
    "solve pictures/spread.jpg --game pyramid --seconds 2": "order games.game games.rules",
    f"survey --game pyramid --first 3 --count 4 --play 1 --hint-seconds 0.01 --confidence 90 "
    f"--memory 500 --seconds {AMPLE}": (
        "game rules first deals winnable unwinnable undecided winnable_interval played confidence"
    ),
    "games": "number started game rules moves result position",
    f"review 1 --hidden '{HIDDEN}' --seconds {AMPLE}": (
        "verdict proved from_move position lost_at lost_by"
    ),
    "review 2 --seconds 0.5 --memory 200": "from_move position",
    "review 4 --seconds 0.5": "from_move position",
    "review 99": "",
    "watch recording --seconds 0.1 --no-save --no-spoilers": f"event {SEEN}",
    "watch pictures/spread.jpg --game pyramid --spoilers": "event order game rules",
    "watch missing.avi": "",
    "deal --draw 0": "",
    "hint --deal 1 --no-such-flag": "",
}


def record(folder):
    os.chdir(folder)
    os.environ |= {"KABAL_DATA": "data", "LANGUAGE": "en"}
    output = []
    for command, same in CASES.items():
        status, lines = run_json(command)
        for line in lines:
            if command.startswith("demo"):
                line["input"] = Path(line["input"]).name
        output.append({"command": command, "status": status, "same": same.split(), "lines": lines})
    _write("api", {name: described(name) for name in kabal.__all__})
    _write("flags", {command: flags(command) for command in ["", *COMMANDS.split()]})
    _write("output", {case.pop("command"): case for case in output})


def _write(name, entries):
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
    Path(f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    record(sys.argv[1])
