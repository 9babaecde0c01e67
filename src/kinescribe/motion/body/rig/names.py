"""What a joint's name says about it, across the naming habits of common tools."""

import re
from collections.abc import Sequence
from functools import lru_cache
from string import digits

from kinescribe.motion.kinematics.joints import LIMBS, SIDES
from kinescribe.motion.kinematics.limits import MAX_JOINTS

# Likeliest first: "Shoulder" is the collar bone in a rig that also has an "Arm".
# A segment stands for the joint where it starts, so OpenSim's talus is the ankle.
_ALIASES = {
    "shoulder": ("upperarm", "uparm", "uarm", "armupper", "humerus", "shldr", "arm", "shoulder"),
    "elbow": ("elbow", "forearm", "lowerarm", "lowarm", "armlower", "farm", "larm", "ulna", "radius"),
    "wrist": ("wrist", "hand"),
    "hip": ("upperleg", "upleg", "legupper", "thigh", "femur", "hip"),
    "knee": ("knee", "lowerleg", "lowleg", "leglower", "shin", "shank", "calf", "tibia", "leg"),
    "ankle": ("ankle", "talus", "foot", "calcn"),
    "head": ("head", "nose"),
}
SIDE_WORDS = {"l": "left", "left": "left", "lf": "left", "r": "right", "right": "right", "rt": "right"}
_FILLER = {"bip", "j", "jnt", "joint", "bone", "def", "mixamorig", "bend", "cc", "base", "c", "b"}
KNOWN_NAMES = {alias for aliases in _ALIASES.values() for alias in aliases}


def words_of(name: str) -> list[str]:
    """A name's words in lower case, each with the digits that follow it."""
    name = re.sub(r"(?i)_4x4$", "", name)  # Theia3D's mark of a transform
    name = re.sub(r"(?<![A-Z])([LR])([UFL])Arm", lambda found: f"_{found[1]}_{found[2].lower()}arm", name)  # Motive's
    return [word.lower() for word in re.findall(r"(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)\d*", name)]


@lru_cache(MAX_JOINTS)
def _parse(name: str) -> tuple[str | None, str]:
    """The side, if any, and the rest of the name in lower case."""
    words = [word.rstrip(digits) for word in words_of(name.rpartition(":")[2])]
    side = next((SIDE_WORDS[word] for word in words if word in SIDE_WORDS), None)
    words = [word for word in words if word not in SIDE_WORDS and word not in _FILLER]
    rest = "".join(words)
    if side is None and (joined := re.fullmatch(r"(left|right|l|r)(.+)", rest)) and joined[2] in KNOWN_NAMES:
        return SIDE_WORDS[joined[1]], joined[2]
    endings = ("".join(words[first:]) for first in range(len(words)))  # a character's name may lead
    return side, next((ending for ending in endings if ending in KNOWN_NAMES), rest)


def named_side(name: str) -> str | None:
    return _parse(name)[0]


def is_named(name: str, joint: str) -> bool:
    return _parse(name)[1] in _ALIASES[joint]


def roles_by_name(names: Sequence[str]) -> dict[str, int]:
    """Canonical joint to joint number, for those that the names alone identify."""
    first_called: dict[tuple[str | None, str], int] = {}
    for number, name in enumerate(names):
        first_called.setdefault(_parse(name), number)
    wanted = [(side, joint) for limb in LIMBS.values() for joint in limb for side in SIDES]
    roles = {}
    for side, joint in [*wanted, (None, "head")]:
        found = [first_called[side, alias] for alias in _ALIASES[joint] if (side, alias) in first_called]
        if found:
            roles[f"{side}_{joint}" if side else joint] = found[0]
    return roles
