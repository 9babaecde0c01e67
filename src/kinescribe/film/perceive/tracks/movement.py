"""Who comes or goes, measured from a track against the background."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from kinescribe.film.media.boxes import Boxes, centres, sizes
from kinescribe.film.perceive.events import Direction, Event
from kinescribe.film.tracking.scan import Sample
from kinescribe.film.tracking.tracks import HeadTrack

_EDGE = 0.03
_REACH = 3.0
"""Seconds over which one movement is measured."""
_FAR_HEAD = 0.15
"""A head that is taller than this much of the picture is near, so a moving camera slides it further than the rest."""


def find_movements(
    index: int, tracks: Mapping[int, HeadTrack], shot: tuple[float, float], samples: Sequence[Sample], aspect: float
) -> Iterator[Event]:
    """The movements of track `index`. `tracks` are those of its shot."""
    track = tracks[index]
    first = 0
    while first < len(track.times) - 2:
        for last in range(int(np.searchsorted(track.times, track.times[first] + _REACH, "right")) - 1, first + 1, -1):
            part = track.during(track.times[first], track.times[last] + 1e-6)
            if moved := _movement(part, samples, aspect):
                verb, other = _in_context(moved, part, track, tracks, shot, aspect)
                event = Event(kind="change", start=part.start, end=part.end, who=index, verb=verb, other=other)
                # That a head drifts across the picture is of no use to a listener.
                if verb != "move":
                    yield replace(event, direction=moved) if other is None else event
                first = last
                break
        first += 1


def travels(part: HeadTrack, samples: Sequence[Sample], aspect: float) -> bool:
    """Whether the person may be walking. It is False only when the head is measured to stay where it is."""
    carried, end = _carried(part, samples), part.boxes[-1]
    if carried is None:
        return True
    height = sizes(end)[1]
    return bool(
        abs(centres(end) - centres(carried))[0] * aspect > 1.5 * height
        or abs(np.log(sizes(carried)[1] / height)) > 0.25
    )


def _carried(part: HeadTrack, samples: Sequence[Sample]) -> Boxes | None:
    """Where the first box would end if it were part of the background; None if that or the head is lost on the way."""
    time = attrgetter("time")
    between = samples[bisect_right(samples, part.start, key=time) : bisect_left(samples, part.end, key=time) + 1]
    shifts = [sample.shift for sample in between if sample.shift]
    if len(shifts) < len(between) or len(part.times) < 0.7 * len(between):
        return None
    box = part.boxes[0]
    for zoom, across, down in shifts:
        box = box * zoom + [across, down, across, down]
    return box


def _movement(part: HeadTrack, samples: Sequence[Sample], aspect: float) -> Direction | None:
    """The direction of a head's movement. None if the camera moves, which makes near things slide past far ones."""
    start, end, carried = part.boxes[0], part.boxes[-1], _carried(part, samples)
    if carried is None:
        return None
    height = np.median(sizes(part.boxes)[:, 1])
    shown, real = ((centres(end) - centres(box)) * [aspect, 1] / height for box in (start, carried))
    whole = min(start[1], end[1]) > 0.01 and max(start[3], end[3]) < 0.99
    growth = min(sizes(end) / sizes(start), key=lambda ratio: abs(np.log(ratio))) if whole else 1
    is_zooming = abs(np.log(sizes(carried)[1] / sizes(start)[1])) > 0.08
    slid = abs(real - shown).max() * max(height / _FAR_HEAD, 1)
    if is_zooming or slid > 0.3 * max(abs(real).max(), 1):
        return None
    at_edge = min(start[0], end[0]) < _EDGE or max(start[2], end[2]) > 1 - _EDGE
    if abs(real[0]) > (1.2 if at_edge else 2.0):
        return "left" if real[0] < 0 else "right"
    if abs(np.log(growth)) > 0.36:
        return "toward" if growth > 1 else "away"
    if abs(real[1]) > 1.2 and abs(np.log(growth)) < 0.2:
        return "up" if real[1] < 0 else "down"
    return None


def _in_context(
    moved: Direction,
    part: HeadTrack,
    track: HeadTrack,
    tracks: Mapping[int, HeadTrack],
    shot: tuple[float, float],
    aspect: float,
) -> tuple[str, int | None]:
    """The verb for a movement, and the track that it leads to, if any."""
    if moved not in ("left", "right"):
        return "move", None
    behind = "right" if moved == "left" else "left"
    if track.end - part.end < 0.7 and shot[1] - track.end > 0.4 and _touches(track.boxes[-1], moved):
        return "leave", None
    if part.start == track.start and track.start - shot[0] > 0.4 and _touches(track.boxes[0], behind):
        return "enter", None
    for index, other in tracks.items():
        there = other.during(part.start, part.end + 1e-6)
        if other is not track and len(there.times) >= 0.7 * len(part.times):
            height = sizes(part.boxes[-1])[1]
            before, after = (
                (centres(there.boxes[at]) - centres(part.boxes[at]))[0] * aspect / height for at in (0, -1)
            )
            level = 0.75 < sizes(there.boxes[-1])[1] / height < 1.33
            if level and before * after > 0 and abs(after) < min(2.5, abs(before) - 1.5):
                return "approach", index
    return "move", None


def _touches(box: Boxes, side: str) -> bool:
    return bool((box[0] if side == "left" else 1 - box[2]) < max(_EDGE, 0.5 * sizes(box)[0]))
