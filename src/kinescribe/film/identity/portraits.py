"""A picture of each person, to see who `p3` is, or to rename into a cast."""

import io
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import UNSET
from PIL import Image, ImageOps

from kinescribe.description import Description
from kinescribe.film.identity.looks import LOOK_PIXELS
from kinescribe.film.media.frames import Film
from kinescribe.storage.files import make_folder, write_atomically

Box = tuple[float, float, float, float, float]
_COMMENT = re.compile(rb"kinescribe portrait 1: film ([0-9a-f]{64}), time (\d+\.\d+), x (\d\.\d+), y (\d\.\d+)")
_SHEET = re.compile(rb"kinescribe portrait 2: film ([0-9a-f]{64}), time (\d+\.\d+), x (\d\.\d+), y (\d\.\d+)")
"""A portrait with the person's other tracks beside it."""
_MAIN, _TILE, _TILES_ACROSS = (384, 512), (192, 256), 6


class Origin(NamedTuple):
    """Where a portrait was taken. Unlike a person's id, this holds when the models change."""

    film_digest: str
    time: float
    x: float
    y: float


def origin_in(image: Image.Image) -> Origin | None:
    comment = image.info.get("comment")
    found = _COMMENT.fullmatch(comment) or _SHEET.fullmatch(comment) if isinstance(comment, bytes) else None
    return Origin(found[1].decode(), *map(float, found.groups()[1:4])) if found else None


def main_part(image: Image.Image) -> Image.Image:
    """A portrait without the other tracks beside it. Any other picture, or one that has been cropped, stays whole."""
    comment = image.info.get("comment")
    is_sheet = isinstance(comment, bytes) and _SHEET.fullmatch(comment)
    return image.crop((0, 0, *_MAIN)) if is_sheet and image.width > _MAIN[0] and image.height >= _MAIN[1] else image


def write_portraits(description: Description, film: Path, folder: Path) -> None:
    """Write a JPEG of each person: the track in which they are seen longest and largest, and then all their others.

    The least alike come first, since those show a wrong merge.
    """
    tracks = {track.id: track for track in description.tracks}
    heads = [(track.id, track.boxes[len(track.boxes) // 2]) for track in tracks.values()]
    portraits, people = dict(portraits_at(description, film, heads, max(_MAIN))), defaultdict(list)
    for track in sorted(tracks.values(), key=lambda track: 1 if track.likeness is UNSET else track.likeness):
        people[track.person].append(track)
    make_folder(folder)
    for person, own in people.items():
        main = max(own, key=lambda track: sum(box[4] for box in track.boxes))
        others = [portraits[track.id] for track in own if track is not main]
        write_atomically(folder / f"{person}.jpg", _sheet(portraits[main.id], others) if others else portraits[main.id])


def _sheet(main: bytes, others: list[bytes]) -> bytes:
    across = min(math.ceil(len(others) / 2), max(_TILES_ACROSS, math.isqrt(len(others))))
    size = _MAIN[0] + across * _TILE[0], max(_MAIN[1], math.ceil(len(others) / across) * _TILE[1])
    sheet, first, content = Image.new("RGB", size), Image.open(io.BytesIO(main)), io.BytesIO()
    sheet.paste(ImageOps.pad(first, _MAIN))
    for place, other in enumerate(others):
        down, along = divmod(place, across)
        sheet.paste(ImageOps.pad(Image.open(io.BytesIO(other)), _TILE), (_MAIN[0] + along * _TILE[0], down * _TILE[1]))
    sheet.save(content, "JPEG", quality=92, comment=first.info["comment"].replace(b"portrait 1", b"portrait 2"))
    return content.getvalue()


def portraits_at(
    description: Description, film: Path, heads: Iterable[tuple[str | None, Box]], largest: int | None = None
) -> Iterator[tuple[str | None, bytes]]:
    """A JPEG for each person and box, in order of time."""
    wanted = defaultdict(list)
    for person, box in heads:
        wanted[box[0] - 0.001].append((person, box))  # stored times are rounded
    for when, frame in Film(film).frames_at(wanted):
        picture = frame.picture(LOOK_PIXELS)
        for person, (time, x, y, width, height) in wanted[when]:
            edges = np.array([x - 0.35 * width, y - 0.2 * height, x + 1.35 * width, y + 1.7 * height])
            left, top, right, bottom = (edges.clip(0) * np.tile(picture.shape[1::-1], 2)).round().astype(int)
            place = f"time {time:.3f}, x {x + width / 2:.4f}, y {y + height / 2:.4f}"
            comment = f"kinescribe portrait 1: film {description.source.sha256}, {place}"
            image, content = Image.fromarray(picture[top:bottom, left:right]), io.BytesIO()
            if largest:
                image.thumbnail((largest, largest))
            image.save(content, "JPEG", quality=92, comment=comment)
            yield person, content.getvalue()
