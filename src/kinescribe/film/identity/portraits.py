"""A picture of each person, to see who `p3` is, or to rename into a cast."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from kinescribe.description import Description
from kinescribe.film.identity.looks import LOOK_PIXELS
from kinescribe.film.media.frames import Film
from kinescribe.storage.files import make_folder, write_atomically

Box = tuple[float, float, float, float, float]
_COMMENT = re.compile(rb"kinescribe portrait 1: film ([0-9a-f]{64}), time (\d+\.\d+), x (\d\.\d+), y (\d\.\d+)")


class Origin(NamedTuple):
    """Where a portrait was taken. Unlike a person's id, this holds when the models change."""

    film_digest: str
    time: float
    x: float
    y: float


def origin_in(image: Image.Image) -> Origin | None:
    comment = image.info.get("comment")
    found = _COMMENT.fullmatch(comment) if isinstance(comment, bytes) else None
    return Origin(found[1].decode(), *map(float, found.groups()[1:])) if found else None


def write_portraits(description: Description, film: Path, folder: Path) -> None:
    """Write a JPEG of each person, from the middle of the track in which they are seen longest and largest."""
    best = {}
    for track in sorted(description.tracks, key=lambda track: sum(box[4] for box in track.boxes)):
        best[track.person] = track.boxes[len(track.boxes) // 2]
    make_folder(folder)
    for person, portrait in portraits_at(description, film, best.items()):
        write_atomically(folder / f"{person}.jpg", portrait)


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
