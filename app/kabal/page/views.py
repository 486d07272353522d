"""What the page is told, in the language that is being spoken. `types.d.ts` has the shapes."""

import re
from dataclasses import asdict

from kabal.api.verdicts import worded_verdict
from kabal.page.boards import board_view, taps
from kabal.page.hint_views import hint_view
from kabal.session.feeds import Feeds
from kabal.session.host import HostedSession
from kabal.session.race import Race, can_race
from kabal.session.seat import Seat
from kabal.session.session import BOTH, SOLO
from kabal.storage.races import SIDES
from kabal.wording.decks import deal_instruction, pickup_instruction, rescue_text
from kabal.wording.language import error_text, gettext
from kabal.wording.moves import instructions
from kabal.wording.phrases import estimate, game_name, preset_name, rule_label, rules_text, sentence
from kabal.wording.problems import assumption_texts, problem_text
from kabal.wording.reviews import take_back_text
from kabal.wording.scores import rating_text
from kabal_engine.analysis.deck_verdicts import DeckVerdict
from kabal_engine.formats import to_text
from kabal_engine.formats.notation import Json, names
from kabal_engine.records.drafts import Draft
from kabal_engine.records.tables import face_up
from kabal_engine.rules.deals import as_seen, deal, shown_count
from kabal_engine.rules.description import Rules
from kabal_engine.rules.games import GAMES
from kabal_engine.rules.play import legal_moves
from kabal_engine.rules.problems import Problem, Trouble
from kabal_engine.rules.table import Table
from kabal_engine.rules.validity import broken_rules
from kabal_engine.search.answers import Outcome, SearchResult

OPEN_CHOICES = (1, 2, 3, None)  # offered where any count is allowed


def stamp_text(seat: Seat) -> str:
    """The game and its step, as the page names them in `at`."""
    game, step = seat.game.stamp
    return f"{game}:{step}"


def title(rules: Rules) -> str:
    return f"{game_name(rules.game.name)}: {rules_text(rules)}"


def game_view(kind: type[Rules]) -> Json:
    """What the page's forms and help are made from."""
    game, example = kind.game, as_seen(deal(1, kind()))
    fields = [
        {"name": rule.name, "label": rule_label(rule.name)}
        | {"choices": None if rule.is_switch else OPEN_CHOICES if rule.is_open else rule.choices}
        for rule in kind.declared()
    ]
    presets = [
        {"name": name, "label": preset_name(name), "rules": dict(values)}
        | {"text": f"{sentence(rules_text(kind.of(values)))}."}
        for name, values in kind.presets.items()
    ]
    return {
        "name": game.name,
        "title": game_name(game.name),
        "decks": game.decks,
        "can_race": can_race(game),
        "shown": shown_count(kind()),
        "rules": fields,
        "presets": presets,
        "example": board_view(example),
        # With no rules stated, the player's own hold.
        "typed": re.sub("(?m)^(format|rules):.*\n", "", to_text(example)),
    }


def session_view(session: HostedSession) -> Json:
    current, cameras, race = session.solo.game, session.feeds.tabs, session.race
    rules = {name: current.rules_for(name) for name in GAMES}
    if (record := current.record) and not record.is_finished:
        rules[record.rules.game.name] = record.rules
    return {
        "ready": session.readiness,
        "compiling": session.is_compiling,
        "cameras": cameras,
        "awaits_phone": session.awaits_phone,
        "has_lessons": bool(session.solo.watcher.lessons.knowledge.lessons),
        "rules": {name: asdict(one) for name, one in rules.items()},
        "chosen": list(session.settings.rules),
        "spoilers": session.settings.spoilers,
        "style": session.settings.style,
        "solo": _seat_view(session.solo, is_filmed=bool(cameras.get(SOLO))),
        "race": race and _race_view(race, session.feeds),
    }


def _race_view(race: Race, feeds: Feeds) -> Json:
    record, cameras = race.record, feeds.tabs
    players = {
        side: {
            "name": name,
            "count": race.count(side),
            "wants_hints": side in record.want_hints,
            "device": feeds.holders.get(side),
            "gave_up": side in record.gave_up,
            "has_dealt_again": race.has_dealt_again(side),
            "stuck": side in record.gave_up or (race.has_hints and race.is_stuck(side)),
            "is_half_played": race.is_half_played(side),
            "other_game": (game := race.other_game(side)) and game.name,
            "seat": _seat_view(race.seats[side], is_filmed=True, has_hints=race.has_hints),
        }
        for side, name in zip(SIDES, record.names, strict=True)
    }
    return {
        "players": players,
        "game": record.rules.game.name,
        "title": title(record.rules),
        "cards": len(record.rules.game.pack),
        "shared": record.shares_camera,
        "minutes": record.minutes,
        "is_ready": race.is_ready and bool(cameras.get(BOTH) or all(map(cameras.get, SIDES))),
        "start": record.start,
        "is_counting_down": race.is_counting_down,
        "time": record.ended - record.start if record.ended and record.start else None,
        "winners": race.winners,
    }


def _note_view(problem: Problem) -> Json:
    return {"kind": problem.kind, "text": problem_text(problem), "cards": names(problem.cards)}


def _seat_view(seat: Seat, *, is_filmed: bool, has_hints: bool = True) -> Json:
    current, watcher = seat.game, seat.watcher
    record, table, draft = current.record, current.position, seat.draft
    # What was said of a picture holds while that is shown: the camera's, or else a photo.
    is_pictured = is_filmed != bool(seat.photo)
    problems = watcher.problems if is_pictured else current.problems
    layout = watcher.seen.sight.table if watcher.seen and is_filmed else None
    if layout and not layout.has_room and not (record and record.move_count):
        problems += (Problem(Trouble.NO_ROOM),)
    news = [one for one in current.news if has_hints or one.problem.kind is not Trouble.STOPPED]
    view: Json = {
        "at": stamp_text(seat),
        "id": current.stamp.game,
        "problems": list(map(_note_view, problems)),
        "doubts": list(map(_note_view, watcher.doubts)),
        "news": [_note_view(one.problem) | {"key": one.key} for one in news],
        "photo": seat.photo and seat.photo.name,
        "only_game": seat.game.only_game,
        "has_lost_sight": is_pictured and watcher.has_lost_sight,
        "spread": _spread_view(seat),
    }
    if draft and (draft.before or is_pictured):
        return view | _draft_view(draft, () if draft.before else problems)
    if record and table:
        view |= _table_view(table, is_filmed) | {"number": record.deal_number}
        view |= {"can_undo": record.can_undo, "result": record.result if has_hints else None}
    return view | (_thoughts_view(seat, view["has_lost_sight"]) if has_hints else {})


def _draft_view(draft: Draft, of_picture: tuple[Problem, ...]) -> Json:
    table, faults = draft.table, broken_rules(draft.table)
    doubts = (Problem(Trouble.WHICH_CARD, one) for one in draft.doubts if one[0] in face_up(table))
    return {
        "board": board_view(table),
        "title": title(table.rules),
        "faults": list(map(_note_view, faults)),
        "problems": list(map(_note_view, dict.fromkeys([*faults, *of_picture]))),
        "doubts": list(map(_note_view, doubts)),
        "news": [],
        "can_undo": bool(draft.before),
    }


def _table_view(table: Table, is_filmed: bool) -> Json:
    moves = [
        {"move": str(move), "text": sentence(*instructions(table, [move])), "taps": taps(move)}
        for move in (() if is_filmed else legal_moves(table))
    ]
    uncovered = [*(c.uncovered for c in table.columns if not c.is_empty), *table.waste[-1:]]
    return {
        "board": board_view(table),
        "game": table.game.name,
        "title": title(table.rules),
        "assumed": assumption_texts(table, with_flags=False),
        "awaits_name": None in uncovered,
        "moves": moves,
    }


def _thoughts_view(seat: Seat, has_lost_sight: bool) -> Json:
    thoughts, record = seat.hint_worker.thoughts, seat.game.record
    view: Json = {"is_thinking": not thoughts.is_done}
    if thoughts.error:
        view["failure"] = error_text(thoughts.error)
    if not record or not thoughts.position:
        return view
    view["course"] = [round(chance, 3) for chance in record.course]
    if has_lost_sight:
        return view
    if thoughts.progress:
        view["hint"] = hint_view(seat, thoughts.progress)
    if record.loss:
        before, after = map(estimate, record.loss)
        view["warning"] = gettext(
            "That move took your chance from {before} to {after}. You can still take it back."
        ).format(before=before, after=after)
    if thoughts.take_back:
        view["take_back"] = take_back_text(thoughts.take_back)
    if thoughts.verdict:
        view["verdict"] = verdict_view(thoughts.position, thoughts.verdict)
    return view


def verdict_view(table: Table, found: SearchResult) -> Json:
    verdict = worded_verdict(table, found)
    text = (
        gettext("Undecided: I found neither a win nor a proof of loss in the time.")
        if found.outcome is Outcome.UNDECIDED
        else verdict.text
    )
    return {"verdict": verdict.verdict, "text": text, "proved": verdict.proved}


def _deck_view(deck: DeckVerdict) -> Json:
    rules = deck.position.rules
    is_dealt = not deck.is_stock and (deck.rescue or not rescue_text(deck))
    return verdict_view(deck.position, deck.found) | {
        "game": rules.game.name,
        "title": title(rules),
        "advice": rescue_text(deck),
        "dealing": deal_instruction(rules.game.name) if is_dealt else "",
    }


def _spread_view(seat: Seat) -> Json | None:
    if not (spread := seat.game.deck):
        return None
    return {
        "order": names(spread.order),
        "gathering": pickup_instruction(spread.order),
        "number": spread.number,
        "game": spread.game,
        "title": spread.game and title(seat.game.rules_for(spread.game)),
        "rating": None if spread.plain_wins is None else rating_text(spread.plain_wins),
        "games": list(map(_deck_view, seat.hint_worker.thoughts.decks)),
    }
