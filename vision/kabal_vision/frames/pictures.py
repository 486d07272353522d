"""Picture files."""

import io
import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from kabal_engine.errors import KabalError
from kabal_engine.formats import PICTURE_SUFFIXES
from kabal_vision.arrays import Array
from kabal_vision.frames.pixels import scaled

MOST_PIXELS = 120_000_000
CLOSE_UP = 200  # pixels
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
WRITTEN_SUFFIXES = [suffix for suffix in PICTURE_SUFFIXES if suffix not in (".heic", ".heif")]


def load_picture(path: Path) -> Array:
    """The picture as BGR bytes, turned the way up that its camera says."""
    try:
        with path.open("rb") as file:
            return decode_picture(file, str(path))
    except OSError as error:
        raise KabalError(f"Cannot read {path}: {error.strerror}.") from None


def decode_picture(file: BinaryIO, name: str) -> Array:
    too_large = KabalError(f"{name} has more than {MOST_PIXELS // 10**6} megapixels.")
    file = file if file.seekable() else io.BytesIO(file.read())
    opening, formats = file.read(12), list(FORMATS)
    if opening[4:8] == b"ftyp":  # only then, as the library is slow to load
        import pi_heif

        pi_heif.register_heif_opener()
        formats.append("HEIF")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=formats) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            ImageOps.exif_transpose(image, in_place=True)
            return _as_bgr(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        what = "is not a JPEG, PNG, WebP, HEIC, BMP or TIFF picture, or is cut short"
        raise KabalError(f"{name} {what if opening else 'is empty'}.") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise KabalError(f"Cannot read {name}: {cause}.") from None


def _as_bgr(image: Image.Image) -> Array:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    return np.ndarray((rgb.height, rgb.width, 3), np.uint8, rgb.tobytes("raw", "BGR"))


def save_picture(picture: Array, path: Path) -> None:
    if path.suffix.lower() not in WRITTEN_SUFFIXES:
        raise KabalError(f"Cannot write {path}: the name must end in .png or .jpg.")
    try:
        # Not imwrite, which fails on Windows for names with letters such as æ.
        path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())
    except OSError as error:
        raise KabalError(f"Cannot write {path}: {error.strerror}.") from None


def fitted(picture: Array, longest: int) -> Array:
    """No larger than that along either side."""
    scale = min(1, longest / max(picture.shape))
    width, height = (max(1, round(side * scale)) for side in picture.shape[1::-1])
    return scaled(picture, (width, height))


def close_up(picture: Array, index: Array) -> Array:
    """An index and what surrounds it, upright, for a person to judge."""
    step = 5 * index["glyph"] / CLOSE_UP
    right, down = step * index["up"][::-1] * (-1, 1), -step * index["up"]
    corner = index["at"] - CLOSE_UP * ((0.5 - 0.15 * index["side"]) * right + 0.3 * down)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        picture, np.column_stack([right, down, corner]), (CLOSE_UP,) * 2, flags=flags
    )
