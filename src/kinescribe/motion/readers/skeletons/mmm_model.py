"""The Master Motor Map's reference body (Terlemez et al. 2014). It stands with Z up, facing +Y, its left at -X."""

from collections.abc import Sequence

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import SIDES
from kinescribe.motion.readers.skeletons.forward_kinematics import Joint

ROOT_COLUMNS = 6
"""A frame is the root's position, its roll, pitch and yaw, and then the joints' angles."""

_X, _Y, _Z = range(3)
# Each joint's name, parent, offset in thousandths of the body's height, and the start of its angles' names.
_TRUNK = [
    ("spine", "pelvis", (0, 0, 40), "BP"),
    ("chest", "spine", (0, 0, 60), "BT"),
    ("neck", "chest", (0, 0, 210), "BLN"),
    ("skull", "neck", (0, 0, 30), "BUN"),
    ("head", "skull", (0, 0, 66), None),
]
_RIGHT_LIMBS = [
    ("collar", "chest", (87, 0, 188), "SC"),
    ("shoulder", "collar", (23, 0, 0), "S"),
    ("elbow", "shoulder", (0, 0, -188), "E"),
    ("wrist", "elbow", (0, 0, -145), None),
    ("hip", "pelvis", (52, 0, 0), "H"),
    ("knee", "hip", (0, 0, -245), "K"),
    ("ankle", "knee", (0, 0, -246), "A"),
    ("toe", "ankle", (0, 77, -19), None),
]
_HINGES = [f"{side}{joint}x_joint" for side in "LR" for joint in "SEHK"]


def is_body(angles: Sequence[str]) -> bool:
    """Whether these are the reference body's angles. Props have none, and robots have others."""
    return not set(angles).isdisjoint(_HINGES)


def reference_body(angles: Sequence[str], metres: float) -> list[Joint]:
    """The joints in millimetres, for frames with those angles. An angle that they lack stays at zero."""
    if missing := [name for name in _HINGES if name not in angles]:
        raise InputError(f"has no angle {missing[0]}; convert the whole body to the MMM reference model")
    parts = list(_TRUNK)
    for side, sign in zip(SIDES, (-1, 1), strict=True):
        for name, parent, (x, y, z), code in _RIGHT_LIMBS:
            parent = parent if parent in ("pelvis", "chest") else f"{side}_{parent}"
            parts.append((f"{side}_{name}", parent, (sign * x, y, z), code and side[0].upper() + code))
    joints = [Joint("pelvis", -1, translations=[(_X, 0), (_Y, 1), (_Z, 2)], rotations=[(_Z, 5), (_Y, 4), (_X, 3)])]
    for name, parent, offset, code in parts:
        named = [(axis, f"{code}{'xyz'[axis]}_joint") for axis in (_X, _Z, _Y)]  # the model's order in every joint
        rotations = [(axis, ROOT_COLUMNS + angles.index(angle)) for axis, angle in named if angle in angles]
        above = [joint.name for joint in joints].index(parent)
        joints.append(Joint(name, above, np.array(offset) * metres, rotations=rotations))
    return joints
