"""The canonical body's joints. Standing at heading zero, it faces +Z with Y up and its left at +X."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SIDES = ("left", "right")
LIMBS = {"arm": ("shoulder", "elbow", "wrist"), "leg": ("hip", "knee", "ankle")}
LIMB_JOINTS = tuple(f"{side}_{joint}" for limb in LIMBS.values() for joint in limb for side in SIDES)
JOINTS = (*LIMB_JOINTS, "head")

# Each slice picks the left joint, then the right one.
SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES = (slice(first, first + 2) for first in range(0, 12, 2))
HEAD = 12
FACE, FACE_AHEAD = 13, 0.3
"""Where a capture has the head's rotation, positions have one more point, this many legs ahead of the head."""
OTHER_SIDE = np.array([*(joint ^ 1 for joint in range(HEAD)), HEAD, FACE])

FPS = 30
ADULT_LEG_METRES = 0.85
