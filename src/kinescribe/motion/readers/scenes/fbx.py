"""FBX, binary or text: one take for each animation stack. ufbx deals with pivots, layers and curves."""

import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.extras import require
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.kinematics.limits import MAX_CLIPS, MAX_FPS, MIN_FPS, check_count
from kinescribe.motion.kinematics.take import Take, tidy_rate
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.scenes import fbx_bake
from kinescribe.motion.readers.scenes.empty_clips import without_empty_clips
from kinescribe.motion.readers.scenes.fbx_bake import Baked, BakedClip
from kinescribe.motion.readers.scenes.fbx_ranges import Played, played_ranges
from kinescribe.motion.readers.scenes.scene import Node, key_clock, linear, scene_take, skeleton_nodes

_AXES = ("X", "-X", "Y", "-Y", "Z", "-Z", None)
_OTHERWISE = "if its own program opens it, export the skeleton and its animation alone, as FBX, glTF or BVH"

Keys = dict[tuple[int, str], Array]
"""(node, kind) to rows of a time and a value."""


def read(path: Path, given: Given) -> list[Take]:
    require("an FBX file", "formats")
    baked = _baked(path)
    check_count(len(baked.clips), MAX_CLIPS, "clips")
    moved = {node for clip in baked.clips for node, _, _ in clip.keys}
    if not moved:
        raise NotMotionError("holds no animation of a skeleton; export it with its animations")
    nodes = skeleton_nodes(
        [Node(node.name, node.parent, node.transform[0], node.transform[1], node.transform[2]) for node in baked.nodes],
        bones=moved | {number for number, node in enumerate(baked.nodes) if node.is_bone},
        scenery={number for number, node in enumerate(baked.nodes) if node.is_mesh},
    )
    own_fps = tidy_rate(baked.fps) if MIN_FPS <= baked.fps <= MAX_FPS else FPS
    clips = [clip for clip in baked.clips if clip.keys]
    keys = [_keys(clip, nodes) for clip in clips]
    ranges = played_ranges([(clip.start, clip.end) for clip in clips], [[*own.values()] for own in keys], own_fps)
    takes = [
        replace(_take(nodes, own, played, own_fps, given.fps), clip=clip.name)
        for clip, own, played in zip(clips, keys, ranges, strict=True)
    ]
    bones = frozenset(new for new, old in enumerate(nodes) if baked.nodes[old].is_bone)
    takes = [replace(take, bones=bones) for take in without_empty_clips(takes, bones)]
    return [replace(take, up=_AXES[baked.up], up_from="file", metres_per_unit=baked.metres_per_unit) for take in takes]


def _baked(path: Path) -> Baked:
    seconds = 60 + path.stat().st_size / 1e6
    path.open("rb").close()  # so that a file which can't be read is reported as that
    try:
        done = subprocess.run([sys.executable, "-P", fbx_bake.__file__, path], capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired as error:
        raise InputError(f"is still not read after {seconds:.0f} s, so it may be damaged; {_OTHERWISE}") from error
    if done.returncode:
        *_, cause = ["ufbx crashed on it", *done.stderr.decode(errors="replace").splitlines()]
        raise InputError(f"is damaged, or not FBX ({cause[:80]}); {_OTHERWISE}")
    return msgspec.msgpack.decode(done.stdout, type=Baked)


def _keys(clip: BakedClip, nodes: dict[int, Node]) -> Keys:
    renumbered = {old: new for new, old in enumerate(nodes)}
    return {
        (renumbered[node], kind): np.frombuffer(rows).reshape(-1, 5 if kind == "rotation" else 4)
        for node, kind, rows in clip.keys
    }


def _take(nodes: dict[int, Node], keys: Keys, played: Played, own_fps: float, fps: float | None) -> Take:
    clock, times = key_clock(played.start, played.end, own_fps, fps)
    curves = {target: partial(_sampled, rows, times) for target, rows in keys.items()}
    return replace(scene_take(list(nodes.values()), curves, clock), notes=played.notes)


def _sampled(rows: Array, times: Array, frames: Array) -> Array:
    return linear(rows[:, 0], rows[:, 1:], times[frames])
