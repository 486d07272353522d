"""Baker's Game, which is FreeCell built by suit, added as docs/design.md says."""

from dataclasses import dataclass, replace

import pytest

import kabal
from kabal_engine.rules.description import Suits
from kabal_engine.rules.games import GAMES, FreeCellRules
from tests.tables import AMPLE


@dataclass(frozen=True)
class BakersRules(FreeCellRules):
    game = replace(FreeCellRules.game, name="bakers", also_called=(), builds=Suits.SAME)


def test_a_description_is_enough_to_play_type_and_draw_it(monkeypatch, kabal_command, tmp_path):
    monkeypatch.setitem(GAMES, "bakers", BakersRules)
    game = kabal.play(kabal.play(kabal.deal(1, BakersRules()), "9C>C"), "8C>C")
    with pytest.raises(kabal.KabalError, match="not a legal move"):
        kabal.play(kabal.play(game, "6H>C"), "JH>4")  # onto the queen of spades, as FreeCell may
    game = kabal.play(game, "9C>8")  # onto the ten of clubs
    (tmp_path / "game.txt").write_text(kabal.to_text(game))
    assert kabal.load(tmp_path / "game.txt") == game
    drawn = kabal_command("show", tmp_path / "game.txt").out.splitlines()
    assert ["6♠", "2♥", "6♥", "9♣"] in [line.split() for line in drawn]


def test_it_gets_verdicts_and_hints_with_no_further_code(monkeypatch):
    monkeypatch.setitem(GAMES, "bakers", BakersRules)
    assert kabal.solve(kabal.deal(1, BakersRules(cells=0)), AMPLE).verdict == "unwinnable"
    game = kabal.deal(1, BakersRules(cells=6))
    hint = kabal.hint(game, AMPLE)
    assert (hint.proved, hint.win_chance) == (True, 1)
    for move in hint.moves:
        game = kabal.play(game, move)
    assert {card.rank for card in game.foundations} == {13}
