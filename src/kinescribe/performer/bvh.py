"""Write a performance as a BVH file, in centimetres with Y up."""

import numpy as np
from scipy.spatial.transform import Rotation

from kinescribe.motion.kinematics.geometry import dot, middle, unit
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, FPS, HIPS, JOINTS, LIMBS, SIDES, Array
from kinescribe.performer import puppet
from kinescribe.performer.puppet import Posed

_CENTIMETRES = 100 * ADULT_LEG_METRES
_DOWN = np.array([0.0, -1, 0])


def to_bvh(posed: Posed) -> str:
    lines: list[str] = ["HIERARCHY"]
    columns = [middle(posed.positions, HIPS) * _CENTIMETRES]

    def open_joint(name: str, offset: tuple[float, float, float], turn: Rotation | None) -> None:
        root = len(lines) == 1
        lines.append(f"{'ROOT' if root else 'JOINT'} {name}" if turn is not None else "End Site")
        lines.extend(["{", "OFFSET " + " ".join(f"{value * _CENTIMETRES:.3f}" for value in offset)])
        if turn is not None:
            translation = "6 Xposition Yposition Zposition" if root else "3"
            lines.append(f"CHANNELS {translation} Yrotation Xrotation Zrotation")
            columns.append(turn.as_euler("YXZ", degrees=True))

    def add_limb(side: str, limb: str, parent: Rotation, offsets: list[tuple[float, float, float]]) -> None:
        joints = [posed.positions[:, JOINTS.index(f"{side}_{joint}")] for joint in LIMBS[limb]]
        upper = _pointing(parent.inv().apply(joints[1] - joints[0]))
        lower = _pointing((parent * upper).inv().apply(joints[2] - joints[1]))
        end = (upper * lower).inv() if limb == "leg" else Rotation.identity(len(joints[0]))  # feet stay flat
        for joint, offset, turn in zip((*LIMBS[limb], ""), offsets, (upper, lower, end, None), strict=True):
            open_joint(f"{side.title()}{joint.title()}", offset, turn)
        lines.extend("}" * 4)

    open_joint("Hips", (0, 0, 0), posed.pelvis)
    for side, sign in zip(SIDES, (0.5, -0.5), strict=True):
        leg = [(0.0, -puppet.THIGH, 0.0), (0.0, -puppet.SHIN, 0.0), (0.0, -puppet.ANKLE_HEIGHT, 0.18)]
        add_limb(side, "leg", posed.pelvis, [(sign * puppet.HIP_WIDTH, 0, 0), *leg])
    open_joint("Chest", (0, 0, 0), posed.pelvis.inv() * posed.chest)
    for side, sign in zip(SIDES, (0.5, -0.5), strict=True):
        arm = [(0.0, -puppet.UPPER_ARM, 0.0), (0.0, -puppet.FOREARM, 0.0), (0.0, -0.12, 0.0)]
        add_limb(side, "arm", posed.chest, [(sign * puppet.SHOULDER_WIDTH, puppet.TRUNK, 0), *arm])
    open_joint("Head", (0, puppet.TRUNK + puppet.NECK, 0), posed.chest.inv() * posed.head)
    open_joint("", (0, 0.15, 0), None)
    lines.extend("}" * 4)

    lines += ["MOTION", f"Frames: {len(posed.positions)}", f"Frame Time: {1 / FPS:.7f}"]
    lines += [" ".join(f"{value:.3f}" for value in row) for row in np.concatenate(columns, axis=1)]
    return "\n".join(lines) + "\n"


def _pointing(directions: Array) -> Rotation:
    """The shortest turn from straight down to each direction."""
    directions = unit(directions)
    return Rotation.from_quat(np.column_stack([np.cross(_DOWN, directions), 1 + 1e-9 + dot(directions, _DOWN)]))
