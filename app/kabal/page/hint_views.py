"""What the page shows of a hint, and its answer to a tap that asks about a card."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from kabal.api.hints import runners_up_of
from kabal.page.boards import STOCK, taps
from kabal.session.hint_worker import SEARCH_MEMORY
from kabal.session.host import HINT_SECONDS
from kabal.session.seat import Seat
from kabal.wording.hints import worded_hint
from kabal.wording.language import gettext
from kabal.wording.other_moves import consideration_text
from kabal.wording.phrases import card_name, estimate, sentence
from kabal.wording.remarks import remark_text
from kabal_engine.advice.consideration import weigh
from kabal_engine.advice.progress import Progress
from kabal_engine.advice.refusals import conceivable_moves, conceivable_turn, refusal, why_stuck
from kabal_engine.formats.notation import Json
from kabal_engine.rules.cards import Card
from kabal_engine.rules.moves import FOUNDATION, Move, Transfer, parse_move
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Advice, Remark
from kabal_engine.search.budget import Budget
from kabal_vision.arrays import Array
from kabal_vision.cards.assignment import NamedCard
from kabal_vision.layouts.side_piles import WASTE
from kabal_vision.sight import Sight


def hint_view(seat: Seat, progress: Progress) -> Json:
    table, advice = progress.start, progress.advice
    hint = worded_hint(table, advice, is_followed=True)
    done, left = hint.place(progress.made)
    step = hint.steps[done]
    how = step.carrying[-len(left) :][:1]  # of a carried run, the move that is due
    asides = (f"{sentence(text)}." for text in (step.purpose or hint.reason, *how) if text)
    others = runners_up_of(table, advice, progress.rest.runners_up)
    return {
        "aim": hint.aim and sentence(hint.aim),
        "action": sentence(step.action),
        "reason": " ".join(asides),
        "notes": " ".join(hint.notes),
        "steps": [f"{sentence(one.action)}." for one in hint.steps],
        "step": done,
        "is_half_made": len(left) < len(step.moves),
        "moves": list(map(str, left)),
        "taps": taps(left[0]) if left else [],
        "chance": advice.win_chance if advice.is_weighed else None,
        "chance_text": estimate(advice.win_chance) if advice.is_weighed else "",
        "proved": advice.is_proved,
        "can_play_on": advice.can_play_on,
        "runners_up": [
            {
                "text": one.text,
                "chance_text": estimate(one.win_chance)
                if one.win_chance and not one.about_as_good
                else None,
            }
            for one in others
        ],
        "pointing": _pointing(seat, str(left[0])) if left else None,
    }


def answers_view(table: Table, best: Advice | None, key: str) -> Json:
    """Each legal move of the card with that key, weighed, and why it cannot go elsewhere."""
    moves, stuck, card = _ideas(table, key)
    refused = {move: why for move in moves if (why := refusal(table, move))}
    answers = []
    for move in _one_gap(table, [move for move in moves if move not in refused]):
        weighing = weigh(table, move, Budget(HINT_SECONDS, SEARCH_MEMORY), best)
        best, text = weighing.best, consideration_text(table, weighing)
        answers.append({"move": str(move), "text": text, "is_good": weighing.is_about_as_good})
    reasons = list(dict.fromkeys(map(remark_text, [stuck] if stuck else refused.values())))
    if not answers:
        is_one = len(reasons) == 1 or not card
        text = (
            gettext("{card} fits nowhere now").format(card=card_name(card))
            if card and not is_one
            else reasons.pop()
        )
        answers.append({"move": None, "text": f"{sentence(text)}.", "is_good": False})
    return {"answers": answers, "refusals": [f"{sentence(text)}." for text in reasons]}


def _ideas(table: Table, key: str) -> tuple[list[Move], Remark | None, Card | None]:
    """The moves to ask about, why the card cannot be picked up, and the card."""
    if key == STOCK:
        return [conceivable_turn(table)], None, None
    name, _, column = key.replace(" column ", "@").split(" ")[0].partition("@")
    card, source = (
        Card.parse(name),
        {str(n): n for n in range(1, len(table.columns) + 1)}.get(column),
    )
    moves, stuck = conceivable_moves(table, card, source), why_stuck(table, card, source)
    return moves, stuck if all(refusal(table, move) for move in moves) else None, card


def _one_gap(table: Table, moves: list[Move]) -> list[Move]:
    """One empty column is as good as another."""

    def fills_gap(move: Move) -> bool:
        target = move.column if isinstance(move, Transfer) else None
        return bool(target and table.columns[target - 1].is_empty)

    return [move for move in moves if not fills_gap(move)] + list(filter(fills_gap, moves))[:1]


def _pointing(seat: Seat, move: str) -> Json | None:
    """As shares of the whole picture."""
    sight, record, (left, right) = seat.sight_of_game, seat.game.record, seat.part
    if not (sight and sight.cards and sight.table and record):
        return None
    rings, arrow = _corrected(sight, record.misreads).pointing(move)
    if not arrow and isinstance(parsed := parse_move(move), Transfer):  # the camera missed the card
        places, suit = sight.table.places, parsed.card.suit if parsed.target == FOUNDATION else ""
        source = str(parsed.source or record.table.column_of(parsed.card) or WASTE)
        if source in places and parsed.card not in record.table.cells + record.table.foundations:
            arrow = places[source], places[f"{parsed.target}{suit}"]

    def shares(pixel: Array) -> list[float]:
        x, y = (sight.in_frame(pixel) / sight.size).tolist()
        return [round(left + x * (right - left), 3), round(y, 3)]

    width = np.median([named.face.indices["width"][0] for named in sight.cards]) / sight.size[0]
    return {
        "rings": list(map(shares, rings)),
        "arrow": arrow and list(map(shares, arrow)),
        "card": round(float(width) * (right - left), 3),
    }


def _corrected(sight: Sight, misreads: Mapping[Card, Card]) -> Sight:
    """With the player's names. Where a true name had gone to another card, the two are swapped."""
    names = {real: read for read, real in misreads.items()} | dict(misreads)

    def renamed(cards: list[NamedCard]) -> list[NamedCard]:
        return [replace(one, card=names.get(one.card, one.card)) for one in cards]

    layout = sight.table and replace(sight.table, runs=list(map(renamed, sight.table.runs)))
    return replace(sight, cards=renamed(sight.cards), table=layout)
