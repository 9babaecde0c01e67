"""The face's direction, from the head's rotation."""

import numpy as np
import pytest
import writers
from takes import perform, style
from writers import Armature

from kinescribe.motion.clips import Request, sole_body
from kinescribe.motion.kinematics.geometry import has_face
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.measures.signals import head_angles
from kinescribe.performer import Controls, gaits, to_bvh
from kinescribe.performer.puppet import eased

WRITERS = {
    "bvh": lambda posed: to_bvh(posed).encode(),
    "glb": lambda posed: writers.glb(*writers.gltf({"clip": [Armature.of(posed)]})),
    "fbx": lambda posed: writers.fbx({"clip": Armature.of(posed)}).encode(),
}


@pytest.fixture(scope="module")
def glancing():
    """After a turn, the head goes 50 degrees to the left and 20 down, and stays there to the fourth second."""
    glance = Controls.still(4)
    glance.head = np.outer(eased(glance.times, [(0, 0), (1, 1), (3.5, 1), (4, 0)]), np.radians([50, 20]))
    turn = gaits.turn(style(0), 120)
    return perform(turn, glance), round((2 + turn.seconds + 2) * FPS)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_skeleton_gives_the_way_that_the_head_is_turned(glancing, tmp_path, kind):
    posed, frame = glancing
    (tmp_path / f"take.{kind}").write_bytes(WRITERS[kind](posed))
    angles = head_angles(sole_body(tmp_path / f"take.{kind}", Request.of()).positions)
    assert angles[0] == pytest.approx([0, 0], abs=2) and angles[frame] == pytest.approx([50, -20], abs=3)


def test_positions_alone_have_no_face(glancing):
    assert not has_face(sole_body(glancing[0].positions, Request.of(fps=30, layout="kinescribe")).positions)
