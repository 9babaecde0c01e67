"""glTF and FBX."""

import os
import shutil
import subprocess

import numpy as np
import pytest
import writers
from takes import ROUTINE, account, perform, read_take, run, style
from writers import Armature

import kinescribe
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, LIMB_JOINTS
from kinescribe.performer import gestures


@pytest.fixture(scope="module")
def rig(routine):
    return Armature.of(routine)


@pytest.fixture(scope="module")
def waving():
    return Armature.of(perform(gestures.wave(style(5), "right", 3)))


def joints_of(path):
    take = read_take(path)
    numbers = [take.names.index(joint.title().replace("_", "")) for joint in LIMB_JOINTS]
    return take.locate(numbers, np.arange(len(take.times)))


@pytest.mark.parametrize(
    ("options", "worst"),
    [({}, 1e-4), ({"packed": True}, 3e-4), ({"interpolation": "STEP"}, 1e-4), ({"interpolation": "CUBICSPLINE"}, 1e-4)],
)
def test_gltf_poses_are_exact(routine, rig, tmp_path, options, worst):
    (tmp_path / "take.glb").write_bytes(writers.glb(*writers.gltf({"Take": [rig]}, **options)))
    turned = routine.positions[:, :12, [2, 1, 0]] * [1, 1, -1] * ADULT_LEG_METRES  # by the root's matrix
    np.testing.assert_allclose(joints_of(tmp_path / "take.glb"), turned, atol=worst)


def test_splines_between_sparse_keys_are_closer_than_lines_and_lines_than_steps(routine, rig, tmp_path):
    errors = []
    for interpolation in ("CUBICSPLINE", "LINEAR", "STEP"):
        (tmp_path / "take.glb").write_bytes(writers.glb(*writers.gltf({"Take": [rig]}, interpolation, every=4)))
        found = joints_of(tmp_path / "take.glb")[..., [2, 1, 0]] * [-1, 1, 1] / ADULT_LEG_METRES
        errors.append(abs(found - routine.positions[: len(found), :12]).mean())
    assert errors[0] < errors[1] / 2 < errors[2] / 4


def test_a_sparse_accessor_overrides_its_rows(rig, tmp_path):
    document, content = writers.gltf({"Take": [rig]})
    document["bufferViews"].append({"buffer": 0, "byteOffset": len(content), "byteLength": 16})
    view = {"bufferView": len(document["bufferViews"]) - 1}
    document["accessors"][-1]["sparse"] = {
        "count": 1,
        "indices": view | {"componentType": 5125},
        "values": view | {"byteOffset": 4},
    }
    content += np.uint32(7).tobytes() + np.float32([0, 900, 0]).tobytes()
    (tmp_path / "take.gltf").write_text(writers.gltf_text(document, content))
    assert np.flatnonzero(joints_of(tmp_path / "take.gltf")[:, 6, 1] > 8).tolist() == [7]


@pytest.mark.parametrize("uri", ["../take.bin", "/take.bin", "%2e%2e/take.bin", "file:take.bin", "C:\\take.bin"])
def test_a_gltf_reads_nothing_outside_its_folder(rig, tmp_path, uri):
    document, content = writers.gltf({"Take": [rig]})
    (tmp_path / "own").mkdir()
    (tmp_path / "take.bin").write_bytes(content)
    (tmp_path / "own" / "take.gltf").write_text(writers.gltf_text(document, content, uri))
    with pytest.raises(kinescribe.InputError, match="outside its own folder"):
        kinescribe.describe(tmp_path / "own" / "take.gltf")


def test_a_gltf_finds_its_buffer_or_says_that_it_is_missing(rig, tmp_path):
    document, content = writers.gltf({"Take": [rig]})
    (tmp_path / "take.gltf").write_text(writers.gltf_text(document, content, "my%20take.bin"))
    with pytest.raises(kinescribe.InputError, match=r"needs my take\.bin"):
        kinescribe.describe(tmp_path / "take.gltf")
    (tmp_path / "my take.bin").write_bytes(content)
    assert account(kinescribe.describe(tmp_path / "take.gltf")) == ROUTINE


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda document: document.update(animations=[]), "no animation"),
        (lambda document: document["nodes"][3]["children"].append(0), "own ancestors"),
        (lambda document: document["accessors"][1].update(count=10**7), "cut off"),
        (lambda document: document["animations"][0]["samplers"][0].update(input=999), "missing or unfit"),
        (lambda document: document.update(extensionsRequired=["EXT_meshopt_compression"]), "without compression"),
        (
            lambda document: document["nodes"].extend({"children": [len(document["nodes"]) + 1]} for _ in range(600)),
            "nested",
        ),
    ],
)
def test_a_bad_gltf_says_why(rig, tmp_path, spoil, cause):
    document, content = writers.gltf({"Take": [rig]})
    spoil(document)
    (tmp_path / "take.glb").write_bytes(writers.glb(document, content))
    with pytest.raises(kinescribe.InputError, match=cause):
        kinescribe.describe(tmp_path / "take.glb")


def test_fbx_poses_are_exact(routine, rig, tmp_path):
    (tmp_path / "take.fbx").write_text(writers.fbx({"Take 001": rig}))
    np.testing.assert_allclose(
        joints_of(tmp_path / "take.fbx"), routine.positions[:, :12] * 100 * ADULT_LEG_METRES, atol=0.02
    )


@pytest.mark.parametrize("content", [b"Kaydara FBX Binary  \0\x1a\0" + bytes(range(200)), b"plain words"])
def test_a_damaged_fbx_gets_one_line(tmp_path, content):
    (tmp_path / "take.fbx").write_bytes(content)
    with pytest.raises(kinescribe.InputError, match=r"damaged, or not FBX|no animation"):
        kinescribe.describe(tmp_path / "take.fbx")


@pytest.fixture(params=["glb", "fbx"])
def two_clips(request, rig, waving, tmp_path):
    """Their names say the opposite of what they show."""
    path, clips = tmp_path / f"hero.{request.param}", {"Rig|Wave": rig, "Rig|Routine": waving}
    scene = writers.gltf({name: [one] for name, one in clips.items()})
    path.write_bytes(writers.glb(*scene) if request.param == "glb" else writers.fbx(clips).encode())
    return path


def test_each_clip_is_described_and_named(two_clips):
    described = {one.source.clip: account(one) for one in kinescribe.describe_all(two_clips)}
    assert described == {"Rig|Wave": ROUTINE, "Rig|Routine": [("wave", "right")]}
    assert kinescribe.describe(two_clips, clip="routine").source.clip == "Rig|Routine"
    with pytest.raises(kinescribe.InputError, match=r"holds 2 clips \(Rig\|Wave, Rig\|Routine\)"):
        kinescribe.describe(two_clips)
    with pytest.raises(kinescribe.InputError, match=r"no clip 'Run'; choose one of Rig"):
        kinescribe.describe(two_clips, clip="Run")


def test_the_command_heads_each_clip_and_saves_one(two_clips, tmp_path):
    assert f"{two_clips} [Rig|Routine]\n" in run("describe", two_clips).stdout
    assert run("describe", two_clips, "-o", tmp_path / "out.vtt").exit_code == 1
    assert run("describe", two_clips, "--clip", "Wave", "-o", tmp_path / "out.json").exit_code == 0
    assert account(kinescribe.load(tmp_path / "out.json")) == ROUTINE


def test_only_the_characters_that_a_clip_moves_are_described(rig, waving, tmp_path):
    (tmp_path / "pair.glb").write_bytes(writers.glb(*writers.gltf({"Both": [rig, waving], "One": [waving]})))
    both, one = kinescribe.describe_all(tmp_path / "pair.glb")
    assert [person.label for person in both.people] == ["the first person", "the second person"]
    assert {(cue.mentions[0].person, cue.facts["side"]) for cue in both.cues if cue.action == "wave"} == {
        ("p1", "left"),
        ("p2", "right"),
    }
    assert all(cue.text[slice(*cue.mentions[0].span)].endswith(" person") for cue in both.cues)
    assert (len(one.people), account(one)) == (1, [("wave", "right")])


# Blender 3.4 predates NumPy 1.24 and Python 3.11, which Debian runs it with.
EXPORT = """
import builtins, bpy, numpy
numpy.bool, plain = bool, open
builtins.open = lambda file, mode="r", *more, **options: plain(file, mode.replace("U", ""), *more, **options)
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_anim.bvh(filepath="take.bvh", global_scale=0.01, update_scene_fps=True, update_scene_duration=True)
bpy.ops.export_scene.fbx(filepath="take.fbx")
bpy.ops.export_scene.gltf(filepath="take.glb")
"""


@pytest.mark.skipif(not shutil.which("blender"), reason="needs Blender")
def test_blenders_exports_say_what_their_bvh_says(bvh):
    blender = shutil.which("blender")
    command = [blender, "--background", "--factory-startup", "--python-expr", EXPORT]
    subprocess.run(
        command, cwd=bvh.parent, env={"PATH": os.defpath, "HOME": str(bvh.parent)}, check=True, capture_output=True
    )
    said = [
        [cue.text for cue in kinescribe.describe(bvh.with_suffix(suffix)).cues] for suffix in (".bvh", ".fbx", ".glb")
    ]
    assert said[0] == said[1] == said[2]
