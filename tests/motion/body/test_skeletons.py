"""What is settled once for all of a file's clips."""

import re
from dataclasses import replace

import numpy as np
import pytest
import writers
from scipy.spatial.transform import Rotation
from takes import ROUTINE, account, run
from writers import Armature

import kinescribe
from kinescribe.motion.body.skeletons import Skeletons
from kinescribe.motion.clips import Request, describe_file
from kinescribe.motion.readers import read_takes
from kinescribe.performer import Controls, pose


def posed(rig, path, **degrees):
    """Held still, with the joints whose names end so turned about X."""
    angles = {joint: sum(by for end, by in degrees.items() if rig.names[joint].endswith(end)) for joint in rig.turns}
    turns = {joint: Rotation.from_euler("x", [[angle]] * 40, degrees=True) for joint, angle in angles.items()}
    return replace(rig, turns=turns, path=np.tile(np.array(path, float), (40, 1)))


def long_backed(rig):
    offsets = [
        offset * [1, 1.8, 1] if re.search("Shoulder|Head$", name) else offset
        for name, offset in zip(rig.names, rig.offsets, strict=True)
    ]
    return replace(rig, offsets=offsets)


def as_glb(path, clips):
    path.write_bytes(writers.glb(*writers.gltf({name: [rig] for name, rig in clips.items()})))
    return path


@pytest.fixture(scope="module")
def cartoon():
    return long_backed(Armature.of(pose(Controls.still(1))))


@pytest.fixture
def hero(routine, cartoon, tmp_path):
    """Alone, the sleeper would seem to stand on a floor at zero."""
    return as_glb(
        tmp_path / "hero.glb",
        {
            "Routine": long_backed(Armature.of(routine)),
            "Sit": posed(cartoon, [0, 10, 0], Hip=-90, Shoulder=-90),
            "Sleep": posed(cartoon, [0, 0, 92], Hips=90),
            "Bear": posed(cartoon, [0, 90, 0], Hips=90, Hip=-90, Shoulder=-90),
        },
    )


def test_every_clip_has_the_files_rig_axis_and_units(hero):
    described = {one.source.clip: one for one in kinescribe.describe_all(hero)}
    assert list(described) == ["Routine", "Sit", "Sleep", "Bear"]
    assert {tuple(one.source.notes[:2]) for one in described.values()} == {tuple(described["Routine"].source.notes)}
    assert account(described["Routine"]) == ROUTINE
    assert [described[name].cues[0].action for name in ("Sit", "Sleep")] == ["sit", "lie"]


def test_one_clip_is_described_as_in_the_whole_file(hero):
    for one in kinescribe.describe_all(hero):
        assert kinescribe.describe(hero, clip=one.source.clip) == one
    assert "lies" in run("live", hero, "--clip", "Sleep", "--fast").stdout


def test_one_clip_poses_only_a_few_frames_of_the_others(routine, tmp_path):
    asked = []

    def counted(take):
        return replace(take, locate=lambda joints, frames: asked.append(len(frames)) or take.locate(joints, frames))

    (take,) = read_takes(as_glb(tmp_path / "take.glb", {"Take": Armature.of(routine)}))
    takes = [counted(replace(take, clip=str(number))) for number in range(500)]
    Skeletons(takes, {}).performers_in(takes[:1])
    assert len(take.times) < sum(asked) < len(take.times) + 200


def test_a_cartoon_that_only_sits_is_a_person(cartoon, tmp_path):
    sitting = posed(cartoon, [0, 10, 0], Hip=-90, Shoulder=-90)
    assert kinescribe.describe(as_glb(tmp_path / "sit.glb", {"Sit": sitting})).cues[0].action == "sit"


@pytest.mark.parametrize("clips", [["Stand"], ["Rear"], ["Stand", "Rear", "Dead"]], ids=" ".join)
def test_an_animal_is_refused_in_every_clip(cartoon, tmp_path, clips):
    offsets = [
        offset[[0, 2, 1]] if re.search("Shoulder|Head$", name) else offset
        for name, offset in zip(cartoon.names, cartoon.offsets, strict=True)
    ]
    dog = replace(cartoon, offsets=offsets)
    poses = {
        "Stand": posed(dog, [0, 90, 0]),
        "Rear": posed(dog, [0, 90, 0], Hips=-80, Hip=80),
        "Dead": posed(dog, [0, 10, 0], Hips=180),
    }
    path = as_glb(tmp_path / "dog.glb", {name: poses[name] for name in clips})
    for clip in clips:
        with pytest.raises(kinescribe.SkeletonError, match="four legs"):
            kinescribe.describe(path, clip=clip)
    assert kinescribe.describe_all(path, skeleton={"head": "Head"})  # as the error advises


def test_a_clip_that_cannot_be_described_is_named_with_its_cause(routine, tmp_path):
    rig = Armature.of(routine)
    path = as_glb(tmp_path / "hero.glb", {"Lost": replace(rig, path=rig.path * np.nan), "Routine": rig})
    clips = describe_file(path, Request.of())
    assert [account(clip.description) for clip in clips] == [ROUTINE]
    assert list(clips.left_out) == ["Lost"] and "missing values" in clips.left_out["Lost"].cause
    for counts in ("1 described, 0 unchanged", "0 described, 0 unchanged"):
        indexed = run("index", tmp_path, "--db", tmp_path / "takes.db")
        assert indexed.exit_code == 1 and f"{counts}, 0 forgotten, 1 failed" in indexed.stdout
        assert "hero.glb: is indexed, but not its clip 'Lost', which has missing values" in indexed.stderr
    assert [match.clip for match in kinescribe.find("waves", tmp_path / "takes.db")] == ["Routine"]
