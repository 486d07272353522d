"""The names that `kabal` makes public."""

from kabal.hints import Considered, Hint, RunnerUp, hint
from kabal.position_types import FreeCellPosition, Position, PyramidPosition, SpiderPosition
from kabal.positions import deal, from_json, from_text, load, moves, play, to_json, to_text
from kabal.reading import Note, Reading, SeenCard, read
from kabal.reviews import Finding, Review, review
from kabal.scores import Score, Total, totals
from kabal.verdicts import Verdict, solve
from kabal.watching import Update, watch
from kabal.winnable import WinnableDeal, winnable_deal
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.games import FreeCellRules, PyramidRules, SpiderRules
from kabal_engine.games import KlondikeRules as Rules

__all__ = [
    "Card",
    "Considered",
    "Finding",
    "FreeCellPosition",
    "FreeCellRules",
    "Hint",
    "KabalError",
    "Note",
    "Position",
    "PyramidPosition",
    "PyramidRules",
    "Reading",
    "Review",
    "Rules",
    "RunnerUp",
    "Score",
    "SeenCard",
    "SpiderPosition",
    "SpiderRules",
    "Total",
    "Update",
    "Verdict",
    "WinnableDeal",
    "deal",
    "from_json",
    "from_text",
    "hint",
    "load",
    "moves",
    "play",
    "read",
    "review",
    "solve",
    "to_json",
    "to_text",
    "totals",
    "watch",
    "winnable_deal",
]
