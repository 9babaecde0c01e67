"""Find a body among markers whose labels are unknown, or only partly known.

Markers that keep their distances lie on one segment, and segments meet at joints. In order:

- `spans` measures the distance between each two markers, and how much it varies.
- `search` picks a marker for each joint, which makes a `figure`. Its `beam` of candidates is ranked by the `costs` of
  their proportions, and by how well the other markers ride on their `segments`.
- `checks` throws out figures that are no person's, and arms that are doubtful.
- `sides` tells front from back and left from right, and `parts` finds the rest of the feet and the pelvis.
- `placing` gives each useful marker the landmark that its label would have given.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinescribe.motion.kinematics.joints import SIDES, Array
from kinescribe.motion.readers.markers.labelled.landmarks import Landmarks
from kinescribe.motion.readers.markers.unlabelled import checks
from kinescribe.motion.readers.markers.unlabelled.beam import Pins
from kinescribe.motion.readers.markers.unlabelled.figure import Figure
from kinescribe.motion.readers.markers.unlabelled.placing import landmarks_of
from kinescribe.motion.readers.markers.unlabelled.search import likeliest_figures
from kinescribe.motion.readers.markers.unlabelled.sides import facing, labelled_left
from kinescribe.motion.readers.markers.unlabelled.spans import Spans, measure_spans

# The landmarks whose markers may stand for each joint in the search.
_AT_JOINT = {
    "ankle": ("outer ankle", "inner ankle", "ankle", "heel"),
    "knee": ("outer knee", "inner knee", "knee"),
    "hip": ("front of pelvis", "front of waist", "hip"),
    "shoulder": ("shoulder top", "shoulder"),
    "elbow": ("outer elbow", "inner elbow", "elbow"),
    "wrist": ("wrist", "hand"),
}
_PINS_THAT_VOUCH = 4
_MOST_BODIES = 4
_FEWEST_ON_ANOTHER = 10


@dataclass(frozen=True)
class FoundBody:
    landmarks: Landmarks
    markers: list[int]
    """All that ride on it."""
    is_pinned: bool
    """Whether known landmarks are among its joints."""
    sides_are_labelled: bool
    """If not, its left is the left in right-handed axes."""


def find_bodies(
    points: Array, labels: Sequence[str], known: Landmarks, metres_per_unit: float | None
) -> list[FoundBody]:
    """`points` are (frames, markers, 3), with NaN for gaps. The `known` landmarks are the first body's."""
    pins, bodies = _pins(known), list[FoundBody]()
    spans = measure_spans(points, {marker for markers in pins.values() for marker in markers})
    while spans is not None and len(bodies) < _MOST_BODIES:
        figure = _person(spans, pins, metres_per_unit)
        if figure is not None:
            bodies.append(_body(figure, labels, any(figure.has(joint) for joint, _ in pins)))
            others = np.flatnonzero(~spans.beside(np.array(bodies[-1].markers), 0.2 * figure.spans.unit / spans.unit))
            spans = spans.among(others, 1) if len(others) >= _FEWEST_ON_ANOTHER else None
        elif not pins:
            break
        pins = {}  # if they led to nobody, a label may have misled
    return bodies


def _pins(known: Landmarks) -> Pins:
    pins = {
        (joint, side): [marker for landmark in landmarks for marker in known.get((name, landmark), [])]
        for joint, landmarks in _AT_JOINT.items()
        for side, name in enumerate(SIDES)
    }
    return {place: markers for place, markers in pins.items() if markers}


def _person(spans: Spans, pins: Pins, metres_per_unit: float | None) -> Figure | None:
    for figure in map(checks.without_doubtful_arms, likeliest_figures(spans, pins)):
        is_vouched_for = sum(figure.has(joint) for joint, _ in pins) >= _PINS_THAT_VOUCH
        if checks.fits_its_labels(figure) if is_vouched_for else checks.is_a_person(figure, metres_per_unit):
            return figure
    return None


def _body(figure: Figure, labels: Sequence[str], is_pinned: bool) -> FoundBody:
    """The figure is turned so that its side 0 is the left: by the labels if they tell, and else by how it faces."""
    left = 0 if is_pinned else labelled_left(figure, labels)
    if left == 1 or (left is None and facing(figure) < 0):
        figure = figure.with_sides_swapped()
    landmarks = landmarks_of(figure, figure.ahead * (-1 if facing(figure) < 0 else 1))
    riders = np.delete(figure.spans.markers, figure.riders(None).astype(int))
    markers = sorted({*riders.tolist(), *(marker for own in landmarks.values() for marker in own)})
    return FoundBody(landmarks, markers, is_pinned, left is not None)
