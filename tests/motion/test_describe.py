from itertools import pairwise

import numpy as np
import pytest
from takes import REST_SECONDS, ROUTINE, account, actions, describe_positions, edit_rows, perform, style

import kinescribe
from kinescribe.motion.actions import ACTIONS
from kinescribe.motion.kinematics.geometry import smoothed
from kinescribe.motion.kinematics.joints import JOINTS
from kinescribe.motion.readers.points.layouts import LAYOUTS
from kinescribe.performer import Controls, gaits, gestures, improvising, moves, pose


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("move", "options", "action", "words"),
    [
        (gestures.wave, {"side": "left", "count": 3}, "wave", ["waves", "three times", "the left hand"]),
        (gestures.wave, {"side": "both", "count": 5}, "wave", ["waves", "five times", "both hands"]),
        (gestures.raise_hand, {"side": "right"}, "raise hand", ["raises the right hand"]),
        (gestures.clap, {"count": 6}, "clap", ["claps six times"]),
        (gestures.punch, {"side": "left", "count": 2}, "punch", ["punches", "twice", "the left hand"]),
        (gestures.throw, {"side": "right"}, "throw", ["throws", "the right hand"]),
        (moves.kick, {"side": "left", "count": 4}, "kick", ["kicks", "four times", "the left leg"]),
        (moves.squat, {"count": 8}, "squat", ["squats eight times"]),
        (moves.jump, {"count": 3, "direction": "forward"}, "jump", ["jumps", "forward", "three times"]),
        (moves.jumping_jacks, {"count": 7}, "jumping jacks", ["jumping jacks seven times"]),
        (moves.pick_up, {}, "pick up", ["picks up"]),
        (moves.cartwheel, {}, "cartwheel", ["cartwheel"]),
        (gaits.walk, {"direction": "backward"}, "walk", ["walks", "backward"]),
        (gaits.walk, {"direction": "left", "speed": 1.2}, "walk", ["walks", "to the left"]),
        (gaits.run, {"direction": "forward"}, "run", ["runs", "forward"]),
    ],
)
def test_a_known_move_is_named_measured_and_timed(move, options, action, words, seed):
    controls = move(style(seed), **options)
    (cue,) = actions(describe_positions(perform(controls).positions))
    assert cue.action == action
    assert options.items() - {("speed", 1.2)} <= cue.facts.items()
    assert all(phrase in cue.text for phrase in words)
    assert (cue.start, cue.end) == pytest.approx((REST_SECONDS, REST_SECONDS + controls.seconds), abs=0.45)


@pytest.mark.parametrize(("degrees", "words"), [(90, "turns left by about 90"), (-180, "turns around to the right")])
def test_a_turn_on_the_spot_has_its_angle(degrees, words):
    (cue,) = actions(describe_positions(perform(gaits.turn(style(0), degrees)).positions))
    assert (cue.action, cue.facts["turn"]) == ("turn", pytest.approx(degrees, abs=8))
    assert words in cue.text


def test_a_walk_has_its_turn_and_pace():
    (cue,) = actions(describe_positions(perform(gaits.walk(style(0), 6, turn=-90, speed=0.6)).positions))
    assert cue.facts == {
        "cadence": pytest.approx(97, abs=5),
        "symmetry": pytest.approx(1, abs=0.08),
        "direction": "forward",
        "speed": pytest.approx(0.51, abs=0.04),
        "turn": pytest.approx(-90, abs=8),
    }
    assert "slowly" in cue.text and "right" in cue.text


@pytest.mark.parametrize("move", [gestures.wave, moves.kick])
def test_repeats_share_a_cue_until_the_side_changes(move):
    take = perform(*(move(style(0), side, 2) for side in ("left", "left", "right")))
    cues = actions(describe_positions(take.positions))
    assert [(cue.facts["side"], cue.facts["count"]) for cue in cues] == [("left", 4), ("right", 2)]


@pytest.mark.parametrize("climb", [-1, 1])
def test_jumps_are_counted_on_a_slope(climb):
    hops = perform(moves.jump(style(0), 8)).positions
    hops[..., 1] += np.linspace(0, 1.5 * climb, len(hops))[:, None]
    (cue,) = actions(describe_positions(hops))
    assert (cue.action, cue.facts["count"]) == ("jump", 8)


def test_sitting_down_is_followed_by_sitting_and_standing_up():
    description = describe_positions(perform(moves.sit(style(0), seated=3)).positions)
    assert [cue.action for cue in description.cues] == ["stand", "sit down", "sit", "stand up", "stand"]


def test_a_wave_during_a_walk_overlaps_it():
    walk, wave = gaits.walk(style(0), 10, speed=1.3), gestures.wave(style(1), "right", 4)
    walk.arms[60 : 60 + len(wave.arms), 1] = wave.arms[:, 1]
    walks, waves = actions(describe_positions(pose(walk).positions))
    assert (walks.action, waves.action, waves.facts["side"]) == ("walk", "wave", "right")
    assert walks.start < waves.start < waves.end < walks.end


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("move", "action", "frames"), [(gaits.walk, "walk", 30), (gaits.run, "run", 21)])
def test_a_game_loop_with_no_root_motion_keeps_its_name_and_its_direction(move, action, frames, seed):
    controls = move(style(seed), 4)
    controls.velocity[:] = 0
    (cue,) = describe_positions(pose(controls).positions[45 : 45 + frames]).cues
    assert (cue.action, cue.facts) == (action, {"direction": "forward"})


@pytest.mark.parametrize(
    ("move", "second", "posture"),
    [
        (gestures.hold_arms, 1, "stand"),
        (gaits.walk, 2, "stand"),
        (moves.sit, 2, "sit"),
        (moves.kneel, 2, "kneel"),
        (moves.crouch, 2, "crouch"),
    ],
)
@pytest.mark.parametrize("frames", [2, 150])
def test_a_held_pose_is_its_posture(move, second, posture, frames):
    held = pose(move(style(0))).positions[[30 * second] * frames]
    assert [cue.action for cue in describe_positions(held).cues] == [posture]


def test_a_hand_that_is_held_up_is_more_than_standing():
    (cue,) = describe_positions(pose(gestures.raise_hand(style(0), "right")).positions[[30] * 150]).cues
    assert cue.text.startswith("A person stays standing with the right ")


@pytest.mark.parametrize(("blur", "degrees"), [(0.001, 90), (0.001, 25), (0.05, 40), (0.2, 60)])
@pytest.mark.parametrize("seed", range(3))
def test_random_joint_angles_are_other(bvh, blur, degrees, seed):
    def scramble(rows):
        noise = smoothed(style(seed).normal(size=rows[:, 6:].shape), blur)
        rows[:, :6], rows[:, 6:] = rows[0, :6], degrees * noise / noise.std()
        return rows

    edit_rows(bvh, scramble)
    cues = kinescribe.describe(bvh, skeleton={"left_wrist": "LeftWrist"}).cues
    assert {cue.action for cue in cues} == {"other"}
    noise = [cue for cue in cues if "noise" in cue.text and not cue.mentions]
    assert sum(cue.end - cue.start for cue in noise) > 0.5 * cues[-1].end
    assert all(cue.confidence < 0.5 for cue in cues)


def test_an_unknown_gesture_gets_only_measured_words():
    (cue,) = actions(describe_positions(perform(improvising.fidget(style(0), "left", 5)).positions))
    assert (cue.action, cue.facts) == ("other", {"part": "arm", "side": "left"})
    assert cue.text == "A person reaches the left arm forward, then stretches the left arm out to the side."


def test_words_spell_the_sentence_and_fill_its_time(bvh):
    description = kinescribe.describe(bvh)
    assert [cue.id for cue in description.cues] == [f"c{n + 1}" for n in range(len(description.cues))]
    for cue in description.cues:
        assert " ".join(word.text for word in cue.words) == cue.text
        assert ACTIONS[cue.action].phrase in cue.text
        assert (cue.words[0].start, cue.words[-1].end) == (cue.start, cue.end)
        assert all(one.start < one.end == after.start for one, after in pairwise(cue.words))
        (mention,) = cue.mentions
        assert cue.text[slice(*mention.span)].lower() == description.people[0].label
    assert description.cues[-1].end == description.source.duration


def test_the_words_of_a_turn_wait_for_the_turn():
    def moment_of_turn(before, after):
        walk = gaits.walk(style(0), before + after, speed=1.3)
        walk.turning[30 * before : 30 * before + 30] = np.pi / 2
        (cue,) = describe_positions(pose(walk).positions).cues
        return next(word.start for word in cue.words if word.text.startswith("turn"))

    assert moment_of_turn(6, 2) > moment_of_turn(2, 6) + 1.5


def test_a_long_take_is_described_the_same_throughout():
    once = Controls.joined([moves.squat(style(0), 2), Controls.still(2), gestures.clap(style(0), 4), Controls.still(2)])
    repeats = round(700 / once.seconds)  # longer than one block of the encoder
    cues = actions(describe_positions(pose(Controls.joined([once] * repeats)).positions))
    assert [(cue.action, cue.facts["count"]) for cue in cues] == [("squat", 2), ("clap", 4)] * repeats


def test_a_time_range_keeps_the_files_own_clock(bvh):
    _, walk, _ = actions(kinescribe.describe(bvh))
    part = kinescribe.describe(bvh, start=walk.start - 0.5, end=walk.end + 0.5)
    (cue,) = actions(part)
    assert (cue.action, cue.start) == ("walk", pytest.approx(walk.start, abs=0.2))
    with pytest.raises(kinescribe.InputError, match="nothing from 500 s"):
        kinescribe.describe(bvh, start=500)


def test_the_humanml3d_layout_reads_its_own_joint_order(routine):
    numbers = [16, 17, 18, 19, 20, 21, 1, 2, 4, 5, 7, 8, 15]  # SMPL's, for the canonical joints
    joints = np.zeros((len(routine.positions), len(LAYOUTS["humanml3d"]), 3))
    joints[:, numbers] = routine.positions
    joints[:, [10, 11]] = joints[:, [7, 8]]
    before = joints.copy()
    (description,) = kinescribe.describe_all(joints, fps=30, layout="humanml3d")
    assert (account(description), description.source.path) == (ROUTINE, None)
    np.testing.assert_array_equal(joints, before)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"fps": 20, "layout": "mine"}, "no layout 'mine'"),
        ({"layout": "kinescribe"}, "no frame rate"),
        ({"fps": 20, "layout": "kinect"}, "needs shape"),
    ],
)
def test_an_array_says_what_it_lacks(options, cause):
    with pytest.raises(kinescribe.InputError, match=cause):
        kinescribe.describe(np.zeros((10, len(JOINTS), 3)), **options)
