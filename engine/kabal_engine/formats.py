"""Tables of either game to and from JSON and text, in our forms and in other programs'."""

import json
import re
from dataclasses import asdict

from kabal_engine.cards import DECK, SUITS, Card
from kabal_engine.errors import KabalError
from kabal_engine.games import KLONDIKE, PYRAMID, AnyTable, game_named, game_of
from kabal_engine.klondike import solvitaire
from kabal_engine.notation import FORMAT, UNKNOWN, Json, NotACard, as_object, quoted
from kabal_engine.text import Entry, entries, spelled

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".heif")
MOST_LINES = 500  # that are not blank or comments

_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}
_RULE = re.compile(
    r"(?P<count>draw|passes)[ =:]*(?P<number>[0-9]{1,9}|unlimited)"
    r"|(?P<no>no[ _-])?(?P<name>take.?back|table.?first|must.?match)"
    r"(?:[ =:]*(?P<answer>yes|no|true|false)(?= |$)(?! (?:take|table|must)))?"
)


class WrongDeck(KabalError):
    """A list of cards that is not one whole deck."""

    def __init__(self, cards: list[Card]) -> None:
        super().__init__(f"There are {len(cards)} cards, not {len(DECK)}.")
        self.missing = [card for card in DECK if card not in cards]


def to_json(table: AnyTable) -> Json:
    return game_of(table).to_json(table)


def from_json(data: object, house_rules: Json) -> AnyTable:
    """`house_rules` override those in `data`, and may name the `game` that it must be."""
    fields = as_object(data, "A position")
    if "position" in fields:  # a whole line of output
        fields = as_object(fields["position"], "A position")
    if solvitaire.COLUMNS in fields:
        fields = solvitaire.translated(fields)
    game = game_named(fields.get("game", PYRAMID.name if "rows" in fields else KLONDIKE.name))
    if house_rules.get("game", game.name) != game.name:
        raise KabalError(f"This is a position of {game.name}, not {house_rules['game']}.")
    return game.from_json(fields, game.own_rules(house_rules))


def to_text(table: AnyTable) -> str:
    game = game_of(table)
    rules = [
        f"{'no ' * (not value)}{name.replace('_', '-')}"
        if isinstance(value, bool)
        else f"{name} {value or 'unlimited'}"
        for name, value in asdict(table.rules).items()
    ]
    lines = [f"format: {FORMAT}", f"game: {game.name}", f"rules: {', '.join(rules)}"]
    lines += [f"pass: {table.pass_number}"] * (table.pass_number > 1)
    lines += [f"assumed: {' '.join(table.assumed)}"] * bool(table.assumed)
    lines += [f"stock: {spelled(table.stock)}", f"waste: {spelled(table.waste)}"]
    return "\n".join([*lines, *game.to_text(table), ""])


def from_text(text: str, house_rules: Json) -> AnyTable:
    """Any of the forms, told apart by what is in the text."""
    if text.lstrip().startswith(("{", "[")):
        return _from_json_text(text, house_rules)
    lines = entries(text)
    if not lines:
        raise KabalError("It is empty.")
    if len(lines) > MOST_LINES:
        raise KabalError(f"A position takes {MOST_LINES} lines at most.")
    if any(entry.label is not None or {"<", "|", "("} & set(entry.words) for entry in lines):
        return from_json(_labelled(lines, house_rules), house_rules)
    is_digits = _is_digits(lines)
    deck = [card for _, card in (_digit_cards if is_digits else _listed_cards)(lines)]
    if len(deck) != len(DECK):
        raise WrongDeck(deck)
    game = game_named(house_rules.get("game", (KLONDIKE if is_digits else PYRAMID).name))
    return game.laid_out(deck, game.rules(**game.own_rules(house_rules)))


def cards_by_line(text: str) -> list[tuple[int, Card]]:
    """Where each card is written in a text that `from_text` could read."""
    if _is_digits(lines := entries(text)):
        return _digit_cards(lines)
    found = []
    for number, line in enumerate(text.splitlines(), 1):
        for word in [] if line.lstrip().startswith("#") else re.split(r'[][\s,;:|<>()"]+', line):
            try:
                found.append((number, Card.parse(word)))
            except KabalError:
                continue
    return found


def _from_json_text(text: str, house_rules: Json) -> AnyTable:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise KabalError(
            f"This is not JSON: {error.msg} (line {error.lineno}, column {error.colno})."
        ) from None
    except (ValueError, RecursionError):
        raise KabalError("This is not a position in JSON.") from None
    try:
        return from_json(data, house_rules)
    except NotACard as error:
        before, found, _ = text.partition(f'"{error.word}"')
        where = f"Line {len((before + found).splitlines())}: " if found else ""
        raise KabalError(f"{where}{error}") from None


def _is_digits(lines: list[Entry]) -> bool:
    words = (word for entry in lines for word in entry.words)
    return all(entry.label is None for entry in lines) and all(map(str.isdecimal, words))


def _digit_cards(lines: list[Entry]) -> list[tuple[int, Card]]:
    """Klondike-Solver's form: two digits of rank and one of suit for each card."""
    digits = [(entry.line, digit) for entry in lines for digit in "".join(entry.words)]
    if len(digits) % 3 or len(digits) > 6 * len(DECK):
        raise KabalError(f"There are {len(digits)} digits, and 52 cards take {3 * len(DECK)}.")
    found = []
    for start in range(0, len(digits), 3):
        line, code = digits[start][0], "".join(digit for _, digit in digits[start : start + 3])
        rank, suit = divmod(int(code), 10)
        if not (1 <= rank <= 13 and 1 <= suit <= len(SUITS)):
            raise KabalError(
                f"Line {line}: card {start // 3 + 1} is {code}, which is not a card. "
                "The rank is 01 to 13, and the suit 1 to 4."
            )
        found.append((line, Card(rank, SUITS[suit - 1])))
    return found


def _listed_cards(lines: list[Entry]) -> list[tuple[int, Card]]:
    found = []
    for entry in lines:
        with entry.blamed():
            if UNKNOWN in entry.words:
                raise KabalError(
                    f"A bare list names every card. To use {UNKNOWN}, label the piles."
                )
            found += [(entry.line, Card.parse(word)) for word in entry.words]
    return found


def _labelled(lines: list[Entry], house_rules: Json) -> Json:
    data: Json = {}
    piles, labels = [], set()
    for entry in lines:
        label = "stock" if entry.label == "talon" else entry.label
        with entry.blamed():
            if label and label in labels:
                raise KabalError(f"{quoted(label)} is given twice.")
            labels.add(label)
            if label in ("format", "pass"):
                number = " ".join(entry.words)
                data[label] = int(number) if re.fullmatch("[0-9]{1,9}", number) else number
            elif label == "game":
                data[label] = game_named(" ".join(entry.words)).name
            elif label == "rules":
                data[label] = _rules(entry.words)
            elif label == "assumed":
                data[label] = [word.lower() for word in entry.words]
        if label in ("stock", "waste"):
            data[label] = entry.cards()
        elif label not in data:
            piles.append(entry)
    if data.get("format", FORMAT) != FORMAT:
        return data  # to be refused for that, and not for a label of a later format
    telling = PYRAMID if "removed" in labels else KLONDIKE if "foundations" in labels else None
    game = game_named(
        data.get("game", telling.name if telling else house_rules.get("game", KLONDIKE.name))
    )
    return data | {"game": game.name} | game.from_text(piles)


def _rules(words: tuple[str, ...]) -> Json:
    text, rules = " ".join(words).lower(), Json()
    if rest := _RULE.sub("", text).strip():
        raise KabalError(
            f"{quoted(rest)} is not a rule. Write, for example, draw 3, passes 1, no take-back."
        )
    for rule in _RULE.finditer(text):
        if rule["count"]:
            rules[rule["count"]] = None if rule["number"] == "unlimited" else int(rule["number"])
        else:
            name = re.sub("(take|table|must).?(back|first|match)", r"\1_\2", rule["name"])
            rules[name] = _YES_OR_NO[rule["answer"] or "yes"] and not rule["no"]
    return rules
