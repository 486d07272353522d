"""The words that may be typed in `kabal play`, and its help."""

from kabal.cli import terminal
from kabal.wording.catalogues import ENGLISH
from kabal.wording.language import gettext, in_language, pgettext
from kabal_engine.rules.description import Game, Goal
from kabal_engine.rules.games import GAMES


def _words() -> dict[str, str]:
    """For each command, the words that may be typed for it."""
    return {
        # Translators: The player may type any of these words. The help lists the first two.
        "turn": pgettext("typed command", "d draw recycle turn"),
        "home": pgettext("typed command", "f home"),
        "hint": pgettext("typed command", "h hint"),
        "follow": pgettext("typed command", "y yes ok"),
        "moves": pgettext("typed command", "m moves"),
        "undo": pgettext("typed command", "u undo"),
        "table": pgettext("typed command", "b board"),
        "review": pgettext("typed command", "r review"),
        "new": pgettext("typed command", "n new"),
        "help": pgettext("typed command", "? help"),
        "quit": pgettext("typed command", "q quit exit"),
    }


def meant_by(word: str) -> str | None:
    """The English words hold in every language that has no other use for them."""
    with in_language(ENGLISH):
        english = _words()
    commands = (*_words().items(), *english.items())
    return next((name for name, words in commands if word in words.split()), None)


def _how_to_move(game: Game) -> str:
    if game.has_cells:
        return gettext(
            "Type a card and where it goes: 7S 8D, 7S 3, 7S C for a free cell, or AS F. A "
            "column's number can stand for the card. A card alone goes where it fits."
        )
    return {
        Goal.BUILD_UP: gettext(
            "Type a card and where it goes: 7S 8D, 7S 3 or AS F. A column's number, or W for the "
            "waste, can stand for the card. A card alone goes where it fits."
        ),
        Goal.PAIR_OFF: gettext(
            "Type the two cards, as in 6H 7S. W stands for the waste's card. One card is enough "
            "if it is a king or has one partner."
        ),
        Goal.FINISH_RUNS: gettext(
            "Type the column to move from and the one to move to, as in 2 10. To move part of a "
            "run, put its first card in front: 7S 2 10."
        ),
        Goal.PLAY_OFF: gettext("Type a card, as in 7S, to move it onto the waste."),
        Goal.OUTRANK: gettext(
            "Type a card or its column to remove it, as in 7S or 2. Add an empty column to move "
            "it there: 7S 3."
        ),
    }[game.goal]


def say_help(game: str) -> None:
    purposes = {
        "turn": gettext("Turn the stock. Enter alone does too."),
        "home": gettext("Move every card that can go to a foundation."),
        "hint": gettext("Give a hint. Ask again for the other choices, and every move."),
        "follow": gettext("Make the hinted move."),
        "moves": gettext("List the legal moves."),
        "undo": gettext("Take a move back."),
        "table": gettext("Draw the table again."),
        "review": gettext("Review the game so far."),
        "new": gettext("Deal a new game."),
        "help": gettext("Show this help."),
        "quit": gettext("Stop. The game is saved."),
    }
    described = GAMES[game].game
    applies = {"turn": "stock" in described.piles, "home": described.goal is Goal.BUILD_UP}
    terminal.say(_how_to_move(described))
    for name, words in _words().items():
        if applies.get(name, True):
            terminal.say(f"  {', '.join(words.split()[:2]):<16} {purposes[name]}")
    terminal.say(gettext("Put ? before a move to ask about it without making it."))
