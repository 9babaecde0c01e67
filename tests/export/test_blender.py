"""Markers and cut clips in real Blender: the program on PATH, or the Python with `bpy` that BLENDER_PYTHON names."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
import writers
from takes import perform, read_take, run, style

import kinescribe
from kinescribe.performer import gestures, moves

PYTHON, PROGRAM = os.environ.get("BLENDER_PYTHON"), shutil.which("blender")
pytestmark = pytest.mark.skipif(not (PYTHON or PROGRAM), reason="needs Blender")

# Blender 3.4 predates NumPy 1.24, which Debian runs it with.
START = """
import bpy, json, numpy, runpy
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
def markers():
    homes = [("scene", scene.timeline_markers), *((one.name[:4], one.pose_markers) for one in bpy.data.actions)]
    return sorted((name, marker.frame, marker.name) for name, own in homes for marker in own)
"""


def in_blender(folder, script):
    """What the script leaves in `result`."""
    command = [PYTHON, "-c"] if PYTHON else [PROGRAM, "--background", "--factory-startup", "--python-expr"]
    code = f"{START}{script}\nwith open('result.json', 'w') as file: json.dump(result, file)"
    subprocess.run([*command, code], cwd=folder, env={"PATH": os.defpath, "HOME": str(folder)}, check=True)
    return json.loads((folder / "result.json").read_text())


@pytest.fixture
def glb(tmp_path):
    clips = {"Wave": gestures.wave(style(5), "right", 3), "Kick": moves.kick(style(3), "left")}
    rigs = {name: [writers.Armature.of(perform(move))] for name, move in clips.items()}
    (tmp_path / "s.glb").write_bytes(writers.glb(*writers.gltf(rigs)))
    return tmp_path / "s.glb"


def wanted(description):
    return [[description.source.clip, round(cue.start * 24), cue.text] for cue in description.cues]


def test_a_script_replaces_only_its_own_markers(glb, tmp_path):
    placed, stretches = {}, {"start": {"end": 1}, "rest": {"start": 1}}
    for name in ("wave", "kick", "start", "rest", "corrected"):
        description = kinescribe.describe(glb, clip="Kick" if name == "kick" else "Wave", **stretches.get(name, {}))
        if name == "corrected":
            description.cues[0].text, description.cues[0].edited = "A person waits.", True
        kinescribe.save(description, tmp_path / f"{name}.py")
        placed[name] = wanted(description)
    old, digest = [one[1:] for one in placed["wave"]], description.source.sha256[:16]
    script = f"""
bpy.ops.import_scene.gltf(filepath="s.glb")
for frame, name in {old}:  # as a script from 0.5.0 left them
    scene.timeline_markers.new(name, frame=frame)
scene["kinescribe {digest}"], result = json.dumps({old}), []
for script in ("wave", "kick", "wave", "start", "rest", "start", "corrected"):
    runpy.run_path(script + ".py")
    result.append(markers())
"""
    left = ["wave", "wave kick", "wave kick", "wave kick start", *["wave kick start rest"] * 2]
    assert in_blender(tmp_path, script) == [
        sorted(marker for name in names.split() for marker in placed[name])
        for names in (*left, "corrected kick start rest")
    ]


def test_one_script_marks_each_clip_that_was_imported(glb, tmp_path):
    assert run("describe", glb, "-o", tmp_path / "all.py").exit_code == 0
    script = """
bpy.ops.import_scene.gltf(filepath="s.glb")
runpy.run_path("all.py")
result = [markers()]
bpy.data.actions.remove(next(one for one in bpy.data.actions if one.name.startswith("Kick")))
runpy.run_path("all.py")
result.append(markers())
"""
    kick, wave = (wanted(kinescribe.describe(glb, clip=name)) for name in ("Kick", "Wave"))
    assert in_blender(tmp_path, script) == [kick + wave, wave]


def test_a_cut_moves_in_blender_as_its_source_does(routine, tmp_path):
    (source := tmp_path / "takes" / "take.fbx").parent.mkdir()
    source.write_text(writers.fbx({"Take": writers.Armature.of(routine)}))
    kinescribe.index(source.parent, tmp_path / "index.db")
    (match,) = kinescribe.find("kicks with the right leg", tmp_path / "index.db", cut=tmp_path / "cuts")
    (cut,), take = (tmp_path / "cuts").iterdir(), read_take(source)
    bones = writers.Armature.of(routine).names
    script = f"""
scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath="cuts/{cut.name}")
(rig,), result = (one for one in bpy.data.objects if one.type == "ARMATURE"), []
for frame in range(round(bpy.data.actions[0].frame_range[1]) + 1):
    scene.frame_set(frame)
    result.append([list(rig.matrix_world @ rig.pose.bones[name].head) for name in {bones}])
"""
    rows = np.arange(match.frames[0], match.frames[1] + 1)
    x, y, z = take.locate(list(map(take.names.index, bones)), rows).T * take.metres_per_unit
    assert np.array(in_blender(tmp_path, script)) == pytest.approx(np.array([x, -z, y]).T, abs=1e-3)
