"""Half a body, a body in a picture, several bodies, and things that are no body."""

import re
from dataclasses import replace

import numpy as np
import pytest
import writers
from scipy.spatial.transform import Rotation
from takes import ROUTINE, account, actions, perform, style
from writers import Armature, in_layout

import kinescribe
from kinescribe.motion.kinematics.geometry import heading, smoothed, turned
from kinescribe.performer import gestures, pose
from kinescribe.performer.keyed import exercises
from kinescribe.performer.keyed.keys import performed
from kinescribe.training.motion.pictures.camera import facing_camera

ABOUT_LEGS = re.compile(r"stand|sit|walk|run|kick|leg|jump|crouch|travel")


def described(tmp_path, text, suffix=".bvh", **options):
    (tmp_path / f"take{suffix}").write_text(text)
    return kinescribe.describe(tmp_path / f"take{suffix}", **options)


def named(description):
    return [(action, side) for action, side in account(description) if action != "other"]


def tells_of_the_wave(cue):
    """From aside and without depth, a wave is much like a knock, so measured words will do."""
    return cue.action in ("wave", "other") and "the left" in cue.text and "right" not in cue.text


def is_leg(name):
    return bool(re.search("Hip$|Knee|Ankle", name))


def with_frozen_legs(routine, frame):
    rig = Armature.of(routine)
    still = {joint: turn[[frame] * len(turn)] for joint, turn in rig.turns.items() if is_leg(rig.names[joint])}
    return writers.bvh(replace(rig, turns=rig.turns | still))


def without_legs(routine):
    rig = Armature.of(routine)
    return writers.bvh(
        replace(rig, parents=[99 if is_leg(name) else at for name, at in zip(rig.names, rig.parents, strict=True)])
    )


def with_lost_legs(routine):
    positions = routine.positions.copy()
    positions[:, 8:12] = np.nan
    return writers.named_table(replace(routine, positions=positions))


@pytest.mark.parametrize(
    ("write", "suffix"),
    [
        (lambda routine: with_frozen_legs(routine, 0), ".bvh"),
        (lambda routine: with_frozen_legs(routine, 170), ".bvh"),
        (without_legs, ".bvh"),
        (with_lost_legs, ".csv"),
        (lambda routine: writers.mvnx(routine, "UpperBody"), ".mvnx"),
    ],
)
def test_nothing_is_said_of_legs_that_were_not_tracked(routine, tmp_path, write, suffix):
    description = described(tmp_path, write(routine), suffix)
    assert named(description) == [("wave", "left")]
    assert not any(ABOUT_LEGS.search(cue.text) or "direction" in cue.facts for cue in description.cues)
    assert "legs weren't tracked" in " ".join(description.source.notes)


def test_legs_that_an_animator_planted_still_stand(tmp_path):
    description = described(tmp_path, with_frozen_legs(perform(gestures.wave(style(1), "left", 3)), 0))
    assert "stand" in {cue.action for cue in description.cues}


def in_picture(routine, layout, size):
    """Seen from ahead and a little aside, by a pinhole camera."""
    joints = in_layout(routine, layout) @ Rotation.from_euler("y", 35, degrees=True).as_matrix().T
    rays = joints - [1.2, 1, 9]
    return (rays[..., :2] / -rays[..., 2:] * [1, -1] * 1500 + [960, 540]) / size


@pytest.mark.parametrize(
    ("layout", "size", "channels"),
    [("coco", 1, []), ("coco", 1, [0.9]), ("coco", [1920, 1080], [0.9]), ("mediapipe", [1920, 1080], [-0.2, 0.99])],
)
def test_points_in_a_picture_are_described_as_far_as_they_allow(routine, layout, size, channels):
    points = in_picture(routine, layout, size)
    description = kinescribe.describe(np.dstack([points, np.tile(channels, (*points.shape[:2], 1))]), fps=30)
    assert tells_of_the_wave(actions(description)[0]) and named(description) in (ROUTINE, ROUTINE[1:])
    assert not any(cue.facts.keys() & {"direction", "speed", "turn"} for cue in description.cues)
    assert "image coordinates" in " ".join(description.source.notes)


def test_leaving_the_picture_ends_the_description(routine):
    points = in_picture(routine, "coco", [1920, 1080])[:200]
    points[-4:, :, 1] += 1
    assert kinescribe.describe(points, fps=30).cues[-1].end == pytest.approx(196 / 30 - 0.3, abs=0.04)


def test_legs_that_a_tracker_only_guesses_at_are_not_spoken_of(routine):
    points = in_picture(routine, "mediapipe", [1920, 1080])
    points = np.dstack([points, np.tile([-0.2, 0.99], (len(points), 33, 1))])
    points[:, 23:, 3] = 0.02
    description = kinescribe.describe(points, fps=30)
    assert named(description) == [("wave", "left")]
    assert not any(ABOUT_LEGS.search(cue.text) for cue in description.cues)


def test_landmarks_from_the_hips_do_not_walk_in_place(routine):
    joints = in_layout(routine, "mediapipe") * [1, -1, -1]
    description = kinescribe.describe(joints - joints[:, 23:25].mean(axis=1, keepdims=True), fps=30)
    assert account(description) == ROUTINE
    assert "A person walks." in [cue.text for cue in description.cues]


@pytest.mark.parametrize("under_one_root", [False, True])
@pytest.mark.parametrize("names", [True, False])
def test_two_skeletons_are_two_people(routine, tmp_path, under_one_root, names):
    first = Armature.of(routine)
    second = Armature.of(perform(gestures.wave(style(5), "right", 3)))
    frames = np.minimum(np.arange(len(first.path)), len(second.path) - 1)
    second = replace(
        second,
        turns={joint: turn[frames] for joint, turn in second.turns.items()},
        path=second.path[frames] + [150, 0, 0],
    )
    heads, motions = zip(
        *(writers.bvh(rig).removeprefix("HIERARCHY\n").split("MOTION\n") for rig in (first, second)), strict=True
    )
    head = "".join(heads)
    if under_one_root:
        head = "ROOT Stage\n{\nOFFSET 0 0 0\nCHANNELS 0\n" + head.replace("ROOT", "JOINT") + "}\n"
    if not names:
        head = re.sub(r"(ROOT|JOINT) .*", lambda found: f"{found[1]} joint{found.start()}", head)
    lines = [motion.splitlines() for motion in motions]
    rows = map(" ".join, zip(lines[0][2:], lines[1][2:], strict=True))
    description = described(tmp_path, "\n".join([f"HIERARCHY\n{head}MOTION", *lines[0][:2], *rows]))
    own = [
        [
            (cue.action, cue.facts.get("side"))
            for cue in description.cues
            if cue.mentions[0].person == person.id and cue.action != "stand"
        ]
        for person in description.people
    ]
    assert own == [ROUTINE, [("wave", "right")]]
    assert len({cue.id for cue in description.cues}) == len(description.cues)


@pytest.mark.parametrize("shape", [(22, 3), (17, 2), (33, 4), (263,)])
@pytest.mark.parametrize("blur", [0.001, 0.3, 1])
@pytest.mark.parametrize("seed", range(3))
def test_random_numbers_are_not_a_person(shape, blur, seed):
    noise = smoothed(style(seed).normal(size=(200, *shape)), blur)
    with pytest.raises(kinescribe.SkeletonError):
        kinescribe.describe(0.5 + 0.15 * noise / noise.std(), fps=30)


@pytest.mark.parametrize("shape", [(17, 2), (17, 3)])
def test_drifting_clouds_of_points_are_not_people(shape):
    for seed in range(30):
        cloud = style(seed).normal(size=shape) + 2 * smoothed(style(seed).normal(size=(90, *shape)), 1)
        with pytest.raises(kinescribe.SkeletonError):
            kinescribe.describe(100 * cloud + 500, fps=30)


def test_a_picture_on_its_side_is_not_somebody_lying_down(routine):
    with pytest.raises(kinescribe.SkeletonError):
        kinescribe.describe(in_picture(routine, "coco", 1)[..., ::-1], fps=30)


def on_the_floor(move, seed):
    """From the side, and with the far arm never found."""
    positions = pose(performed(style(seed), move(style(seed), None) * 2)).with_face
    points = facing_camera(positions, style(0))
    points = turned(points, -np.median(heading(points), keepdims=True) + np.pi / 2)[..., :2] * [200, -200] + [400, 500]
    points[:, [2, 4]] = np.nan
    return points


@pytest.mark.parametrize(
    ("move", "action"), [(exercises.push_up, "push up"), (exercises.plank, "plank"), (exercises.sit_up, "sit up")]
)
@pytest.mark.parametrize("seed", range(3))
def test_floor_exercise_in_a_picture_is_named(move, action, seed):
    description = kinescribe.describe(on_the_floor(move, seed), fps=30, layout="kinescribe")
    assert [name for name, _ in named(description)] == [action]


def test_mediapipes_guessed_depth_is_ignored_for_somebody_who_lies_down():
    performance = pose(performed(style(1), exercises.push_up(style(1), None) * 2))
    joints = in_layout(performance, "mediapipe") @ Rotation.from_euler("y", 80, degrees=True).as_matrix().T
    points = joints * [0.25, -0.44, -0.9] + [0.5, 0.8, 0]
    points[..., 2] += smoothed(style(2).normal(0, 0.3, points.shape[:2]), 0.2)
    points[..., 2] -= points[:, 23:25, 2].mean(axis=1, keepdims=True)
    description = kinescribe.describe(points, fps=30)
    assert "fractions of a picture" in description.source.notes and named(description) == [("push up", None)]


def test_somebody_who_lies_straight_is_described_once_the_way_up_is_given():
    points = perform().positions[..., [1, 0]].repeat(3, axis=0) * 200 + 300
    with pytest.raises(kinescribe.SkeletonError, match="--up -y"):
        kinescribe.describe(points, fps=30, layout="kinescribe")
    assert [cue.action for cue in kinescribe.describe(points, fps=30, layout="kinescribe", up="-y").cues] == ["lie"]


def test_joints_from_the_root_do_not_walk_in_place(routine):
    joints = in_layout(routine, "humanml3d")
    joints[:, 0, 1] += 0.08
    cues = kinescribe.describe(joints - joints[:, :1], fps=30).cues
    assert "A person walks." in [cue.text for cue in cues]


@pytest.mark.parametrize("seed", range(5))
def test_joints_in_an_unknown_order_are_refused(routine, seed):
    with pytest.raises(kinescribe.SkeletonError):
        kinescribe.describe(routine.positions[:, style(seed).permutation(13)], fps=30)


def test_a_dog_is_not_a_person_crawling(routine, tmp_path):
    rig = Armature.of(routine)
    offsets = [
        np.array([offset[0], 0, offset[1] * 1.5]) if re.search("Shoulder|Head$", name) else offset
        for name, offset in zip(rig.names, rig.offsets, strict=True)
    ]
    turns = {
        joint: turn if is_leg(rig.names[joint]) else Rotation.identity(len(turn)) for joint, turn in rig.turns.items()
    }
    with pytest.raises(kinescribe.SkeletonError, match="four legs"):
        described(tmp_path, writers.bvh(replace(rig, offsets=offsets, turns=turns)))


NAMINGS = {
    "mixamo": ("mixamorig:{Side}{part}", "Arm ForeArm Hand UpLeg Leg Foot"),
    "blender": ("{part}.{S}", "Arm Forearm Hand Thigh Shin Foot"),
    "biped": ("Bip01 {S} {part}", "UpperArm Forearm Hand Thigh Calf Foot"),
    "vroid": ("J_Bip_{S}_{part}", "UpperArm LowerArm Hand UpperLeg LowerLeg Foot"),
    "numbers": ("joint{number}", "a b c d e f"),
}


@pytest.mark.parametrize(("pattern", "parts"), NAMINGS.values(), ids=NAMINGS)
@pytest.mark.parametrize(
    "channels", [{"still_root": True}, {"six": (2, 9, 11)}, {"orders": ("XYZ", "ZYX", "YZX", "ZXY", "XZY")}], ids=str
)
def test_no_naming_or_channel_habit_changes_the_account(routine, tmp_path, pattern, parts, channels):
    rig = Armature.of(routine)
    own = dict(zip(["Shoulder", "Elbow", "Wrist", "Hip", "Knee", "Ankle"], parts.split(), strict=True))
    names = [
        pattern.format(Side=found[1], S=found[1][0], part=own[found[2]], number=number)
        if (found := re.fullmatch(r"(Left|Right)([A-Za-z]+)", name))
        else name.replace("Head", "Head_End")
        for number, name in enumerate(rig.names)
    ]
    assert account(described(tmp_path, writers.bvh(replace(rig, names=names), **channels))) == ROUTINE


@pytest.mark.parametrize("turn", list(Rotation.create_group("O")[::3]))
def test_no_choice_of_axes_mirrors_the_body(routine, turn):
    assert account(kinescribe.describe(in_layout(routine, "coco") @ turn.as_matrix(), fps=30)) == ROUTINE
