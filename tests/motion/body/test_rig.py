import re
from dataclasses import replace

import numpy as np
import pytest
from takes import account, edit_rows, perform, read_take, style
from typer.testing import CliRunner

import kinescribe
from kinescribe import SkeletonError
from kinescribe.cli import app
from kinescribe.motion.body.rig import match_rig
from kinescribe.motion.body.rig.names import roles_by_name
from kinescribe.motion.kinematics.joints import LIMB_JOINTS
from kinescribe.performer import gaits, gestures, to_bvh

TRUE_NAMES = {joint: joint.title().replace("_", "") for joint in LIMB_JOINTS}


def matched_names(take, true_names=None):
    roles = match_rig(take, {}).roles
    return {joint: (true_names or take.names)[roles[joint]] for joint in LIMB_JOINTS}


def anonymous(take):
    return replace(take, names=[f"joint{number}" for number in range(len(take.names))])


def with_joints(take, added):
    """Extra joints, as (name, parent, child or None, positions from the existing ones)."""
    poses = take.locate(range(len(take.names)), np.arange(len(take.times)))
    tracks = {name: poses[:, number] for number, name in enumerate(take.names)}
    parents = {
        name: take.names[parent] if parent >= 0 else None for name, parent in zip(take.names, take.parents, strict=True)
    }
    for name, parent, child, place in added:
        tracks[name], parents[name] = place(tracks), parent
        if child:
            parents[child] = name
    names = [name for name, parent in parents.items() if parent is None]
    for name in names:
        names += [child for child, parent in parents.items() if parent == name]
    stacked = np.stack([tracks[name] for name in names], axis=1)
    numbers = [names.index(parents[name]) if parents[name] else -1 for name in names]
    return replace(
        take,
        names=names,
        parents=numbers,
        rest=None,
        locate=lambda joints, frames: stacked[np.ix_(frames, joints)],
    )


def halfway(first, second):
    return f"{first}Twist", first, second, lambda tracks: (tracks[first] + tracks[second]) / 2


def test_shape_alone_finds_joints_and_sides(bvh):
    take = read_take(bvh)
    assert matched_names(anonymous(take), take.names) == TRUE_NAMES


SPANS = [("Shoulder", "Elbow"), ("Elbow", "Wrist"), ("Hip", "Knee"), ("Knee", "Ankle")]
SIDES = ("Left", "Right")


@pytest.mark.parametrize(
    "added",
    [
        [halfway(side + first, side + second) for side in SIDES for first, second in SPANS],
        [halfway(f"{side}Elbow", f"{side}Wrist") for side in SIDES],
        [
            (
                f"{side}Collar",
                "Chest",
                f"{side}Shoulder",
                lambda t: (t["LeftShoulder"] + t["RightShoulder"]) / 2,
            )
            for side in SIDES
        ],
        [("Floor", None, "Hips", lambda tracks: 0 * tracks["Hips"])],
        [
            (
                "Sword",
                "RightWrist end",
                None,
                lambda t: t["RightWrist"] + 3.5 * (t["RightWrist"] - t["RightElbow"]),
            )
        ],
        [
            ("Floor", None, "Hips", lambda tracks: 0 * tracks["Hips"]),
            *((f"{side}Target", "Floor", None, lambda t, side=side: t[f"{side}Ankle"]) for side in SIDES),
        ],
        [
            (
                f"Tail{n}",
                f"Tail{n - 1}" if n else "Hips",
                None,
                lambda t, n=n: t["Hips"] - [0, 0, 22 * (n + 1)],
            )
            for n in range(4)
        ],
    ],
    ids=["twists", "forearm twists", "collars", "floor root", "sword", "IK targets", "tail"],
)
def test_extra_joints_do_not_mislead(bvh, added):
    take = with_joints(read_take(bvh), added)
    assert matched_names(take) == TRUE_NAMES
    assert matched_names(anonymous(take), take.names) == TRUE_NAMES


def stretched(take, factors):
    """Longer or shorter bones, by the name of the joint at their tip without its side."""
    poses = take.locate(range(len(take.names)), np.arange(len(take.times)))
    changed = poses.copy()
    for number, (name, parent) in enumerate(zip(take.names, take.parents, strict=True)):
        if parent >= 0:
            factor = factors.get(re.sub("Left|Right", "", name), 1)
            changed[:, number] = changed[:, parent] + factor * (poses[:, number] - poses[:, parent])
    return replace(take, locate=lambda joints, frames: changed[np.ix_(frames, joints)])


@pytest.mark.parametrize(
    "factors",
    [
        {"Wrist end": 4, "Ankle end": 2.5},
        {"Shoulder": 1.6, "Elbow": 0.6, "Wrist": 0.6, "Wrist end": 2},
        {"Knee": 0.45, "Ankle": 0.45, "Hip": 1.5, "Elbow": 1.3, "Wrist": 1.4},
    ],
    ids=["huge hands and feet", "broad and short-armed", "ape"],
)
def test_a_cartoons_proportions_do_not_mislead(bvh, factors):
    take = stretched(read_take(bvh), factors)
    assert matched_names(take) == TRUE_NAMES
    assert matched_names(anonymous(take), take.names) == TRUE_NAMES


def test_fingers_are_never_taken_for_a_forearm(bvh):
    def knuckle(side, finger, n):
        wrist, name = f"{side}Wrist", f"{side}Finger{finger}"

        def place(tracks):
            return tracks[wrist] + (0.8 + 0.2 * n) * (tracks[wrist] - tracks[f"{side}Elbow"]) + finger

        return f"{name}{n}", f"{name}{n - 1}" if n else wrist, None, place

    take = with_joints(read_take(bvh), [knuckle(side, f, n) for side in SIDES for f in range(3) for n in range(3)])
    take = stretched(take, {"Shoulder": 1.4, "Elbow": 0.7})
    assert matched_names(anonymous(take), take.names) == TRUE_NAMES


@pytest.mark.parametrize(
    "names",
    [
        "rig:LeftArm rig:LeftForeArm rig:LeftHand rig:LeftUpLeg rig:LeftLeg rig:LeftFoot",
        "upper_arm.L forearm.L hand.L thigh.L shin.L foot.L",
        "J_Bip_L_UpperArm J_Bip_L_LowerArm J_Bip_L_Hand J_Bip_L_UpperLeg J_Bip_L_LowerLeg J_Bip_L_Foot",
        "Bip01_L_UpperArm Bip01_L_Forearm Bip01_L_Hand Bip01_L_Thigh Bip01_L_Calf Bip01_L_Foot",
        "lShldr lForeArm lHand lThigh lShin lFoot",
        "lhumerus lradius lwrist lfemur ltibia lfoot",
    ],
)
def test_names_alone_find_joints(names):
    roles = roles_by_name(names.split())
    assert [roles[f"left_{joint}"] for joint in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")] == list(
        range(6)
    )


def without_left_forearm(bvh):
    """The wrist sits on the elbow, so shape finds no arm; and no name helps."""
    text = bvh.read_text().replace("OFFSET 0.000 -24.650 0.000", "OFFSET 0 -0.1 0", 1)
    bvh.write_text(text.replace("LeftWrist", "paw").replace("RightWrist", "claw"))


def test_the_joint_map_is_given_on_request_or_where_names_dont_bear_it_out(bvh):
    def maps(*options):
        done = CliRunner().invoke(app, ["describe", str(bvh), *options])
        return re.findall(r"joints by [^;]*left_elbow=(\w+)", done.stderr)

    assert (maps(), maps("--show-joints")) == ([], ["LeftElbow"])
    bvh.write_text(bvh.read_text().replace("LeftElbow", "bone7"))
    assert maps() == maps("--show-joints") == ["bone7"]


def test_unmapped_joints_are_listed_and_a_mapping_mends_them(bvh, tmp_path):
    without_left_forearm(bvh)
    with pytest.raises(SkeletonError, match=r"body: left_wrist, right_wrist; .*--skeleton .*joints are 'Hips', "):
        kinescribe.describe(bvh)
    mapping = tmp_path / "rig.json"
    mapping.write_text('\ufeff{"Left Wrist": "PAW", "right_wrist": "claw"}')
    assert "left_wrist=paw, right_wrist=claw" in " ".join(kinescribe.describe(bvh, skeleton=mapping).source.notes)


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ({"left_wrist": "LeftWirst"}, "nearest name is 'LeftWrist'"),
        ({"tail": "Hips"}, "no use for 'tail'"),
        ({"left_wrist": "LeftElbow"}, "one joint standing for two"),
    ],
)
def test_a_wrong_mapping_says_what_is_wrong(bvh, mapping, cause):
    with pytest.raises(SkeletonError, match=cause):
        kinescribe.describe(bvh, skeleton=mapping)


def test_joints_named_left_are_left_in_left_handed_axes(tmp_path):
    path = tmp_path / "take.bvh"
    path.write_text(to_bvh(perform(gestures.wave(style(1), "left", 3), gaits.turn(style(0), 90), gaits.walk(style(2)))))
    true = [(cue.text, cue.facts) for cue in kinescribe.describe(path).cues]
    path.write_text(re.sub(r"OFFSET (\S+)", lambda found: f"OFFSET {-float(found[1])}", path.read_text()))
    edit_rows(path, lambda rows: rows * np.append([-1, 1, 1], np.resize([-1, 1, -1], rows.shape[1] - 3)))
    description = kinescribe.describe(path)
    assert [(cue.text, cue.facts) for cue in description.cues] == true
    assert {"left", "forward"} <= {value for _, facts in true for value in facts.values()}
    assert "left-handed axes, going by the sides in the names" in description.source.notes
    assert account(kinescribe.describe(path, skeleton={"left_wrist": "RightWrist"}))[0] == ("wave", "right")


def renamed(take, names):
    return replace(take, names=[names.get(name, name) for name in take.names])


def test_a_collarbone_in_line_with_the_arm_is_not_the_shoulder(bvh):
    def collar(side):
        return lambda t: t[f"{side}Shoulder"] + 0.5 * (t[f"{side}Shoulder"] - t[f"{side}Elbow"])

    take = stretched(read_take(bvh), {"Elbow": 0.7, "Shoulder": 1.3})
    take = with_joints(take, [(f"{side}Collar", "Chest", f"{side}Shoulder", collar(side)) for side in SIDES])
    mixamo = {side + old: side + new for side in SIDES for old, new in (("Collar", "Shoulder"), ("Shoulder", "Arm"))}
    assert matched_names(anonymous(take), take.names)["left_shoulder"] == "LeftCollar"  # shape alone is misled
    assert matched_names(renamed(take, mixamo), take.names) == TRUE_NAMES


def test_a_foot_that_hangs_from_a_control_named_like_the_shin_is_found(bvh):
    controls = [(f"{side}Knee.001", None, f"{side}Ankle", lambda t, side=side: t[f"{side}Ankle"]) for side in SIDES]
    assert matched_names(with_joints(read_take(bvh), controls)) == TRUE_NAMES


def test_a_long_cape_is_not_the_head(bvh):
    cape = [(f"Cape{n}", f"Cape{n - 1}" if n else "Chest", None, lambda t, n=n: t["Chest"] - 30 * n) for n in range(4)]
    take = with_joints(read_take(bvh), cape)
    assert take.names[match_rig(take, {}).roles["head"]] == "Head"
