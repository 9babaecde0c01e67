"""The one pass over every frame: shot boundaries, and heads and camera movement a few times a second."""

import math
from collections.abc import Iterator
from itertools import count

from msgspec import Struct

from kinescribe.film.cache import Cache
from kinescribe.film.camera import Shift, background_shift
from kinescribe.film.frames import Film, Frame, check_length
from kinescribe.film.heads import DETECTOR_PIXELS, HeadDetector
from kinescribe.film.shots import CONTEXT, GLIMPSE_PIXELS, Glimpse, find_boundaries
from kinescribe.progress import Progress

SAMPLES_A_SECOND = 6
_BLOCK = 30.0
"""Seconds scanned between saves."""
_MOST_HEADS = 50


class Sample(Struct, array_like=True):
    time: float
    heads: list[tuple[float, float, float, float, float]]
    shift: Shift | None
    """Since the sample before."""
    blank: bool


class Scan(Struct):
    boundaries: list[float]
    samples: list[Sample]
    damaged_at: list[float]
    end: float | None
    """When the last frame stops showing; None for a block that more follow."""


def scan(film: Film, detector: HeadDetector, cache: Cache, progress: Progress) -> Scan:
    whole = Scan([], [], [], None)
    fresh = None
    for number in count():
        key = ("scan", detector.digest, number)
        block = None if fresh else cache.get(key, Scan)
        if block is None:
            fresh = fresh or _blocks(film, detector, number, progress)
            block = cache.put(key, next(fresh))
        whole.boundaries += block.boundaries
        whole.samples += block.samples
        whole.damaged_at += block.damaged_at
        if block.end is not None:
            whole.end = block.end
            break
    return whole


def _blocks(film: Film, detector: HeadDetector, first: int, progress: Progress) -> Iterator[Scan]:
    """Blocks overlap by the context that boundaries need, so that where a run resumed changes nothing."""
    start = first * _BLOCK
    glimpses: list[Glimpse] = []
    samples: list[Sample] = []
    sampled: Glimpse | None = None

    def block(end: float, film_end: float | None) -> Scan:
        near = [glimpse for glimpse in glimpses if start - CONTEXT <= glimpse.time < end + CONTEXT]
        return Scan(
            [time for time in find_boundaries(near) if start <= time < end],
            [sample for sample in samples if start <= sample.time < end],
            [time for time in film.damaged_at if start <= max(time, 0) < end],
            film_end,
        )

    for frame in film.frames(start - CONTEXT):
        check_length(frame.time)
        glimpses.append(Glimpse(frame.time, frame.picture(GLIMPSE_PIXELS)))
        if sampled is None or _slot(frame.time) > _slot(sampled.time):
            samples.append(_sample(frame, detector, glimpses[-1], sampled))
            sampled = glimpses[-1]
            progress("Finding shots and heads", frame.time, max(film.length, frame.time))
        while frame.time >= start + _BLOCK + CONTEXT:
            yield block(start + _BLOCK, None)
            start += _BLOCK
            glimpses = [glimpse for glimpse in glimpses if glimpse.time >= start - CONTEXT]
            samples = [sample for sample in samples if sample.time >= start]
    yield block(math.inf, round(glimpses[-1].time + 1 / film.fps, 6))


def _slot(time: float) -> int:
    return math.floor(time * SAMPLES_A_SECOND + 0.02)


def _sample(frame: Frame, detector: HeadDetector, glimpse: Glimpse, before: Glimpse | None) -> Sample:
    heads = detector(frame.picture(DETECTOR_PIXELS))[:_MOST_HEADS]
    shift = background_shift(before.grey, glimpse.grey, heads[heads[:, 4] > 0.5]) if before else None
    return Sample(frame.time, [tuple(head) for head in heads.round(4).tolist()], shift, glimpse.blank)
