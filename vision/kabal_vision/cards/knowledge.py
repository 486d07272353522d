"""What corrections and play have taught about the player's deck."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from kabal_engine.cards import DECK, Card
from kabal_vision.arrays import Array
from kabal_vision.cards import namer
from kabal_vision.cards.faces import Face
from kabal_vision.cards.finder import sigmoid
from kabal_vision.cards.signs import likeness

PLAINLY_READ = 0.95
MARGIN = 4.5  # log odds by which a taught meaning wins, on a sign that is read as the example was
# The likeness from which a sign is taken for the example's. Unknown rank signs look more alike to
# the namer than they are: on rendered decks five in six equal ones pass, and one other in 200.
SAME_SIGN = {"rank": 3.5, "suit": 3.0}
SHARPNESS = 6  # log odds for each unit of likeness beyond that
MOST_LESSONS = 40
# For the two signs of an index: where the namer gives its embedding, and its meaning on each card.
_PARTS = {
    "rank": (namer.RANK_EMBEDDING, np.arange(len(DECK)) % 13),
    "suit": (namer.SUIT_EMBEDDING, np.arange(len(DECK)) // 13),
}


@dataclass(frozen=True)
class Lesson:
    part: str
    meaning: int
    # In log odds, just what the example needed, so that a close call cannot overturn plain ones.
    boost: float
    embedding: tuple[float, ...]

    def likeness(self, face: Face) -> float:
        own = face.outputs[None, _PARTS[self.part][0]]
        return float(likeness(own, np.array([self.embedding]))[0, 0])


@dataclass(frozen=True)
class DeckKnowledge:
    """It acts only on signs that look like the taught ones, so another deck is read as before."""

    lessons: tuple[Lesson, ...] = ()

    def taught(self, face: Face, card: Card) -> "DeckKnowledge":
        """`face` really is `card`. That replaces what was taught of the same signs before."""
        lessons = [one for one in self.lessons if one.likeness(face) < SAME_SIGN[one.part]]
        for part, (embedding, meanings) in _PARTS.items():
            read, meaning = np.bincount(meanings, face.untaught), int(meanings[DECK.index(card)])
            if read[meaning] < PLAINLY_READ:
                boost = round(MARGIN + float(np.log(read.max() / read[meaning])), 2)
                values = tuple(round(value, 3) for value in face.outputs[embedding].tolist())
                lessons.append(Lesson(part, meaning, boost, values))
        return DeckKnowledge(tuple(lessons[-MOST_LESSONS:]))

    def applied(self, face: Face) -> Face:
        boosted, share = face.untaught, 1.0
        for part, (_, meanings) in _PARTS.items():
            alike = {one.likeness(face): one for one in self.lessons if one.part == part}
            if (odds := max(alike, default=-np.inf)) > SAME_SIGN[part] - 0.5:
                boosted = boosted * np.exp(alike[odds].boost * (meanings == alike[odds].meaning))
                share *= float(sigmoid(np.array(SHARPNESS * (odds - SAME_SIGN[part]))))
        if boosted is face.untaught:
            return face
        chances: Array = share * boosted / boosted.sum() + (1 - share) * face.chances
        return replace(face, chances=chances)

    def to_json(self) -> list[object]:
        return [
            [namer.EDITION, one.part, one.meaning, one.boost, list(one.embedding)]
            for one in self.lessons
        ]

    @classmethod
    def from_json(cls, data: object) -> "DeckKnowledge":
        """Leaves out what is damaged or from another namer, since the deck can be taught again."""
        lessons = []
        for row in data[-MOST_LESSONS:] if isinstance(data, list) else []:
            with suppress(KeyError, OverflowError, TypeError, ValueError):
                edition, part, meaning, boost, values = row
                lesson = Lesson(part, int(meaning), float(boost), tuple(map(float, values)))
                place, numbers = _PARTS[part][0], np.abs([lesson.boost, *lesson.embedding])
                is_whole = len(values) == place.stop - place.start and np.all(numbers < 500)
                if edition == namer.EDITION and is_whole:
                    lessons.append(lesson)
        return cls(tuple(lessons))
