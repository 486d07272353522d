"""What is wrong or doubtful, as data. The app puts it into words."""

from dataclasses import dataclass
from enum import StrEnum

from kabal_engine.errors import KabalError
from kabal_engine.rules.cards import DECK, Card


class Trouble(StrEnum):
    # Broken rules
    DOUBLED_CARD = "doubled_card"
    THIRD_COPY = "third_copy"
    UNDER_FOUNDATION = "under_foundation"
    TWIN_FOUNDATIONS = "twin_foundations"
    BROKEN_RUN = "broken_run"
    UNFILLABLE_RUN = "unfillable_run"
    CARD_COUNT = "card_count"
    GAP_UNDER = "gap_under"
    GAP_IN_ROW = "gap_in_row"
    ACE_GONE = "ace_gone"
    UNPAIRED = "unpaired"
    UNFINISHED_RUN = "unfinished_run"
    UNEVEN_STOCK = "uneven_stock"
    CELLS_OVERFULL = "cells_overfull"
    FACE_DOWN = "face_down"
    # The play
    ILLEGAL_IN_COLUMN = "illegal_in_column"
    ILLEGAL_ON_FOUNDATION = "illegal_on_foundation"
    NOT_A_KING = "not_a_king"
    NOT_A_NEIGHBOUR = "not_a_neighbour"
    NOT_OUTRANKED = "not_outranked"
    NOT_A_PAIR = "not_a_pair"
    OTHER_RULE = "other_rule"
    UNEXPLAINED = "unexplained"
    COLUMN_RAN_OUT = "column_ran_out"
    # The picture
    NO_CARDS = "no_cards"
    NO_TABLE = "no_table"
    OTHER_GAME = "other_game"
    NO_COLOUR = "no_colour"
    NEVER_STILL = "never_still"
    HAND_ON_COLUMN = "hand_on_column"
    HAND_ON_ROW = "hand_on_row"
    HAND_ON_STOCK = "hand_on_stock"
    HAND_ON_WASTE = "hand_on_waste"
    HAND_ON_FOUNDATIONS = "hand_on_foundations"
    HAND_ON_CELLS = "hand_on_cells"
    TOO_DARK = "too_dark"
    TOO_BLURRED = "too_blurred"
    TOO_FAR = "too_far"
    TOO_STEEP = "too_steep"
    CUT_OFF = "cut_off"
    PYRAMID_CUT_OFF = "pyramid_cut_off"
    NO_ROOM = "no_room"
    STRAY_CARD = "stray_card"
    SECOND_DECK = "second_deck"
    OTHER_BACK = "other_back"
    JOKER = "joker"
    # Doubts
    WHICH_CARD = "which_card"
    UNREAD_CARD = "unread_card"
    WHICH_PILE = "which_pile"
    WHICH_COLUMNS = "which_columns"
    WHICH_GAME = "which_game"
    WHOLE_TABLE = "whole_table"
    WHICH_UNCOVERED = "which_uncovered"
    UNREAD_IN_ROW = "unread_in_row"
    WHICH_ORDER = "which_order"
    # News of a followed game
    NEW_GAME = "new_game"
    JOINED = "joined"
    RESUMED = "resumed"
    TAKEN_BACK = "taken_back"
    ADOPTED = "adopted"
    RULES_CHANGED = "rules_changed"
    DEAL_WITHDRAWN = "deal_withdrawn"
    KNOWN_DEAL = "known_deal"
    DEALT_OTHERWISE = "dealt_otherwise"
    OTHER_DECK = "other_deck"
    KNOWN_STOCK = "known_stock"
    REVERSED_THREES = "reversed_threes"
    TOO_SLOW = "too_slow"
    CERTAIN_WIN = "certain_win"
    WON = "won"
    STOPPED = "stopped"
    DAMAGED_SAVE = "damaged_save"
    COPIED = "copied"
    STILL_WINNABLE = "still_winnable"
    NOT_SAVED = "not_saved"


@dataclass(frozen=True)
class Problem:
    kind: Trouble
    cards: tuple[Card, ...] = ()
    column: int | None = None  # from 1
    count: int | None = None
    rules: tuple[tuple[str, object], ...] = ()  # house rules by name, with their values
    detail: KabalError | None = None  # the error behind it
    needed: int = len(DECK)  # the size of the pack, for a wrong count
    pile: str | None = None  # the kind that a question is about, as a table's field is named
    games: tuple[str, ...] = ()  # that a table may be, the likeliest first


class BrokenRules(KabalError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("; ".join(" ".join([p.kind, *map(str, p.cards)]) for p in problems))
        self.problems = problems
