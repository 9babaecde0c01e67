"""Which part of a body a marker rides on: it stays near that bone, and keeps its distance from both of its ends."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers.markers.unlabelled.costs import off
from kinescribe.motion.readers.markers.unlabelled.spans import Spans

Segment = tuple[str, int | None]
"""Its name, and its side if it has one."""


class _Shape(NamedTuple):
    """A cylinder with round ends, from one joint to another. Lengths are in legs."""

    start: str
    end: str
    radius: float
    stretch: float
    """How much a marker's distance from the two joints may vary."""
    beyond: float = 0
    """How far it goes on, to take in the hand or the head."""


_LIMBS = {
    "foot": _Shape("ankle", "ankle", 0.27, 0.015),
    "shank": _Shape("knee", "ankle", 0.14, 0.015),
    "thigh": _Shape("hip", "knee", 0.16, 0.025),
    "upper arm": _Shape("shoulder", "elbow", 0.11, 0.02),
    "forearm": _Shape("elbow", "wrist", 0.1, 0.018, beyond=0.17),
}
_MIDDLES = {
    "pelvis": _Shape("hip", "hip", 0.26, 0.015),
    "trunk": _Shape("hip", "shoulder", 0.22, 0.04, beyond=0.25),
}
_CHEST = _Shape("shoulder", "shoulder", 0.4, 0.03)
"""Stands in for the trunk where there are no hips."""
_PERFECT_FIT = 3.0


def ends_of(segment: str) -> tuple[str, str]:
    return (_LIMBS | _MIDDLES)[segment][:2]


def fits(spans: Spans, joints: Sequence[str], figures: Array) -> dict[Segment, Array]:
    """For (figures, joints, sides): how well each marker fits each segment, as (figures, markers). 0 is not at all."""
    shapes: dict[Segment, _Shape] = {(name, side): shape for name, shape in _LIMBS.items() for side in (0, 1)}
    shapes |= {(name, None): shape for name, shape in (_MIDDLES if "hip" in joints else {"trunk": _CHEST}).items()}
    found = {}
    for (name, side), shape in shapes.items():
        if shape.start in joints and shape.end in joints:
            sides = [0, 1] if side is None else [side, side]
            start, end = (figures[:, joints.index(joint), sides].T for joint in (shape.start, shape.end))
            outside = np.maximum(_from_bone(spans, start, end, shape.beyond) - 0.7 * shape.radius, 0)
            slack = (spans.stretch[start] + spans.stretch[end]).sum(axis=0) / 4
            misfit = off(outside, 0.25 * shape.radius) + off(slack, shape.stretch)
            found[name, side] = np.maximum(_PERFECT_FIT - misfit, 0)
    return found


def _from_bone(spans: Spans, start: Array, end: Array, beyond: float) -> Array:
    """Each marker's distance from a line. Each of its ends is midway between two markers, given as (2, figures)."""
    squares = spans.squares
    start_radius, end_radius = (squares[one, other][:, None] / 4 for one, other in (start, end))
    from_start = squares[start].mean(axis=0) - start_radius  # all squared: Apollonius's theorem
    from_end = squares[end].mean(axis=0) - end_radius
    between = squares[start[:, None], end].mean(axis=(0, 1))[:, None] - start_radius - end_radius
    size = np.sqrt(np.maximum(between, 1e-6))
    along = np.where(size > 0.01, (from_start - from_end + size**2) / (2 * size), 0)
    past_an_end = along - np.clip(along, 0, size + beyond)
    return np.sqrt(np.maximum(from_start - along**2 + past_an_end**2, 0))
