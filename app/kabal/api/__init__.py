"""The names that `kabal` makes public."""

from kabal.api.exports import export
from kabal.api.hints import Considered, Hint, RunnerUp, hint
from kabal.api.photos import Note, Reading, SeenCard, read
from kabal.api.position_types import FreeCellPosition, Position, PyramidPosition, SpiderPosition
from kabal.api.positions import deal, from_json, from_text, load, moves, play, to_json, to_text
from kabal.api.reviews import Finding, Review, review
from kabal.api.scores import Score, Total, totals
from kabal.api.updates import Update, watch
from kabal.api.verdicts import Verdict, solve
from kabal.api.winnable import WinnableDeal, deal_of_the_day, winnable_deal
from kabal_engine.errors import KabalError
from kabal_engine.rules.cards import Card
from kabal_engine.rules.games import (
    AcesUpRules,
    FreeCellRules,
    GolfRules,
    PyramidRules,
    SpiderRules,
    TriPeaksRules,
    YukonRules,
)
from kabal_engine.rules.games import KlondikeRules as Rules

__all__ = [
    "AcesUpRules",
    "Card",
    "Considered",
    "Finding",
    "FreeCellPosition",
    "FreeCellRules",
    "GolfRules",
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
    "TriPeaksRules",
    "Update",
    "Verdict",
    "WinnableDeal",
    "YukonRules",
    "deal",
    "deal_of_the_day",
    "export",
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
