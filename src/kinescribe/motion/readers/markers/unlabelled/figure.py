"""A stick figure: for each joint, the marker that is nearest to it. Lengths are in legs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kinescribe.motion.kinematics.geometry import dot, typical, unit
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers.markers.unlabelled.segments import Segment, fits
from kinescribe.motion.readers.markers.unlabelled.spans import Spans


@dataclass(frozen=True)
class Figure:
    spans: Spans
    """Of the markers that hang together with it. Markers are numbered as they are there."""
    pairs: dict[str, Array]
    """A joint to its marker on side 0 and on side 1. Either side may turn out to be the left."""
    costs: dict[str, float]
    """What each joint added to its unlikeness to a person."""

    def has(self, joint: str) -> bool:
        return joint in self.pairs

    def at(self, joint: str, side: int) -> int:
        return int(self.pairs[joint][side])

    def without(self, *joints: str) -> "Figure":
        kept = [joint for joint in self.pairs if joint not in joints]
        return Figure(self.spans, {one: self.pairs[one] for one in kept}, {one: self.costs[one] for one in kept})

    def in_whole_cloud(self, whole: Spans) -> "Figure":
        """With the markers again that were thinned out for the search, being close to others."""
        leg = self.spans.unit / whole.unit
        spans = whole.among(np.flatnonzero(whole.beside(self.spans.markers, 0.2 * leg)), leg)
        number_of = {marker: number for number, marker in enumerate(spans.markers)}
        pairs = {
            joint: np.array([number_of[one] for one in self.spans.markers[pair]]) for joint, pair in self.pairs.items()
        }
        return Figure(spans, pairs, self.costs)

    def with_sides_swapped(self) -> "Figure":
        return replace(self, pairs={joint: pair[::-1] for joint, pair in self.pairs.items()})

    @cached_property
    def fits(self) -> dict[Segment, Array]:
        """How well each marker fits each segment."""
        found = fits(self.spans, [*self.pairs], np.array([[*self.pairs.values()]]))
        return {segment: fit[0] for segment, fit in found.items()}

    @cached_property
    def segments(self) -> list[Segment | None]:
        """For each marker, the one that it rides on, if any."""
        names, table = [*self.fits], np.array([*self.fits.values()])
        return [names[own.argmax()] if own.max() > 0 else None for own in table.T]

    def riders(self, *segments: Segment | None) -> Array:
        return np.flatnonzero([own in segments for own in self.segments])

    def track(self, joint: str) -> Array:
        """(frames, sides, 3)."""
        return self.spans.poses[:, self.pairs[joint]]

    def middle(self, joint: str) -> Array:
        return self.track(joint).mean(axis=1)

    @cached_property
    def across(self) -> Array:
        """(frames, 3): the direction from side 1 to side 0."""
        girdle = self.track("hip" if self.has("hip") else "shoulder")
        return unit(girdle[:, 0] - girdle[:, 1])

    @cached_property
    def up(self) -> Array:
        """The pelvis's, which tilts less than the trunk does. With arms alone, they mostly hang."""
        lines = [("hip", "ankle", 1), ("shoulder", "hip", 2), ("shoulder", "elbow", 0.01)]
        ups = [
            weight * np.nan_to_num(unit(self.middle(top) - self.middle(bottom)))
            for top, bottom, weight in lines
            if self.has(top) and self.has(bottom)
        ]
        return unit(np.sum(ups, axis=0))

    @cached_property
    def ahead(self) -> Array:
        """If side 0 is the left, and the axes are right-handed. If just one of those is untrue, it points back."""
        return unit(np.cross(self.across, self.up))

    def along(self, axis: Array, origin: Array) -> Array:
        """How far each marker usually is from a moving origin, along a moving axis."""
        distances = dot(self.spans.poses - origin[:, None], axis[:, None])
        return np.nan_to_num([*map(typical, distances.T)])
