"""The fonts and pictures that the renderer draws with."""

from dataclasses import dataclass, field
from functools import cached_property

from training.vision.render.lettering import SUIT_SIGNS, Font, built_in_font
from training.vision.render.paint import Array, T

HELD_OUT = 7  # one in this many font families and pictures is kept from training, to measure with
USUAL_FAMILY_WEIGHT = 3  # against an extra one, which has fewer weights and only Latin letters

Family = tuple[Font, ...]


@dataclass(frozen=True)
class Assets:
    """The default needs nothing installed, which is what the tests and the demo are drawn with."""

    font_families: tuple[Family, ...] = field(default_factory=lambda: ((built_in_font(),),))
    decorative_families: tuple[Family, ...] = ()
    courts: tuple[Array, ...] = ()  # two-headed figures of the English pattern, with no index
    people: tuple[Array, ...] = ()
    things: tuple[Array, ...] = ()
    decks: tuple[tuple[Array, ...], ...] = ()  # whole ones: 52 faces and a joker
    backs: tuple[Array, ...] = ()
    # Only trained on, so that they can change while the benchmarks keep their decks.
    extra_families: tuple[Family, ...] = ()

    @cached_property
    def suit_signs(self) -> list[list[Array]]:
        """The club, diamond, heart and spade of each family that has them."""
        able = ([f for f in fonts if f.keys() >= set(SUIT_SIGNS)] for fonts in self.font_families)
        return [[fonts[0][sign] for sign in SUIT_SIGNS] for fonts in able if fonts]

    def split(self) -> tuple["Assets", "Assets"]:
        """What is trained on, and what is held out."""

        def part(*, held: bool) -> Assets:
            def of(items: tuple[T, ...]) -> tuple[T, ...]:
                return tuple(t for n, t in enumerate(items, 1) if (n % HELD_OUT == 0) == held)

            plain = of(self.font_families)
            if not held and self.extra_families:
                plain = plain * USUAL_FAMILY_WEIGHT + self.extra_families
            families = plain, of(self.decorative_families)
            pictures = of(self.courts), of(self.people), of(self.things)
            return Assets(*families, *pictures, of(self.decks), of(self.backs))

        return part(held=False), part(held=True)
