"""Falls, hugs and handshakes, from poses as an estimator gives them."""

from types import SimpleNamespace

import numpy as np
import pytest
from films import head_track
from takes import style

from benchmarks.video.figures import projected
from kinescribe import Description, Person, Source, Track
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.narrate.narrator import narrate
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.pose.falls import falls_in
from kinescribe.film.perceive.pose.perceiver import PosePerceiver
from kinescribe.film.pose.poses import POSE
from kinescribe.performer import pose
from kinescribe.performer.keyed.falls import LEVEL, SQUATTING
from kinescribe.performer.keyed.keys import Pose, performed
from kinescribe.progress import silent

STANDING, FLAT = Pose(), Pose(pitch=-LEVEL, travel=(0, -0.6))


def seen(*keys, degrees=90, middle=0.5, leg=0.3):
    """The joints in a square picture of side 1, fifteen times a second, with the nose for the head."""
    joints = pose(performed(style(1), [(0, STANDING), (1, STANDING), *keys])).with_face[::2]
    joints[:, 12] = (joints[:, 12] + joints[:, 13]) / 2
    points = projected(joints, degrees, (1, 1), leg=leg)[:, :13, :2]
    return points + np.array([middle - points[0, 6:8, 0].mean(), 0])


@pytest.mark.parametrize(
    ("keys", "falls"),
    [
        ([(1, FLAT), (2, FLAT)], 1),
        ([(4.5, FLAT), (2, FLAT)], 0),
        ([(0.6, SQUATTING), (2, SQUATTING)], 0),
        ([(0.6, STANDING.but(lean=1.7)), (2, STANDING.but(lean=1.7))], 0),
        ([(0.7, FLAT), (0.2, FLAT), (0.7, STANDING), (1, STANDING)], 0),
        ([(0.8, FLAT)], 0),
    ],
    ids=["falls", "lies down slowly", "crouches", "bows", "is up again at once", "the shot ends"],
)
def test_a_fall_is_a_quick_drop_of_the_whole_trunk_that_stays_down(keys, falls):
    points = seen(*keys)
    found = list(falls_in(np.arange(len(points)) / 15, points, len(points) / 15))
    assert len(found) == falls and all((start, end) == pytest.approx((1.1, 2.1), abs=0.4) for start, end in found)


def told(*people):
    """The sentences for Ann's points and Bo's. A frame of NaN has no pose."""
    tracks, poses, seconds = [], {}, len(people[0]) / 15
    for number, points in enumerate(people):
        own = np.zeros(len(points), POSE)
        own["time"], own["presence"], own["head"] = np.arange(len(points)) / 15, 1, points[:, 12]
        own["joints"] = np.dstack([points, np.ones(points.shape[:2])])
        poses[number] = own[np.isfinite(points[:, 0, 0])]
        tracks.append(head_track(0, 0.9, tuple(points[0, 12]), size=0.08))
    parts = [{number + 1: [number]} for number in poses]
    analysis = Analysis(
        SimpleNamespace(aspect=1, fps=15), "", None, seconds, [], [(0, seconds)], [], tracks, None, parts, poses, None
    )
    description = Description(
        source=Source(None, None, "", "film", seconds, 15),
        model="",
        cues=[],
        people=[Person("p1", "", "Ann"), Person("p2", "", "Bo")],
        tracks=[Track("t1", "p1", []), Track("t2", "p2", [])],
    )
    narrate(description, PosePerceiver().perceive(Excerpt(analysis, 0, seconds, [], None, []), silent), 0, seconds)
    return [cue for cue in description.cues if cue.action not in ("walk", "travel")]


def facing(keys, apart, **other):
    return seen(*keys, middle=0.5 - apart / 2), seen(*keys, **{"degrees": -90, "middle": 0.5 + apart / 2, **other})


OFFERED = STANDING.but(right=(0.05, -0.38, 0.48))
SHAKING = [(0.5, OFFERED), *[(0.2, OFFERED.but(right=(0.05, -0.32, 0.48))), (0.2, OFFERED)] * 3, (0.6, STANDING)]
CLOSE = STANDING.but(travel=(0, 0.5), hands=(0.1, -0.1, 0.4), elbows=(1, -0.3, 0))
HUGGING = [(0.8, CLOSE), (1.6, CLOSE), (0.9, STANDING), (0.5, STANDING)]


def test_a_handshake_names_both_people_and_ties_each_to_a_track():
    (cue,) = told(*facing(SHAKING, 0.3))
    assert (cue.text, cue.action) == ("Ann shakes hands with Bo.", "shake hands")
    assert [(one.person, one.track) for one in cue.mentions] == [("p1", "t1"), ("p2", "t2")]
    assert [word.text for word in cue.words] == cue.text.split() and all(one.start < one.end for one in cue.words)


@pytest.mark.parametrize("other", [{"middle": 0.95}, {"leg": 0.17}, {"degrees": 90}], ids=["far", "behind", "away"])
def test_hands_that_do_not_meet_are_no_handshake(other):
    assert "shake hands" not in [cue.action for cue in told(*facing(SHAKING, 0.3, **other))]


@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_hug_is_told_even_if_one_hides_the_other(is_hidden):
    ann, bo = facing(HUGGING, 0.38)
    bo[26:52] = np.nan if is_hidden else bo[26:52]
    assert [cue.text for cue in told(ann, bo)] == ["Ann hugs Bo."]


def test_people_who_pass_each_other_do_not_hug():
    passing = [(3, STANDING.but(travel=(0, 1.6), hands=(0.25, -0.3, 0.3))), (0.5, STANDING.but(travel=(0, 1.6)))]
    assert "hug" not in [cue.action for cue in told(*facing(passing, 0.45))]
