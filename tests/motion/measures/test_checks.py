"""Geometry overrules a network that is sure of the wrong thing."""

import numpy as np
import pytest
from takes import style

from kinescribe.motion.kinematics.features import step_centres
from kinescribe.motion.model.files import load_model
from kinescribe.motion.model.networks import Encoding
from kinescribe.motion.recognise.recogniser import proposals
from kinescribe.performer import Controls, gaits, gestures, improvising, moves, pose


def actions_when_sure_of(action, controls, when=slice(None)):
    model, positions = load_model(), pose(controls).positions
    settings, steps = model.settings, len(step_centres(len(positions)))

    def scores(classes, otherwise):
        chosen = np.full(steps, classes.index(otherwise))
        chosen[when] = classes.index(action if action in classes else otherwise)
        return np.log(np.eye(len(classes))[chosen] + 1e-6)

    encoding = Encoding(
        model.states(positions), scores(settings.body_classes, "stand"), scores(settings.arm_classes, "none")
    )
    segments = proposals(positions, encoding, model)
    return {segment.action for segment in segments if segment.arms_only == (action in settings.arm_classes)}


@pytest.mark.parametrize(
    ("action", "true_move", "false_move", "instead"),
    [
        ("skip", gaits.skip, gaits.walk, "walk"),
        ("dance", improvising.dance, gestures.wave, "other"),
        ("hammer", gestures.hammer, gestures.throw, "other"),
        ("wave", gestures.wave, gestures.hold_arms, "other"),
        ("cartwheel", moves.cartwheel, moves.jumping_jacks, "other"),
        ("kick", moves.kick, moves.squat, "other"),
    ],
)
def test_an_action_needs_its_geometry(action, true_move, false_move, instead):
    assert actions_when_sure_of(action, true_move(style(0))) == {action}
    assert actions_when_sure_of(action, false_move(style(0))) == {instead}


def test_a_moment_is_too_little_to_name_a_dance_or_an_unfinished_gesture():
    dance, punches = improvising.dance(style(0), 20), gestures.punch(style(0), count=5)
    assert "dance" in actions_when_sure_of("dance", dance, slice(20, 70))
    assert "dance" not in actions_when_sure_of("dance", dance, slice(20, 50))
    assert actions_when_sure_of("punch", punches, slice(-12, -6)) == {"punch"}
    assert actions_when_sure_of("punch", punches, slice(-6, None)) == {"other"}


def test_a_hand_that_thrusts_forward_is_not_pulling():
    out_and_in = [(0, "in"), (0.8, "out"), (1.6, "in")]
    assert actions_when_sure_of("pull", gestures.push_and_pull(style(0), "left", out_and_in)) == {"push", "pull"}


def test_nobody_just_stands_while_bent_double_or_stepping():
    bent = Controls.still(2)
    assert actions_when_sure_of("stand", bent) == {"stand"}
    bent.spine[:, 0] = 1.2
    assert actions_when_sure_of("stand", bent) == {"other"}
    assert actions_when_sure_of("stand", gaits.run(style(0))) == {"other"}
