"""The part of a source that the user asked for."""

import math

from msgspec import UNSET, UnsetType

from kinescribe.errors import InputError


def checked_stretch(start: float | None, end: float | None, duration: float) -> tuple[float, float]:
    first, last = start or 0.0, min(math.inf if end is None else end, duration)
    if not 0 <= first < last:
        until = "on" if end is None else f"to {end:g} s"
        raise InputError(f"has nothing from {first:g} s {until}; choose times within 0-{duration:g} s")
    return first, last


def partial_stretch(start: float | None, end: float | None, duration: float) -> tuple[float, float] | UnsetType:
    """The stretch as a description stores it: UNSET where it is the whole source."""
    first, last = checked_stretch(start, end, duration)
    return UNSET if (first, last) == (0, duration) else (float(first), float(last))
