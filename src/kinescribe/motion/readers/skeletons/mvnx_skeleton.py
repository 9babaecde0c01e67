"""An MVNX file's segments as a skeleton with rotations. Describing needs only their origins, which `mvnx` reads."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from defusedxml.ElementTree import iterparse
from scipy.spatial.transform import Rotation

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.take import Take

_INCOMPLETE = "lacks the rotations or joints to cut; export it from MVN with Orientation ticked"


def with_skeleton(path: Path, take: Take) -> Take:
    """`take` is the file's first subject. Its first calibration pose is the rest pose."""
    joined, frames, rest = dict[str, str](), list[Array](), None
    with path.open("rb") as file:
        for _, element in iterparse(file):
            match element.tag.rpartition("}")[2]:
                case "joint":
                    parent, child = (element.findtext(f"{{*}}connector{n}", "").partition("/")[0] for n in (1, 2))
                    joined[child] = parent
                case "frame":
                    turns, places = (element.findtext(f"{{*}}{kind}", "") for kind in ("orientation", "position"))
                    values = np.hstack([_rows(turns, len(take.names), 4), _rows(places, len(take.names), 3)])
                    if element.get("type", "normal") == "normal":
                        frames.append(values)
                    elif rest is None:
                        rest = values
                    element.clear()
                case "subject":
                    break
    numbers = {name: number for number, name in enumerate(take.names)}
    parents = [numbers.get(joined.get(name, ""), -1) for name in take.names]
    if not joined or any(parent >= joint for joint, parent in enumerate(parents)):
        raise InputError(_INCOMPLETE)
    poses, first = np.stack(frames), frames[0] if rest is None else rest
    return replace(
        take,
        parents=parents,
        rest=first[:, 4:],
        locate=lambda joints, rows: poses[rows][:, joints, 4:],
        orient=lambda joint, rows: (_axes(first[joint]), _axes(poses[rows, joint])),
    )


def _rows(text: str, segments: int, width: int) -> Array:
    try:
        return np.array(text.replace(",", ".").split()[: segments * width], float).reshape(segments, width)
    except ValueError as error:
        raise InputError(_INCOMPLETE) from error


def _axes(values: Array) -> Array:
    try:
        return Rotation.from_quat(values[..., [1, 2, 3, 0]]).as_matrix()
    except ValueError as error:
        raise InputError(_INCOMPLETE) from error
