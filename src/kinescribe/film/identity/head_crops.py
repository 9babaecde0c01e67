"""Encoding chosen heads of a film, with the results kept in the cache."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from kinescribe.film.identity.looks import LOOK, LOOK_PIXELS, LookEncoder, Looks
from kinescribe.film.media.boxes import Boxes, Picture
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film
from kinescribe.models.threads import in_threads
from kinescribe.progress import Progress

Sighting = tuple[float, Boxes]
"""A time, and a head's box then."""

_AT_ONCE = 4


def looks_of(
    film: Film, sightings: Sequence[Sighting], encoder: LookEncoder, cache: Cache, progress: Progress, shoulders: bool
) -> Iterator[tuple[list[int], Looks]]:
    """Yield indices into `sightings` and their features, half a minute of film at a time."""
    stretches = defaultdict(list)
    for index in sorted(range(len(sightings)), key=lambda index: sightings[index][0]):
        stretches[sightings[index][0] // 30].append(index)
    missing = []
    for members in stretches.values():
        boxes = [(sightings[index][0], sightings[index][1].tolist()) for index in members]
        key = ("looks", encoder.identity, shoulders, boxes)
        stored = cache.get(key, bytes)
        if stored is None:
            missing.append((key, members))
        else:
            yield members, _from_bytes(stored)
    batches = [
        [sightings[index] for index in members[first : first + _AT_ONCE]]
        for _, members in missing
        for first in range(0, len(members), _AT_ONCE)
    ]
    encoded = in_threads(lambda heads: encoder(heads, shoulders), _with_pictures(film, batches))
    for key, members in missing:
        fresh = []
        for first in members[::_AT_ONCE]:
            fresh.append(next(encoded))
            time = sightings[first][0]
            progress("Recognising people" if shoulders else "Following turns", time, max(film.length, time))
        yield members, _from_bytes(cache.put(key, np.concatenate(fresh).view(np.float32).astype("<f2").tobytes()))


def _with_pictures(film: Film, batches: list[list[Sighting]]) -> Iterator[list[tuple[Picture, Boxes]]]:
    frames, shown = film.frames_at(time for batch in batches for time, _ in batch), -1.0
    for batch in batches:
        heads = []
        for time, box in batch:
            if time != shown:
                shown, frame = next(frames)
                picture = frame.picture(LOOK_PIXELS)
            heads.append((picture, box))
        yield heads


def _from_bytes(stored: bytes) -> Looks:
    return np.frombuffer(stored, "<f2").astype(np.float32).view(LOOK)
