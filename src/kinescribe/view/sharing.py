"""A page to pass on, which needs no server and no network."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kinescribe.description import Description
from kinescribe.errors import reading
from kinescribe.files import replacing
from kinescribe.progress import Progress
from kinescribe.view.document import document
from kinescribe.view.opening import Opened
from kinescribe.view.stage import Stage

if TYPE_CHECKING:
    from kinescribe.film.frames import Film

_FILM_BYTES = 120e6
"""Browsers grow slow to open a page much larger."""
_MOST_FACES = 2000


def write_page(opened: Opened, path: Path, progress: Progress) -> None:
    picture = opened.picture
    if picture is None:  # the note that says why may name a folder
        opened = replace(opened, notes=["This page was made without the picture."])
    with replacing(path) as file:
        if picture is None or isinstance(picture, Stage):
            file.writelines(document(opened, picture))
        else:
            file.writelines(_of_film(opened, picture, progress))


def _of_film(opened: Opened, film: "Film", progress: Progress) -> Iterator[bytes]:
    from kinescribe.view.reel import Reel
    from kinescribe.view.screen import faces, screen_of

    def pieces() -> Iterator[bytes]:
        for number, piece in enumerate(reel.pieces(), 1):
            progress("Copying the picture into the page", number, len(reel))
            yield piece

    with reading(film.path):
        reel = Reel(film, opened.description.source.duration, _FILM_BYTES)
        found = faces(opened.description, film.path, _most_needed(opened.description)[:_MOST_FACES])
        yield from document(opened, screen_of(reel, plays_as_is=False), pieces(), faces=found)


def _most_needed(description: Description) -> list[str]:
    """The tracks that sentences point at, then each person's longest, then their next longest."""
    mentioned = {mention.track for cue in description.cues for mention in cue.mentions}
    ranks, seen = {}, defaultdict[str | None, int](int)
    for track in sorted(description.tracks, key=lambda track: -len(track.boxes)):
        ranks[track.id] = 0 if track.id in mentioned else seen[track.person]
        seen[track.person] += 1
    return sorted(ranks, key=ranks.__getitem__)
