"""How many corrections a deck with unknown letters costs, on rendered pyramids."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from kabal.session.detector import look_at
from kabal_engine.observation.observations import SURE
from kabal_engine.rules.cards import Card
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import PyramidRules, games_named
from kabal_vision.sight import Sight, understand
from training.vision.render.games import any_shot
from training.vision.render.lettering import INVENTED, POLISH, RUSSIAN
from training.vision.sources import gathered_assets

SIZE, STEEPEST = (1920, 1440), 25
ALPHABETS = {"Russian": RUSSIAN, "Polish": POLISH, "Made-up": (INVENTED,) * 4}


def by_place(sight: Sight) -> list[tuple[Card, bool]]:
    """Each card of the pyramid, and whether it is sure."""
    rows = sight.table.observation.rows if sight.table else ()
    confidences = {named.card: named.confidence for named in sight.cards}
    return [(one.card, confidences[one.card] >= SURE) for row in rows for one in row if one]


@click.command(help=__doc__)
@click.option("--games", default=20, show_default=True, help="For each alphabet.")
@click.option("--first", default=0, show_default=True, help="The number of the first game.")
@click.option("--decks", type=Path, default="build/training", help="Where fonts and art are kept.")
def main(games: int, first: int, decks: Path) -> None:
    assets = gathered_assets(decks).split()[1]
    for name, letters in ALPHABETS.items():
        tally = Counter[str]()
        for number in range(first, first + games):
            table = deal(number, PyramidRules())
            shot = any_shot(number, assets, SIZE, STEEPEST).by_the_manual()
            picture = replace(shot, letters=letters).of(table)
            detections, told = look_at(picture), dict[Card, Card]()
            truth = [card for row in table.rows for card in row if card]
            lettered = [n for n, card in enumerate(truth) if not 2 <= card.rank <= 10]
            now = at_first = by_place(understand(picture, detections, games_named("pyramid"), told))
            if len(at_first) != len(truth):
                tally["tables_with_a_card_missed"] += 1
                continue
            unread = [truth[n] for n in lettered if at_first[n] != (truth[n], True)]
            for n in lettered:
                if now[n : n + 1] != [(truth[n], True)]:
                    told[at_first[n][0]] = truth[n]
                    now = by_place(understand(picture, detections, games_named("pyramid"), told))
            tally["cards_wrong_or_doubted"] += len(unread)
            tally["their_signs"] += len({card.rank for card in unread})
            tally["corrections"] += len(told)
        print(f"{name}:", *(f"{figure}={count}" for figure, count in tally.items()), flush=True)


if __name__ == "__main__":
    main()
