"""Text with no labels: cards in the order of dealing, as names or as Klondike-Solver's digits."""

from dataclasses import replace

from kabal_engine.errors import KabalError
from kabal_engine.formats.lines import Entry, on_line
from kabal_engine.formats.notation import MOST_CARDS, UNKNOWN
from kabal_engine.formats.shapes import game_of_rows, nearest_game
from kabal_engine.rules.cards import KING, SUITS, Card
from kabal_engine.rules.deals import laid_out, showing, shown_count
from kabal_engine.rules.description import Rules
from kabal_engine.rules.games import COMMON_GAMES, GAMES, USUAL_GAME
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.table import Table

DIGITS_PER_CARD = 3


class WrongPack(KabalError):
    """A list of cards that is not the whole pack of its game."""

    def __init__(self, count: int, rules: Rules) -> None:
        super().__init__(count)
        self.rules = rules


def from_list(lines: list[Entry], asked: str | None, overrides: RuleOverrides) -> Table:
    """Many games are dealt from one pack, so a list that has no game's shape must be told which."""
    cards = [card for _, card in (digit_cards if is_digits(lines) else _named_cards)(lines)]
    kinds = (GAMES[name] for name in COMMON_GAMES if GAMES[name].game.hides)
    shown = (kind.game.name for kind in kinds if len(cards) == shown_count(kind()))
    told = asked or (USUAL_GAME if is_digits(lines) else next(shown, None))
    game = told or game_of_rows(lines) or overrides.implied_game
    rules = overrides.rules_for(game or nearest_game(lines, len(cards)))
    if told and len(cards) == shown_count(rules):
        return showing(cards, rules)
    if len(cards) != len(rules.game.pack):
        raise WrongPack(len(cards), rules)
    if not game:
        raise KabalError(
            "These {count} cards have the shape of no game that Kabal plays. If they are a pack in "
            "the order of dealing, name its game: with --game, or on a first line such as "
            '"game: {example}".',
            count=len(cards),
            example=USUAL_GAME,
        )
    is_guess = game not in (told, overrides.implied_game) and rules.game.decks == 1
    return replace(laid_out(cards, rules), is_game_assumed=is_guess)


def is_digits(lines: list[Entry]) -> bool:
    words = (word for entry in lines for word in entry.words)
    return all(entry.label is None for entry in lines) and all(map(str.isdecimal, words))


def digit_cards(lines: list[Entry]) -> list[tuple[int, Card]]:
    """Each card with its line. It has two digits of rank and one of suit."""
    digits = [(entry.line, digit) for entry in lines for digit in "".join(entry.words)]
    if len(digits) % DIGITS_PER_CARD or len(digits) > DIGITS_PER_CARD * MOST_CARDS:
        raise KabalError("There are {count} digits, and 52 cards take 156.", count=len(digits))
    found: list[tuple[int, Card]] = []
    for start in range(0, len(digits), DIGITS_PER_CARD):
        line = digits[start][0]
        code = "".join(digit for _, digit in digits[start : start + DIGITS_PER_CARD])
        rank, suit = divmod(int(code), 10)
        if not (1 <= rank <= KING and 1 <= suit <= len(SUITS)):
            cause = KabalError(
                "card {number} is {code}, which is not a card. "
                "The rank is 01 to 13, and the suit 1 to 4.",
                number=len(found) + 1,
                code=code,
            )
            raise on_line(line, cause)
        found.append((line, Card(rank, SUITS[suit - 1])))
    return found


def _named_cards(lines: list[Entry]) -> list[tuple[int, Card]]:
    found = []
    for entry in lines:
        with entry.blamed():
            if UNKNOWN in entry.words:
                raise KabalError("A bare list names every card. To use ??, label the piles.")
            found += [(entry.line, Card.parse(word)) for word in entry.words]
    return found
