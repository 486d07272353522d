"""Runs vision's stages on one frame after another, for the follower."""

from collections.abc import Iterable, Mapping

from kabal.reading import look_at
from kabal_engine.cards import Card
from kabal_engine.following.evidence import Look
from kabal_vision.arrays import Array
from kabal_vision.layouts.neighbours import without_neighbours
from kabal_vision.sight import Cards, Sight, cards_in, sight_of
from kabal_vision.tracking.tracker import Tracker


class FrameReader:
    def __init__(self, game: str | None, *, has_neighbour: bool) -> None:
        self._tracker, self._has_neighbour = Tracker(game), has_neighbour
        self._is_mirrored = self._is_tracking = False
        self._picture: Array
        self._cards: Cards

    def looks(self, picture: Array, misreads: Mapping[Card, Card]) -> Iterable[Look]:
        """The ways to take the frame as a game."""
        detections = look_at(picture, was_mirrored=self._is_mirrored)
        if self._has_neighbour:
            known = self._tracker.ground if self._is_tracking else None
            detections = without_neighbours(detections, picture.shape[1], picture.shape[0], known)
        self._picture, self._is_mirrored = picture, detections.is_mirrored
        self._cards = cards_in(picture, detections, misreads)
        return [] if self._is_between_games else self._tracker.looks(self._cards)

    def sight(self, believed: Look | None, *, is_confirming: bool) -> Sight:
        """Of that frame, once the follower has chosen among the ways."""
        self._is_tracking = believed is not None
        if believed:
            return sight_of(self._picture, self._cards, self._tracker.believe(believed))
        layout = self._tracker.likeliest(stands_alone=not is_confirming)
        return sight_of(self._picture, self._cards, None if self._is_between_games else layout)

    @property
    def _is_between_games(self) -> bool:
        return bool(self._cards.spread and not self._cards.on_table)
