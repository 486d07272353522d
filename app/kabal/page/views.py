"""What the page is told, in the language that is being spoken."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from kabal.page.race import SIDES, Race
from kabal.page.room import WARM_UP_STEPS, Room
from kabal.page.seat import Seat
from kabal.thinking import Thought
from kabal.verdicts import worded_verdict
from kabal.wording.decks import dealing_text, gathering_text
from kabal.wording.hints import action_text, reason_text
from kabal.wording.language import words
from kabal.wording.moves import steps
from kabal.wording.phrases import estimate, game_name, rules_text, sentence
from kabal.wording.problems import assumption_texts, problem_text
from kabal_engine.answers import Advice, Outcome, Reason
from kabal_engine.formats import to_json
from kabal_engine.legacy import GAMES, game_of
from kabal_engine.notation import Json, names
from kabal_engine.problems import Problem, Trouble
from kabal_vision.arrays import Array


def room_view(room: Room) -> Json:
    follower = room.solo.companion.follower
    return {
        "ready": room.warmed / WARM_UP_STEPS,
        "compiling": room.is_compiling,
        "cameras": {target: camera.device for target, camera in dict(room.cameras).items()},
        "rules": {name: asdict(follower.rules_for(game)) for name, game in GAMES.items()},
        "chosen": list(room.settings.rules),
        "spoilers": room.settings.spoilers,
        "solo": seat_view(room.solo),
        "race": room.race and _race_view(room.race),
    }


def _race_view(race: Race) -> Json:
    counts = race.counts()
    players = {
        side: {
            "name": race.names[side],
            "count": counts[side],
            "wants_hints": side in race.want_hints,
            "stuck": side in race.gave_up or (race.has_hints and race.is_stuck(side)),
            "seat": seat_view(race.seats[side], has_hints=race.has_hints),
        }
        for side in SIDES
    }
    return {
        "players": players,
        "rules": rules_text(race.rules),
        "shared": race.shares_camera,
        "minutes": race.minutes,
        "dealt": race.is_dealt,
        "elapsed": None if race.final else race.elapsed,
        "winners": race.winners,
    }


def note_view(problem: Problem) -> Json:
    return {"kind": problem.kind, "text": problem_text(problem), "cards": names(problem.cards)}


def seat_view(seat: Seat, *, has_hints: bool = True) -> Json:
    with seat.lock:
        companion, position = seat.companion, seat.companion.position
        follower, sight = companion.follower, companion.sight
        record, problems = follower.record, [*seat.complaints, *companion.problems]
        if (
            sight
            and sight.table
            and not sight.table.has_room
            and not (record and record.move_count)
        ):
            problems.append(Problem(Trouble.NO_ROOM))
        shown = [
            (n, news) for n, news in seat.news if has_hints or news.kind is not Trouble.STOPPED
        ]
        view: Json = {
            "turn": seat.turn,
            "position": position and to_json(position),
            "problems": list(map(note_view, problems)),
            "doubts": list(map(note_view, companion.doubts)),
            "news": [note_view(news) | {"number": number} for number, news in shown],
            "has_picture": seat.picture is not None,
            "can_undo": follower.can_undo,
            "spread": _spread_view(seat),
        }
        if position and record:
            game = game_of(position)
            view["title"] = f"{game_name(game.name)}: {rules_text(position.rules)}"
            view["assumed"] = assumption_texts(position, with_flags=False)
            view["result"] = record.result if has_hints else None
            view["moves"] = [
                {"move": str(move), "text": sentence(next(steps(position, [move]))[0])}
                for move in game.legal_moves(position)
            ]
        return view | (_advice_view(seat) if has_hints else {})


def _advice_view(seat: Seat) -> Json:
    view: Json = {"course": [round(chance, 3) for chance in seat.course]}
    if seat.hint and (advice := seat.hint.advice):
        position = seat.hint.position
        moves = [str(move) for move in advice.moves]
        made = next(steps(position, advice.moves))[1] if moves else []
        view["hint"] = {
            "action": sentence(action_text(position, advice, most_steps=1)),
            "reason": sentence(_why(position, advice, len(made))),
            "moves": moves[: len(made)],
            "chance": advice.win_chance if advice.is_weighed else None,
            "chance_text": estimate(advice.win_chance),
            "proved": advice.is_certain and not position.assumed,
            "pointing": _pointing(seat, moves[0]) if moves else None,
        }
    if seat.loss:
        chances = {"before": estimate(seat.loss.before), "after": estimate(seat.loss.after)}
        view["warning"] = words("hints.threw_away", **chances)
    if seat.verdict:
        view["verdict"] = verdict_view(seat.verdict)
    return view


def _why(position: Any, advice: Advice, made: int) -> str:
    """The page gives one step at a time, and the reason is that of the last."""
    reason = reason_text(position, advice)
    if made == len(advice.moves) or advice.reason is Reason.WINS:
        return reason
    *_, (last, _, _) = steps(position, advice.moves)
    return words("hints.prepares", step=last, reason=reason)


def verdict_view(thought: Thought) -> Json:
    found = thought.deck.found if thought.deck else thought.verdict
    assert found
    verdict = worded_verdict(thought.position, found)
    is_open = found.outcome is Outcome.UNDECIDED
    text = words("verdicts.undecided") if is_open else verdict.text
    return {"verdict": verdict.verdict, "text": text, "proved": verdict.proved}


def _spread_view(seat: Seat) -> Json | None:
    if not seat.order:
        return None
    games = [
        verdict_view(thought)
        | {
            "game": (name := game_of(thought.position).name),
            "title": f"{game_name(name)}: {rules_text(thought.position.rules)}",
            "advice": thought.deck.advice,
            "rescued": bool(thought.deck.rescue),
            "dealing": "" if thought.deck.is_stock else dealing_text(name),
        }
        for thought in seat.decks
        if thought.deck
    ]
    return {"order": names(seat.order), "gathering": gathering_text(seat.order), "games": games}


def _pointing(seat: Seat, move: str) -> Json | None:
    """As shares of the whole picture."""
    sight = seat.companion.sight
    if not sight or not sight.cards or not seat.companion.follower.look:
        return None
    (left, right), (rings, arrow) = seat.part, sight.pointing(move)

    def shares(pixel: Array) -> list[float]:
        x, y = (sight.in_frame(pixel) / sight.size).tolist()
        return [round(left + x * (right - left), 3), round(y, 3)]

    width = np.median([named.face.indices["width"][0] for named in sight.cards]) / sight.size[0]
    return {
        "rings": list(map(shares, rings)),
        "arrow": arrow and list(map(shares, arrow)),
        "card": round(float(width) * (right - left), 3),
    }


def line_view(table: Any, moves: Sequence[Any]) -> list[Json]:
    """A winning line to step through."""
    return [
        {"text": f"{sentence(text)}.", "move": str(made[0]), "position": to_json(before)}
        for text, made, before in steps(table, moves)
    ]
