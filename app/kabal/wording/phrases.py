"""Cards, lists and numbers in words."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from kabal_engine.cards import Card

RANK_NAMES = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
COUNTS = ("no", "one", "two", "three", "four")
SWITCHES = {
    "take_back": ("no take-back", "take-back"),
    "table_first": ("the stock may come first", "the table comes first"),
    "must_match": ("a match may be passed", "turning stops at a match"),
}


def card_name(card: Card) -> str:
    return f"the {RANK_NAMES[card.rank - 1]} of {SUIT_NAMES[card.suit]}"


def rank_name(rank: int, count: int = 1) -> str:
    name = RANK_NAMES[rank - 1]
    return name if count == 1 else name + ("es" if name.endswith("x") else "s")


def listed(items: Iterable[object], word: str = "and") -> str:
    *first, last = [str(item) for item in items] or [""]
    return f"{', '.join(first)} {word} {last}" if first else last


def sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def numbered(noun: str, numbers: Sequence[object]) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {listed(numbers)}"


def estimate(share: float) -> str:
    if share < 0.01 or share >= 0.99:
        return "under 1%" if share < 0.01 else "about 99%"
    return f"about {share:.0%}"


def rule_text(name: str, value: Any, pass_number: int | None = None) -> str:
    if name != "passes":
        return SWITCHES[name][value] if name in SWITCHES else f"{name} {value}"
    if value and pass_number:
        return f"pass {pass_number} of {value}"
    return "one pass" if value == 1 else f"{value or 'unlimited'} passes"


def rules_text(rules: Any, pass_number: int | None = None) -> str:
    return ", ".join(rule_text(name, value, pass_number) for name, value in asdict(rules).items())
