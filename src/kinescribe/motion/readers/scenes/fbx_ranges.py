"""Work out which seconds of its keys an FBX animation stack plays.

A stack declares a range. That may pick one clip out of a longer timeline, but exporters also leave it empty, or at
whatever the program's time slider began with.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinescribe.motion.kinematics.joints import Array

Span = tuple[float, float]
_OVERHANG_SECONDS, _OVERHANG_SHARE = 0.5, 0.25  # a loop has keys beyond its ends, to shape its curves


class Played(NamedTuple):
    start: float
    end: float
    notes: list[str]


def played_ranges(declared: Sequence[Span], curves: Sequence[Sequence[Array]], fps: float) -> list[Played]:
    """What each stack plays, from its declared range and its curves, which are rows of a time and a value."""
    moving = [_moving_span(own) for own in curves]
    ranges_over: dict[Span | None, set[Span]] = {}
    for own, span in zip(declared, moving, strict=True):
        ranges_over.setdefault(span, set()).add(own)
    return [
        _played(own, span, keys, len(ranges_over[span]) > 1, 1.01 / fps)
        for own, span, keys in zip(declared, moving, curves, strict=True)
    ]


def _played(declared: Span, moving: Span | None, curves: Sequence[Array], is_shared: bool, frame: float) -> Played:
    start, end = declared
    if not start < end:
        return Played(*_keyed_span(curves), [])
    if moving is None or is_shared:  # several stacks cut their clips from one timeline
        return Played(start, end, [])
    first, last = moving
    if max(start - first, last - end) <= max(_OVERHANG_SECONDS, _OVERHANG_SHARE * (end - start)):
        return Played(start, end, [])
    its_range, its_keys = f"{start:.1f}-{end:.1f} s", f"{first:.1f}-{last:.1f} s"
    if max(first, 0) + frame < start < last:  # no default starts there, so somebody chose it
        return Played(start, end, [f"read its declared range, {its_range}, though its keys move over {its_keys}"])
    first, last = _keyed_span([rows for rows in curves if _moving_span([rows])])
    return Played(first, last, [f"read all of its keys, {first:.1f}-{last:.1f} s, though it declares only {its_range}"])


def _keyed_span(curves: Sequence[Array]) -> Span:
    return min(rows[0, 0] for rows in curves), max(rows[-1, 0] for rows in curves)


def _moving_span(curves: Sequence[Array]) -> Span | None:
    """The seconds from the first key that changes to the last."""
    spans = []
    for rows in curves:
        values = rows[:, 1:]
        changes = np.flatnonzero(abs(np.diff(values, axis=0)).max(axis=1) > 1e-5 * max(abs(values).max(), 1))
        if len(changes):
            spans.append((float(rows[changes[0], 0]), float(rows[changes[-1] + 1, 0])))
    return (min(first for first, _ in spans), max(last for _, last in spans)) if spans else None
