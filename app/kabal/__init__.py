"""An assistant for solitaire played with a real deck.

The names in `__all__` are the public API. The modules that they come from are not.
"""

from kabal.hints import Hint, RunnerUp, hint
from kabal.positions import deal, from_json, from_text, load, to_json, to_text
from kabal.reading import Note, Reading, SeenCard, read
from kabal.verdicts import Verdict, solve
from kabal.watching import Update, watch
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.klondike.position import Position, Rules
from kabal_engine.pyramid.position import Position as PyramidPosition
from kabal_engine.pyramid.position import Rules as PyramidRules

__all__ = [
    "Card",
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
    "Update",
    "Verdict",
    "deal",
    "from_json",
    "from_text",
    "hint",
    "load",
    "read",
    "solve",
    "to_json",
    "to_text",
    "watch",
]
