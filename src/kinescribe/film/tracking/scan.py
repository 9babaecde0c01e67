"""The one pass over every frame: shot boundaries, and heads and camera movement a few times a second."""

import math
from collections.abc import Iterator
from itertools import count, groupby
from typing import NamedTuple

import cv2
import numpy as np
from msgspec import Struct

from kinescribe.film.media.boxes import Boxes, Picture
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film, check_length
from kinescribe.film.media.stills import Stills, slot_of
from kinescribe.film.tracking.head_detector import DETECTOR_PIXELS, HeadDetector
from kinescribe.film.tracking.optical_flow import Shift, background_shift
from kinescribe.film.tracking.shots import CONTEXT, Thumbnail, find_boundaries
from kinescribe.models.threads import in_threads
from kinescribe.progress import Progress

SAMPLES_A_SECOND = 6
_BLOCK = 30.0
"""Seconds scanned between saves."""
_MOST_HEADS = 50
_STILL = 12
"""If no patch of a thumbnail has changed by this many grey levels, the last frame's heads are reused."""


class Sample(Struct, array_like=True):
    time: float
    heads: list[tuple[float, float, float, float, float]]
    shift: Shift | None
    """The background's movement since the sample before."""
    blank: bool


class Scan(Struct):
    boundaries: list[float]
    samples: list[Sample]
    damaged_at: list[float]
    end: float | None
    """When the last frame stops showing; None for a block that more follow."""


class _Slot(NamedTuple):
    """The frames from one sample up to the next."""

    thumbnails: list[Thumbnail]
    picture: Picture | None
    """The first frame, for the detector, or None if nothing has moved since it last ran."""


def scan(film: Film, detector: HeadDetector, stills: Stills, cache: Cache, progress: Progress) -> Scan:
    whole = Scan([], [], [], None)
    fresh = None
    for number in count():
        key = ("scan", detector.digest, number)
        block = None if fresh else cache.get(key, Scan)
        if block is None:
            fresh = fresh or _blocks(film, detector, stills, number, progress)
            block = cache.put(key, next(fresh))
        whole.boundaries += block.boundaries
        whole.samples += block.samples
        whole.damaged_at += block.damaged_at
        if block.end is not None:
            whole.end = block.end
            break
    stills.choose_among(sample.time for sample in whole.samples)
    return whole


def _blocks(film: Film, detector: HeadDetector, stills: Stills, first: int, progress: Progress) -> Iterator[Scan]:
    """Scan from block `first` on. Blocks overlap, so that a resumed run finds the same boundaries."""
    start = first * _BLOCK
    thumbnails: list[Thumbnail] = []
    samples: list[Sample] = []
    sampled: Thumbnail | None = None
    heads: Boxes = np.zeros((0, 5))

    def block(end: float, film_end: float | None) -> Scan:
        near = [thumbnail for thumbnail in thumbnails if start - CONTEXT <= thumbnail.time < end + CONTEXT]
        return Scan(
            [time for time in find_boundaries(near) if start <= time < end],
            [sample for sample in samples if start <= sample.time < end],
            [time for time in film.damaged_at if start <= max(time, 0) < end],
            film_end,
        )

    def searched(slot: _Slot) -> tuple[list[Thumbnail], Boxes | None]:
        return slot.thumbnails, None if slot.picture is None else detector(slot.picture)[:_MOST_HEADS]

    for fresh, found in in_threads(searched, _slots(film, stills, start - CONTEXT)):
        heads = heads if found is None else found
        samples.append(_sample(heads, fresh[0], sampled))
        sampled = fresh[0]
        thumbnails += fresh
        progress("Finding shots and heads", sampled.time, max(film.length, sampled.time))
        while sampled.time >= start + _BLOCK + CONTEXT:
            yield block(start + _BLOCK, None)
            start += _BLOCK
            thumbnails = [thumbnail for thumbnail in thumbnails if thumbnail.time >= start - CONTEXT]
            samples = [sample for sample in samples if sample.time >= start]
    yield block(math.inf, round(thumbnails[-1].time + 1 / film.fps, 6))


def _slots(film: Film, stills: Stills, start: float) -> Iterator[_Slot]:
    searched: Thumbnail | None = None
    kept = None
    for _, frames in groupby(film.frames(start), lambda frame: math.floor(frame.time * SAMPLES_A_SECOND + 0.02)):
        first, *rest = frames
        check_length(first.time)
        if kept != (kept := slot_of(first.time)):
            stills.keep(first)
        thumbnails = list(map(Thumbnail.of, [first, *rest]))
        # Each second starts afresh, so that a resumed run searches the same frames.
        if searched and int(searched.time) == int(first.time) and _is_still(searched, thumbnails[0]):
            yield _Slot(thumbnails, None)
        else:
            searched = thumbnails[0]
            yield _Slot(thumbnails, first.picture(DETECTOR_PIXELS))


def _is_still(before: Thumbnail, after: Thumbnail) -> bool:
    return bool(cv2.blur(cv2.absdiff(before.grey, after.grey), (3, 3)).max() < _STILL)


def _sample(heads: Boxes, thumbnail: Thumbnail, before: Thumbnail | None) -> Sample:
    shift = background_shift(before.grey, thumbnail.grey, heads[heads[:, 4] > 0.5]) if before else None
    return Sample(thumbnail.time, [tuple(head) for head in heads.round(4).tolist()], shift, thumbnail.blank)
