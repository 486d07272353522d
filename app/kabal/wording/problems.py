"""Problems, doubts and assumptions in words."""

from kabal.wording.phrases import card_name, listed, numbered, sentence
from kabal_engine.cards import DECK
from kabal_engine.games import AnyTable
from kabal_engine.klondike import position as klondike
from kabal_engine.klondike.observation import (
    ASSUMED_DOWN,
    ASSUMED_IN_HAND,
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
    is_few = 0 < len(names) <= MOST_MISSING_NAMED
    are_missing = problem.kind in (Trouble.CARD_COUNT, Trouble.UNPAIRED)
    return sentence(text) + f" Missing: {listed(names)}." * (is_few and are_missing)


def assumption_texts(table: AnyTable) -> list[str]:
    """What was assumed, each with the flag that overrides it."""
    texts = []
    counts = {
        n: len(c.down)
        for n, c in enumerate(table.columns if isinstance(table, klondike.Table) else (), 1)
        if f"{ASSUMED_DOWN}{n}" in table.assumed
    }
    if counts:
        flag = ",".join(f"{n}={count}" for n, count in counts.items())
        columns = numbered("column", list(counts))
        texts.append(f"{listed(counts.values())} face down in {columns} (--down {flag})")
    if ASSUMED_IN_HAND in table.assumed:
        texts.append("the stock is in your hand or out of view (--stock 0 if it is used up)")
    if ASSUMED_STOCK in table.assumed:
        stock, waste = len(table.stock), len(table.waste)
        texts.append(f"{stock} in the stock and {waste} in the waste (--stock {stock})")
    if ASSUMED_PASS in table.assumed:
        texts.append(f"this is pass {table.pass_number} (--pass {table.pass_number})")
    return texts
