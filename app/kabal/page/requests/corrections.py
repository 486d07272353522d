"""Requests that put a table right. `records/corrections` says what a `place` is."""

from kabal.page.requests.registry import Reply, request, stamp_of
from kabal.session.host import HostedSession
from kabal.session.owner import Job
from kabal_engine.errors import KabalError
from kabal_engine.formats.notation import Json
from kabal_engine.records.counts import possible_counts
from kabal_engine.rules.cards import Card
from kabal_engine.rules.games import rules_type


@request
def counts(session: HostedSession, seat: str, place: str) -> Json:
    """The numbers that a count can be corrected to."""
    own = session.seat(seat)
    if not (table := own.draft.table if own.draft else own.game.position):
        raise KabalError("There is no game yet.")
    now = {f"down:{n}": len(column.down) for n, column in enumerate(table.columns, 1)}
    now |= {"stock": len(table.stock), "pass": table.pass_number}
    offered = {*possible_counts(table, place), now.get(place, 0)}
    return {"counts": sorted(offered), "now": now.get(place)}


@request
def correct(session: HostedSession, seat: str, at: str, place: str, value: int | str) -> Reply:
    real = value if isinstance(value, int) else Card.parse(value)
    made = session.seat(seat).correct(place, real, stamp_of(at))
    return made if isinstance(made, Job) else {"is_stale": not made}


@request
def add_card(
    session: HostedSession, seat: str, at: str, place: str, value: str, is_under: bool = False
) -> Json:
    card, own = Card.parse(value), session.seat(seat)
    is_made = own.edit(lambda draft: draft.added(place, card, is_under=is_under), stamp_of(at))
    return {"is_stale": not is_made}


@request
def remove_card(session: HostedSession, seat: str, at: str, place: str) -> Json:
    is_made = session.seat(seat).edit(lambda draft: draft.removed(place), stamp_of(at))
    return {"is_stale": not is_made}


@request
def move_card(session: HostedSession, seat: str, at: str, place: str, to: str) -> Json:
    is_made = session.seat(seat).edit(lambda draft: draft.moved(place, to), stamp_of(at))
    return {"is_stale": not is_made}


@request
def undo(session: HostedSession, seat: str, at: str) -> None:
    session.seat(seat).game.undo(stamp_of(at))


@request
def put_away(session: HostedSession, seat: str) -> None:
    session.seat(seat).put_away()


@request
def name_game(session: HostedSession, game: str | None) -> Job[None] | None:
    """The only game that pictures are taken as. With None, any."""
    return session.solo.watcher.name_game(game and rules_type(game).game.name)
