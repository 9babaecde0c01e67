"""KIT-ML and HumanML3D, on generated folders in their published layouts."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from data_sets import guo_arrays, guo_folder, kit_folder, mmm_file, mmm_motion, mmm_subject, play
from scipy.spatial.transform import Rotation
from takes import account, describe_positions, read_take

from kinescribe import InputError
from kinescribe.motion.body.canonical import canonical_body
from kinescribe.motion.kinematics.geometry import across, trunk, unit
from kinescribe.motion.kinematics.joints import HIPS
from kinescribe.training.motion.datasets import kind_of, read_examples

GUO = [("humanml3d", "humanml3d"), ("kit", "kit-ml-augmented")]


@pytest.fixture(scope="module")
def kit_original(tmp_path_factory):
    return kit_folder(tmp_path_factory.mktemp("kit"), 20, performers=10)


@pytest.fixture
def kit(kit_original, tmp_path):
    return shutil.copytree(kit_original, tmp_path / "2017-06-22")


def by_name(folder, **options):
    examples, notes = read_examples(folder, **options)
    return {one.name: one for one in examples}, notes


def seen(example):
    return account(describe_positions(example.body.positions))


def from_hips(body):
    return body.positions - body.positions[0, HIPS].mean(axis=0) * [1, 0, 1]


def test_kit_gives_each_motion_with_its_sentences(kit):
    (kit / "00002_annotations.json").write_text(json.dumps(["A wave. ", "Somebody\nwaves", " "]))
    assert kind_of(kit) == kind_of(kit.parent) == "kit-ml"
    examples, _ = by_name(kit.parent)
    assert examples["00002"].sentences == ["A wave.", "Somebody waves"]
    assert [seen(examples[name]) for name in ("00002", "00003")] == [[("wave", "left")], [("kick", "right")]]
    as_described = canonical_body(read_take(kit / "00001_mmm.xml"))
    # The two differ by half a turn about the vertical.
    np.testing.assert_allclose(
        from_hips(examples["00001"].body), from_hips(as_described)[:, :13] * [-1, 1, -1], atol=1e-4
    )


def test_kit_is_split_by_performer_with_a_seed(kit):
    def splits(**options):
        return {name: one.split for name, one in by_name(kit, **options)[0].items()}

    drawn = splits()
    assert Counter(drawn.values()) == {"train": 16, "validation": 2, "test": 2}
    assert list(drawn.values())[:10] == list(drawn.values())[10:]
    assert splits(splits=["test"]) == {name: split for name, split in drawn.items() if split == "test"}
    assert splits(splits=["test"], seed=1) != splits(splits=["test"])
    for number in range(1, 21):  # CMU's subjects are named in the meta file alone
        source = {"database": {"identifier": "cmu", "motion_id": (number + 1) // 2}}
        (kit / f"{number:05}_meta.json").write_text(json.dumps({"source": source}))
    first, second = map(int, splits(splits=["test"]))
    assert (first % 2, second) == (1, first + 1)


def test_kit_skips_what_cannot_be_learned_from(kit):
    def standing(times, angles):
        return mmm_file(mmm_motion("a", times, [[0, 0, 900]] * len(times), np.zeros((len(times), 3)), angles))

    (kit / "00001_annotations.json").write_text("[]")
    (kit / "00002_annotations.json").write_text('["Tickets at <a href=http://example.com>this place</a>"]')
    (kit / "00003_annotations.json").write_text("[")
    (kit / "00004_mmm.xml").unlink()
    (kit / "00005_mmm.xml").write_text((kit / "00005_mmm.xml").read_text()[:9000])
    (kit / "00006_mmm.xml").write_text(standing(np.arange(300) / 10, {}))
    (kit / "00007_mmm.xml").write_text(standing(np.arange(299) / 10, {}))
    (kit / "00008_mmm.xml").write_text(standing(np.arange(3) / 100, {"LKx": [0, np.nan, 0]}))
    (kit / "00009_meta.json").unlink()
    examples, notes = by_name(kit)
    assert list(examples) == [f"{number:05}" for number in (7, *range(9, 21))]
    assert notes[2:] == [
        "skipped motions with no sentence: 2 (00001, 00002)",
        "skipped files that are missing or damaged: 3 (00003_annotations.json, 00004_mmm.xml, 00005_mmm.xml)",
        "skipped motions of 30 s or more: 1 (00006)",
        "skipped motions with missing values (NaN): 1 (00008)",
    ]


@pytest.mark.parametrize(("layout", "kind"), GUO)
@pytest.mark.parametrize("arrays", ["new_joints", "new_joint_vecs"])
def test_guos_sets_keep_their_splits_sides_and_times(tmp_path, layout, kind, arrays):
    folder = guo_folder(tmp_path / "HumanML3D", layout, 5, length=2, timed=True, arrays=[arrays])
    assert kind_of(folder) == kind_of(tmp_path) == kind
    examples, notes = by_name(tmp_path)
    assert notes == ["examples: 18 train, 6 validation, 6 test; sentences: 30", "split as published"]
    assert seen(examples["000001"]) == [("wave", "left"), ("kick", "right")]
    assert seen(examples["M000001"]) == [("wave", "right"), ("kick", "left")]
    assert examples["M000000@4.5-7.43"].sentences == ["a person waves with the right hand"]
    assert seen(examples["M000000@4.5-7.43"]) == [("wave", "right")]
    assert len(examples["000000"].body.positions) == pytest.approx(253, abs=2)
    as_described = canonical_body(read_take(folder / arrays / "000000.npy"))
    np.testing.assert_allclose(examples["000000"].body.positions, as_described.positions, atol=1e-4)
    assert {name[:7].strip("M@") for name in by_name(folder, splits=["test"])[0]} == {"000004"}


def test_guos_faults_are_skipped_and_counted(tmp_path):
    guo_folder(tmp_path, count=7, arrays=["new_joints"])
    joints = np.load(tmp_path / "new_joints/000000.npy")
    (tmp_path / "texts/000000.txt").write_bytes(
        b"a#a/X#nan#nan\r\n\r\nstep #2#step/X #2/X#0.0#0.0\r\nb#b/X#1.0#99.0\r\nc#c/X#1.0#99\r\n"
        b"late#late/X#50.0#60.0\r\nbackward#b/X#3.0#2.0\r\nodd#odd/X#one#two\r\nbare"
    )
    (tmp_path / "new_joints/000001.npy").unlink()
    np.save(tmp_path / "new_joints/000002.npy", np.concatenate([joints, joints[:1] * np.nan]))
    np.save(tmp_path / "new_joints/000003.npy", joints[0])
    np.save(tmp_path / "new_joints/000004.npy", np.array([{}]), allow_pickle=True)
    (tmp_path / "texts/000005.txt").unlink()
    (tmp_path / "val.txt").write_text("000003\r\nM000003\r\nM000006\r\n")
    examples, notes = by_name(tmp_path)
    assert [(name, one.sentences) for name, one in examples.items()][:2] == [
        ("000000", ["a", "step #2", "bare"]),
        ("000000@1-99", ["b", "c"]),
    ]
    assert examples["000006"].split == "validation"
    assert notes[2:] == [
        "held out takes that are listed, or whose mirrored copy is, in two splits: 2",
        "skipped sentences whose times aren't numbers: 1 (000000)",
        "skipped sentences timed outside their take: 2 (000000, 000000)",
        "skipped listed takes with no motion: 1 (000001)",
        "skipped takes with missing values (NaN): 1 (000002)",
        "skipped takes of one frame, or of another shape: 1 (000003)",
        "skipped takes whose files are damaged: 1 (000004)",
        "skipped listed takes with no sentence: 1 (000005)",
    ]


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize("layout", ["humanml3d", "kit", "mmm"])
@pytest.mark.parametrize("degrees", [(-90, 0, 0), (0, 0, 90), (0, 0, 180)], ids=["back", "side", "hands"])
def test_somebody_who_is_never_upright_stays_so(tmp_path, layout, degrees):
    posed, tilt = play(["wave"]).posed, Rotation.from_euler("xyz", degrees, degrees=True)
    positions = posed.positions @ tilt.as_matrix().T + [0, 2, 0]
    posed = replace(posed, positions=positions, pelvis=tilt * posed.pelvis, chest=tilt * posed.chest)
    if layout == "mmm":
        (kit_folder(tmp_path, 1) / "00001_mmm.xml").write_text(mmm_file(mmm_subject(posed)))
    else:
        np.save(guo_folder(tmp_path, layout, 1) / "new_joints/000000.npy", guo_arrays(posed, layout)[0])
    body = read_examples(tmp_path)[0][0].body.positions
    np.testing.assert_allclose(unit(trunk(body))[0], tilt.apply([0, 1, 0]), atol=0.02)
    np.testing.assert_allclose(unit(across(body, HIPS))[0], tilt.apply([1, 0, 0]), atol=0.02)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "texts").rename(folder / "texts.zip"), "has no folder texts; unpack"),
        (lambda folder: [path.unlink() for path in folder.glob("*.txt")], "lists no takes in train.txt"),
        (lambda folder: [path.unlink() for path in folder.glob("*/*.npy")], "has no array of HumanML3D's"),
        (lambda folder: [path.unlink() for path in folder.glob("*/*.txt")], "has no usable take .*no sentence: 2"),
        (lambda folder: kit_folder(folder.with_name("b"), 1), r"holds several data sets \(a, b\)"),
        (shutil.rmtree, "is not a data set that kinescribe knows; .*KIT-ML.*HumanML3D"),
    ],
)
def test_a_folder_that_cannot_be_read_gets_one_line(tmp_path, spoil, cause):
    spoil(guo_folder(tmp_path / "a", count=1))
    with pytest.raises(InputError, match=cause):
        read_examples(tmp_path)


def test_the_public_sets_and_other_things_are_told_apart(tmp_path):
    (tmp_path / "cmu").mkdir()
    (tmp_path / "cmu/labels.csv").write_text("archive,file,subject,label\n")
    (tmp_path / "take.bvh").write_text("HIERARCHY")
    assert kind_of(tmp_path) == "public"
    for name, cause in (("cmu", "is not a data set"), ("take.bvh", "is not a data set"), ("no", "can't be read")):
        with pytest.raises(InputError, match=f"{name}: {cause}"):
            kind_of(tmp_path / name)
