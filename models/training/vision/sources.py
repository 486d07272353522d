"""Gathers the fonts and pictures that `sources.tsv` lists, from Debian's packages and npm's."""

import gzip
import pickle
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageFont

from training.vision.render.assets import Assets, Family
from training.vision.render.lettering import FONT_SIZE, can_print_an_index, rasterised
from training.vision.render.paint import Array, resized

SOURCES = Path(__file__).with_name("sources.tsv")
COURTS_SCRIPT = Path(__file__).with_name("courts.cjs")
CLIP_ART = Path("/usr/share/openclipart/svg")
CARDS, DECKS = CLIP_ART / "recreation/games/cards", ("bordered", "ornamental", "simple", "white")
THINGS = ("animals", "buildings", "food", "plants", "tools", "transportation", "electronics")
MOST_THINGS, MOST_WEIGHTS = 400, 8
PICTURE_SIZE, COURT_SIZE = 144, (156, 240)
LARGEST_DRAWING = 300_000  # bytes; larger ones take long to rasterise
# Symbols and ornaments, whose digits and capitals are on no playing card.
UNSUITED_FONTS = (
    *("italic", "oblique", "thin", "hairline", "math", "initial", "_k.otf", "chorus", "slant"),
    *("symbol", "outline", "size", "integrals", "nonunicode", "variants", "arrow", "icons"),
    *("dunh", "unsl", "keyf"),
)


def packages(use: str) -> list[str]:
    rows = [line.split("\t") for line in SOURCES.read_text("utf-8").splitlines()[1:]]
    return [package for package, _, used_for in rows if used_for == use]


def gathered_assets(work: Path) -> Assets:
    """Once kept in `work`, they need no package installed."""
    file = work / "assets.pickle.gz"
    if not file.exists():
        plain, decorative = (
            tuple(filter(None, map(_family, packages(use))))
            for use in ("lettering", "decorative lettering")
        )
        things = [path for folder in THINGS for path in sorted(CLIP_ART.glob(f"{folder}/**/*.svg"))]
        gathered = Assets(
            plain,
            decorative,
            _courts(*packages("courts")),
            _pictures(sorted(CLIP_ART.glob("people/*.svg"))),
            _pictures(things[:: max(1, len(things) // MOST_THINGS)]),
            tuple(map(_deck, DECKS)),
            tuple(map(_card, sorted(CARDS.glob("cardbacks/*.svg")))),
            tuple(filter(None, map(_web_family, packages("extra lettering")))),
        )
        work.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".part").write_bytes(gzip.compress(pickle.dumps(gathered), 6))
        file.with_suffix(".part").replace(file)
    assets: Assets = pickle.loads(gzip.decompress(file.read_bytes()))
    return assets


def _family(package: str) -> Family:
    listing = subprocess.run(["dpkg", "-L", package], capture_output=True, text=True)
    if listing.returncode:
        raise SystemExit(f"{package} is not installed. See Training in models/README.md.")
    paths = [
        path
        for path in map(Path, sorted(listing.stdout.splitlines()))
        if path.suffix in (".ttf", ".otf")
        and path.exists()
        and not any(sign in path.name.lower() for sign in UNSUITED_FONTS)
    ]
    return _fonts(paths[:: max(1, len(paths) // MOST_WEIGHTS)])


def _web_family(package: str) -> Family:
    """Regular and bold."""
    with _unpacked(package) as folder:
        return _fonts(sorted(folder.glob("package/files/*-latin-[47]00-normal.woff")))


def _fonts(paths: Iterable[Path]) -> Family:
    fonts = (rasterised(ImageFont.truetype(path, FONT_SIZE)) for path in paths)
    return tuple(filter(can_print_an_index, fonts))


@contextmanager
def _unpacked(package: str) -> Iterator[Path]:
    """A folder that holds one of npm's packages."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            archive.extractall(folder, filter="data")
        yield folder


def _drawn(svg: Path, *options: str) -> Array | None:
    """None for a drawing that is broken, as a few of the clip art are."""
    picture = subprocess.run(["rsvg-convert", "-b", "white", *options, svg], capture_output=True)
    if picture.returncode or not picture.stdout:
        return None
    return cv2.imdecode(np.frombuffer(picture.stdout, np.uint8), cv2.IMREAD_COLOR)


def _pictures(paths: list[Path]) -> tuple[Array, ...]:
    """Each cut down to its ink."""
    pictures, size = [], str(PICTURE_SIZE)
    for path in paths:
        if path.stat().st_size > LARGEST_DRAWING:
            continue
        if (picture := _drawn(path, "-a", "-w", size, "-h", size)) is not None:
            x, y, width, height = cv2.boundingRect((picture.min(axis=2) < 235).astype(np.uint8))
            if min(width, height) > PICTURE_SIZE / 3:
                pictures.append(picture[y : y + height, x : x + width].copy())
    return tuple(pictures)


def _deck(name: str) -> tuple[Array, ...]:
    ranks = ["a", *map(str, range(2, 11)), *"jqk"]
    faces = [f"{suit}_{rank}" for suit in "cdhs" for rank in ranks] + ["jk_r"]
    return tuple(_card(CARDS / name / f"{name}_{face}.svg") for face in faces)


def _card(svg: Path) -> Array:
    """Without the shadow that is drawn below it and on its right."""
    picture = _drawn(svg, "-w", "140", "-h", "190")
    assert picture is not None, svg
    return picture[1:186, 1:136].copy()


def _courts(package: str) -> tuple[Array, ...]:
    with _unpacked(package) as folder:
        subprocess.run(["node", COURTS_SCRIPT, "package/dist/index.esm.js"], cwd=folder, check=True)
        courts = [_drawn(path, "-z", "2") for path in sorted(folder.glob("*.svg"))]
    return tuple(resized(court, *COURT_SIZE) for court in courts if court is not None)
