"""Which of a scene's animations are clips, which seconds they play, and VRM's bone map."""

from dataclasses import replace

import numpy as np
import pytest
import writers
from scipy.spatial.transform import Rotation
from takes import ROUTINE, account
from writers import Armature

import kinescribe
from kinescribe.motion.readers import read_takes

TICKS = 46186158000


@pytest.fixture(scope="module")
def rig(routine):
    return Armature.of(routine)


def part(rig, frames):
    return replace(rig, turns={joint: turn[frames] for joint, turn in rig.turns.items()}, path=rig.path[frames])


def at_rest(rig):
    return replace(rig, turns=dict.fromkeys(rig.turns, Rotation.identity(2)), path=np.tile(rig.offsets[0], (2, 1)))


def fbx_takes(path, clips, ranges):
    text = writers.fbx(clips)
    for name, seconds in ranges.items():
        lines = [
            f'P: "Local{end}", "KTime", "Time", "",{round(at * TICKS)}'
            for end, at in zip(("Start", "Stop"), seconds, strict=True)
        ]
        opening = f'"AnimationStack::{name}", "" {{\n'
        text = text.replace(opening, opening + "\n".join(["Properties70: {", *lines, "}\n"]))
    path.write_text(text)
    return read_takes(path)


@pytest.mark.parametrize("declared", [(1 / 30, 0.8), (0, 100 / 30), (50, 60)])
def test_a_range_that_nobody_set_does_not_cut_the_motion(rig, tmp_path, declared):
    fbx_takes(tmp_path / "take.fbx", {"Take 001": rig}, {"Take 001": declared})
    description = kinescribe.describe(tmp_path / "take.fbx")
    assert account(description) == ROUTINE
    assert any("declares only" in note for note in description.source.notes)


@pytest.mark.parametrize("ranges", [{"a": (0, 1), "b": (1, 4), "c": (4, 6)}, {"a": (3, 5)}, {"a": (0, 6.7)}])
def test_ranges_cut_from_a_timeline_stay_as_declared(rig, tmp_path, ranges):
    takes = fbx_takes(tmp_path / "take.fbx", dict.fromkeys(ranges, part(rig, slice(210))), ranges)
    assert {take.clip: tuple(take.frame_numbers[[0, -1]] / 30) for take in takes} == ranges


def test_stacks_with_their_own_keys_and_one_stale_range_are_whole(rig, tmp_path):
    clips = {"a": part(rig, slice(30, 120)), "b": part(rig, slice(30, 180))}
    takes = fbx_takes(tmp_path / "take.fbx", clips, dict.fromkeys(clips, (0, 0.8)))
    assert [len(take.times) for take in takes] == [90, 150]


@pytest.mark.parametrize("suffix", ["fbx", "glb"])
def test_dummies_are_not_clips_but_held_poses_are(rig, tmp_path, suffix):
    held, moving, rest = part(rig, [60, 60]), part(rig, slice(40, 80)), at_rest(rig)
    clips = {"Take 001": rest, "Rig|Take 001|Base": held, "Scene": rest, "Aim": held, "T-Pose": rest, "Wave": moving}
    path = tmp_path / f"take.{suffix}"
    for kept, expected in ((clips, ["Aim", "T-Pose", "Wave"]), (["Take 001", "Aim"], ["Take 001", "Aim"])):
        scene = {name: clips[name] for name in kept}
        in_gltf = writers.gltf({name: [one] for name, one in scene.items()})
        path.write_bytes(writers.glb(*in_gltf) if suffix == "glb" else writers.fbx(scene).encode())
        assert [take.clip for take in read_takes(path)] == expected


def test_animations_of_no_keys_or_of_a_camera_are_not_clips(rig, tmp_path):
    document, content = writers.gltf({"Real": [rig]})
    document["skins"] = [{"joints": list(range(1, len(document["nodes"])))}]
    document["nodes"].append({"name": "Camera"})
    document["accessors"].append({"count": 0, "type": "SCALAR"})
    path, empty = document["animations"][0]["samplers"][-1], len(document["accessors"]) - 1
    for node, sampler in ((len(document["nodes"]) - 1, path), (1, {"input": empty, "output": empty})):
        channel = {"sampler": 0, "target": {"node": node, "path": "translation"}}
        document["animations"].append({"channels": [channel], "samplers": [sampler]})
    document["animations"].append({"name": "Nothing"})
    (tmp_path / "take.glb").write_bytes(writers.glb(document, content))
    assert [take.clip for take in read_takes(tmp_path / "take.glb")] == ["Real"]


@pytest.mark.parametrize("extension", ["VRMC_vrm_animation", "VRMC_vrm", "VRM"])
def test_vrms_map_says_which_node_is_which_bone(rig, tmp_path, extension):
    document, content = writers.gltf({"": [rig]})
    parts = {"UpperArm": "Shoulder", "LowerArm": "Elbow", "Hand": "Wrist"}
    parts |= {"UpperLeg": "Hip", "LowerLeg": "Knee", "Foot": "Ankle"}
    nodes = {
        side + bone: 1 + rig.names.index(side.title() + joint)
        for bone, joint in parts.items()
        for side in ("left", "right")
    }
    bones = {bone: {"node": node} for bone, node in nodes.items()}
    listed = [{"bone": bone, "node": node} for bone, node in (nodes | {"jaw": -1}).items()]
    document["extensions"] = {extension: {"humanoid": {"humanBones": listed if extension == "VRM" else bones}}}
    for node in document["nodes"]:  # the names say the opposite
        node["name"] = node["name"].replace("Left", "?").replace("Right", "Left").replace("?", "Right")
    (tmp_path / "take.vrma").write_bytes(writers.glb(document, content))
    assert account(kinescribe.describe(tmp_path / "take.vrma")) == ROUTINE
