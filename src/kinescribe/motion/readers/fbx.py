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
from kinescribe.motion.joints import FPS, Array
from kinescribe.motion.limits import MAX_CLIPS, MAX_FPS, MIN_FPS, check_count
from kinescribe.motion.readers import EXPORT_AGAIN, Given, fbx_bake
from kinescribe.motion.readers.fbx_bake import Baked, BakedClip
from kinescribe.motion.readers.scene import Node, key_clock, linear, scene_take, skeleton_nodes
from kinescribe.motion.take import Take, tidy_rate

_AXES = ("X", "-X", "Y", "-Y", "Z", "-Z", None)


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
    takes = [_take(nodes, clip, own_fps, given.fps) for clip in baked.clips if clip.keys]
    return [replace(take, up=_AXES[baked.up], metres_per_unit=baked.metres_per_unit) for take in takes]


def _baked(path: Path) -> Baked:
    seconds = 60 + path.stat().st_size / 1e6
    path.open("rb").close()  # so that a file which can't be read is reported as that
    try:
        done = subprocess.run([sys.executable, "-P", fbx_bake.__file__, path], capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired as error:
        raise InputError(f"is still not read after {seconds:.0f} s, so it may be damaged; {EXPORT_AGAIN}") from error
    if done.returncode:
        *_, cause = ["ufbx crashed on it", *done.stderr.decode(errors="replace").splitlines()]
        raise InputError(f"is damaged, or not FBX ({cause[:80]}); {EXPORT_AGAIN}")
    return msgspec.msgpack.decode(done.stdout, type=Baked)


def _take(nodes: dict[int, Node], clip: BakedClip, own_fps: float, fps: float | None) -> Take:
    renumbered = {old: new for new, old in enumerate(nodes)}
    keys = {
        (renumbered[node], kind): np.frombuffer(rows).reshape(-1, 5 if kind == "rotation" else 4)
        for node, kind, rows in clip.keys
    }
    start, end = clip.start, clip.end  # what the animator plays, though some exporters leave it empty
    if not start < end:
        start, end = min(rows[0, 0] for rows in keys.values()), max(rows[-1, 0] for rows in keys.values())
    clock, times = key_clock(start, end, own_fps, fps)
    curves = {target: partial(_sampled, rows, times) for target, rows in keys.items()}
    return replace(scene_take(list(nodes.values()), curves, clock), clip=clip.name)


def _sampled(rows: Array, times: Array, frames: Array) -> Array:
    return linear(rows[:, 0], rows[:, 1:], times[frames])
