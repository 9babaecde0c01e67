"""VRM's humanoid map, by which a glTF avatar or animation says which node is which bone."""

from collections.abc import Mapping

import msgspec

from kinescribe.motion.kinematics.joints import SIDES

_EXTENSIONS = ("VRMC_vrm_animation", "VRMC_vrm", "VRM")
_PARTS = {
    "shoulder": "UpperArm",
    "elbow": "LowerArm",
    "wrist": "Hand",
    "hip": "UpperLeg",
    "knee": "LowerLeg",
    "ankle": "Foot",
}
_LIMB_BONES = {f"{side}_{joint}": side + part for joint, part in _PARTS.items() for side in SIDES}


class _Bone(msgspec.Struct):
    node: int = -1
    bone: str = ""


class _Humanoid(msgspec.Struct, rename="camel"):
    human_bones: dict[str, _Bone | None] | list[_Bone]
    """A list in VRM 0."""


class _Extension(msgspec.Struct):
    humanoid: _Humanoid


def humanoid_roles(extensions: Mapping[str, msgspec.Raw]) -> dict[str, int]:
    """Canonical joint to node. Empty unless the map has all four limbs, and then the shape is used."""
    try:
        text = next(extensions[name] for name in _EXTENSIONS if name in extensions)
        bones = msgspec.json.decode(text, type=_Extension).humanoid.human_bones
    except (StopIteration, msgspec.DecodeError):
        return {}
    named = bones.items() if isinstance(bones, dict) else ((one.bone, one) for one in bones)
    nodes = {name: one.node for name, one in named if one and one.node >= 0}
    roles = {joint: nodes[bone] for joint, bone in (_LIMB_BONES | {"head": "head"}).items() if bone in nodes}
    return roles if roles.keys() >= _LIMB_BONES.keys() else {}
