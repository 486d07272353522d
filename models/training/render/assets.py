"""The fonts and card art that the renderer draws with."""

import gzip
import pickle
import subprocess
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageFont

from training.render.lettering import (
    FONT_SIZE,
    SUIT_SIGNS,
    Font,
    built_in_font,
    can_print_an_index,
    rasterised,
)
from training.render.paint import Array, T, trimmed

SOURCES = Path(__file__).parent.parent / "sources.tsv"
DECK_FOLDER = Path("/usr/share/aisleriot/cards")
DECKS = (
    *("ancient_french", "anglo", "anglo_modern", "anglo_poker", "atlasnye", "bellot", "berlin"),
    *("dondorf", "gnomangelo_bitmap", "guyenne-classic", "lattmann", "neoclassical", "orell"),
    *("paris", "plastic", "rheinland", "slavic_costumes", "tarocco", "tigullio"),
)
HELD_OUT = 7  # one in this many font families and decks is kept from training, to measure with
CELL_WIDTH, CELL_HEIGHT = 200, 300
# Scripts, symbols and ornaments, whose digits and capitals are on no playing card.
UNSUITED_FONTS = (
    *("italic", "oblique", "thin", "hairline", "math", "initial", "_k.otf", "chorus"),
    *("slant", "script", "symbol", "outline", "size", "integrals", "nonunicode", "variants"),
    *("arrow", "icons", "dunh", "unsl", "z003", "d050", "keyf"),
)


@dataclass(frozen=True)
class DeckArt:
    courts: list[list[Array]]  # by suit, then jack, queen, king; their own indices cut away
    pips: list[Array]
    joker: Array
    back: Array


@dataclass(frozen=True)
class Assets:
    """The default needs nothing installed, which is what the tests and the demo are drawn with."""

    font_families: tuple[tuple[Font, ...], ...] = field(
        default_factory=lambda: ((built_in_font(),),)
    )
    art: tuple[DeckArt, ...] = ()

    @cached_property
    def suit_signs(self) -> list[list[Array]]:
        """The club, diamond, heart and spade of each family that has them."""
        able = ([f for f in fonts if set(SUIT_SIGNS) <= set(f)] for fonts in self.font_families)
        return [[fonts[0][sign] for sign in SUIT_SIGNS] for fonts in able if fonts]

    def split(self) -> tuple["Assets", "Assets"]:
        """What is trained on, and what is held out."""

        def part(*, held: bool) -> Assets:
            def of(things: tuple[T, ...]) -> tuple[T, ...]:
                return tuple(t for n, t in enumerate(things, 1) if (n % HELD_OUT == 0) == held)

            return Assets(of(self.font_families), of(self.art))

        return part(held=False), part(held=True)


def debian_packages() -> list[str]:
    rows = [line.split("\t") for line in SOURCES.read_text("utf-8").splitlines()[1:]]
    return [row[0] for row in rows]


def debian_assets(work: Path) -> Assets:
    """Everything that `sources.tsv` lists. Once kept in `work`, it needs no package installed."""
    file = work / "assets.pickle.gz"
    if not file.exists():
        families = filter(None, map(_fonts_of, debian_packages()))
        gathered = Assets(tuple(families), tuple(map(_deck_art, DECKS)))
        work.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".part").write_bytes(gzip.compress(pickle.dumps(gathered), 6))
        file.with_suffix(".part").replace(file)
    assets: Assets = pickle.loads(gzip.decompress(file.read_bytes()))
    return assets


def _fonts_of(package: str) -> tuple[Font, ...]:
    listing = subprocess.run(["dpkg", "-L", package], capture_output=True, text=True)
    if listing.returncode:
        packages = " ".join(debian_packages())
        raise SystemExit(f"{package} is missing. Run: apt-get install librsvg2-bin {packages}")
    paths = [Path(line) for line in sorted(listing.stdout.splitlines())]
    fonts = (
        rasterised(ImageFont.truetype(path, FONT_SIZE))
        for path in paths
        if path.suffix in (".ttf", ".otf")
        and not any(sign in path.name.lower() for sign in UNSUITED_FONTS)
    )
    return tuple(filter(can_print_an_index, fonts))


def _deck_art(name: str) -> DeckArt:
    size = ["-w", str(13 * CELL_WIDTH), "-h", str(5 * CELL_HEIGHT), "-b", "white"]
    command = ["rsvg-convert", *size, str(DECK_FOLDER / f"{name}.svgz")]
    picture = subprocess.run(command, capture_output=True, check=True).stdout
    sheet = np.asarray(cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR))
    cells = sheet.reshape(5, CELL_HEIGHT, 13, CELL_WIDTH, 3).swapaxes(1, 2)
    paper = np.percentile(cells[0, 1].reshape(-1, 3), 60, axis=0)
    whitened = np.clip(cells * (255 / paper).astype(np.float32), 0, 255).astype(np.uint8)
    inner = whitened[:, :, 20:-20, 35:-35]
    return DeckArt(
        courts=[[court.copy() for court in inner[suit, 10:]] for suit in range(4)],
        pips=[_middle_pip(inner[suit, 2]) for suit in range(4)],
        joker=inner[4, 0].copy(),
        back=cells[4, 2, 12:-12, 12:-12].copy(),
    )


def _middle_pip(three: Array) -> Array:
    ink = (three.min(axis=2) < 150).astype(np.uint8)
    outlines, _ = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    middle = ink.shape[1] / 2, ink.shape[0] / 2
    nearest = max(outlines, key=lambda outline: cv2.pointPolygonTest(outline, middle, True))
    return trimmed(cv2.fillPoly(np.zeros_like(ink), [nearest], 255))
