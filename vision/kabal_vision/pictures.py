"""Picture files."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from kabal_engine.errors import KabalError
from kabal_vision.marks import Array

MOST_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")


def load_picture(path: Path) -> Array:
    """The picture as BGR bytes, turned the way up that its camera says."""
    too_large = KabalError(f"{path} has more than {MOST_PIXELS // 10**6} megapixels.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            ImageOps.exif_transpose(image, in_place=True)
            rgb = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        what = (
            "is not a JPEG, PNG, WebP, BMP or TIFF picture" if path.stat().st_size else "is empty"
        )
        raise KabalError(f"{path} {what}.") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise KabalError(f"Cannot read {path}: {cause}.") from None
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)


def save_picture(picture: Array, path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise KabalError(f"Cannot write {path}: the name must end in .png or .jpg.")
    try:
        # Not imwrite, which fails on Windows for names with letters such as æ.
        path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())
    except OSError as error:
        raise KabalError(f"Cannot write {path}: {error.strerror}.") from None
