"""Some frames of a take as a GLB: its own joints, names, rest pose and rotations, with no mesh."""

import struct
from typing import Any

import msgspec
import numpy as np
from scipy.spatial.transform import Rotation

from kinescribe.errors import InputError
from kinescribe.motion.body.axes import rotation_to_y_up
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.take import Take, ancestors, with_descendants
from kinescribe.storage.files import path_as_text

_FLOAT = 5126
_KINDS = ("translation", "rotation", "scale")


def to_glb(take: Take, rows: Array, name: str) -> bytes:
    """The take must have a rest pose and rotations."""
    moves, content, accessors = _local_transforms(take, rows), bytearray(), list[dict[str, Any]]()

    def stored(values: Array, kind: str, **more: Any) -> int:
        accessors.append(
            {
                "bufferView": 0,
                "byteOffset": len(content),
                "componentType": _FLOAT,
                "count": len(values),
                "type": kind,
                **more,
            }
        )
        content.extend(values.astype("<f4").tobytes())
        return len(accessors) - 1

    times = (take.times[rows] - take.times[rows[0]]).astype(np.float32)
    clock, samplers, channels, nodes = stored(times, "SCALAR", min=[0.0], max=[float(times[-1])]), list[Any](), [], []
    bones = sorted(_bones_of(take))
    for joint, parts in enumerate(moves):
        children = [child for child, parent in enumerate(take.parents) if parent == joint]
        nodes.append(
            {"name": take.names[joint], **{kind: part[0].tolist() for kind, part in zip(_KINDS, parts, strict=True)}}
            | ({"children": children} if children else {})
        )
        for kind, part in zip(_KINDS, parts, strict=True):
            if (kind == "rotation" and joint in bones) or not np.allclose(part[1:], part[0], atol=1e-5):
                channels.append({"sampler": len(samplers), "target": {"node": joint, "path": kind}})
                samplers.append({"input": clock, "output": stored(part[1:], f"VEC{part.shape[1]}")})
    tops = [joint for joint, parent in enumerate(take.parents) if parent < 0]
    upright, scale = Rotation.from_matrix(rotation_to_y_up(take.up or "Y")), take.metres_per_unit or 1
    if upright.magnitude() or scale != 1 or len(tops) > 1:
        nodes.append(
            {"name": "Armature", "children": tops, "rotation": upright.as_quat().tolist(), "scale": [scale] * 3}
        )
        tops = [len(nodes) - 1]
    document = {
        "asset": {"version": "2.0", "generator": "kinescribe"},
        "scene": 0,
        "scenes": [{"nodes": tops}],
        "nodes": nodes,
        "skins": [{"joints": bones}],
        "animations": [{"name": path_as_text(name), "samplers": samplers, "channels": channels}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(content)}],
        "buffers": [{"byteLength": len(content)}],
    }
    text = msgspec.json.encode(document)
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(content), b"BIN\0") + content
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def _bones_of(take: Take) -> set[int]:
    """The file's own bones, with any joints between them. What stands above them, such as an armature, is no bone."""
    if not take.bones:
        return set(range(len(take.names)))
    return set(take.bones) | (ancestors(take.parents, take.bones) & set(with_descendants(take.parents, take.bones)))


def _local_transforms(take: Take, rows: Array) -> list[tuple[Array, Array, Array]]:
    """Each joint's translation, rotation and scale in its parent's frame: at rest, and then in each row."""
    assert take.orient and take.rest is not None
    places = np.concatenate([take.rest[None], take.locate(range(len(take.names)), rows)])
    axes = [
        np.concatenate([at_rest[None], moving]).astype(float)
        for at_rest, moving in (take.orient(joint, rows) for joint in range(len(take.names)))
    ]
    if not (np.isfinite(places).all() and np.isfinite(axes).all()):
        raise InputError("has lost frames in that span; mend them, or search for another")
    transforms = []
    for joint, parent in enumerate(take.parents):
        undo = np.linalg.pinv(axes[parent]) if parent >= 0 else np.eye(3)
        offsets, own = places[:, joint] - (places[:, parent] if parent >= 0 else 0), undo @ axes[joint]
        scales = np.linalg.norm(own, axis=1) * np.where(np.linalg.det(own) < 0, -1, 1)[:, None]
        is_flat = abs(scales).min(1) < 1e-9  # a prop is hidden by a scale of nothing
        turns = Rotation.from_matrix(
            np.where(is_flat[:, None, None], np.eye(3), own / np.where(is_flat[:, None], 1, scales)[:, None])
        ).as_quat()
        turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(1) < 0, -1, 1))[:, None]  # the shorter way round
        transforms.append(((undo @ offsets[..., None])[..., 0], turns, scales))
    return transforms
