"""Short, keyed clips: their names, what is said when no name is sure, and what the arms do during a gait."""

import numpy as np
import pytest
from msgspec.structs import replace
from takes import perform, run, style

import kinescribe
from benchmarks import novelties
from benchmarks.common import main_cue
from kinescribe.motion.actions import NO_GESTURE, broader_than
from kinescribe.motion.kinematics.features import step_centres
from kinescribe.motion.measures.checks import is_possible
from kinescribe.motion.model.files import load_model
from kinescribe.motion.model.networks import Encoding
from kinescribe.motion.recognise.bounce import by_the_bounce
from kinescribe.motion.recognise.one_action import as_a_clip
from kinescribe.motion.recognise.recogniser import proposals, recognise
from kinescribe.performer import gaits, gestures, pose, to_bvh
from kinescribe.performer.keyed import stances
from kinescribe.performer.keyed.keys import Pose, performed
from kinescribe.training.motion.examples.keyed import KEYED_ACTIONS, keyed_move


@pytest.fixture
def saved(tmp_path):
    def save(controls):
        (tmp_path / "clip.bvh").write_text(to_bvh(pose(controls)))
        return tmp_path / "clip.bvh"

    return save


@pytest.mark.parametrize("action", KEYED_ACTIONS)
def test_a_keyed_move_is_mostly_named_or_given_its_family(saved, action):
    said = [main_cue(kinescribe.describe(saved(keyed_move(style(seed), action)[0])).cues).action for seed in range(4)]
    assert sum(name in (action, *broader_than(action)) for name in said) >= 2, said


def named_when(chances):
    """What a slash is called when the network gives the arms those chances."""
    model = load_model()
    positions = pose(keyed_move(style(0), "slash")[0]).with_face
    scores = [
        np.log(np.tile([own.get(name, 1e-6) for name in classes], (len(step_centres(len(positions))), 1)))
        for own, classes in (({"stand": 1}, model.body_classes), (chances, model.arm_classes))
    ]
    return [
        segment.action
        for segment in recognise(positions, Encoding(model.states(positions), *scores), model, lambda _: True)
    ]


def test_a_name_backs_off_to_its_family_and_then_to_none():
    assert named_when({"slash": 0.98, NO_GESTURE: 0.02}) == ["slash"]
    assert named_when({"slash": 0.3, "stab": 0.24, "chop": 0.24, "punch": 0.22}) == ["attack"]
    assert named_when({"slash": 0.2} | dict.fromkeys(("wave", "throw", "cast", "drink", "block"), 0.16)) == ["other"]


@pytest.mark.parametrize("way", ["forward", "backward"])
def test_what_the_arms_hold_ends_a_gaits_sentence(saved, way):
    running = gaits.run(style(1), 3, way)
    aiming = performed(style(1), [(0, stance := stances.rifle_raised(style(2))), (3, stance)])
    running.spine, running.arms, running.head = aiming.spine, aiming.arms, aiming.head
    running.velocity[:] = 0
    (cue,) = kinescribe.describe(saved(running)).cues
    facts = {name: value for name, value in cue.facts.items() if name not in ("cadence", "symmetry")}
    assert (cue.text, facts) == (f"A person runs {way}, aiming.", {"direction": way, "meanwhile": "aim"})


def test_a_slight_movement_is_more_than_standing(saved):
    still, leaning = Pose(), Pose(tilt=0.2)
    controls = performed(style(0), [(0, still), (0.4, leaning), (0.3, leaning), (0.4, still)])
    assert "leans slightly to the right" in main_cue(kinescribe.describe(saved(controls)).cues).text


def test_the_command_notes_what_animators_ask_of_a_clip(saved):
    notes = run("describe", saved(keyed_move(style(0), "kick")[0])).stderr
    assert all(words in notes for words in ("loop", "in place", "impact at frame", "left foot down at frames 0-"))


def test_a_clips_facts_survive_saving_and_an_older_description_has_none(saved, tmp_path):
    description = kinescribe.describe(saved(gaits.walk(style(0), 3)))
    older = replace(description, people=[kinescribe.Person("p1", "a person")])
    for name, one in (("new.json", description), ("old.json", older)):
        kinescribe.save(one, tmp_path / name)
        assert kinescribe.load(tmp_path / name) == one
    assert description.people[0].animation.root_motion and "animation" not in (tmp_path / "old.json").read_text()


def likeness_of(positions, action):
    model = load_model()
    segments = proposals(positions, model.encode(positions), model)
    return max(evidence[5] for one in segments for name, evidence in one.evidence if name == action)


def test_an_odd_move_is_less_like_the_prototype_of_the_action_that_it_is_taken_for():
    wave, lasso = (perform(move).with_face for move in (gestures.wave(style(0), "right", 4), novelties.lasso(style(0))))
    assert likeness_of(lasso, "gesture") < likeness_of(wave, "gesture") - 0.5


def test_only_a_short_take_is_unlikely_to_be_at_rest_on_both_tracks():
    model = load_model()

    def chance_of_slashing(steps):
        body, arms = (
            np.log(np.tile([own.get(name, 1e-6) for name in classes], (steps, 1)))
            for own, classes in (({"stand": 1}, model.body_classes), ({"none": 0.7, "slash": 0.3}, model.arm_classes))
        )
        return np.exp(as_a_clip(Encoding(np.empty(0), body, arms), model).arms[0, model.arm_classes.index("slash")])

    assert chance_of_slashing(20) > 0.7 and chance_of_slashing(100) == pytest.approx(0.3)


@pytest.mark.parametrize(("gait", "is_raised"), [(gaits.run, True), (gaits.walk, False)])
def test_a_runners_bounce_tips_a_doubt_towards_running(gait, is_raised):
    positions = pose(gait(style(0), 4)).positions
    doubt = np.full((len(step_centres(len(positions))), 2), 0.5)
    assert (np.median(by_the_bounce(positions, doubt, ("walk", "run"))[:, 1]) > 0.6) == is_raised


@pytest.mark.parametrize("action", ["slash", "spin attack", "throw", "get hit"])
def test_one_blow_is_no_dance(action):
    assert not any(is_possible(pose(keyed_move(style(seed), action)[0]).positions[:110], "dance") for seed in range(2))
