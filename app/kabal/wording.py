"""Puts advice, problems and assumptions into English."""

from collections.abc import Iterable, Sequence

from kabal_engine.cards import DECK, Card
from kabal_engine.klondike.advice import Advice, Reason
from kabal_engine.klondike.moves import Move, Shift, Turn, column_of, play
from kabal_engine.klondike.observation import (
    ASSUMED_DOWN,
    ASSUMED_IN_HAND,
    ASSUMED_PASS,
    ASSUMED_STOCK,
)
from kabal_engine.klondike.position import Table
from kabal_engine.problems import Problem, Trouble

RANK_NAMES = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

REASONS = {
    Reason.WON: "every card is on its foundation",
    Reason.TURN_UP: "the next move depends on it",
    Reason.SAFE: "no other card needs it",
    Reason.UNCOVERS: "it uncovers a card",
    Reason.UNCOVERS_MOST: "it uncovers a card in the column that hides most",
    Reason.FROM_WASTE: "it brings a card from the waste into play",
    Reason.BUILDS_FOUNDATION: "it builds the foundation, and nothing uncovers a card",
    Reason.NEW_CARD: "no move on the table helps",
    Reason.KNOWN_CARD: "that card can be played",
    Reason.STUCK: "I see no move that helps, on the table or in the stock",
}

PROBLEMS = {
    Trouble.DOUBLED_CARD: "{first} is there twice.",
    Trouble.UNDER_FOUNDATION: "{first} is in play, but should lie under {rest} on its foundation.",
    Trouble.TWIN_FOUNDATIONS: "{all} are on two foundations of the same suit.",
    Trouble.BROKEN_RUN: "in column {column}, {first} cannot lie on {rest}.",
    Trouble.CARD_COUNT: f"there are {{count}} cards, not {len(DECK)}.",
    Trouble.NO_CARDS: "I see no cards. Point the camera so that the game fills the picture.",
    Trouble.NO_TABLE: "I see cards, but no game of Klondike. Get all seven columns into view.",
    Trouble.NO_COLOUR: "the picture is grey, so I cannot tell red from black. Take it in colour.",
    Trouble.NEVER_STILL: "the picture keeps moving. Steady the camera and take your hands away.",
    Trouble.TOO_DARK: "the picture is too dark. Put on more light.",
    Trouble.TOO_BLURRED: "the picture is blurred. Steady the camera, wipe the lens, let it focus.",
    Trouble.TOO_FAR: "the cards are too small to read well. Move the camera closer.",
    Trouble.CUT_OFF: "column {column} is cut off. Move the camera back, or the cards into view.",
    Trouble.STRAY_CARD: "I left out {all}, lying outside the game's piles.",
    Trouble.JOKER: "there is a joker on the table. Take it away.",
    Trouble.WHICH_CARD: "is that {choice}?",
    Trouble.UNREAD_CARD: "did I miss a card in column {column}? Let every corner there show.",
    Trouble.WHICH_PILE: "did I put {all} in the right pile? Keep the waste beside the stock.",
    Trouble.WHICH_COLUMNS: "did I number the columns as you do? It helps to space them evenly.",
    Trouble.WHICH_UNCOVERED: "is {choice} the uncovered card of its pile? Square the pile up.",
}


def card_name(card: Card) -> str:
    return f"the {RANK_NAMES[card.rank - 1]} of {SUIT_NAMES[card.suit]}"


def listed(items: Iterable[object], word: str = "and") -> str:
    *first, last = [str(item) for item in items] or [""]
    return f"{', '.join(first)} {word} {last}" if first else last


def sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _columns(numbers: Sequence[object]) -> str:
    return f"column{'s' * (len(numbers) > 1)} {listed(numbers)}"


def problem_text(problem: Problem) -> str:
    names = [card_name(card) for card in problem.cards]
    text = PROBLEMS[problem.kind].format(
        first=listed(names[:1]),
        rest=listed(names[1:]),
        all=listed(names),
        choice=listed(names, "or"),
        column=problem.column,
        count=problem.count,
    )
    missing = f" Missing: {listed(names)}." if names and problem.kind is Trouble.CARD_COUNT else ""
    return sentence(text) + missing


def assumption_texts(table: Table) -> list[str]:
    """What was assumed, each with the flag that overrides it."""
    texts = []
    counts = {
        n: len(c.down)
        for n, c in enumerate(table.columns, 1)
        if f"{ASSUMED_DOWN}{n}" in table.assumed
    }
    if counts:
        flag = ",".join(f"{n}={count}" for n, count in counts.items())
        texts.append(
            f"{listed(counts.values())} face down in {_columns(list(counts))} (--down {flag})"
        )
    if ASSUMED_IN_HAND in table.assumed:
        texts.append("the stock is in your hand or out of view (--stock 0 if it is used up)")
    if ASSUMED_STOCK in table.assumed:
        stock, waste = len(table.stock), len(table.waste)
        texts.append(f"{stock} in the stock and {waste} in the waste (--stock {stock})")
    if ASSUMED_PASS in table.assumed:
        texts.append(f"this is pass {table.pass_number} (--pass {table.pass_number})")
    return texts


def reason_text(advice: Advice) -> str:
    return REASONS[advice.reason]


def advice_text(table: Table, advice: Advice) -> str:
    if advice.reason is Reason.WON:
        action = "you have won"
    elif advice.reason is Reason.STUCK:
        action = "the game has stopped"
    elif advice.turn_up:
        action = f"turn up the last card in {_columns(advice.turn_up)}"
    elif isinstance(advice.moves[0], Turn):
        action = _turns(table, advice.moves)
        if (
            ASSUMED_IN_HAND in table.assumed
            and table.waste
            and table.rules.passes != table.pass_number
        ):
            action += " (if it is used up, turn the waste over first)"
    else:
        steps = []
        for move in advice.moves:
            assert isinstance(move, Shift)
            steps.append(_shift(table, move))
            table = play(table, move)
        action = ", then ".join(steps)
    return f"{sentence(action)}: {reason_text(advice)}."


def _turns(table: Table, turns: Sequence[Move]) -> str:
    cards = ""
    for turn in turns:
        cards = ("a card", "two cards", "three cards")[min(table.rules.draw, len(table.stock)) - 1]
        table = play(table, turn)
    first = "turn the waste over, then " if turns[0] is Turn.RECYCLE else ""
    shown = table.waste[-1]
    if turns.count(Turn.DRAW) == 1 and Turn.RECYCLE not in turns[1:] and not shown:
        return f"{first}turn {cards} from the stock"
    over = ", and the waste over when it runs out," if Turn.RECYCLE in turns[1:] else ""
    return f"{first}turn the stock{over} until {card_name(shown) if shown else 'a new card'} shows"


def _shift(table: Table, move: Shift) -> str:
    card, source = move.card, column_of(table, move.card)
    if source:
        run = "" if table.columns[source - 1].uncovered == card else " and what lies on it"
        origin = f"{run} from column {source}"
    else:
        origin = " from the waste" if card in table.waste else " from its foundation"
    if move.column is None:
        target = (
            "to its foundation" if table.foundation_height(card.suit) else "to a new foundation"
        )
    elif parent := table.columns[move.column - 1].uncovered:
        target = f"onto {card_name(parent)} in column {move.column}"
    else:
        target = f"to the empty column {move.column}"
    return f"move {card_name(card)}{origin} {target}"
