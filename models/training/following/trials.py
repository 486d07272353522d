"""Lets the follower watch a simulated game, and judges what it made of it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import zip_longest
from random import Random

from kabal.session.pacer import QUICK_LOOKS
from kabal.session.reporter import Reporter
from kabal.session.session import Session
from kabal.storage.settings import Settings
from kabal_engine.following import costs
from kabal_engine.following.follower import Follower
from kabal_engine.following.looks import STOCK, Look, Site, differing_sites, face_up_by_site
from kabal_engine.records.record import EventKind, Record
from kabal_engine.rules.deals import deal
from kabal_engine.rules.description import Rules
from kabal_engine.rules.games import GAMES
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.rows import unturned
from kabal_engine.rules.table import Table
from kabal_vision.frames.sources import Frame
from training.following.errors import ErrorTally
from training.following.fast_camera import FastCamera
from training.following.people import RATE, Instant, Performance, performed, photographed
from training.following.video import filmed
from training.vision.render.assets import Assets
from training.vision.render.games import Shot, any_shot

STEEPEST = 25  # degrees
SIZES = {"spider": (1920, 1080)}
USUAL_SIZE = 1280, 960
MISREAD = "the other suit of its colour in pile"

Outcome = tuple[Table | None, Look | None]  # of an instant: the position, and any look
Followed = Iterator[Outcome]
Watched = Sequence[Outcome]


@dataclass(frozen=True)
class Trial:
    rules: Rules
    shot: Shot
    performance: Performance
    instants: Sequence[Instant]

    @staticmethod
    def of(
        game: str, number: int, assets: Assets, most_moves: int | None, *, as_stills: bool
    ) -> "Trial":
        """Any person, deck, table and camera, under one of the game's presets."""
        chance, kind = Random(f"{game} {number}"), GAMES[game]
        rules = kind.of(chance.choice([{}, *kind.presets.values()]))
        shot = any_shot(number, assets, SIZES.get(game, USUAL_SIZE), STEEPEST).by_the_manual()
        # Only threes are fanned, and only in Klondike does a rule fix what squared piles hide.
        habits = replace(shot.habits, waste_fan=shot.habits.waste_fan * (rules.draw > 1))
        if not rules.game.shows_only_runs:
            habits = replace(habits, down_step=max(habits.down_step, 0.15), holds_stock=False)
        performance = performed(deal(number, rules), habits, chance, most_moves)
        instants = photographed(performance, chance) if as_stills else performance.instants
        return Trial(rules, replace(shot, habits=habits), performance, instants)


@dataclass
class TrialResult:
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


@cache
def reader_errors() -> Counter[str]:
    return Counter(json.loads(costs.FILE.read_bytes())["reader"])


def with_pixels(trial: Trial) -> Followed:
    """As `kabal watch` does. The rules are given, as a player would, but the game is recognised."""
    overrides = RuleOverrides(values=trial.rules.to_json())
    with closing(Session(Settings.of(overrides, spoilers=True), overrides, save=False)) as session:
        watcher = session.solo.watcher
        reporter, follower = Reporter(watcher), watcher.worker.follower
        for number, picture in enumerate(filmed(trial.shot, trial.instants)):
            last = follower.look
            reporter.take(
                Frame(number, picture, number / RATE if trial.instants[0].hands else None)
            )
            yield watcher.game.position, None if follower.look is last else follower.look


def without_pixels(trial: Trial, errors: Counter[str]) -> Followed:
    """It looks when cards have come to rest or a hand has left them, and then while in doubt."""
    instants, follower = trial.instants, Follower(lambda _: trial.rules)
    camera, record = FastCamera(instants, errors, Random(trial.shot.seed)), None
    unread, was_hidden, looks = set[Site](), frozenset[Site](), 0
    for number, (last, one) in enumerate(zip([instants[0], *instants], instants, strict=False)):
        hidden, is_still = camera.hidden(number), not one.hands
        unread |= differing_sites(last.top.table, one.top.table)
        has_landed = last.top is one.top and instants[max(number - 2, 0)].top is not last.top
        if is_still or not number or has_landed or unread - hidden or (was_hidden and not hidden):
            unread, looks = unread & hidden, 0
        was_hidden, looks, look = hidden, looks + 1, None
        if looks == 1 or (
            follower.is_waiting and (looks <= QUICK_LOOKS or not looks % QUICK_LOOKS)
        ):
            look = camera.look(number)
            record = _taken(follower, record, look, is_still=is_still)
        yield record.table if record else None, look


def replayed(trial: Trial, watched: Watched) -> Followed:
    """From the table that the game began with, by the looks that were believed then."""
    follower, record = Follower(lambda _: trial.rules), None
    for one, (position, look) in zip(trial.instants, watched, strict=True):
        if not record:
            record = Record.of(position, "first") if position else None
        elif look:
            record = _taken(follower, record, look, is_still=not one.hands)
        yield record.table if record else None, look


def _taken(follower: Follower, record: Record | None, look: Look, is_still: bool) -> Record | None:
    events = follower.take(record, [look], is_still=is_still).events
    if events and events[0].kind is EventKind.START:
        record, events = Record.of(events[0].table, f"{record and record.id}+"), events[1:]
    return record and record.added(*events)


def judged(trial: Trial, followed: Followed) -> TrialResult:
    """A position is invented if the table has not lain so since the last rest, nor is about to.

    A card that is only read in the wrong suit puts a rest out of step, but invents nothing.
    """
    score, tally, instants = TrialResult(), ErrorTally(), trial.instants
    shown, rested = None, 0
    for number, (one, (position, look)) in enumerate(zip(instants, followed, strict=True)):
        if look and look.seen.game == trial.rules.game:
            tally.add(look, one)
            score.counts["looks"] += 1
        if position and position != shown:
            coming = next((i for i in instants[number:] if i.known is not one.known), one)
            lately = {id(i.known): i for i in (*instants[rested : number + 1], coming)}
            faults = [_wrong(position, i, may_wait=True) for i in lately.values()]
            if all(fault and not fault.startswith(MISREAD) for fault in faults):
                score.counts["invented"] += 1
                score.faults.append(f"frame {number}: invented {_wrong(position, one)}")
        shown = position
        if one.is_rest:
            rested, wrong = number, _wrong(position, one)
            talon = position and (position.stock, position.waste) == (
                one.known.stock,
                one.known.waste,
            )
            score.counts.update(misread=wrong.startswith(MISREAD))
            score.counts.update(rests=1, in_step=not wrong, remembered=bool(talon))
            if wrong or (one.hands and not talon):
                score.faults.append(f"frame {number}: {wrong or 'the stock is misremembered'}")
    counts = score.counts
    counts.update(games=1, followed=counts["in_step"] == counts["rests"], whole=not score.faults)
    counts.update(but_for_suits=counts["in_step"] + counts["misread"] == counts["rests"])
    counts.update(tally.counts)
    return score


def _wrong(position: Table | None, one: Instant, *, may_wait: bool = False) -> str:
    """The piles that differ. Of a squared column, only the last card counts."""
    if not position or position.game != one.known.game:
        return "no game"

    def is_excused(site: Site) -> bool:
        if not isinstance(site, int):
            return may_wait and (
                site in unturned(position) or (site == STOCK and None in position.open_card)
            )
        column, true = position.columns[site - 1], one.known.columns[site - 1]
        is_waiting = may_wait and bool(column.down) and not column.up
        return is_waiting or (site in one.top.squared and column.uncovered == true.uncovered)

    sites = [site for site in differing_sites(position, one.known) if not is_excused(site)]
    own, true = face_up_by_site(position), face_up_by_site(one.known)
    pairs = [pair for site in sites for pair in zip_longest(own[site], true[site])]
    is_misread = all(a == b or (a and b and a.looks_like(b)) for a, b in pairs)
    piles = ", ".join(sorted(map(str, sites)))
    return f"{MISREAD if is_misread else 'pile'} {piles}" if sites else ""
