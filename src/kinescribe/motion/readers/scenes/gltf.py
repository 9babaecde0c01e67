"""glTF 2.0, GLB and VRM: one take for each animation."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.kinematics.limits import MAX_CLIPS, check_count
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.kinematics.take import Take, tidy_rate
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.scenes.empty_clips import without_empty_clips
from kinescribe.motion.readers.scenes.gltf_file import ANOTHER_EXPORTER, Animation, Channel, Document, GltfFile
from kinescribe.motion.readers.scenes.scene import Node, between_keys, key_clock, linear, scene_take, skeleton_nodes
from kinescribe.motion.readers.scenes.vrm import humanoid_roles

_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}
_SLOWEST_BAKE, _FASTEST_BAKE = 9.5, 1000


def read(path: Path, given: Given) -> list[Take]:
    file = GltfFile(path)
    document = file.document
    check_count(len(document.animations), MAX_CLIPS, "clips")
    try:
        moved = [{channel.target.node for channel in _channels(document, one)} for one in document.animations]
        if not any(moved):
            raise NotMotionError("holds no animation of a skeleton; export it with its animations")
        roles = humanoid_roles(document.extensions)
        bones = {joint for skin in document.skins for joint in skin.joints}.union(roles.values())
        meshes = {number for number, node in enumerate(document.nodes) if node.mesh is not None}
        nodes = skeleton_nodes(_nodes(document), bones.union(*moved), meshes)
        takes = [
            replace(_take(file, animation, nodes, given.fps), clip=animation.name)
            for animation, targets in zip(document.animations, moved, strict=True)
            if targets
        ]
        renumbered = {old: new for new, old in enumerate(nodes)}
        if roles:
            roles = {joint: renumbered[node] for joint, node in roles.items()}
            takes = [replace(take, roles=roles, sides_are_labelled=True) for take in takes]
    except (LookupError, ValueError) as error:
        raise InputError(f"has an animation that points at missing or unfit data; {ANOTHER_EXPORTER}") from error
    own = frozenset(renumbered[bone] for bone in bones & renumbered.keys())
    return [
        replace(take, up="Y", up_from="file", metres_per_unit=1, bones=own) for take in without_empty_clips(takes, own)
    ]


def companions(path: Path) -> list[Path]:
    return GltfFile(path).companions() if path.suffix.lower() == ".gltf" else []


def _nodes(document: Document) -> list[Node]:
    parents = {child: number for number, node in enumerate(document.nodes) for child in node.children}
    nodes = []
    for number, node in enumerate(document.nodes):
        own = Node(node.name or f"node{number}", parents.get(number, -1), node.translation, node.rotation, node.scale)
        if node.matrix:  # column-major
            own = replace(own, translation=node.matrix[12:15], matrix=np.reshape(node.matrix, (4, 4)).T[:3, :3])
        nodes.append(own)
    return nodes


def _channels(document: Document, animation: Animation) -> list[Channel]:
    """The animation's channels that move a node, and have keys."""
    return [
        channel
        for channel in animation.channels
        if channel.target.path in _WIDTHS
        and channel.target.node >= 0
        and document.accessors[animation.samplers[channel.sampler].input].count
    ]


def _take(file: GltfFile, animation: Animation, nodes: dict[int, Node], fps: float | None) -> Take:
    renumbered = {old: new for new, old in enumerate(nodes)}
    channels = {}
    for channel in _channels(file.document, animation):
        sampler = animation.samplers[channel.sampler]
        keys, values = file.numbers(sampler.input)[:, 0], file.numbers(sampler.output)
        rows = len(keys) * (3 if sampler.interpolation == "CUBICSPLINE" else 1)
        if values.shape != (rows, _WIDTHS[channel.target.path]) or not (np.diff(keys, prepend=-1e9) >= 0).all():
            raise ValueError(channel)
        channels[renumbered[channel.target.node], channel.target.path] = sampler.interpolation, keys, values
    every = [keys for _, keys, _ in channels.values()]
    start, end = min(float(keys[0]) for keys in every), max(float(keys[-1]) for keys in every)
    clock, times = key_clock(start, end, _rate_of(max(every, key=len)), fps)
    curves = {target: partial(_sampled, *channel, times) for target, channel in channels.items()}
    return scene_take(list(nodes.values()), curves, clock)


def _rate_of(keys: Array) -> float:
    """The frame rate. glTF has only times, but a baked clip has a key on every frame, or on most."""
    steps = np.diff(keys.astype(float))
    step = median(steps) if len(steps) else 0
    if not 1 / _FASTEST_BAKE < step < 1 / _SLOWEST_BAKE or not steps.sum() < 1e9:
        return FPS
    return tidy_rate(round(float((steps / step).round().sum() / steps.sum()), 3))


def _sampled(interpolation: str, keys: Array, values: Array, times: Array, frames: Array) -> Array:
    """A channel's values at those frames, interpolated as in appendix C of the specification."""
    if interpolation == "LINEAR":
        return linear(keys, values, times[frames])
    before, after, share = between_keys(keys, times[frames])
    if interpolation == "STEP":
        return values[before].astype(float)
    arriving, points, leaving = (values[part::3] for part in range(3))
    span, ease = (keys[after] - keys[before])[:, None], share**2 * (3 - 2 * share)
    tangents = share * (1 - share) * ((1 - share) * leaving[before] - share * arriving[after])
    return (1 - ease) * points[before] + ease * points[after] + span * tangents
