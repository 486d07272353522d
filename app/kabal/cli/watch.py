"""The command that follows a game."""

from __future__ import annotations

from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kabal.cli import json_lines, options, terminal
from kabal.cli.options import Flags
from kabal.companion import Companion, Happening
from kabal.hints import Hint, hint_of
from kabal.reading import note
from kabal.thinking import Thinker, Thought
from kabal.verdicts import worded_verdict
from kabal.watching import Watcher
from kabal.wording.decks import gathering_text
from kabal.wording.language import words
from kabal.wording.problems import problem_text
from kabal_engine.errors import KabalError
from kabal_engine.formats import to_json
from kabal_engine.notation import Json, names
from kabal_engine.observing import ASSUMED_READING


@click.command()
@click.argument("source", default="0", metavar="[SOURCE]")
@click.option("--no-hints", is_flag=True)
@click.option("--spoilers/--no-spoilers", default=True)
@click.option("--save/--no-save", default=None)
@click.option("--record", type=click.Path(file_okay=False, path_type=Path), metavar="FOLDER")
@click.option("--window", is_flag=True)
@options.seconds()
@options.rules
@options.picture
@options.output
def watch(source: str, **flags: Any) -> None:
    options.refuse_to_overwrite(flags["picture"], source)
    with suppress(KeyboardInterrupt):
        _follow(source, flags)


def _follow(source: str, flags: Flags) -> None:
    import kabal_vision  # noqa: F401  # first, as it prepares OpenCV and explains a missing libGL
    from kabal.cli.display import Display
    from kabal_vision.frames.recordings import Recording
    from kabal_vision.frames.sources import frames, is_live

    save = is_live(source) if flags["save"] is None else flags["save"]
    companion = Companion(options.house_rules(flags), save=save, spoilers=flags["spoilers"])
    report, failed = _write_happening if flags["as_json"] else _say_happening, False
    with ExitStack() as stack:
        display = stack.enter_context(closing(Display(flags["window"], flags["picture"])))
        stream = stack.enter_context(closing(frames(source)))
        thinker = stack.enter_context(closing(Thinker(companion, flags["seconds"])))
        watcher = Watcher(companion, flags["record"] and Recording(flags["record"]))
        if not flags["no_hints"]:
            terminal.announce_compiling()
        terminal.say(words("terminal.watching"))
        for frame in stream:
            if isinstance(frame.picture, KabalError):
                terminal.fail(frame.picture, frame=frame.number, event="problem")
                failed = True
                continue
            if happening := watcher.take(frame):
                report(frame.number, happening)
                display.hear(happening)
                if not flags["no_hints"]:
                    thinker.hear(happening)
            # A file's time stands still meanwhile, so there every position gets its hint.
            for thought in thinker.thoughts(wait=not is_live(source)):
                advice = thought.advice
                hint = hint_of(thought.position, advice, is_followed=True) if advice else None
                (_write_thought if flags["as_json"] else _say_thought)(frame.number, thought, hint)
                if hint:
                    display.advise(hint)
            if not display.show(frame.picture, watcher.sight):
                return
    if not failed and (happening := watcher.complaint(None)):
        report(frame.number, happening)
    click.get_current_context().exit(int(failed))


def _say_happening(_frame: int, happening: Happening) -> None:
    terminal.say()
    if happening.moves:
        terminal.say(words("terminal.played", moves=" ".join(happening.moves)))
    for news in happening.news:
        terminal.say(problem_text(news), bold=True)
    if happening.position:
        terminal.draw_table(happening.position)
    if happening.order:
        terminal.draw_spread(happening.order)
    terminal.say_notes(map(note, happening.problems), map(note, happening.doubts))


def _say_thought(_frame: int, thought: Thought, hint: Hint | None) -> None:
    if hint:
        terminal.say_hint(hint, is_sure=ASSUMED_READING not in thought.position.assumed)
    if thought.verdict:
        text = worded_verdict(thought.position, thought.verdict).text
        terminal.say(words("terminal.verdict", text=text))
    if thought.deck:
        terminal.say_deck_verdict(thought.deck)
    for news in thought.news:
        terminal.say(problem_text(news), bold=True)


def _write_happening(frame: int, happening: Happening) -> None:
    events: list[tuple[str, Json]] = []
    if position := happening.position:
        sure = ASSUMED_READING not in position.assumed
        fields = {"position": to_json(position), "moves": happening.moves, "sure": sure}
        events.append(("position", fields))
    if order := happening.order:
        events.append(("spread", {"order": names(order), "text": gathering_text(order)}))
    notes = {"news": happening.news, "problem": happening.problems, "doubt": happening.doubts}
    events += [(kind, json_lines.note(note(one))) for kind in notes for one in notes[kind]]
    _write(frame, events)


def _write_thought(frame: int, thought: Thought, hint: Hint | None) -> None:
    events = [("hint", asdict(hint))] if hint else []
    if thought.verdict:
        events.append(("verdict", vars(worded_verdict(thought.position, thought.verdict))))
    events += [("deck", json_lines.deck_verdict(thought.deck))] if thought.deck else []
    _write(frame, events + [("news", json_lines.note(note(one))) for one in thought.news])


def _write(frame: int, events: list[tuple[str, Json]]) -> None:
    for kind, fields in events:
        json_lines.write({"frame": frame, "event": kind} | fields)
