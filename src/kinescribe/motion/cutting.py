"""A stretch of a body, as a body of its own."""

from dataclasses import replace

from kinescribe.motion.body import Body
from kinescribe.motion.joints import FPS

SHORTEST_SECONDS = 0.1
"""Of a stretch with a sentence of its own."""


def seconds_of(body: Body) -> float:
    return len(body.positions) / FPS


def cut(body: Body, start: float, end: float) -> Body:
    """Times count from the stretch's first frame. The positions are a view, so cuts take no memory."""
    first = round(start * FPS)
    positions = body.positions[first : round(min(end, seconds_of(body)) * FPS)]
    shift, seconds = first / FPS, len(positions) / FPS
    gaps = [(max(lost - shift, 0), min(found - shift, seconds)) for lost, found in body.gaps]
    gaps = [(lost, found) for lost, found in gaps if lost < found]
    return replace(body, positions=positions, gaps=gaps, begins=max(body.begins - shift, 0))


def is_mostly_lost(body: Body) -> bool:
    return sum(found - lost for lost, found in body.gaps) > seconds_of(body) / 2
