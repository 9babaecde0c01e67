"""The lines of text in a film's frames (PP-OCR, as RapidOCR packages it)."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from itertools import groupby
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from kinescribe.film.media.boxes import Picture, at_most
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.stills import Stills
from kinescribe.models.runtime import has_gpu
from kinescribe.models.threads import in_threads
from kinescribe.progress import Progress

_PIXELS = 640 * 360


class TextLine(Struct, array_like=True):
    time: float
    text: str
    score: float
    box: tuple[float, float, float, float]
    level: bool
    """False for text that runs up or down the picture."""


def read_text(stills: Stills, times: Sequence[float], cache: Cache, progress: Progress) -> list[TextLine]:
    """The lines of text in the stills at `times`. They are cached a minute of film at a time."""
    minutes = [tuple(minute) for _, minute in groupby(times, lambda time: int(time // 60))]
    release = version("rapidocr")  # the models are in the package
    stored = {minute: cache.get(("text", release, minute), list[TextLine]) for minute in minutes}
    readings = []
    for minute, found in stored.items():
        if found is None:
            progress("Reading titles", minute[0] - times[0], times[-1] - times[0])
            pictures = [(time, at_most(stills.at(time), _PIXELS)) for time in minute]
            found = cache.put(("text", release, minute), _read_where_changed(pictures))
        readings += found
    return readings


def _read_where_changed(pictures: list[tuple[float, Picture]]) -> list[TextLine]:
    """Read every other picture, and one in between only if its neighbours' texts differ."""
    engine, last = _engine(), len(pictures) - 1

    def read(places: list[int]) -> dict[int, list[TextLine]]:
        return dict(zip(places, in_threads(lambda place: _read(engine, *pictures[place]), places), strict=True))

    found, between = read([*range(0, last, 2), last]), range(1, last, 2)
    texts = {place: [line.text for line in lines] for place, lines in found.items()}
    copied = {place: [replace(line, time=pictures[place][0]) for line in found[place - 1]] for place in between}
    found |= copied | read([place for place in between if texts[place - 1] != texts[place + 1]])
    return [line for place in sorted(found) for line in found[place]]


def _read(engine: Any, time: float, picture: Picture) -> list[TextLine]:
    result = engine(np.ascontiguousarray(picture[..., ::-1]))
    readings = []
    for text, score, corners in zip(result.txts, result.scores, result.boxes, strict=True) if result.txts else ():
        across, down = corners[1] - corners[0]
        level = abs(down) < 0.25 * across and across > 0.8 * (corners[3, 1] - corners[0, 1])
        box = np.concatenate([corners.min(0), corners.max(0)]) / np.tile(picture.shape[1::-1], 2)
        readings.append(TextLine(time, " ".join(text.split()), float(score), tuple(box.round(4).tolist()), bool(level)))
    return readings


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    settings: dict[str, object] = {"Global.log_level": "critical", "Global.use_cls": False, "Global.text_score": 0.3}
    runtime = {"intra_op_num_threads": 1, "enable_cpu_mem_arena": True, "use_cuda": has_gpu()}
    settings |= {f"EngineConfig.onnxruntime.{name}": value for name, value in runtime.items()}
    return RapidOCR(params=settings | {"Det.limit_type": "max", "Det.limit_side_len": 640})
