"""Looks of chosen detections of a film, computed once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from kinescribe.film.boxes import Boxes, Picture
from kinescribe.film.cache import Cache
from kinescribe.film.frames import Film
from kinescribe.film.looks import LOOK, LOOK_PIXELS, LookEncoder, Looks
from kinescribe.progress import Progress

Sighting = tuple[float, Boxes]
"""A time, and a head's box then."""

_HELD_FRAMES = 24


def looks_of(
    film: Film, sightings: Sequence[Sighting], encoder: LookEncoder, cache: Cache, progress: Progress, shoulders: bool
) -> Looks:
    """One record for each sighting. They are saved half a minute of film at a time."""
    stretches = defaultdict(list)
    for index in sorted(range(len(sightings)), key=lambda index: sightings[index][0]):
        stretches[sightings[index][0] // 30].append(index)
    looks = np.zeros(len(sightings), LOOK)
    missing = []
    for members in stretches.values():
        key = ("looks", shoulders, [(sightings[index][0], sightings[index][1].tolist()) for index in members])
        stored = cache.get(key, bytes)
        if stored is None:
            missing.append((key, members))
        else:
            looks[members] = _from_bytes(stored)
    frames = film.frames_at(sightings[index][0] for _, members in missing for index in members)
    shown = -1.0
    for key, members in missing:
        fresh = []
        for first in range(0, len(members), _HELD_FRAMES):
            heads: list[tuple[Picture, Boxes]] = []
            for time, box in (sightings[index] for index in members[first : first + _HELD_FRAMES]):
                if time != shown:
                    shown, frame = next(frames)
                    picture = frame.picture(LOOK_PIXELS)
                heads.append((picture, box))
            fresh.append(encoder(heads, shoulders))
            progress("Recognising people" if shoulders else "Following turns", shown, max(film.length, shown))
        looks[members] = _from_bytes(cache.put(key, np.concatenate(fresh).view(np.float32).astype("<f2").tobytes()))
    return looks


def _from_bytes(stored: bytes) -> Looks:
    return np.frombuffer(stored, "<f2").astype(np.float32).view(LOOK)
