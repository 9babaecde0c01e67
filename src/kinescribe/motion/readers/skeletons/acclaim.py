"""Acclaim motion (AMC), posed on the skeleton (ASF) that lies beside it."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, reading
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_joint_count
from kinescribe.motion.kinematics.take import Take, even_times, tidy_rate
from kinescribe.motion.readers import EXPORT_AGAIN, Given
from kinescribe.motion.readers.skeletons.forward_kinematics import Joint, rotated, skeleton_take
from kinescribe.storage.text_files import open_text, read_text

DEFAULT_FPS = 120


@dataclass
class _Skeleton:
    joints: list[Joint] = field(default_factory=list)
    columns: dict[str, range] = field(default_factory=dict)
    """Where each bone's values go in a frame's row."""
    width: int = 0
    radians: bool = False


def read(path: Path, given: Given) -> list[Take]:
    with open_text(path) as file:
        skeleton_path = _skeleton_beside(path)
        with reading(skeleton_path):
            skeleton = _read_asf(read_text(skeleton_path))
        channels, stated_rate = _read_frames(file, skeleton)
    notes = [f"skeleton from {skeleton_path.name}"]
    fps = _rate(stated_rate) if given.fps is None else given.fps
    if given.fps is None and stated_rate is None:
        notes.append(f"{fps} fps assumed, since the file states no rate")
    return [replace(skeleton_take(skeleton.joints, channels, even_times(len(channels), fps), fps), notes=notes)]


def _rate(stated: str | None) -> float:
    try:
        return DEFAULT_FPS if stated is None else tidy_rate(float(stated))
    except ValueError as error:
        raise InputError(f"gives its :SAMPLES-PER-SECOND as {stated!r:.30}; give the real rate with --fps") from error


def companions(path: Path) -> list[Path]:
    return [_skeleton_beside(path)]


def _skeleton_beside(path: Path) -> Path:
    """The ASF whose name starts the AMC's (135.asf for 135_04.amc), or else the folder's only one."""
    found = sorted(other for other in path.parent.iterdir() if other.suffix.lower() == ".asf")
    named = [other for other in found if re.match(rf"{re.escape(other.stem)}(?![^\W_])", path.stem, re.IGNORECASE)]
    if named or len(found) == 1:
        return max(named or found, key=lambda other: len(other.stem))
    cause = f"has {len(found)} ASF skeletons beside it, none named after it" if found else "has no ASF skeleton"
    raise InputError(f"{cause}; put its skeleton in the same folder as {path.stem}.asf")


def _fields(text: str) -> dict[str, list[str]]:
    return {words[0]: words[1:] for line in text.splitlines() if (words := line.split())}


def _read_asf(text: str) -> _Skeleton:
    parts = re.split(r"^[ \t]*:(\w+)", re.sub(r"#.*", "", text.lower()), flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    try:
        return _build_skeleton(sections)
    except (KeyError, IndexError, ValueError) as error:
        detail = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(
            f"is not a whole ASF skeleton ({detail}); use the one that was published with the take"
        ) from error


def _build_skeleton(sections: dict[str, str]) -> _Skeleton:
    """A bone becomes two joints: one at its base that turns, and a fixed one at its tip."""
    skeleton = _Skeleton(radians=_fields(sections.get("units", "")).get("angle") == ["rad"])
    root = _fields(sections["root"])
    root_axes = _bone_axes(root.get("orientation", ["0"] * 3) + root.get("axis", ["xyz"]), skeleton.radians)
    _add_turning_joint(skeleton, Joint("root", -1, axes=root_axes), root["order"])
    blocks = re.findall(r"\bbegin\b(.*?)\bend\b", sections["bonedata"], flags=re.DOTALL)
    check_joint_count(len(blocks))
    bones = {bone["name"][0]: bone for bone in map(_fields, blocks)}
    children: dict[str, list[str]] = {}
    for parent, *names in filter(None, map(str.split, sections["hierarchy"].splitlines())):
        children.setdefault(parent, []).extend(names)
    if "end" not in children:
        raise ValueError("its hierarchy is cut off")
    waiting = [(name, 0) for name in children["root"]]
    for name, parent_tip in waiting:
        bone = bones.pop(name)
        base = Joint(name, parent_tip, axes=_bone_axes(bone.get("axis", ["0", "0", "0", "xyz"]), skeleton.radians))
        _add_turning_joint(skeleton, base, bone.get("dof", []))
        span = np.array(bone["direction"], float).reshape(3) * float(bone["length"][0])
        skeleton.joints.append(Joint(f"{name} end", len(skeleton.joints) - 1, span))
        waiting += [(child, len(skeleton.joints) - 1) for child in children.get(name, [])]
    return skeleton


def _add_turning_joint(skeleton: _Skeleton, joint: Joint, freedoms: list[str]) -> None:
    columns = range(skeleton.width, skeleton.width + len(freedoms))
    for freedom, column in zip(freedoms, columns, strict=True):
        if freedom.startswith("t"):
            joint.translations.append(("xyz".index(freedom[1]), column))
        elif freedom.startswith("r"):  # Acclaim lists the innermost rotation first
            joint.rotations.insert(0, ("xyz".index(freedom[1]), column))
    skeleton.joints.append(joint)
    skeleton.width = columns.stop
    if freedoms:
        skeleton.columns[joint.name] = columns


def _bone_axes(words: list[str], radians: bool) -> Array:
    order = words[3]
    if sorted(order) != list("xyz"):
        raise ValueError(f"{order[:30]!r} is no order of axes")
    angles = np.array(words[:3], float)[:, None]
    joint = Joint("", -1, rotations=[(axis, axis) for axis in map("xyz".index, reversed(order))])
    return np.hstack(rotated(list(np.eye(3)[..., None]), joint, np.degrees(angles) if radians else angles))


def _read_frames(lines: Iterable[str], skeleton: _Skeleton) -> tuple[Array, str | None]:
    """The channels, and the rate if stated. Unless :FULLY-SPECIFIED, an omitted bone keeps its last values."""
    values = array("f")
    blank = array("f", [0.0] * skeleton.width)
    bones_per_frame: list[int] = []
    radians, keywords = skeleton.radians, dict[str, str]()
    # Counted back from the end of the newest frame.
    places = {name: [column - skeleton.width for column in columns] for name, columns in skeleton.columns.items()}
    for number, line in enumerate(lines, 1):
        name, *words = line.lower().replace(",", ".").partition("#")[0].split() or ["#"]
        if name[0] in "#:":
            radians = {":degrees": False, ":radians": True}.get(name, radians)
            keywords[name.replace("_", "-")] = " ".join(words)
        elif not words and name.isdigit():
            values.extend(values[-len(blank) :] or blank)
            bones_per_frame.append(0)
        else:
            try:
                bones_per_frame[-1] += 1
                own = places[name]
                if len(own) != len(words):
                    raise ValueError(name)
                for at, place in enumerate(own):
                    values[place] = float(words[at])
            except (KeyError, IndexError, ValueError) as error:
                raise InputError(
                    f"is cut off, damaged or not AMC: line {number} ({line.strip()[:40]!r}) doesn't fit "
                    "the skeleton; export it again with its own ASF"
                ) from error
    if ":fully-specified" in keywords and min(bones_per_frame, default=1) < max([*bones_per_frame, 1]):
        frame = int(np.argmin(bones_per_frame)) + 1
        raise InputError(f"is cut off or damaged: frame {frame} lacks some bones; {EXPORT_AGAIN}")
    channels = np.frombuffer(values, np.float32).reshape(len(bones_per_frame), skeleton.width)
    if radians:
        channels[:, [column for joint in skeleton.joints for _, column in joint.rotations]] *= 180 / np.pi
    return channels, keywords.get(":samples-per-second")
