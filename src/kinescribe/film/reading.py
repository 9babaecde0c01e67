"""The lines of text in a film's frames (PP-OCR, as RapidOCR packages it)."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby, islice
from typing import Any

import numpy as np
from msgspec import Struct

from kinescribe.film.boxes import Picture
from kinescribe.film.cache import Cache
from kinescribe.film.frames import Film
from kinescribe.progress import Progress

_PIXELS = 640 * 360


class Reading(Struct, array_like=True):
    time: float
    text: str
    score: float
    box: tuple[float, float, float, float]
    level: bool
    """False for text that runs up or down the picture."""


def read_text(film: Film, times: Sequence[float], cache: Cache, progress: Progress) -> list[Reading]:
    """The readings are saved a minute of film at a time."""
    minutes = [tuple(minute) for _, minute in groupby(times, lambda time: int(time // 60))]
    stored = {minute: cache.get(("text", minute), list[Reading]) for minute in minutes}
    frames = film.frames_at(time for minute in minutes if stored[minute] is None for time in minute)
    readings = []
    for minute, found in stored.items():
        if found is None:
            found = []
            for time, frame in islice(frames, len(minute)):
                progress("Reading titles", time - times[0], times[-1] - times[0])
                found += _read(time, frame.picture(_PIXELS))
            cache.put(("text", minute), found)
        readings += found
    return readings


def _read(time: float, picture: Picture) -> list[Reading]:
    result = _engine()(np.ascontiguousarray(picture[..., ::-1]))
    readings = []
    for text, score, corners in zip(result.txts, result.scores, result.boxes, strict=True) if result.txts else ():
        across, down = corners[1] - corners[0]
        level = abs(down) < 0.25 * across and across > 0.8 * (corners[3, 1] - corners[0, 1])
        box = np.concatenate([corners.min(0), corners.max(0)]) / np.tile(picture.shape[1::-1], 2)
        readings.append(Reading(time, " ".join(text.split()), float(score), tuple(box.round(4).tolist()), bool(level)))
    return readings


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    settings = {"Global.log_level": "critical", "Global.use_cls": False, "Global.text_score": 0.3}
    return RapidOCR(params=settings | {"Det.limit_type": "max", "Det.limit_side_len": 640})
