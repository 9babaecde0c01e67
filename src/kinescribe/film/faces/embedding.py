"""The faces of a film's head tracks, as embeddings."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from kinescribe.film.faces.alignment import FaceFinder
from kinescribe.film.faces.recogniser import FaceRecogniser
from kinescribe.film.media.boxes import Floats
from kinescribe.film.media.cache import Cache, source_digest
from kinescribe.film.media.frames import Reader
from kinescribe.film.tracking.tracks import HeadTrack, by_half_minutes
from kinescribe.models.threads import in_threads

_SIGHTINGS, _PIXELS = 8, 1280 * 720


def faces_of(tracks: Sequence[HeadTrack], recogniser: FaceRecogniser | None, cache: Cache) -> Reader[list[Floats]]:
    """For each track, a row for each face that was found, in order of time.

    Every other face is mirrored, so that a still head's faces differ a little, as they would in another shot.
    """
    if not recogniser:
        return [np.zeros((0, 0)) for _ in tracks]
    own = [track.clearest(_SIGHTINGS) for track in tracks]
    sightings, places = list(chain(*own)), [(owner, at) for owner, seen in enumerate(own) for at in range(len(seen))]
    finder, found = FaceFinder(), [list[Floats]() for _ in tracks]
    for members in by_half_minutes([time for time, _ in sightings]):
        boxes = [(sightings[index][0], sightings[index][1].tolist(), places[index][1]) for index in members]
        key = ("faces", recogniser.digest, source_digest(__name__), boxes)
        if (stored := cache.get(key, list[bytes])) is None:
            faces = []
            for time, box, place in boxes:
                face = finder.face_in((yield time).picture(_PIXELS), np.array(box), recogniser.side)
                faces.append(face if face is None or place % 2 else face[:, ::-1])
            rows = in_threads(lambda face: b"" if face is None else recogniser([face]).astype("<f2").tobytes(), faces)
            stored = cache.put(key, list(rows))
        for index, row in zip(members, stored, strict=True):
            found[places[index][0]] += [np.frombuffer(row, "<f2")] if row else []
    return [np.array(rows, np.float32).reshape(-1, recogniser.width) for rows in found]
