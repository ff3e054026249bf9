"""Images named after the items."""

import io
import warnings
from pathlib import PurePath

import numpy as np
import PIL.Image
import PIL.ImageOps

from difcore.errors import InputError
from difcore.reading.source import Source
from pages.review.content.merge import Piece
from pages.review.content.model import Image
from pages.review.content.names import Names
from pages.review.errors import ReviewError

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff")
MOST_PIXELS = 50_000_000
LONGEST_SIDE = 2000


def read_image(file: Source, items: Names, versions: Names) -> Piece:
    stem = PurePath(file.name).stem
    for name, version in ((stem, ""), *versions.split(stem)):
        if item := items.find(name):
            return Piece(item, version, "image", _redrawn(file))
    raise ReviewError("image_unnamed", file=file.name)


def _redrawn(file: Source) -> Image:
    """Only the pixels are kept: upright, on white, and small enough for a page."""
    too_large = ReviewError("image_too_large", file=file.name, millions=MOST_PIXELS // 1_000_000)
    try:
        with file.open() as stream, warnings.catch_warnings(action="ignore"):
            opened = PIL.Image.open(stream, formats=FORMATS)
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            if opened.format == "TIFF" and getattr(opened, "n_frames", 1) > 1:
                raise ReviewError("image_has_pages", file=file.name)
            upright = PIL.ImageOps.exif_transpose(opened)
            picture = (_eight_bits(upright) if upright.mode[0] in "IF" else upright).convert("RGBA")
    except InputError:
        raise
    except PIL.Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise ReviewError("image_damaged", file=file.name) from error
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    page = PIL.Image.new("RGB", picture.size, "white")
    page.paste(picture, mask=picture)
    kind, data = "jpeg" if opened.format in ("JPEG", "MPO") else "png", io.BytesIO()
    page.save(data, kind, quality=90)
    return Image(f"image/{kind}", data.getvalue())


def _eight_bits(grey: PIL.Image.Image) -> PIL.Image.Image:
    """Deeper greys would be clipped. Their files don't say what is white, so it is the next usual maximum."""
    values = np.nan_to_num(np.asarray(grey, float), posinf=0).clip(0)
    white = next((top for top in (1, 255, 65_535) if values.max() <= 1.05 * top), values.max())
    return PIL.Image.fromarray((255 * values / white).clip(0, 255).round().astype(np.uint8))
