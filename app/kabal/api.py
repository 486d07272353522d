"""The names that `kabal` makes public."""

from kabal.hints import Hint, RunnerUp, hint
from kabal.position_types import FreeCellPosition, Position, PyramidPosition, SpiderPosition
from kabal.positions import deal, from_json, from_text, load, moves, play, to_json, to_text
from kabal.reading import Note, Reading, SeenCard, read
from kabal.verdicts import Verdict, solve
from kabal.watching import Update, watch
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.games import FreeCellRules, PyramidRules, SpiderRules
from kabal_engine.games import KlondikeRules as Rules

__all__ = [
    "Card",
    "FreeCellPosition",
    "FreeCellRules",
    "Hint",
    "KabalError",
    "Note",
    "Position",
    "PyramidPosition",
    "PyramidRules",
    "Reading",
    "Rules",
    "RunnerUp",
    "SeenCard",
    "SpiderPosition",
    "SpiderRules",
    "Update",
    "Verdict",
    "deal",
    "from_json",
    "from_text",
    "hint",
    "load",
    "moves",
    "play",
    "read",
    "solve",
    "to_json",
    "to_text",
    "watch",
]
