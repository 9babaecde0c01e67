"""Encoding chosen heads of a film, half a minute of it at a time, with the results kept in the cache."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from kinescribe.film.identity.looks import LOOK, LOOK_PIXELS, HeadCrops, LookEncoder, Looks
from kinescribe.film.media.boxes import Boxes
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Reader
from kinescribe.film.media.stills import Stills
from kinescribe.film.tracking.tracks import HeadTrack, by_half_minutes
from kinescribe.models.threads import in_threads

Sighting = tuple[float, Boxes]
"""A time, and a head's box then."""

_AT_ONCE = 4


def mean_looks(tracks: Sequence[HeadTrack], encoder: LookEncoder, cache: Cache) -> Reader[Looks]:
    """Each track's mean features. They are summed as they come, since a long film's crops wouldn't fit in memory."""
    own = [track.clearest() for track in tracks]
    sightings, owners = list(chain(*own)), [number for number, seen in enumerate(own) for _ in seen]
    means = np.zeros(len(tracks), LOOK)
    for members in by_half_minutes([time for time, _ in sightings]):
        key = _key("looks", encoder, True, [sightings[index] for index in members])
        if (stored := cache.get(key, bytes)) is None:
            crops = []
            for time, box in (sightings[index] for index in members):
                crops.append(HeadCrops.of((yield time).picture(LOOK_PIXELS), box))
            stored = cache.put(key, _encoded(crops, encoder, True))
        for index, look in zip(members, _from_bytes(stored)[:, None].view(np.float32), strict=True):
            means[owners[index] : owners[index] + 1].view(np.float32)[:] += look / len(own[owners[index]])
    return means


def looks_in_stills(
    stills: Stills, sightings: Sequence[Sighting], encoder: LookEncoder, cache: Cache, shoulders: bool
) -> Iterator[tuple[list[int], Looks]]:
    """Yield indices into `sightings`, whose times are those of stills, and their features."""
    for members in by_half_minutes([time for time, _ in sightings]):
        own = [sightings[index] for index in members]
        key = _key("still looks", encoder, shoulders, own)
        if (stored := cache.get(key, bytes)) is None:
            crops = [HeadCrops.of(stills.at(time), box) for time, box in own]
            stored = cache.put(key, _encoded(crops, encoder, shoulders))
        yield members, _from_bytes(stored)


def _key(name: str, encoder: LookEncoder, shoulders: bool, sightings: list[Sighting]) -> tuple[object, ...]:
    return name, encoder.identity, shoulders, [(time, box.tolist()) for time, box in sightings]


def _encoded(crops: list[HeadCrops], encoder: LookEncoder, shoulders: bool) -> bytes:
    batches = (crops[first : first + _AT_ONCE] for first in range(0, len(crops), _AT_ONCE))
    looks = np.concatenate(list(in_threads(lambda batch: encoder.encoded(batch, shoulders), batches)))
    return looks.view(np.float32).astype("<f2").tobytes()


def _from_bytes(stored: bytes) -> Looks:
    return np.frombuffer(stored, "<f2").astype(np.float32).view(LOOK)
