"""A second opinion on the rules, where it lies beside this checkout."""

import copy
import runpy

import pytest

from tests.tables import SHARED

FILE = SHARED / "tools/rules.py"
referee = runpy.run_path(str(FILE)) if FILE.exists() else None
needs_referee = pytest.mark.skipif(not referee, reason="the referee is not beside this checkout")


def allowed(data, move):
    try:
        referee["play"](copy.deepcopy(data), move)
    except referee["IllegalMove"]:
        return False
    return True
