"""AMASS's .npz files, posed on a generic body. The licensed SMPL model is not needed, and nothing is unpickled."""

import math
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.geometry import length
from kinescribe.motion.kinematics.joints import JOINTS, Array
from kinescribe.motion.kinematics.limits import check_size
from kinescribe.motion.kinematics.take import Space, Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.points.arrays import check_shape, read_array
from kinescribe.motion.readers.points.layouts import LAYOUTS
from kinescribe.motion.readers.points.numpy_file import StoredArray, numpy_errors
from kinescribe.motion.readers.points.takes import Clock
from kinescribe.motion.readers.scenes.scene import Node, scene_take

_NAMES = LAYOUTS["humanml3d"]
# An adult in SMPL's T-pose, in metres: each joint's parent and offset. The right side mirrors the left.
_BODY = {
    "pelvis": (None, 0, 0, 0),
    "hip": ("pelvis", 0.065, -0.09, -0.01),
    "knee": ("hip", 0.04, -0.38, 0),
    "ankle": ("knee", -0.015, -0.41, -0.04),
    "toe": ("ankle", 0.03, -0.06, 0.12),
    "spine1": ("pelvis", 0, 0.115, -0.03),
    "spine2": ("spine1", 0, 0.135, 0.01),
    "spine3": ("spine2", 0, 0.055, 0.02),
    "neck": ("spine3", 0, 0.21, -0.04),
    "head": ("neck", 0, 0.08, 0.05),
    "collar": ("spine3", 0.075, 0.12, -0.03),
    "shoulder": ("collar", 0.105, 0.035, -0.01),
    "elbow": ("shoulder", 0.26, -0.015, -0.025),
    "wrist": ("elbow", 0.255, 0.01, 0),
}
_POSE_WIDTHS = (66, 72, 78, 87, 156, 165)  # the body alone, then SMPL, SMPL-H and SMPL-X in their usual forms
_RATES = ("mocap_framerate", "mocap_frame_rate", "frame_rate", "framerate", "fps")
_POSITIONS = ("joints", "positions", "keypoints", "landmarks", "arr_0")


def read(path: Path, given: Given) -> list[Take]:
    with path.open("rb") as file, numpy_errors():
        try:
            with zipfile.ZipFile(file) as archive:
                return [_take(archive, given)]
        except OSError as error:  # an offset before the start
            raise ValueError from error
        except RuntimeError as error:
            raise InputError("has a password or an unknown compression; save it with np.savez") from error


def _take(archive: zipfile.ZipFile, given: Given) -> Take:
    """The archive's take. Only the arrays that it needs are loaded, and only after their shapes are checked."""
    members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}

    def stored(name: str) -> StoredArray:
        return StoredArray(archive.open(members[name]), members[name].file_size)

    rates = (stored(name) for name in _RATES if name in members)
    rate = given.fps or next((rate.load().item() for rate in rates if math.prod(rate.shape) == 1), None)
    names = ["poses"] if "poses" in members else ["root_orient", "pose_body"]
    if members.keys() >= set(names):
        parts, places = [*map(stored, names)], stored("trans") if "trans" in members else None
        clock = _checked_clock(parts, places, rate)
        return _posed([part.load() for part in parts], places.load() if places else None, clock)
    if name := next((name for name in _POSITIONS if name in members), None):
        positions, given = stored(name), replace(given, fps=rate)
        check_shape(positions.shape, given)
        return read_array(positions.load(), given)
    raise NotMotionError("holds neither AMASS's poses nor an array called joints; choose a file of motion")


def _checked_clock(parts: list[StoredArray], places: StoredArray | None, fps: float | None) -> Clock:
    frames = parts[0].shape[0] if len(parts[0].shape) > 1 else 0
    clock = Clock.even(frames, fps)
    if any(part.shape[:1] != (frames,) for part in parts) or (places and places.shape != (frames, 3)):
        raise InputError("has poses and translations of different lengths; save one row of each for every frame")
    if sum(math.prod(part.shape[1:]) for part in parts) not in _POSE_WIDTHS or parts[0].shape[2:] not in ((), (3,)):
        raise InputError("has poses that aren't SMPL's axis-angles, such as (frames, 156); save them as AMASS does")
    check_size(sum(part.bytes_loaded for part in parts))
    return clock


def _posed(parts: list[Array], places: Array | None, clock: Clock) -> Take:
    frames = len(clock.times)
    flat = [part.reshape(frames, -1) for part in parts]
    width = 3 * len(_NAMES)  # the fingers and the face follow
    turns = np.concatenate([part[:, :width] for part in flat], axis=1, dtype=np.float32)[:, :width]
    lost = ~((turns.min(axis=1, keepdims=True) > -1e6) & (turns.max(axis=1, keepdims=True) < 1e6))
    turns[lost[:, 0]] = 0
    nodes = [_node(name) for name in _NAMES]
    curves = {(joint, "rotation"): partial(_quaternions, own) for joint, own in enumerate(np.hsplit(turns, len(nodes)))}
    path = np.where(lost, np.nan, np.zeros((frames, 3)) if places is None else places)
    take = scene_take(nodes, {**curves, (0, "translation"): path.__getitem__}, clock)
    roles = {joint: _NAMES.index(joint) for joint in JOINTS}
    space: Space = "from the hips" if places is None else "world"
    return replace(take, roles=roles, notes=["a generic body"], up="Z", metres_per_unit=1, space=space)


def _quaternions(axis_angles: Array, frames: Array) -> Array:
    halves = axis_angles[frames].astype(float) / 2
    angles = length(halves)[:, None]
    return np.hstack([halves * np.sinc(angles / np.pi), np.cos(angles)])


def _node(name: str) -> Node:
    side, _, joint = name.rpartition("_")
    parent, x, y, z = _BODY[joint]
    number = -1 if parent is None else _NAMES.index(parent if parent in _NAMES else f"{side}_{parent}")
    return Node(name, number, (-x if side == "right" else x, y, z))
