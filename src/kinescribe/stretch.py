"""The part of a source that the user asked for."""

import math

from kinescribe.errors import InputError


def checked_stretch(start: float | None, end: float | None, duration: float) -> tuple[float, float]:
    start, end = start or 0.0, min(math.inf if end is None else end, duration)
    if not 0 <= start < end:
        raise InputError(f"has nothing from {start:g} s to {end:g} s; choose times within 0-{duration:g} s")
    return start, end
