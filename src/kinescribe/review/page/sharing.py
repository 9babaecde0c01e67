"""A page to pass on, which needs no server and no network."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kinescribe.description import Description
from kinescribe.errors import reading
from kinescribe.progress import Progress
from kinescribe.review.opening.opened import Opened
from kinescribe.review.page.document import document
from kinescribe.review.playback.bodies import PlayedBodies
from kinescribe.review.playback.trimming import trimmed
from kinescribe.storage.outputs import open_output

_FILM_BYTES = 120e6
"""Browsers grow slow to open a page much larger."""
_MOST_FACES = 2000


def write_page(opened: Opened, path: Path, progress: Progress) -> None:
    with open_output(path) as file:
        file.writelines(shared_page(opened, progress))


def shared_page(opened: Opened, progress: Progress) -> Iterator[bytes]:
    """The page for only the described stretch. It holds no notes, since one may name a folder."""
    picture, notes = opened.picture, [] if opened.picture else ["This page was made without the picture."]
    opened = replace(opened, description=trimmed(opened.description), notes=notes)
    if picture is None:
        return document(opened, None)
    if isinstance(picture, PlayedBodies):
        return document(opened, picture.between(*opened.description.source.described))
    return _of_film(opened, picture.path, progress)


def _of_film(opened: Opened, film: Path, progress: Progress) -> Iterator[bytes]:
    from kinescribe.film.media.frames import Film
    from kinescribe.review.playback.film import faces, played_film
    from kinescribe.review.playback.transcode import Transcoder

    def pieces() -> Iterator[bytes]:
        for number, piece in enumerate(transcoder.pieces(), 1):
            progress("Copying the picture into the page", number, len(transcoder))
            yield piece

    with reading(film):
        # The served page may be playing its own `Film`, which two threads can't share.
        transcoder = Transcoder(Film(film), *opened.description.source.described, _FILM_BYTES)
        found = faces(opened.description, film, _most_needed(opened.description)[:_MOST_FACES])
        yield from document(opened, played_film(transcoder, plays_as_is=False), pieces(), faces=found)


def _most_needed(description: Description) -> list[str]:
    """The tracks that sentences point at, then each person's longest, then their next longest."""
    mentioned = {mention.track for cue in description.cues for mention in cue.mentions}
    ranks, seen = {}, defaultdict[str | None, int](int)
    for track in sorted(description.tracks, key=lambda track: -len(track.boxes)):
        ranks[track.id] = 0 if track.id in mentioned else seen[track.person]
        seen[track.person] += 1
    return sorted(ranks, key=ranks.__getitem__)
