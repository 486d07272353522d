"""Speaks to a program: one JSON object per line."""

import json

import click

from kabal.reading import Note, Reading
from kabal_engine.formats import to_json
from kabal_engine.notation import Json


def write(line: Json) -> None:
    click.echo(json.dumps(line))


def note(note: Note) -> Json:
    return {
        "kind": note.kind,
        "text": note.text,
        "cards": list(map(str, note.cards)),
        "column": note.column,
    }


def notes(reading: Reading) -> Json:
    doubts, problems = (list(map(note, notes)) for notes in (reading.doubts, reading.problems))
    return {"doubts": doubts, "problems": problems, "sure": reading.sure}


def reading(reading: Reading) -> Json:
    cards = [
        {"card": str(seen.card), "confidence": seen.confidence, "at": seen.at}
        for seen in reading.cards
    ]
    position = to_json(reading._table) if reading._table else None
    return {"layout": reading.layout, "cards": cards, "position": position} | notes(reading)
