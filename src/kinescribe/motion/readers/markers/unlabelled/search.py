"""Find the markers at a body's joints: from the ankles up and from the wrists in, at each size that it could have."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from kinescribe.motion.readers.markers.unlabelled import costs
from kinescribe.motion.readers.markers.unlabelled.beam import Beam, Pins, support
from kinescribe.motion.readers.markers.unlabelled.figure import Figure
from kinescribe.motion.readers.markers.unlabelled.spans import Spans

_LEGS = 4 * 0.88 ** np.arange(42)  # in the cloud's widths
_FEWEST_MARKERS, _MOST_MARKERS = 6, 90
_MOST_CLOUDS = 30
_WIDTH = 400
_CHOICES = 9
_MOST_RIVALS, _MARGIN = 4, 5
_USUAL_DISTANCE = 0.7
"""Between two of a body's markers, in legs."""
_USUAL_COST = 2.3
"""Of a true pair of joints."""


def likeliest_figures(spans: Spans, pins: Pins) -> list[Figure]:
    """The best and its close rivals, though all may be no person. Each has legs, arms, or both."""
    figures: list[Figure] = []
    for cloud in _clouds(spans):
        figures += _stages(_legs(cloud, pins), [_with_shoulders, _with_arms])
        figures += _stages(_arms(cloud, pins), [_with_hips])
    figures.sort(key=_score, reverse=True)
    rivals = [figure for figure in figures[:_MOST_RIVALS] if _score(figure) > _score(figures[0]) - _MARGIN]
    return [figure.in_whole_cloud(spans) for figure in rivals]


def _score(figure: Figure) -> float:
    """To compare figures of different sizes, and with different numbers of joints."""
    # A giant would account for every marker, so each one counts for less in a cloud that is small for the figure.
    worth = 2 + min(float(np.log(np.median(figure.spans.usual) / _USUAL_DISTANCE)), 0)
    gain = worth * float(support(np.array([*figure.fits.values()])))
    return gain + sum(_USUAL_COST - cost for cost in figure.costs.values())


def _clouds(spans: Spans) -> Iterator[Spans]:
    """For each length of leg, the markers that steady distances link, if they are about as tall as such a body."""
    from scipy.sparse.csgraph import connected_components  # slow to import

    clouds = []
    for leg in _LEGS:
        _, groups = connected_components((spans.usual < 0.75 * leg) & (spans.stretch < 0.06 * leg), directed=False)
        for group in np.flatnonzero(np.bincount(groups) >= _FEWEST_MARKERS):
            members = np.flatnonzero(groups == group)
            apart = members[spans.room[members] > 0.03 * leg][:_MOST_MARKERS]
            furthest = spans.usual[np.ix_(apart, apart)].max(axis=1, initial=0)
            if len(apart) >= _FEWEST_MARKERS and 0.65 < np.median(furthest) / leg < 3.2:
                clouds.append((len(members), apart, leg))
    # A dense cloud falls into many small ones, such as hands, which are not worth the time.
    for _, members, leg in sorted(clouds, key=lambda cloud: -cloud[0])[:_MOST_CLOUDS]:
        yield spans.among(members, leg)


def _stages(beam: Beam, steps: Sequence[Callable[[Beam], Beam]]) -> Iterator[Figure]:
    """The best figure before and after each step, since the rest of the body may have no markers."""
    if len(beam.figures):
        beam = beam.best_supported(_WIDTH // 4)
        yield beam.first()
        if steps:
            yield from _stages(steps[0](beam), steps[1:])


def _legs(spans: Spans, pins: Pins) -> Beam:
    beams = [_legs_of(spans, pins, "shin", "thigh", 0), _legs_of(spans, pins, "shin to cluster", "thigh to cluster", 1)]
    return beams[0].joined(beams[1]).cheapest(_WIDTH)


def _legs_of(spans: Spans, pins: Pins, shin: str, thigh: str, rarity: float) -> Beam:
    shins = costs.bone(spans, shin) + rarity
    beam = Beam.of_bones(spans, pins, "ankle", "knee", shins + costs.not_an_ankle(spans, shins))
    beam = beam.judged(costs.shins, "knee", "ankle").cheapest(_WIDTH)
    return beam.grown("hip", thigh, _CHOICES, "hips").judged(costs.legs, "hip", "knee", "ankle")


def _with_shoulders(legs: Beam) -> Beam:
    beam = legs.grown("shoulder", "trunk", 2 * _CHOICES, "shoulders")
    return beam.judged(costs.trunk_on_legs, "shoulder", "hip", "ankle").cheapest(_WIDTH)


def _with_arms(trunks: Beam) -> Beam:
    fits = trunks.first().fits
    taken = 0.7 * np.maximum(fits["pelvis", None], fits["trunk", None])  # a still arm hangs near these markers
    beam = trunks.grown("elbow", "upper arm", _CHOICES, more=taken)
    beam = beam.judged(costs.upper_arms, "elbow", "shoulder").cheapest(_WIDTH // 2)
    beam = beam.grown("wrist", "forearm", _CHOICES, more=taken).judged(costs.forearms, "wrist", "elbow")
    return beam.judged(costs.arms, "wrist", "elbow", "shoulder").cheapest(_WIDTH)


def _arms(spans: Spans, pins: Pins) -> Beam:
    beam = Beam.of_bones(spans, pins, "wrist", "elbow", costs.bone(spans, "forearm"))
    beam = beam.judged(costs.forearms, "wrist", "elbow").cheapest(_WIDTH)
    beam = beam.grown("shoulder", "upper arm", _CHOICES, "shoulders").judged(costs.upper_arms, "elbow", "shoulder")
    return beam.judged(costs.arms, "wrist", "elbow", "shoulder").cheapest(_WIDTH // 2)


def _with_hips(arms: Beam) -> Beam:
    return arms.grown("hip", "trunk", _CHOICES, "hips").judged(costs.trunk, "shoulder", "hip").cheapest(_WIDTH // 2)
