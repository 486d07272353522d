"""The fonts and card art that the renderer draws with."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.render.lettering import BUILT_IN_FONT, letter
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
    *("italic", "oblique", "thin", "hairline", "light", "math", "initial", "_k.otf", "chorus"),
    *("slant", "script", "symbol", "outline", "size", "integrals", "nonunicode", "variants"),
    *("arrow", "icons", "dunh", "unsl"),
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

    font_families: tuple[tuple[str, ...], ...] = ((BUILT_IN_FONT,),)
    art: tuple[DeckArt, ...] = ()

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


def debian_assets(cache: Path) -> Assets:
    """Everything that `sources.tsv` lists. Rasterised decks are kept in `cache`."""
    families = [_fonts_of(package) for package in debian_packages()]
    art = tuple(_deck_art(name, cache) for name in DECKS)
    return Assets(tuple(family for family in families if family), art)


def _fonts_of(package: str) -> tuple[str, ...]:
    listing = subprocess.run(["dpkg", "-L", package], capture_output=True, text=True)
    if listing.returncode:
        packages = " ".join(debian_packages())
        raise SystemExit(f"{package} is missing. Run: apt-get install librsvg2-bin {packages}")
    paths = [Path(line) for line in sorted(listing.stdout.splitlines())]
    return tuple(
        str(path)
        for path in paths
        if path.suffix in (".ttf", ".otf")
        and not any(sign in path.name.lower() for sign in UNSUITED_FONTS)
        and _can_print_an_index(str(path))
    )


def _can_print_an_index(font: str) -> bool:
    masks = [letter(font, sign) for sign in "AK2478"]
    if len({mask.tobytes() for mask in masks}) < len(masks) or not all(m.size for m in masks):
        return False
    return bool(masks[2].shape[0] > 0.85 * masks[0].shape[0] and masks[1].mean() > 50)


def _deck_art(name: str, cache: Path) -> DeckArt:
    picture = cache / f"{name}.png"
    if not picture.exists():
        cache.mkdir(parents=True, exist_ok=True)
        size = ["-w", str(13 * CELL_WIDTH), "-h", str(5 * CELL_HEIGHT), "-b", "white"]
        command = ["rsvg-convert", *size, str(DECK_FOLDER / f"{name}.svgz")]
        picture.write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
    sheet = np.asarray(cv2.imread(str(picture)))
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
