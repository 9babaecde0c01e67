"""The user's own mapping of a file's joints to the canonical ones (`--skeleton`)."""

import difflib
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import msgspec

from kinescribe.errors import SkeletonError, reading
from kinescribe.motion.kinematics.joints import JOINTS
from kinescribe.storage.text_files import read_text

SkeletonMapping = Mapping[str, str] | str | PathLike[str]
EXAMPLE = '{"left_wrist": "joint7"}'


def read_mapping(source: SkeletonMapping | None) -> dict[str, str]:
    """Canonical joint to the file's name for it, from a JSON file or a dict."""
    if source is None:
        return {}
    if isinstance(source, Mapping):
        return _by_canonical_joint(source)
    with reading(source):
        text = read_text(Path(source))
        try:
            return _by_canonical_joint(msgspec.json.decode(text, type=dict[str, str]))
        except msgspec.DecodeError as error:
            raise SkeletonError(f"is not a joint mapping ({error}); write JSON such as {EXAMPLE}") from error


def _by_canonical_joint(entries: Mapping[str, str]) -> dict[str, str]:
    mapping = {"_".join(key.lower().replace("-", " ").split()): name for key, name in entries.items()}
    if unknown := [key for key in mapping if key not in JOINTS]:
        raise SkeletonError(f"the mapping has no use for {unknown[0]!r}; its keys are {', '.join(JOINTS)}")
    return mapping


def mapped_roles(mapping: Mapping[str, str], names: Sequence[str]) -> dict[str, int]:
    folded = [name.casefold() for name in names]
    roles = {}
    for joint, name in mapping.items():
        if name in names:
            roles[joint] = names.index(name)
        elif name.strip().casefold() in folded:
            roles[joint] = folded.index(name.strip().casefold())
        else:
            nearest = difflib.get_close_matches(name, names, n=1, cutoff=0)[0]
            raise SkeletonError(f"has no joint {name!r}, given for {joint}; the nearest name is {nearest!r}")
    return roles
