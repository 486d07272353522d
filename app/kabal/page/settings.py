"""What the page remembers between visits: the house rules, and whether to use a spread deck."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from kabal.saves import data_folder, write_whole
from kabal_engine.errors import KabalError
from kabal_engine.legacy import GAMES, Game
from kabal_engine.notation import as_object
from kabal_engine.problems import Problem, Trouble

FORMAT = 1


def rules_from(game: Game, data: object) -> Any:
    return game.rules(**game.own_rules(as_object(data, "The rules")))


@dataclass
class Settings:
    rules: dict[str, Any] = field(default_factory=dict)  # of the games whose rules were chosen
    spoilers: bool = True
    damage: Problem | None = None  # then the file is left alone

    @staticmethod
    def load() -> "Settings":
        path = data_folder() / "settings.json"
        try:
            data = as_object(json.loads(path.read_bytes()), "It")
            if data.get("format") != FORMAT:
                raise KabalError(f"This Kabal reads format {FORMAT} only.")
            given = as_object(data.get("rules", {}), "The rules")
            rules = {name: rules_from(GAMES[name], given[name]) for name in GAMES if name in given}
            return Settings(rules, data.get("spoilers") is not False)
        except (FileNotFoundError, NotADirectoryError):
            return Settings()
        except (OSError, ValueError, RecursionError, KabalError) as error:
            detail = f"Cannot open {path}, which is left as it is. {error}"
            return Settings(damage=Problem(Trouble.DAMAGED_SAVE, detail=detail))

    def save(self) -> None:
        if not self.damage:
            rules = {name: asdict(rules) for name, rules in self.rules.items()}
            data = {"format": FORMAT, "rules": rules, "spoilers": self.spoilers}
            write_whole(data_folder() / "settings.json", json.dumps(data).encode())
