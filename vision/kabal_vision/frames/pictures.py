"""Picture files."""

import io
import threading
import warnings
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from kabal_engine.errors import KabalError
from kabal_engine.formats import PICTURE_SUFFIXES
from kabal_engine.machine import cause_of, is_out_of_memory, loading
from kabal_vision.arrays import Array
from kabal_vision.frames.pixels import scaled

MOST_PIXELS = 120_000_000
MOST_DECODED = 25_000_000  # pixels. A larger photo is reduced, as the cards are plain long before.
LARGEST_FRAME = 3840 * 2160  # of a camera, whose frames must not wait for a photo
CLOSE_UP = 200  # pixels
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
WRITTEN_SUFFIXES = [suffix for suffix in PICTURE_SUFFIXES if suffix not in (".heic", ".heif")]

_ONE_AT_A_TIME = threading.Lock()  # a PNG of the largest size takes half a gigabyte on its way


@dataclass(frozen=True)
class Photo:
    picture: Array  # BGR bytes, turned the way up that its camera says
    reduction: float = 1.0  # how many times longer the sides are in the file


def load_picture(path: Path) -> Array:
    return load_photo(path).picture


def decode_picture(file: BinaryIO, name: str | KabalError) -> Array:
    return decode_photo(file, name).picture


def load_photo(path: Path) -> Photo:
    try:
        with path.open("rb") as file:
            return decode_photo(file, str(path))
    except (OSError, ValueError) as error:
        raise KabalError("Cannot read {path}: {cause}.", path=path, cause=cause_of(error)) from None


def decode_photo(file: BinaryIO, name: str | KabalError) -> Photo:
    file = file if file.seekable() else io.BytesIO(file.read())
    opening, formats = file.read(12), list(FORMATS)
    if opening[4:8] == b"ftyp":  # only then, as the library is slow to load
        with loading("pi-heif"):
            import pi_heif
        pi_heif.register_heif_opener()
        formats.append("HEIF")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            closing(Image.open(file, "r", formats)) as image,
        ):
            return _decoded(image)
    except Image.DecompressionBombError:
        cause = KabalError("it has more than {count} megapixels", count=MOST_PIXELS // 10**6)
    except UnidentifiedImageError:
        cause = KabalError(
            "it is not a JPEG, PNG, WebP, HEIC, BMP or TIFF picture, or is cut short"
        )
    except (MemoryError, OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        if is_out_of_memory(error):
            cause = KabalError("there is not enough free memory for so large a picture")
        elif isinstance(error, OSError) and error.errno:
            cause = cause_of(error)
        else:
            cause = KabalError("it is damaged or cut short")
    cause = cause if opening else KabalError("it is empty")
    raise KabalError("Cannot read {path}: {cause}.", path=name, cause=cause)


def _decoded(image: Image.Image) -> Photo:
    pixels, longest = image.width * image.height, max(image.size)
    if pixels > MOST_PIXELS:
        raise Image.DecompressionBombError
    with _ONE_AT_A_TIME if pixels > LARGEST_FRAME else nullcontext():
        if image.format in ("JPEG", "MPO"):  # which can leave the detail out while decoding
            factor = _factor(image)
            image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
        image.load()  # a TIFF is turned, and a PNG's orientation known, only then
        small = _reduced(image)
        ImageOps.exif_transpose(small, in_place=True)
        return Photo(_as_bgr(small), longest / max(small.size))


def _factor(image: Image.Image) -> int:
    return next(n for n in (1, 2, 4, 8) if image.width * image.height <= n * n * MOST_DECODED)


def _reduced(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        grey = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        grey.info, image = image.info, grey
    elif image.mode in ("1", "P"):  # whose values cannot be averaged
        image = image.convert("RGB")
    return image.reduce(_factor(image)) if _factor(image) > 1 else image


def _as_bgr(image: Image.Image) -> Array:
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    return np.ndarray((rgb.height, rgb.width, 3), np.uint8, rgb.tobytes("raw", "BGR"))


def save_picture(picture: Array, path: Path) -> None:
    if path.suffix.lower() not in WRITTEN_SUFFIXES:
        raise KabalError("Cannot write {path}: the name must end in .png or .jpg.", path=path)
    try:
        # Not imwrite, which fails on Windows for names with letters such as æ.
        path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())
    except OSError as error:
        raise KabalError(
            "Cannot write {path}: {cause}.", path=path, cause=cause_of(error)
        ) from None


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
