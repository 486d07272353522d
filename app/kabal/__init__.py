"""An assistant for solitaire played with a real deck.

The names in `__all__` are the public API. The modules that they come from are not.
"""

from kabal.hints import Hint, hint
from kabal.positions import deal, from_json, load, to_json
from kabal.reading import Note, Reading, SeenCard, read
from kabal.watching import Update, watch
from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.klondike.position import Position, Rules

__all__ = [
    "Card",
    "Hint",
    "KabalError",
    "Note",
    "Position",
    "Reading",
    "Rules",
    "SeenCard",
    "Update",
    "deal",
    "from_json",
    "hint",
    "load",
    "read",
    "to_json",
    "watch",
]
