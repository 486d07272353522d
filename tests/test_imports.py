from pathlib import Path

from importlinter.cli import lint_imports


def test_no_import_runs_back_up():
    contracts = Path(__file__).parents[1] / "pyproject.toml"
    assert lint_imports(config_filename=str(contracts), no_cache=True) == 0
