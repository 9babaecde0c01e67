"""The same take in other units, axes, facings and frame rates, and in a mirror."""

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation

import kinescribe
from benchmarks.common import Described, Result, mean_over_groups, share
from kinescribe.motion.kinematics.features import mirrored
from kinescribe.motion.kinematics.joints import FACE, FPS
from kinescribe.motion.model.networks import Model

_RATES = (24, 25, 50, 59.99999, 120, 250)
_SWAPPED = {"left": "right", "right": "left"}
_TOLERANCE_SECONDS = 0.15


def _agree(first: list[kinescribe.Cue], second: list[kinescribe.Cue], sides: dict[str, str]) -> bool:
    return len(first) == len(second) and all(
        one.action == other.action
        and sides.get(one.facts.get("side"), one.facts.get("side")) == other.facts.get("side")
        and max(abs(one.start - other.start), abs(one.end - other.end)) <= _TOLERANCE_SECONDS
        for one, other in zip(first, second, strict=True)
    )


def score(takes: list[Described], model: Model) -> list[Result]:
    """A take passes only if every one of its cues agrees."""

    def cues(positions: np.ndarray, fps: float = FPS) -> list[kinescribe.Cue]:
        return kinescribe.describe(positions, fps=fps, layout="kinescribe", model=model).cues

    spatial, temporal, reflected = [], [], []
    for take in takes[::3]:
        positions = take.recording.body.positions[:, :FACE] * take.recording.body.leg_metres
        original = cues(positions)
        changes = {
            "millimetres": 1000 * np.eye(3),
            "Z up": Rotation.from_euler("x", 90, degrees=True).as_matrix(),
            "X up, inches": Rotation.from_euler("z", -90, degrees=True).as_matrix() / 0.0254,
            "facing": Rotation.from_euler("y", 137, degrees=True).as_matrix(),
        }
        spatial += [(name, _agree(original, cues(positions @ change.T), {})) for name, change in changes.items()]
        curve = CubicSpline(np.arange(len(positions)) / FPS, positions)
        for rate in _RATES:
            times = np.minimum(np.arange(round(len(positions) / FPS * rate)) / rate, curve.x[-1])
            temporal.append((f"{rate} fps", _agree(original, cues(curve(times), rate), {})))
        reflected.append(_agree(original, cues(mirrored(positions)), _SWAPPED))
    (space, by_change), (time, by_rate) = mean_over_groups(spatial), mean_over_groups(temporal)
    return [
        Result("Same cues in other units, axes and facing", space, 1, by_change),
        Result("Same cues at other frame rates", time, 1, by_rate),
        Result("Same cues in a mirror, sides swapped", share(reflected), 1, f"{len(reflected)} takes"),
    ]
