"""Describes Kabal from the outside, the same way for recording and for comparing."""

import dataclasses
import inspect
import io
import json
import re
import runpy
import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import kabal

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/api.json"))
AMPLE = 300  # seconds, so that no verdict depends on the speed of the machine


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


def run(command, stdin=""):
    """The exit status and standard output of `kabal COMMAND`."""
    out, status = io.StringIO(), 0
    with (
        patch.object(sys, "argv", ["kabal", *shlex.split(command)]),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        redirect_stdout(out),
    ):
        try:
            runpy.run_module("kabal", run_name="__main__")
        except SystemExit as ending:
            status = ending.code or 0
    return status, out.getvalue()


def run_json(command, stdin=""):
    status, out = run(f"{command} --json", stdin)
    return status, [json.loads(line) for line in out.splitlines()]


def flags(command):
    text = run(f"{command} --help")[1]
    return sorted(set(re.findall(r"(?<![\w-])(--[a-z][a-z-]*|-h\b)", text)))


def plain(value):
    """As JSON would hold it."""
    if isinstance(value, kabal.Card):
        return str(value)
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.name[0] != "_"]
        return {name: plain(getattr(value, name)) for name in names}
    return list(map(plain, value)) if isinstance(value, tuple | list) else value


def parameters(function):
    return [
        {"name": one.name, "kind": one.kind.name}
        | ({} if one.default is one.empty else {"default": plain(one.default)})
        for one in inspect.signature(function).parameters.values()
        if not one.name.startswith("_")
    ]


def members(cls):
    fields = [field.name for field in dataclasses.fields(cls)]
    return sorted({name for name in (*fields, *dir(cls)) if not name.startswith("_")})


def described(name):
    thing = getattr(kabal, name)
    if not inspect.isclass(thing):
        return {"parameters": parameters(thing)}
    if issubclass(thing, Exception):
        return {}
    methods = {
        member: parameters(getattr(thing, member))
        for member in members(thing)
        if inspect.isroutine(getattr(thing, member, None))
    }
    return {"parameters": parameters(thing), "members": members(thing), "methods": methods}
