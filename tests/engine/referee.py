"""A second opinion on the rules. It shares no code with the engine, and works on JSON positions.

Every card must be known. A game is a function that gives each legal move with the piles it changes.
"""

from itertools import combinations, pairwise

RANKS = "A23456789TJQK"
COLUMN_SIZES = {
    "klondike": [1, 2, 3, 4, 5, 6, 7],
    "freecell": [7] * 4 + [6] * 4,
    "spider": [6] * 4 + [5] * 6,
    "golf": [5] * 7,
    "yukon": [1, 2, 3, 4, 5, 6, 7],
    "acesup": [1] * 4,
}


def rank(card):
    return RANKS.index(card[0]) + 1


def is_red(card):
    return card[1] in "DH"


def dealt(game, pack):
    """The piles that the pack gives, with its first card dealt first."""
    pack = list(pack)
    if game == "pyramid":
        rows = [[pack.pop(0) for _ in range(size)] for size in range(1, 8)]
        return {"rows": rows, "stock": pack, "waste": [], "removed": []}
    if game == "tripeaks":
        rows = [[pack.pop(0) for _ in range(size)] for size in (3, 6, 9, 10)]
        return {"rows": rows, "waste": pack[:1], "stock": pack[1:]}
    sizes = COLUMN_SIZES[game]
    piles = [[] for _ in sizes]
    for row in range(max(sizes)):
        for pile, size in zip(piles, sizes, strict=True):
            if row < size:
                pile.append(pack.pop(0))
    if game == "freecell":
        return {"columns": [_column([], pile) for pile in piles], "cells": [], "foundations": []}
    if game == "golf":
        return {"columns": [_column([], p) for p in piles], "waste": pack[:1], "stock": pack[1:]}
    if game == "acesup":
        return {"columns": [_column([], pile) for pile in piles], "stock": pack, "removed": []}
    if game == "yukon":
        extra = [[], *(pack[n::6] for n in range(6))]
        columns = [_column(p[:-1], p[-1:] + more) for p, more in zip(piles, extra, strict=True)]
        return {"columns": columns, "foundations": []}
    return {"columns": [_column(pile, []) for pile in piles], "stock": pack, "foundations": []}


def is_won(position):
    if "rows" in position:
        return not any(card for row in position["rows"] for card in row)
    if position["game"] in ("golf", "acesup"):
        left = [card for column in position["columns"] for card in column["up"]]
        return not left if "waste" in position else len(left) == 4 and not position["stock"]
    kings = [card for card in position["foundations"] if card[0] == "K"]
    return len(kings) == (8 if position["game"] == "spider" else 4)


def outcomes(position):
    """The position after each legal move. A pair is named with its lower card first."""
    game = {"klondike": _klondike, "pyramid": _pyramid, "freecell": _freecell, "spider": _spider}
    game |= {"golf": _golf, "tripeaks": _tripeaks, "yukon": _yukon, "acesup": _aces_up}
    changes = game[position["game"]](position, position["rules"])
    return {move: position | piles for move, piles in changes}


def _klondike(position, rules):
    waste, foundations = position["waste"], position["foundations"]
    picked = list(_runs(position["columns"], _alternates))
    picked += [([card], None, {"waste": waste[:-1]}) for card in waste[-1:]]
    for card in foundations if rules["take_back"] else ():
        beneath = [RANKS[rank(card) - 2] + card[1]] if rank(card) > 1 else []
        picked.append(([card], None, {"foundations": _without(foundations, card) + beneath}))
    for run, source, left in picked:
        if "foundations" not in left:
            yield from _to_foundation(run, foundations, left)
        for number, column in _others(position["columns"], source):
            fills_gap = rank(run[0]) == 13 or rules.get("any_in_gap")
            if _alternates(column["up"][-1], run[0]) if column["up"] else fills_gap:
                yield f"{run[0]}>{number}", _put(run, number, position, left)
    yield from _turns(position, rules["draw"], rules["passes"])


def _freecell(position, rules):
    cells, columns = position["cells"], position["columns"]
    free, gaps = rules["cells"] - len(cells), sum(not column["up"] for column in columns)
    in_cells = [([card], None, {"cells": _without(cells, card)}) for card in cells]
    for run, source, left in [*_runs(columns, _alternates), *in_cells]:
        yield from _to_foundation(run, position["foundations"], left)
        if source and free and len(run) == 1:
            yield f"{run[0]}>C", left | {"cells": cells + run}
        for number, column in _others(columns, source):
            longest = (free + 1) * 2 ** (gaps if column["up"] else gaps - 1)
            if len(run) <= longest and (not column["up"] or _alternates(column["up"][-1], run[0])):
                yield f"{run[0]}>{number}", _put(run, number, position, left)


def _spider(position, rules):
    suit = {4: lambda card: card[1], 2: is_red, 1: lambda card: None}[rules["suits"]]

    def joins(parent, card):
        return rank(parent) == rank(card) + 1 and suit(parent) == suit(card)

    def cleared(columns):
        kept, kings = [], list(position["foundations"])
        for column in columns:
            last = column["up"][-13:]
            if len(last) == 13 and all(joins(*pair) for pair in pairwise(last)):
                kings.append(last[0])
                column = _column(column["down"], column["up"][:-13])
            kept.append(column)
        return {"columns": kept, "foundations": kings}

    columns, stock = position["columns"], position["stock"]
    for run, source, left in _runs(columns, joins):
        for number, column in _others(columns, source):
            if not column["up"] or rank(column["up"][-1]) == rank(run[0]) + 1:
                yield f"{run[0]}@{source}>{number}", cleared(**_put(run, number, position, left))
    count = sum(len(column["down"] + column["up"]) for column in columns)
    if stock and (rules["deal_on_empty"] or count < 10 or all(c["up"] for c in columns)):
        covered = [_column(c["down"], [*c["up"], stock[n]]) for n, c in enumerate(columns)]
        yield "draw", cleared(covered) | {"stock": stock[10:]}


def _pyramid(position, rules):
    rows, waste = position["rows"], position["waste"]
    covers = {
        card: [one for one in below[n : n + 2] if one]
        for row, below in pairwise([*rows, []])
        for n, card in enumerate(row)
        if card
    }
    free = [card for card in covers if not covers[card]]
    groups = [[card] for card in free] + list(combinations(free, 2))
    if rules.get("covering_pair"):
        groups += [[card, one] for card in covers for one in free if covers[card] == [one]]
    on_table = [group for group in groups if sum(map(rank, group)) == 13]
    beside = waste[-1:] + position["stock"][: rules.get("open_stock", 0)]
    with_waste = [[card, *other] for card in beside for other in [[], *([f] for f in free)]]
    with_waste = [g for g in [*with_waste, *combinations(beside, 2)] if sum(map(rank, g)) == 13]
    waits = rules["table_first"] and on_table
    for group in on_table if waits else on_table + with_waste:
        piles = {
            "rows": [[None if card in group else card for card in row] for row in rows],
            "waste": _without(waste, *group),
            "stock": _without(position["stock"], *group),
            "removed": [*position["removed"], *group],
        }
        yield "+".join(sorted(group, key=rank)), piles
    if not waits and not (rules["must_match"] and any(set(g) & set(waste) for g in with_waste)):
        yield from _turns(position, 1, rules["passes"])


def _onto_waste(position, rules, free):
    """`free` has what is left of the table without each card."""
    for card, left in free.items():
        if abs(rank(card) - rank(position["waste"][-1])) in (1, 12 if rules["wrap"] else 1):
            yield f"{card}>W", left | {"waste": [*position["waste"], card]}
    if position["stock"]:
        yield from _turns(position, 1, 1)


def _golf(position, rules):
    singles = _runs(position["columns"], lambda *_: False)
    yield from _onto_waste(position, rules, {run[0]: left for run, _, left in singles})


def _tripeaks(position, rules):
    rows, free = position["rows"], {}
    first_cover = [[0, 2, 4], [0, 1, 3, 4, 6, 7], range(9), range(10)]
    for row, below, firsts in zip(rows, [*rows[1:], []], first_cover, strict=True):
        for card, n in zip(row, firsts, strict=True):
            if card and not any(below[n : n + 2]):
                free[card] = {"rows": [[None if c == card else c for c in one] for one in rows]}
    yield from _onto_waste(position, rules, free)


def _yukon(position, _rules):
    for run, source, left in _runs(position["columns"], lambda *_: True):
        yield from _to_foundation(run, position["foundations"], left)
        for number, column in _others(position["columns"], source):
            if _alternates(column["up"][-1], run[0]) if column["up"] else rank(run[0]) == 13:
                yield f"{run[0]}>{number}", _put(run, number, position, left)


def _aces_up(position, _rules):
    columns, stock, order = position["columns"], position["stock"], RANKS[1:] + "A"
    uncovered = [card for column in columns for card in column["up"][-1:]]
    for (card,), source, left in _runs(columns, lambda *_: False):
        if any(c[1] == card[1] and order.index(c[0]) > order.index(card[0]) for c in uncovered):
            yield card, left | {"removed": [*position["removed"], card]}
        for number in (n for n, column in _others(columns, source) if not column["up"]):
            yield f"{card}>{number}", _put([card], number, position, left)
    if stock and len({card[1] for card in uncovered}) == len(uncovered):
        covered = [_column([], [*column["up"], stock[n]]) for n, column in enumerate(columns)]
        yield "draw", {"columns": covered, "stock": stock[4:]}


def _alternates(parent, card):
    return rank(parent) == rank(card) + 1 and is_red(parent) != is_red(card)


def _column(down, up):
    """An uncovered card is turned up at once."""
    return {"down": down, "up": up} if up else {"down": down[:-1], "up": down[-1:]}


def _without(pile, *cards):
    return [card for card in pile if card not in cards]


def _others(columns, source):
    return [(number, column) for number, column in enumerate(columns, 1) if number != source]


def _runs(columns, joins):
    """Each run that can be picked up, its column's number, and what that leaves."""
    for n, column in enumerate(columns):
        for start in range(len(column["up"])):
            run = column["up"][start:]
            if all(joins(*pair) for pair in pairwise(run)):
                rest = _column(column["down"], column["up"][:start])
                yield run, n + 1, {"columns": [*columns[:n], rest, *columns[n + 1 :]]}


def _put(run, number, position, left):
    columns = list((position | left)["columns"])
    columns[number - 1] = _column(columns[number - 1]["down"], columns[number - 1]["up"] + run)
    return left | {"columns": columns}


def _to_foundation(run, foundations, left):
    own = [card for card in foundations if card[1] == run[0][1]]
    if len(run) == 1 and rank(run[0]) == 1 + sum(map(rank, own)):
        yield f"{run[0]}>F", left | {"foundations": _without(foundations, *own) + run}


def _turns(position, packet, passes):
    stock, waste = position["stock"], position["waste"]
    if stock:
        yield "draw", {"stock": stock[packet:], "waste": waste + stock[:packet]}
    elif waste and position["pass"] != passes:
        yield "recycle", {"stock": waste, "waste": [], "pass": position["pass"] + 1}
