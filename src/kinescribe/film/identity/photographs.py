"""The photographs of a cast, and the one head in each."""

import io
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps

from kinescribe.errors import InputError, reading
from kinescribe.film.identity.cast import Cast, Character
from kinescribe.film.identity.portraits import Origin, main_part, origin_in
from kinescribe.film.media.boxes import Boxes, Picture, areas, centres
from kinescribe.film.tracking.head_detector import HeadDetector

_FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF"]


@dataclass
class Photograph:
    character: Character
    picture: Picture
    head: Boxes | None
    origin: Origin | None
    """Set for a portrait that `track` wrote, which then needs no head to be found in it."""


def read_photographs(cast: Cast) -> list[Photograph]:
    """Read each photograph and find its head. Call it before reading the film, so that a bad one is refused early."""
    detector, photographs = HeadDetector(), []
    for character in cast.characters:
        for path in character.photographs:
            with reading(path), path.open("rb") as file:
                picture, origin = _read(file)
                heads = _main_heads(detector(picture))
                if not origin and not len(heads):
                    raise InputError("shows no head that can be found; use a photograph of the head and shoulders")
                if not origin and len(heads) > 1:
                    raise InputError("shows more than one person; crop it to the one whom it names")
            photographs.append(Photograph(character, picture, heads[0] if len(heads) == 1 else None, origin))
        for portrait in character.portraits:
            with reading(cast.path):
                picture, _ = _read(io.BytesIO(portrait))
            if len(heads := _main_heads(detector(picture))) == 1:
                photographs.append(Photograph(character, picture, heads[0], None))
    return photographs


def _read(file: BinaryIO) -> tuple[Picture, Origin | None]:
    try:
        image = Image.open(file, formats=_FORMATS)
        upright = ImageOps.exif_transpose(main_part(image)).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError("can't be read as a photograph; save it as JPEG or PNG") from error
    upright.thumbnail((640, 640))
    return np.asarray(upright), origin_in(image)


def _main_heads(heads: Boxes) -> Boxes:
    """The prominent heads, without those at the edge or small in the background."""
    heads = heads[heads[:, 4] >= 0.5]
    prominence = areas(heads) * np.exp(-(((centres(heads)[:, 0] - 0.5) / 0.45) ** 2))
    return heads[prominence > 0.4 * prominence.max(initial=0)]
