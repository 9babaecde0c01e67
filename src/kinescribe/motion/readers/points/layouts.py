"""The joint orders of common data sets and trackers, and how well some points fit each."""

import numpy as np

from kinescribe.motion.kinematics.geometry import length, typical
from kinescribe.motion.kinematics.joints import JOINTS, SIDES, Array
from kinescribe.motion.kinematics.quantiles import median, quantile
from kinescribe.motion.readers.points.coordinates import are_fractions, extent


def _each(joints: str, sides: tuple[str, ...] = SIDES) -> str:
    """All of one side, then all of the other."""
    return " ".join(f"{side}_{joint}" for side in sides for joint in joints.split())


def _pairs(joints: str) -> str:
    return " ".join(map(_each, joints.split()))


_RIGHT_FIRST = SIDES[::-1]
_ARM, _LEG = "shoulder elbow wrist", "hip knee ankle"
_SMPL = (
    f"pelvis {_pairs('hip')} spine1 {_pairs('knee')} spine2 {_pairs('ankle')} spine3 {_pairs('toe')} "
    f"neck {_pairs('collar')} head {_pairs(_ARM)}"
)
_KINECT_LIMBS = f"{_each(f'{_ARM} hand')} {_each(f'{_LEG} toe')}"
_COCO = f"head {_pairs(f'eye ear {_ARM} {_LEG}')}"
_OPENPOSE_ARMS, _OPENPOSE_LEGS = _each(_ARM, _RIGHT_FIRST), _each(_LEG, _RIGHT_FIRST)
_OPENPOSE_FACE = "right_eye left_eye right_ear left_ear"
_ORDERS = {
    "azure-kinect": f"pelvis navel chest neck {_each(f'collar {_ARM} hand tip thumb')} {_each(f'{_LEG} toe')} "
    f"head nose {_each('eye ear')}",
    "coco": _COCO,
    "h36m": f"pelvis {_OPENPOSE_LEGS} spine neck head crown {_each(_ARM)}",
    "halpe": f"{_COCO} crown neck pelvis {_pairs('toe small_toe heel')}",
    "humanml3d": _SMPL,
    "kinect": f"pelvis spine neck head {_KINECT_LIMBS}",
    "kinect2": f"pelvis spine neck head {_KINECT_LIMBS} chest {_each('tip thumb')}",
    "kinescribe": " ".join(JOINTS),
    "kit": f"pelvis spine chest neck head {_each(_ARM)} {_each(f'{_LEG} ball toe')}",
    "mediapipe": f"head {_each('inner_eye eye outer_eye')} "
    f"{_pairs(f'ear lip {_ARM} pinky index thumb {_LEG} heel toe')}",
    "mpi": f"head neck {_OPENPOSE_ARMS} {_OPENPOSE_LEGS} chest",
    "msr": f"{_pairs('shoulder')} neck spine {_pairs('hip')} pelvis {_pairs('elbow wrist hand knee ankle toe')} head",
    "openpose": f"head neck {_OPENPOSE_ARMS} pelvis {_OPENPOSE_LEGS} {_OPENPOSE_FACE} {_each('toe small_toe heel')}",
    "openpose18": f"head neck {_OPENPOSE_ARMS} {_OPENPOSE_LEGS} {_OPENPOSE_FACE}",
    "openpose25b": f"{_COCO} neck crown {_each('toe small_toe heel')}",
    "smpl": f"{_SMPL} {_pairs('hand')}",
    "utd": f"head neck spine pelvis {_KINECT_LIMBS}",
}
LAYOUTS = {name: order.split() for name, order in _ORDERS.items()}
BODY_AMONG = {
    67: [slice(25)],  # OpenPose's, with hands
    75: [slice(33)],  # MediaPipe's, with hands
    133: [slice(17)],  # COCO-WholeBody
    135: [slice(25)],  # OpenPose's BODY_135
    136: [slice(26)],  # Halpe's whole body
    137: [slice(25)],  # OpenPose's, with hands and face
    501: [slice(33)],  # MediaPipe's, with the face
    543: [slice(33), slice(489, 522)],  # MediaPipe Holistic: the body first, as in FreeMoCap, or after face and hand
    553: [slice(33)],  # the same with the irises
}
"""Where the body's points are, among so many points of the body, the hands and the face."""
NOT_A_BODY = 0.55
"""A `misfit` above this isn't a body. Kinect's stay under 0.5 from the front, and random points exceed 0.6."""

_ASPECTS = (9 / 16, 1, 16 / 9)

# Distances in legs: between the middles of two sets of joints.
_SPANS = [
    *(
        ([f"{side}_{top}"], [f"{side}_{end}"], span)
        for side in SIDES
        for top, end, span in (
            ("shoulder", "elbow", 0.34),
            ("elbow", "wrist", 0.3),
            ("hip", "knee", 0.5),
            ("knee", "ankle", 0.5),
            ("shoulder", "hip", 0.6),
        )
    ),
    (["left_shoulder"], ["right_shoulder"], 0.4),
    (["left_hip"], ["right_hip"], 0.22),
    (["head"], ["left_shoulder", "right_shoulder"], 0.25),
    (["head"], ["left_hip", "right_hip"], 0.85),
]


def least_misfit(points: Array, layout: str) -> float:
    """The best `misfit` in space or in a picture, where z is a guess and the body may be scaled or stretched."""
    points = points[:: len(points) // 200 + 1]
    flat = points[..., :2] / extent(points[..., :2])[:, None, None]
    views = [flat * [aspect, 1] for aspect in (_ASPECTS if are_fractions(points[..., :2]) else [1])]
    return min(misfit(view, layout) for view in views + [points[..., :3]] * (points.shape[2] > 2))


def misfit(points: Array, layout: str) -> float:
    """How far (frames, joints, 2 or 3) are from a body with that layout's joints, in shape and in rigidity."""
    names, poses = LAYOUTS[layout], points[:: len(points) // 200 + 1].astype(float)
    poses[~poses.any(axis=2)] = np.nan
    least = max(1e-12, 0.02 * typical(length(np.fmax.reduce(poses, axis=1) - np.fmin.reduce(poses, axis=1))))
    errors, wobbles = [], []
    for first, second, usual in _SPANS:
        one, other = (poses[:, [names.index(joint) for joint in end]].mean(axis=1) for end in (first, second))
        spans = length(one - other)
        spans = np.log(np.maximum(spans[np.isfinite(spans)], least) / usual)
        if len(spans):
            errors.append(quantile(spans, 0.5 if points.shape[2] > 2 else 0.8))  # a picture shortens bones
            wobbles.append(np.mean(abs(spans - errors[-1])))
    if len(errors) < 4:
        return np.inf
    return float(np.mean(abs(errors - median(errors))) + np.mean(wobbles))
