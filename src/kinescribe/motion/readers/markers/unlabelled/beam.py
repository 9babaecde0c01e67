"""A beam search: candidates for a figure grow by one pair of joints at a time, and only the likeliest are kept."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers.markers.unlabelled import costs
from kinescribe.motion.readers.markers.unlabelled.figure import Figure
from kinescribe.motion.readers.markers.unlabelled.segments import fits
from kinescribe.motion.readers.markers.unlabelled.spans import Spans

Pins = Mapping[tuple[str, int], list[int]]
"""A joint and a side, to the markers that labels allow there, by their numbers in the file."""

_FIRST_BONES = 100
_WORST_STEP = 14.0
_USUAL_MARKERS = 30


def support(fit: Array) -> Array:
    """What a figure gains by accounting for markers, from (segments, ..., markers). A dense cloud gives no more."""
    return 0.5 * fit.max(axis=0).sum(axis=-1) * min(_USUAL_MARKERS / fit.shape[-1], 1)


@dataclass(frozen=True)
class Beam:
    spans: Spans
    pins: Pins
    joints: tuple[str, ...]
    figures: Array
    """(figures, joints, sides): markers."""
    costs: Array
    """(figures, joints)."""

    @classmethod
    def of_bones(cls, spans: Spans, pins: Pins, end: str, top: str, cost: Array) -> "Beam":
        """Every two of the likeliest bones. `cost` is that of one bone, for each marker at its top and at its end."""
        bones = np.indices(cost.shape).reshape(2, -1).T[:, ::-1]
        likeliest, side_costs = [], []
        for side in (0, 1):
            own = (cost + _barred(spans, pins, end, side) + _barred(spans, pins, top, side)[:, None]).ravel()
            likeliest.append(_varied(spans, bones, own, min(_FIRST_BONES, np.sum(own < _WORST_STEP / 2))))
            side_costs.append(own)
        first, second = (grid.ravel() for grid in np.meshgrid(*likeliest))
        figures, totals = np.dstack([bones[first], bones[second]]), side_costs[0][first] + side_costs[1][second]
        kept = np.diff(np.sort(figures.reshape(-1, 4)), axis=1).all(axis=1)  # four different markers
        if not pins:
            kept &= first < second  # the other half are the same with the sides swapped
        return cls(spans, pins, (end, top), figures[kept], np.outer(totals[kept], [0, 1]))

    def grown(self, joint: str, bone: str, choices: int, girdle: str | None = None, more: Array | float = 0) -> "Beam":
        """Each figure with each likely pair of markers for the next joint.

        A `bone` leads to it from the last joint, and a `girdle` may join its two sides. `more` is each marker's cost.
        """
        bones, used = costs.bone(self.spans, bone) + more, self.figures.reshape(-1, 2 * len(self.joints))
        markers, side_costs = [], []
        for side in (0, 1):
            own = bones[self.figures[:, -1, side]] + _barred(self.spans, self.pins, joint, side)
            np.put_along_axis(own, used, np.inf, axis=1)
            markers.append(np.argsort(own, axis=1)[:, :choices])
            side_costs.append(np.take_along_axis(own, markers[-1], axis=1))
        first, second = markers[0][:, :, None], markers[1][:, None]
        added = side_costs[0][:, :, None] + side_costs[1][:, None]
        if girdle:
            added += costs.bone(self.spans, girdle)[first, second]
        row, one, other = np.nonzero((added < _WORST_STEP) & (first != second))
        pairs = np.column_stack([markers[0][row, one], markers[1][row, other]])
        return replace(
            self,
            joints=(*self.joints, joint),
            figures=np.hstack([self.figures[row], pairs[:, None]]),
            costs=np.column_stack([self.costs[row], added[row, one, other]]),
        )

    def judged(self, cost: Callable[..., Array], *joints: str) -> "Beam":
        """With a cost of those joints' pairs added to the last joint's."""
        pairs = (tuple(self.figures[:, self.joints.index(joint)].T) for joint in joints)
        charged = self.costs.copy()
        charged[:, -1] += cost(self.spans, *pairs)
        return replace(self, costs=charged)

    def joined(self, other: "Beam") -> "Beam":
        return replace(
            self, figures=np.vstack([self.figures, other.figures]), costs=np.vstack([self.costs, other.costs])
        )

    def cheapest(self, count: int) -> "Beam":
        totals = self.costs.sum(axis=1)
        hopeful = np.flatnonzero(totals < 8 + 4 * len(self.joints))
        return self._only(hopeful[_varied(self.spans, self.figures[hopeful], totals[hopeful], count)])

    def best_supported(self, count: int) -> "Beam":
        """The best first. A true figure is cheap, and also accounts for the markers between its joints."""
        gains = support(np.array([*fits(self.spans, self.joints, self.figures).values()]))
        return self._only(_varied(self.spans, self.figures, self.costs.sum(axis=1) - gains, count))

    def first(self) -> Figure:
        pairs, own_costs = (dict(zip(self.joints, rows[0], strict=True)) for rows in (self.figures, self.costs))
        return Figure(self.spans, pairs, own_costs)

    def _only(self, kept: Array) -> "Beam":
        return replace(self, figures=self.figures[kept], costs=self.costs[kept])


def _barred(spans: Spans, pins: Pins, joint: str, side: int) -> Array:
    """Infinite for the markers that labels rule out."""
    if (joint, side) in pins:
        return np.where(np.isin(spans.markers, pins[joint, side]), 0, np.inf)
    return np.where(np.isin(spans.markers, [marker for own in pins.values() for marker in own]), np.inf, 0)


def _varied(spans: Spans, figures: Array, totals: Array, count: int) -> Array:
    """The cheapest, but few of any that differ only by neighbouring markers, which would fill the beam."""
    order = np.argsort(totals, kind="stable")[: 20 * count]
    regions = spans.regions[figures[order]].reshape(len(order), np.prod(figures.shape[1:]))
    kinds = regions @ 31 ** np.arange(regions.shape[1])  # a hash
    by_kind = np.argsort(kinds, kind="stable")
    cheaper_alike = np.empty(len(order), int)
    cheaper_alike[by_kind] = np.arange(len(order)) - np.searchsorted(kinds[by_kind], kinds[by_kind])
    return order[np.sort(np.argsort(totals[order] + cheaper_alike, kind="stable")[:count])]
