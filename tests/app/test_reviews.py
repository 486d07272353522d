import pytest

import kabal
from kabal.reviews import review, shown_cards
from kabal_engine.budget import USUAL_MEMORY
from kabal_engine.cards import shuffled
from kabal_engine.errors import KabalError
from kabal_engine.notation import names
from kabal_vision.frames.pictures import save_picture
from tests.app.playing import running, saved
from tests.tables import AMPLE, MID_GAME, SHOT

WON_IN_ONE_PASS = 2


def hidden_cards(record, truth):
    pairs = zip(record.table.columns, truth.columns, strict=True)
    piles = [*((mine.down, true.down) for mine, true in pairs), (record.table.stock, truth.stock)]
    return [true for pair in piles for mine, true in zip(*pair, strict=True) if not mine]


def test_the_review_asks_for_the_hidden_cards_in_order(kabal_command):
    saved()
    run = kabal_command("review", "--hidden", "2C 8H")
    assert "42 cards" in run.err
    assert "2 in column 3" in run.err
    assert run.status == 1


def test_the_review_names_the_move_that_threw_a_deal_away(kabal_command):
    record, truth = saved("draw " * 24, kabal.Rules(passes=1), WON_IN_ONE_PASS)
    typed = ", ".join(names(hidden_cards(record, truth))).lower()
    (line,) = kabal_command("review", 1, "--hidden", typed, "--json", "--seconds", AMPLE).lines
    assert (line["verdict"], line["proved"], line["lost_by"]) == ("winnable", True, ["draw"])
    position = kabal.deal(WON_IN_ONE_PASS, truth.rules)
    assert kabal.from_json(line["position"]) == position
    for _ in range(line["lost_at"]):
        assert kabal.solve(position, AMPLE, shorten=False).verdict == "winnable"
        position = kabal.play(position, "draw")
    assert kabal.solve(position, AMPLE).verdict == "unwinnable"


def test_the_hidden_cards_can_be_shown_in_a_photo(kabal_command, tmp_path):
    record, truth = saved("draw " * 24)
    save_picture(SHOT.of_spread(hidden_cards(record, truth)), tmp_path / "hidden.jpg")
    assert (
        "still can"
        in kabal_command("review", "--hidden", tmp_path / "hidden.jpg", "--seconds", AMPLE).out
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["7"], "no game 7"),
        (["--hidden", "2C 2C"], "twice"),
        (["--hidden", "a.jpg"], "no file"),
    ],
)
def test_a_bad_review_says_why(kabal_command, words, cause):
    saved()
    assert cause in kabal_command("review", *words).err


@pytest.mark.parametrize(
    "typed", ['["AS", "TH"]', "as 10h.", "A♠️/10♥️", "“AS - TH”", "\ufeffAS\r\nTH"]
)
def test_hidden_cards_are_read_however_they_are_punctuated(typed):
    assert names(shown_cards(typed, MID_GAME)) == ["AS", "TH"]


def test_known_cards_may_be_among_them_or_the_whole_deck_may_be_shown():
    record, truth = saved("AH>F AC>F draw draw")
    piles = [*(column.down + column.up for column in truth.columns), truth.waste, truth.stock]
    for shown in ([card for pile in piles for card in pile], shuffled(2)):
        assert review(record, shown, AMPLE, USUAL_MEMORY).position.stock == kabal.deal(2).stock


@pytest.mark.parametrize("is_known", [False, True])
def test_another_deck_is_refused(is_known):
    record, _ = saved()
    if is_known:
        with running() as companion:
            companion.deal(2, record.rules)
            record = companion.record
    with pytest.raises(KabalError, match="do not fit this game"):
        review(record, shuffled(3), AMPLE, USUAL_MEMORY)
