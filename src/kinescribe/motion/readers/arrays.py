"""Joint positions in memory, in a known joint order."""

import numpy as np
from numpy.typing import ArrayLike

from kinescribe.errors import InputError
from kinescribe.motion.joints import JOINTS, Array
from kinescribe.motion.take import Take, even_times

_HUMANML3D = (
    "pelvis left_hip right_hip spine1 left_knee right_knee spine2 left_ankle right_ankle spine3 "
    "left_toe right_toe neck left_collar right_collar head left_shoulder right_shoulder "
    "left_elbow right_elbow left_wrist right_wrist"
)
_KINECT = (
    "pelvis spine neck head left_shoulder left_elbow left_wrist left_hand "
    "right_shoulder right_elbow right_wrist right_hand left_hip left_knee left_ankle left_toe "
    "right_hip right_knee right_ankle right_toe"
)
LAYOUTS = {"humanml3d": _HUMANML3D.split(), "kinect": _KINECT.split(), "kinescribe": list(JOINTS)}


def read_array(joints: ArrayLike, fps: float | None, layout: str | None) -> Take:
    if layout not in LAYOUTS:
        raise InputError(f"an array needs layout=, one of {', '.join(LAYOUTS)}; got {layout!r}")
    if fps is None:
        raise InputError("an array needs fps=, its frames a second")
    names = LAYOUTS[layout]
    try:
        positions: Array = np.asarray(joints, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("is neither a path nor an array of numbers; pass one of them") from error
    if positions.shape[1:] != (len(names), 3):
        raise InputError(f"layout {layout!r} needs shape (frames, {len(names)}, 3); got {positions.shape}")
    return Take(
        names,
        parents=[-1] * len(names),
        times=even_times(len(positions), fps),
        fps=fps,
        locate=lambda wanted, frames: positions[frames[:, None], wanted],
        roles={joint: names.index(joint) for joint in JOINTS},
    )
