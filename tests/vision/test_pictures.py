import numpy as np
import pytest
from PIL import Image

from kabal_engine.errors import KabalError
from kabal_vision import pictures
from kabal_vision.pictures import load_picture

EXIF_ORIENTATION = 0x0112


@pytest.mark.parametrize(
    ("name", "mode", "file_format"),
    [
        ("blåbær på bordet.PNG", "RGB", "PNG"),
        ("really-a-png.jpg", "RGBA", "PNG"),
        ("a.webp", "RGB", "WEBP"),
    ],
)
def test_a_picture_is_read_by_what_is_in_it(picture, tmp_path, name, mode, file_format):
    small = picture[200:300, 200:400]
    Image.fromarray(small[..., ::-1]).convert(mode).save(
        tmp_path / name, file_format, lossless=True
    )
    assert np.array_equal(load_picture(tmp_path / name), small)


def test_a_picture_is_turned_as_its_camera_says(picture, tmp_path):
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = 6
    Image.fromarray(np.rot90(picture[..., ::-1])).save(tmp_path / "turned.png", exif=exif)
    assert np.array_equal(load_picture(tmp_path / "turned.png"), picture)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: b"", "is empty"),
        (lambda _: b"hello", "is not a JPEG"),
        (lambda data: data[:9000], "cut short"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(photo, spoil, cause):
    photo.write_bytes(spoil(photo.read_bytes()))
    with pytest.raises(KabalError, match=f"table.jpg.*{cause}"):
        load_picture(photo)


def test_too_many_pixels_are_refused_before_decoding(photo, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_PIXELS", 1_000_000)
    photo.write_bytes(photo.read_bytes()[:2000])
    with pytest.raises(KabalError, match="more than 1 megapixels"):
        load_picture(photo)
