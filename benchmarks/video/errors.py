"""BlazePose's errors on real clips, which `training.motion.pictures.estimator` imitates.

There is no truth to compare with. Jitter is what a smooth movement leaves unexplained, and a swap is a frame that
would follow from the two before it far better with left and right exchanged.
"""

from collections import Counter

import numpy as np

from benchmarks.common import Result
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.pose.bodies import POSES_A_SECOND
from kinescribe.motion.body.depth import apparent_leg
from kinescribe.motion.kinematics.geometry import length

_PARTS = {"legs": np.arange(8, 12), "arms": np.arange(2, 6), "trunk": np.array([0, 1, 6, 7])}
_OF_NOISE = np.sqrt(2 * 70)  # the size of a fourth difference of noise that is 1 on each of two axes


def measure(analyses: list[Analysis]) -> list[Result]:
    jitter, events, seconds = {True: [], False: []}, Counter(), 0.0
    for analysis, poses in ((one, poses) for one in analyses for poses in one.poses.values() if len(poses) > 20):
        points = poses["joints"][..., :2] * [analysis.film.aspect, 1]
        points /= np.median(apparent_leg(points))
        rough = length(np.diff(points, 4, axis=0)) / _OF_NOISE
        for is_visible, own in jitter.items():
            own += rough[(poses["joints"][2:-2, :, 2] > 0.5) == is_visible].tolist()
        for part, joints in _PARTS.items():
            expected = 1.5 * points[1:-1, joints] - 0.5 * points[:-2, joints]
            kept, swapped = (length(points[2:, own] - expected).mean(axis=1) for own in (joints, joints ^ 1))
            events[f"Swaps of the {part}"] += int((kept > np.maximum(2 * swapped, 0.1)).sum())
        events["Dropouts"] += int((np.diff(poses["time"]) > 1.5 / POSES_A_SECOND).sum())
        seconds += len(poses) / POSES_A_SECOND
    return [
        *(
            Result(
                f"Jitter of {kind} joints, in legs",
                np.median(own),
                None,
                f"one in 100 passes {np.quantile(own, 0.99):.2f}",
            )
            for kind, own in zip(("visible", "hidden"), jitter.values(), strict=True)
        ),
        *(Result(f"{what} a second", count / seconds, None, f"{seconds:.0f} s") for what, count in events.items()),
    ]
