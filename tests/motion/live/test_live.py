"""Frames pushed in from Python."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from takes import ROUTINE, account, describe_positions, perform, style

import kinescribe
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, JOINTS
from kinescribe.motion.live import Ended, Live, Said
from kinescribe.motion.live.inputs.timeline import Timeline
from kinescribe.motion.live.narration import narrator
from kinescribe.motion.live.narration.events import Transcript
from kinescribe.performer import Controls, gaits, gestures, improvising, moves, pose


def pushed(positions, times=None, **options):
    live = Live(**{"fps": 30, "layout": "kinescribe", **options})
    return live.push(positions * ADULT_LEG_METRES, times) + live.finish()


def cues(events):
    return sorted((event.cue for event in events if isinstance(event, Ended)), key=lambda cue: cue.start)


def doings(events):
    return [cue for cue in cues(events) if cue.action != "stand"]


def told(events):
    return [(cue.action, cue.facts.get("side")) for cue in doings(events)]


def time_of(events, word):
    return next(event.time for event in events if isinstance(event, Said) and event.word == word)


def without_a_pause(*parts):
    return pose(Controls.joined([Controls.still(1), *parts, Controls.still(1)])).positions


@pytest.fixture(scope="module")
def events(routine):
    return pushed(routine.positions)


def test_the_cues_are_those_of_describe(routine, events):
    described = describe_positions(routine.positions)
    assert told(events) == account(described) == ROUTINE
    for live, offline in zip(doings(events), [cue for cue in described.cues if cue.action != "stand"], strict=True):
        assert (live.start, live.end) == pytest.approx((offline.start, offline.end), abs=0.21)
        for fact in ("impact_frame", "cadence", "symmetry"):  # these are measured on whole files only
            offline.facts.pop(fact, None)
        assert live.facts == pytest.approx(offline.facts, abs=0.05)


def test_verb_and_side_come_during_the_action_and_the_count_after_it(events):
    wave, walk, kick = doings(events)
    assert wave.text == "A person waves with the left hand three times."
    assert wave.start < time_of(events, "waves") <= time_of(events, "left") < wave.end < time_of(events, "three")
    assert walk.start < time_of(events, "walks") <= min(walk.start + 1, time_of(events, "forward"))
    assert kick.start < time_of(events, "kicks") <= kick.start + 1


def test_a_cue_is_the_words_that_were_said(events):
    assert [event.time for event in events] == sorted(event.time for event in events)
    for cue in cues(events):
        words = [event.word for event in events if isinstance(event, Said) and event.id == cue.id]
        assert cue.text == " ".join(words) + "." == " ".join(word.text for word in cue.words)
        assert (cue.words[0].start, cue.words[-1].end) == (cue.start, cue.end)
    assert {event.id for event in events if isinstance(event, Said)} == {cue.id for cue in cues(events)}


@pytest.mark.parametrize("frames", [20, 75, 200, 310])
def test_what_is_said_does_not_depend_on_later_frames(routine, events, frames):
    early = Live(fps=30, layout="kinescribe").push(routine.positions[:frames] * ADULT_LEG_METRES)
    assert early == [event for event in events if event.time < (frames - 0.5) / 30]


def test_batching_changes_nothing_and_words_come_with_the_frame_that_allows_them(routine, events):
    live, singly = Live(fps=30, layout="kinescribe"), []
    for number, frame in enumerate(routine.positions * ADULT_LEG_METRES):
        fresh = live.push(frame)
        assert all(event.time == round(number / 30, 3) for event in fresh)
        singly += fresh
    assert singly + live.finish() == events


def test_a_buffer_that_the_caller_reuses_is_copied(routine, events):
    live, buffer, said = Live(fps=30, layout="kinescribe"), np.empty((13, 3)), []
    for frame in routine.positions * ADULT_LEG_METRES:
        buffer[:] = frame
        said += live.push(buffer)
    assert said + live.finish() == events


def test_axes_units_and_rate_are_settled_from_the_opening(routine):
    frames = np.arange(0, len(routine.positions) - 1, 0.3)
    fast = np.stack([np.interp(frames, np.arange(len(track)), track) for track in routine.positions.reshape(-1, 39).T])
    millimetres_z_up = fast.T.reshape(-1, 13, 3)[..., [0, 2, 1]] * [850, -850, 850]
    live = Live(names=JOINTS)
    assert told(live.push(millimetres_z_up, 1.7e9 + frames / 30) + live.finish()) == ROUTINE
    assert live.notes[:2] == ["Z up", "millimetres"]
    assert live.description([]).source.fps == 100


def test_a_wave_during_a_walk_interrupts_its_sentence():
    walk, wave = gaits.walk(style(1), 9, turn=90, speed=1.3), gestures.wave(style(2), "left", 3)
    walk.arms[70 : 70 + len(wave.arms), 0] = wave.arms[:, 0]
    transcript = Transcript()
    text = "".join(map(transcript.text_for, pushed(perform(walk).positions)))
    assert [line.split(" s  ")[1] for line in text.splitlines()[1:4]] == [
        "A person walks forward ...",
        "A person waves with the left hand three times.",
        "[A person walks forward] and turns left.",
    ]


def test_a_change_of_direction_begins_a_new_sentence():
    there, back = doings(pushed(without_a_pause(gaits.walk(style(1), 4), gaits.walk(style(1), 5, "backward"))))
    assert (there.facts["direction"], back.facts["direction"]) == ("forward", "backward")
    assert there.end == back.start == pytest.approx(5, abs=0.4)


@pytest.mark.parametrize(
    ("move", "action"), [(moves.kick, "kick"), (gestures.raise_hand, "raise hand"), (gestures.wave, "wave")]
)
def test_a_change_of_side_begins_a_new_sentence(move, action):
    positions = without_a_pause(move(style(1), "left"), move(style(1), "right"), Controls.still(1))
    assert told(pushed(positions)) == [(action, "left"), (action, "right")]


def test_repeats_with_a_breath_between_them_are_counted_together():
    kick = moves.kick(style(1), "left")
    (cue,) = doings(pushed(without_a_pause(kick, Controls.still(1.5), kick)))
    assert cue.text == "A person kicks with the left leg twice."


def test_a_nameless_movement_gets_only_what_was_measured():
    (cue,) = doings(pushed(perform(improvising.fidget(style(1), "left", 5)).positions))
    assert cue.action == "other" and cue.text.startswith("A person moves by ")
    assert "the left arm" in cue.text and "right" not in cue.text


def test_noise_is_called_noise(routine):
    noise = routine.positions[110] + np.random.default_rng(0).normal(0, 0.12, (150, 13, 3))
    said = pushed(np.concatenate([routine.positions[:110], noise, routine.positions[110:]]))
    assert told(said) == [ROUTINE[0], ("other", None), *ROUTINE[1:]]
    assert (doings(said)[1].text, doings(said)[1].mentions) == ("The joints move erratically, as in noise.", [])


@pytest.mark.parametrize("frames", [1, 45])
def test_a_leading_t_pose_is_no_action(routine, frames):
    t_pose = routine.positions[0].copy()
    t_pose[2:6] = t_pose[[0, 1, 0, 1]] + np.outer([0.34, -0.34, 0.64, -0.64], [1, 0, 0])
    assert told(pushed(np.concatenate([[t_pose] * frames, routine.positions[15:]]))) == ROUTINE


def test_dropped_frames_and_lost_joints_are_bridged(routine):
    random = np.random.default_rng(1)
    positions = np.where(random.random((len(routine.positions), 13, 1)) < 0.03, np.nan, routine.positions)
    kept = random.random(len(positions)) > 0.3
    said = pushed(positions[kept], np.flatnonzero(kept) / 30)
    assert told(said) == ROUTINE
    assert doings(said)[0].facts["count"] == 3


def test_a_gap_ends_the_sentence_and_is_not_described(routine):
    times = np.arange(len(routine.positions)) / 30
    times[210:] += 1e6
    before, after = (cue for cue in cues(pushed(routine.positions, times)) if cue.action == "walk")
    assert before.end <= 7.01 and after.start == pytest.approx(1e6 + 7)


def test_nobody_need_be_there_at_first_and_their_leaving_ends_the_sentence(routine):
    nobody = np.full((400, 13, 3), np.nan)
    live = Live(fps=30, layout="kinescribe")
    said = live.push(np.concatenate([nobody, routine.positions[:210], nobody[:30]]) * ADULT_LEG_METRES)
    assert told(said) == ROUTINE[:2]
    assert live.finish() == []


def test_a_leap_across_the_floor_is_not_travel(routine):
    positions = routine.positions.copy()
    positions[205:] += [40, 0, -25]
    assert doings(pushed(positions))[1].text == "A person walks forward."


def test_a_wrong_first_fit_is_put_right(routine):
    entering = routine.positions.copy()
    entering[:20, 8:12] = np.nan
    assert told(pushed(entering)) == ROUTINE


def test_nothing_is_said_of_legs_that_are_missing(routine):
    upper = routine.positions.copy()
    upper[:, 8:12] = np.nan
    assert {cue.action for cue in cues(pushed(upper))} <= {"wave", "other"}
    assert told(pushed(upper))[0] == ROUTINE[0]


def test_memory_stays_constant_through_one_endless_action(monkeypatch):
    monkeypatch.setattr(narrator, "LONGEST_SENTENCE_SECONDS", 8)
    jacks = pose(moves.jumping_jacks(style(1), 45)).positions * ADULT_LEG_METRES
    live, said, kept = Live(fps=30, layout="kinescribe"), [], []
    for second in np.array_split(jacks, len(jacks) // 30):
        said += live.push(second)
        kept.append(len(live._scene._streams[0]._follower._stretch[1]._history._positions))
    assert len(kept) > 30 and max(kept) <= 10 * 30
    assert {(cue.action, cue.facts.get("count")) for cue in cues(said + live.finish())} == {("jumping jacks", None)}


@pytest.mark.parametrize(
    ("stamps", "times"),
    [
        ([5, 5.1, 5.1, 5.05, 5.2], [0, 0.1, 0.2]),
        ([5, 5.1, 900, 5.2, 0, 5.3], [0, 0.1, 0.2, 0.3]),
        ([5, 5.1, 9, 9.1], [0, 0.1, 4, 4.1]),
        ([5, 5.1, 0, 0.1, 0.2], [0, 0.1, 2.1, 2.2, 2.3]),
    ],
)
def test_time_runs_forward_whatever_the_clock_does(stamps, times):
    timeline = Timeline()
    assert [time for stamp in stamps for time, _ in timeline.admit(stamp, None)] == times


def test_a_refused_frame_leaves_the_stream_whole(routine, events):
    live, positions = Live(fps=30, layout="kinescribe"), routine.positions * ADULT_LEG_METRES
    said = live.push(positions[:100])
    for bad in (positions[0, :5], "walk", [[1, 2], [3]], 7):
        with pytest.raises(kinescribe.InputError):
            live.push(bad)
    assert said + live.push(positions[100:]) + live.finish() == events
    with pytest.raises(kinescribe.InputError, match="finished"):
        live.push(positions[0])


def test_bad_input_is_refused_with_its_fix(routine):
    with pytest.raises(kinescribe.InputError, match="fps="):
        Live().push(routine.positions[0])
    with pytest.raises(kinescribe.InputError, match="name the joints"):
        Live(fps=30).push(np.ones((7, 3)))
    with pytest.raises(kinescribe.InputError, match="one for each"):
        Live().push(routine.positions, [0, 1])
    with pytest.raises(kinescribe.InputError, match="in seconds"):
        Live().push(routine.positions[0], "12:00:01")
    with pytest.raises(kinescribe.InputError, match="no frames"):
        Live(fps=30).finish()
    with pytest.raises(kinescribe.SkeletonError, match="not a human body"):
        pushed(np.random.default_rng(0).normal(size=(300, 13, 3)))


def test_the_example_runs():
    example = Path(__file__).parents[3] / "examples" / "push_frames.py"
    printed = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True).stdout
    assert "waves" in printed and "'count': 3" in printed
