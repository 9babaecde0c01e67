"""Segments' origins, under the names that capture and modelling programs give them."""

import numpy as np
import pytest
from takes import ROUTINE, account

import kinescribe
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, LIMB_JOINTS
from kinescribe.motion.readers.markers.named_points import takes_of_named_points
from kinescribe.motion.readers.points.takes import Clock

# The shoulder, elbow, wrist, hip, knee and ankle, and then other segments.
SETS = {
    "motive": "Ann:{S}UArm Ann:{S}FArm Ann:{S}Hand Ann:{S}Thigh Ann:{S}Shin Ann:{S}Foot Ann:{S}Shoulder Ann:{S}Toe",
    "motive, joined": "Ann_{S}UArm Ann_{S}FArm Ann_{S}Hand Ann_{S}Thigh Ann_{S}Shin Ann_{S}Foot Ann_{S}Shoulder",
    "theia": "{s}_uarm_4X4 {s}_larm_4X4 {s}_hand_4X4 {s}_thigh_4X4 {s}_shank_4X4 {s}_foot_4X4 {s}_clavicle_4X4",
    "theia, bare": "{s}_uarm {s}_larm {s}_hand {s}_thigh {s}_shank {s}_foot {s}_toes",
    "qualisys": "{Side}Arm {Side}ForeArm {Side}Hand {Side}UpLeg {Side}Leg {Side}Foot {Side}Shoulder {Side}ForeArmRoll",
    "opensim": "humerus_{s} ulna_{s} hand_{s} femur_{s} tibia_{s} talus_{s} radius_{s} calcn_{s} patella_{s} toes_{s}",
}


def both_sides(pattern):
    return [pattern.format(Side=side, S=side[0], s=side[0].lower()) for side in ("Left", "Right")]


@pytest.mark.parametrize("patterns", SETS.values(), ids=SETS)
def test_a_segment_stands_for_the_joint_where_it_starts(routine, patterns):
    names = [name for pattern in patterns.split() for name in both_sides(pattern)]
    points = routine.positions[:, np.arange(len(names)) % 12] * ADULT_LEG_METRES
    (take,) = takes_of_named_points(points[:, ::-1], None, names[::-1], Clock.even(len(points), 30))
    assert [take.names[take.roles[joint]] for joint in LIMB_JOINTS] == names[:12]


def test_opensims_bodies_as_a_hierarchy(bvh):
    text = bvh.read_text()
    for joint, pattern in zip(LIMB_JOINTS[::2], SETS["opensim"].split(), strict=False):
        for old, new in zip(both_sides("{Side}" + joint[5:].title()), both_sides(pattern), strict=True):
            text = text.replace(old, new)
    bvh.write_text(text)
    description = kinescribe.describe(bvh, show_joints=True)
    assert account(description) == ROUTINE
    assert "left_elbow=ulna_l" in " ".join(description.source.notes)
