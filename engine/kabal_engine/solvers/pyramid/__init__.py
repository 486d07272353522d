"""Pyramid's search and advice."""

from kabal_engine.rules.games import PyramidRules

GAME = PyramidRules.game
ROWS, PLACES, DEALT_STOCK = len(GAME.rows), sum(GAME.dealt_rows), GAME.dealt_stock
