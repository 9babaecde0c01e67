"""A program that bakes an FBX file's animation with ufbx, and writes the keys to standard output.

It runs apart because ufbx's Python binding (0.0.5) frees objects that it still uses, and can crash its process.
"""

import os
import sys
from array import array
from typing import Any

import msgspec

KINDS = ("translation", "rotation", "scale")


class BakedNode(msgspec.Struct):
    name: str
    parent: int
    transform: list[list[float]]
    """One list for each of KINDS."""
    is_bone: bool
    is_mesh: bool


class BakedClip(msgspec.Struct):
    name: str
    start: float
    end: float
    keys: list[tuple[int, str, bytes]]
    """A node, a kind, and doubles: rows of a time and a value, close enough to be joined by straight lines."""


class Baked(msgspec.Struct):
    nodes: list[BakedNode]
    clips: list[BakedClip]
    fps: float
    up: int
    metres_per_unit: float


def _node(node: Any) -> BakedNode:
    import ufbx

    parent = node.parent.typed_id if node.parent else -1
    carries = ufbx.ElementType(node.attrib_type).name
    return BakedNode(node.name, parent, [*map(list, node.local_transform)], carries == "BONE", carries == "MESH")


def _clip(stack: Any, baked: Any) -> BakedClip:
    keys = [
        (node.typed_id, kind, array("d", [number for key in rows for number in (key.time, *key.value)]).tobytes())
        for node in baked.nodes
        for kind in KINDS
        if len(rows := getattr(node, f"{kind}_keys"))
    ]
    return BakedClip(stack.name, stack.time_begin, stack.time_end, keys)


def main(path: str) -> None:
    import ufbx

    with open(path, "rb") as file:
        content = file.read()
    try:
        scene = ufbx.load_memory(
            content,
            ignore_geometry=True,
            ignore_embedded=True,
            file_format=ufbx.FileFormat.FBX,
            inherit_mode_handling=ufbx.InheritModeHandling.COMPENSATE,
        )
    except ufbx.UfbxError as error:
        sys.exit(str(error))
    held = list(scene.nodes)  # a node that is asked for again after being let go is the crash
    settings = scene.settings
    bakes = [(stack, ufbx.bake_anim(scene, stack.anim)) for stack in scene.anim_stacks]
    nodes, clips = [*map(_node, held)], [_clip(*bake) for bake in bakes]
    baked = Baked(nodes, clips, settings.frames_per_second, int(settings.axes.up), settings.unit_meters)
    sys.stdout.buffer.write(msgspec.msgpack.encode(baked))
    sys.stdout.flush()
    os._exit(0)  # without freeing anything


if __name__ == "__main__":
    main(sys.argv[1])
