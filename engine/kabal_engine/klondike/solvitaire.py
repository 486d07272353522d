"""The JSON of Solvitaire and lonelybot."""

from kabal_engine.cards import SUITS
from kabal_engine.klondike.text import as_dealt
from kabal_engine.notation import Json, as_face_up, as_list, as_pile, names

COLUMNS = "tableau piles"


def translated(data: Json) -> Json:
    """Into our JSON. Their stock lists the next card last, and their foundations every card."""
    piles = [as_list(pile, "A tableau pile") for pile in as_list(data[COLUMNS], f'"{COLUMNS}"')]
    has_face_up = any(str(word)[-1:].isupper() for pile in piles for word in pile)
    stacks = [*as_list(data.get("foundation", []), '"foundation"'), data.get("foundations", [])]
    done = [card for stack in stacks for card in as_face_up(stack, "A foundation")]
    by_suit = [[card for card in done if card.suit == suit] for suit in SUITS]
    return {
        "columns": as_dealt([_column(pile, has_face_up) for pile in piles]),
        "foundations": [str(max(cards, key=lambda c: c.rank)) for cards in by_suit if cards],
        "stock": as_list(data.get("stock", []), '"stock"')[::-1],
        "waste": data.get("waste", []),
    }


def _column(words: list[object], case_counts: bool) -> Json:
    """A lower-case suit is a face-down card, unless the whole text is in lower case."""
    cards = names(as_pile(words, f'"{COLUMNS}"'))
    hidden = [n for n, word in enumerate(words[:-1], 1) if str(word).strip()[-1:].islower()]
    down = max(hidden, default=0) * case_counts
    return {"down": cards[:down], "up": cards[down:]}
