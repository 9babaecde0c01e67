"""Each person's poses in unbroken runs, with the camera's movement taken out."""

from collections.abc import Iterator, Sequence

import numpy as np

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.carrying import goes_on, in_order
from kinescribe.film.media.boxes import Floats
from kinescribe.film.pose.poses import Poses, seen_joints
from kinescribe.film.tracking.scan import Sample


def runs_of(analysis: Analysis, tracks: Sequence[int]) -> Iterator[Poses]:
    if not (own := [analysis.poses[track] for track in tracks if track in analysis.poses]):
        return
    poses = in_order(own)
    after_cuts = np.searchsorted(poses["time"], [start - 0.005 for start, _ in analysis.shots])
    cuts = [at for at in np.unique(after_cuts).tolist() if 0 < at < len(poses) and not goes_on(poses[at - 1 : at + 1])]
    yield from np.split(poses, cuts)


def steadied(poses: Poses, samples: Sequence[Sample], aspect: float) -> Floats:
    """The seen joints where a still camera would show them, in heights of the picture."""
    times, views = poses["time"], [(poses["time"][0], 1.0, 0.0, 0.0)]
    for sample in (sample for sample in samples if times[0] < sample.time <= times[-1] + 0.2):
        (_, zoom, across, down), (by, further, lower) = views[-1], sample.shift or (1, 0, 0)
        views.append((sample.time, zoom * by, across * by + further, down * by + lower))
    known, *columns = np.array(views).T
    zooms, *shifts = (np.interp(times, known, column) for column in columns)
    return (seen_joints(poses) - np.column_stack(shifts)[:, None]) / zooms[:, None, None] * [aspect, 1]
