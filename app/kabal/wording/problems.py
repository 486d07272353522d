"""Problems, doubts, news and assumptions in words."""

from kabal.wording.language import words
from kabal.wording.phrases import card_name, listed, numbered, rule_text, sentence
from kabal_engine.games import AnyTable
from kabal_engine.observing import (
    ASSUMED_DOWN,
    ASSUMED_IN_HAND,
    ASSUMED_ORDER,
    ASSUMED_PACKETS,
    ASSUMED_PASS,
    ASSUMED_STOCK,
)
from kabal_engine.problems import Problem, Trouble

MOST_MISSING_NAMED = 6


def problem_text(problem: Problem) -> str:
    names, column = [card_name(card) for card in problem.cards], problem.column
    text = words(
        f"problems.{problem.kind}",
        first=listed(names[:1]),
        rest=listed(names[1:]),
        all=listed(names),
        choice=listed(names, "or"),
        column=column,
        count=problem.count,
        origin=words("problems.in_column" if column else "problems.where_it_was", column=column),
        rules=listed(rule_text(*rule) for rule in problem.rules),
        detail=problem.detail,
    )
    is_few = 0 < len(names) <= MOST_MISSING_NAMED
    are_missing = is_few and problem.kind in (Trouble.CARD_COUNT, Trouble.UNPAIRED)
    return sentence(text) + f" {words('problems.missing', all=listed(names))}" * are_missing


def assumption_texts(table: AnyTable, *, with_flags: bool) -> list[str]:
    """The flags are those that override an assumption about a photo."""
    columns = enumerate(getattr(table, "columns", ()), 1)
    counts = {n: len(c.down) for n, c in columns if f"{ASSUMED_DOWN}{n}" in table.assumed}
    stock, number = len(table.stock), table.pass_number
    flags = {
        ASSUMED_IN_HAND: f"--stock 0 {words('assumed.if_used_up')}",
        ASSUMED_STOCK: f"--stock {stock}",
        ASSUMED_PASS: f"--pass {number}",
        ASSUMED_ORDER: "",
        ASSUMED_PACKETS: "",
    }
    texts = [
        (words(f"assumed.{name}", stock=stock, waste=len(table.waste), number=number), flag)
        for name, flag in flags.items()
        if name in table.assumed
    ]
    if counts:
        down = words(
            "assumed.down", counts=listed(counts.values()), columns=numbered("column", [*counts])
        )
        texts.insert(0, (down, "--down " + ",".join(f"{n}={count}" for n, count in counts.items())))
    return [text + f" ({flag})" * bool(flag and with_flags) for text, flag in texts]
