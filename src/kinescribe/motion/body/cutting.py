"""Cut a stretch of time out of a body."""

from dataclasses import replace

import numpy as np

from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import FPS

SHORTEST_SECONDS = 0.1
"""The shortest stretch that may have a sentence of its own."""


def seconds_of(body: Body) -> float:
    return (len(body.positions) if body.kept_frames is None else int(body.kept_frames[-1]) + 1) / FPS


def cut(body: Body, start: float, end: float) -> Body:
    """Times count from the stretch's first frame. The positions are a view, so cuts take no memory."""
    body = replace(body, points=None)
    if body.kept_frames is not None:
        rows = np.searchsorted(body.kept_frames, np.arange(body.kept_frames[-1] + 1))
        body = replace(body, positions=body.positions[rows], kept_frames=None)
    first = round(start * FPS)
    positions = body.positions[first : round(min(end, seconds_of(body)) * FPS)]
    shift, seconds = first / FPS, len(positions) / FPS
    gaps = [(max(lost - shift, 0), min(found - shift, seconds)) for lost, found in body.gaps]
    gaps = [(lost, found) for lost, found in gaps if lost < found]
    loops = body.loops and len(positions) == len(body.positions)
    return replace(body, positions=positions, gaps=gaps, begins=max(body.begins - shift, 0), loops=loops)


def is_mostly_lost(body: Body) -> bool:
    return sum(found - lost for lost, found in body.gaps) > seconds_of(body) / 2
