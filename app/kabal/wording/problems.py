"""Problems, doubts and assumptions in words."""

from kabal.wording.phrases import card_name, listed, numbered, rule_text, sentence
from kabal_engine.cards import DECK
from kabal_engine.games import AnyTable
from kabal_engine.klondike import position as klondike
from kabal_engine.observing import (
    ASSUMED_DOWN,
    ASSUMED_IN_HAND,
    ASSUMED_ORDER,
    ASSUMED_PACKETS,
    ASSUMED_PASS,
    ASSUMED_STOCK,
)
from kabal_engine.problems import Problem, Trouble

MOST_MISSING_NAMED = 6

PROBLEMS = {
    Trouble.DOUBLED_CARD: "{first} is there twice.",
    Trouble.UNDER_FOUNDATION: "{first} is in play, but should lie under {rest} on its foundation.",
    Trouble.TWIN_FOUNDATIONS: "{all} are on two foundations of the same suit.",
    Trouble.BROKEN_RUN: "in column {column}, {first} cannot lie on {rest}.",
    Trouble.CARD_COUNT: f"there are {{count}} cards, not {len(DECK)}.",
    Trouble.UNFILLABLE_RUN: "in column {column}, the ?? in the run match no cards that are left.",
    Trouble.GAP_UNDER: "{all} cannot still be there when a card beneath has gone.",
    Trouble.UNPAIRED: "the cards that have gone do not pair to 13.",
    Trouble.ILLEGAL_IN_COLUMN: "{first} cannot lie on {rest}. Put it back {origin}.",
    Trouble.ILLEGAL_ON_FOUNDATION: "{first} cannot go up yet. Put it back {origin}.",
    Trouble.NOT_A_KING: "only a king may fill an empty column. Put {first} back {origin}.",
    Trouble.NOT_A_PAIR: "{all} do not make 13. Put them back.",
    Trouble.OTHER_RULE: "that fits another house rule: {rules}. Play on and I will switch to it, "
    "or else take the move back.",
    Trouble.UNEXPLAINED: "no legal move puts {all} there. If it stays so, I will go by the table.",
    Trouble.COLUMN_RAN_OUT: "I counted on more face-down cards in column {column}. Is it empty?",
    Trouble.NO_CARDS: "I see no cards. Point the camera so that the game fills the picture.",
    Trouble.NO_TABLE: "I see cards, but no game. Get the seven columns, or the pyramid, into view.",
    Trouble.NO_COLOUR: "the picture is grey, so I cannot tell red from black. Take it in colour.",
    Trouble.NEVER_STILL: "the picture keeps moving. Steady the camera and take your hands away.",
    Trouble.TOO_DARK: "the picture is too dark. Put on more light.",
    Trouble.TOO_BLURRED: "the picture is blurred. Steady the camera, wipe the lens, let it focus.",
    Trouble.TOO_FAR: "the cards are too small to read well. Move the camera closer.",
    Trouble.CUT_OFF: "column {column} is cut off. Move the camera back, or the cards into view.",
    Trouble.PYRAMID_CUT_OFF: "the pyramid may be cut off. Move the camera back.",
    Trouble.STRAY_CARD: "I left out {all}, lying outside the game's piles.",
    Trouble.SECOND_DECK: "{first} looks as if it is from another deck.",
    Trouble.OTHER_BACK: "a face-down card has another colour. Is it from another deck?",
    Trouble.JOKER: "there is a joker on the table. Take it away.",
    Trouble.WHICH_CARD: "is that {choice}?",
    Trouble.UNREAD_CARD: "did I miss a card in column {column}? Let every corner there show.",
    Trouble.WHICH_PILE: "did I put {all} in the right pile? Keep the waste beside the stock.",
    Trouble.WHICH_COLUMNS: "did I number the columns as you do? It helps to space them evenly.",
    Trouble.WHICH_UNCOVERED: "is {choice} the uncovered card of its pile? Square the pile up.",
    Trouble.UNREAD_IN_ROW: "did I miss a card in row {count}? Let every corner there show.",
    Trouble.WHICH_ORDER: "do {all} follow each other in that order? Let every corner there show.",
    Trouble.NEW_GAME: "a new game is dealt.",
    Trouble.JOINED: "I am joining a game under way, so I know only what shows.",
    Trouble.RESUMED: "this is the saved game, and I go on with it.",
    Trouble.TAKEN_BACK: "that was taken back.",
    Trouble.ADOPTED: "I go by the table as it lies now, and keep what I remember that still fits.",
    Trouble.RULES_CHANGED: "I have switched the house rules: {rules}.",
    Trouble.KNOWN_DEAL: "this is the deck that you spread, so I know every card.",
    Trouble.DEALT_OTHERWISE: "this is the deck that you spread, but dealt in another order, "
    "such as pile by pile. That makes it another deal, so I solve it again.",
    Trouble.OTHER_DECK: "this is not the order that you spread, so I know only what shows.",
    Trouble.KNOWN_STOCK: "I now know the whole stock.",
    Trouble.REVERSED_THREES: "those three came in reverse, so I take the rest of this pass "
    "that way and solve it again. From the next pass on, flip each three as one packet.",
    Trouble.CERTAIN_WIN: "the win is certain. Play it out or sweep up the cards: it counts.",
    Trouble.WON: "you have won!",
    Trouble.STOPPED: "the game has stopped. `kabal review` can say whether it could have been won.",
}


def problem_text(problem: Problem) -> str:
    names = [card_name(card) for card in problem.cards]
    text = PROBLEMS[problem.kind].format(
        first=listed(names[:1]),
        rest=listed(names[1:]),
        all=listed(names),
        choice=listed(names, "or"),
        column=problem.column,
        count=problem.count,
        origin=f"in column {problem.column}" if problem.column else "where it came from",
        rules=listed(rule_text(*rule) for rule in problem.rules),
    )
    is_few = 0 < len(names) <= MOST_MISSING_NAMED
    are_missing = problem.kind in (Trouble.CARD_COUNT, Trouble.UNPAIRED)
    return sentence(text) + f" Missing: {listed(names)}." * (is_few and are_missing)


def assumption_texts(table: AnyTable) -> list[str]:
    """What was assumed. For a photo, each comes with the flag that overrides it."""
    texts = []
    counts = {
        n: len(c.down)
        for n, c in enumerate(table.columns if isinstance(table, klondike.Table) else (), 1)
        if f"{ASSUMED_DOWN}{n}" in table.assumed
    }
    if counts:
        flag = ",".join(f"{n}={count}" for n, count in counts.items())
        columns = numbered("column", list(counts))
        texts.append((f"{listed(counts.values())} face down in {columns}", f"--down {flag}"))
    stock, waste, number = len(table.stock), len(table.waste), table.pass_number
    others = {
        ASSUMED_IN_HAND: ("the stock is in your hand or out of view", "--stock 0 if it is used up"),
        ASSUMED_STOCK: (f"{stock} in the stock and {waste} in the waste", f"--stock {stock}"),
        ASSUMED_PASS: (f"this is pass {number}", f"--pass {number}"),
        ASSUMED_ORDER: ("where the stock cards lie that went by unseen", ""),
        ASSUMED_PACKETS: ("from the next pass on, threes are flipped as one packet", ""),
    }
    texts += [text for name, text in others.items() if name in table.assumed]
    return [text + f" ({flag})" * bool(flag and table.is_one_look) for text, flag in texts]
