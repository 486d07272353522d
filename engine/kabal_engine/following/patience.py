"""When to believe a look: one frame may be misread, and a hand may be halfway through a move."""

from collections.abc import Hashable, Iterable

from kabal_engine.cards import Card

LOOKS_IN_A_ROW = 3


class Patience:
    """`seconds` is None for a still, which stands for a whole spell of rest."""

    def __init__(self) -> None:
        self.is_waiting = False  # for another look at the same table
        self.is_confirming = False
        self._proposal: Hashable = None
        self._trouble: tuple[float, Hashable, frozenset[Card]] | None = None
        self._troubled_looks = 0

    def confirms(self, proposal: Hashable, seconds: float | None) -> bool:
        """In video, nothing changes until two frames running say the same."""
        is_confirmed = seconds is None or proposal == self._proposal
        self._proposal = proposal
        self.is_confirming = not is_confirmed
        self.is_waiting |= self.is_confirming
        return is_confirmed

    def has_lasted(
        self, about: Iterable[Card], play: Hashable, seconds: float | None, limit: float
    ) -> bool:
        """Whether trouble about these cards has stood for `limit`, or play has gone on."""
        cards, self.is_waiting = frozenset(about), True
        self._troubled_looks += 1
        if not self._trouble or (cards.isdisjoint(self._trouble[2]) and cards != self._trouble[2]):
            self._trouble = seconds or 0, play, cards
            return seconds is None and self._troubled_looks >= LOOKS_IN_A_ROW
        since, first_play, _ = self._trouble
        return seconds is None or play != first_play or seconds - since >= limit

    def rest(self) -> None:
        self.is_waiting, self._proposal = False, None
        self._trouble, self._troubled_looks = None, 0
