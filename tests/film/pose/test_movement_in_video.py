"""From the pixels of a drawn person to sentences, with the bundled networks."""

import cv2
import numpy as np
import pytest
from films import backdrop, panning, write_film
from takes import perform, run, style

import kinescribe
from benchmarks.video.figures import RATE, acted, draw, projected, room
from kinescribe.film.describe_film import describe_film
from kinescribe.film.media.frames import Film
from kinescribe.film.perceive.pose.perceiver import PosePerceiver
from kinescribe.film.perceive.tracks.perceiver import TrackPerceiver
from kinescribe.film.pose import blazepose
from kinescribe.performer import gestures, moves, pose
from kinescribe.performer.keyed import everyday, exercises
from kinescribe.performer.keyed.keys import Pose, performed
from kinescribe.progress import silent

pytestmark = pytest.mark.usefixtures("hub")


def described(film, cast=None, start=None, end=None):
    """Without the picture model, which takes ten times as long."""
    return describe_film(film, [TrackPerceiver(), PosePerceiver()], cast, None, None, None, start, end, silent)


def movements(description):
    return [cue for cue in description.cues if cue.action]


def told(description):
    return [(cue.action, cue.facts.get("side"), cue.facts.get("count")) for cue in movements(description)]


@pytest.fixture(scope="module")
def squats(tmp_path_factory):
    return write_film(tmp_path_factory.mktemp("squats") / "a.mp4", acted(perform(moves.squat(style(1), 3)), 85), RATE)


@pytest.fixture
def film_of(tmp_path):
    return lambda frames, **options: write_film(tmp_path / "film.mp4", frames, RATE, **options)


def test_squats_are_named_counted_timed_and_tied_to_the_person(squats, tmp_path):
    (tmp_path / "cast.csv").write_text("name,pronoun,person\nMary Jane,she,p1\n")
    description = described(squats, tmp_path / "cast.csv")
    (cue,), (person,) = movements(description), description.people
    assert (cue.text, cue.facts, len(cue.repetitions)) in [
        (f"{who} squats three times.", {"count": 3}, 3) for who in ("Mary Jane", "She")
    ]
    assert cue.confidence > 0.8 and (cue.start, cue.end) == pytest.approx((1, 6.7), abs=0.5)
    starts = [word.start for word in cue.words]
    assert " ".join(word.text for word in cue.words) == cue.text and starts == sorted(set(starts))
    (track,) = (track for track in description.tracks if track.id == cue.mentions[0].track)
    assert track.person == person.id and len(track.poses) > RATE
    assert not any(" down" in other.text or "rises" in other.text for other in description.cues)
    kinescribe.save(description, tmp_path / "a.json")
    assert kinescribe.load(tmp_path / "a.json") == description


def test_only_the_stretch_that_is_asked_for_is_counted(squats):
    (cue,) = movements(described(squats, start=0, end=4.9))
    assert cue.facts["count"] == 2 and cue.end <= 4.9


def test_two_people_each_have_their_own_action_and_their_own_left(film_of):
    frames, waves = [], perform(gestures.wave(style(1), "left", 4))
    for one, other in zip(
        projected(waves.with_face[::2], 0, middle=0.25),
        projected(perform(moves.jumping_jacks(style(2), 4)).with_face[::2], 0, middle=0.72),
        strict=False,
    ):
        frames.append(draw(draw(room(), one), other, (40, 140, 70)))
    description = described(film_of(frames))
    place = {track.id: track.boxes[0][1] for track in description.tracks}
    found = sorted((place[cue.mentions[0].track], cue.action, cue.facts.get("side")) for cue in movements(description))
    assert [one[1:] for one in found] == [("wave", "left"), ("jumping jacks", None)] and len(description.people) == 2


def test_a_shaking_camera_that_shows_only_the_upper_body_still_sees_a_wave(film_of):
    poses = projected(perform(gestures.wave(style(1), "right", 4)).with_face[::2], 0, (480, 560), leg=0.36)
    scene, frames = cv2.GaussianBlur(backdrop(1, 480, 560), (0, 0), 2) // 2 + 100, []
    for frame, joints in enumerate(poses):
        left, top = round(60 + 25 * np.sin(frame / 6)), round(40 + 12 * np.sin(frame / 4))
        frames.append(draw(scene.copy(), joints)[top : top + 280, left : left + 360].copy())
    assert [one[:2] for one in told(described(film_of(frames)))] == [("wave", "right")]


def test_a_small_figure_who_is_never_upright_is_one_person(film_of):
    top, bottom = exercises.push_up(style(3), None)[:2]
    keys = [top, (0.5, top[1]), *[(0.8, bottom[1]), (0.8, top[1])] * 3, (0.5, top[1])]
    description = described(film_of(acted(pose(performed(style(3), keys)), 90, (160, 120), leg=0.4, middle=0.45)))
    assert told(description) == [("push up", None, 3)] and len(description.people) == 1


def test_somebody_who_falls_stays_one_person(film_of):
    first, *keys = everyday.collapse(style(0), Pose())
    fall = pose(performed(style(1), [first, (1, first[1]), *keys, (1.5, keys[-1][1])]))
    description = described(film_of(acted(fall, 70)))
    assert [cue.action for cue in movements(description)] == ["fall"] and len(description.people) == 1
    assert max(track.boxes[-1][0] for track in description.tracks) > description.source.duration - 0.3


def test_somebody_who_keeps_still_gets_a_reason_and_no_movement(film_of):
    description = described(film_of(acted(perform(), 20) * 3))
    assert not movements(description) and "at rest" in description.source.notes[-1]


def test_an_empty_room_says_that_nobody_was_found(film_of):
    assert described(film_of(panning(1, 30))).source.notes[-1] == "no movement is named, since nobody was found"


def test_no_pose_is_looked_for_in_a_close_up(video_data, film_of, monkeypatch):
    ((_, frame),) = Film(video_data / "films" / "friends.mp4").frames_at([1])
    monkeypatch.setattr(blazepose, "run_network", lambda *_: pytest.fail("a pose network ran"))
    description = described(film_of([frame.picture()[40:240, 40:280].repeat(2, 0).repeat(2, 1)] * 20))
    assert len(description.people) == 1 and "too little of anybody shows" in description.source.notes[-1]


def test_frames_too_far_apart_to_follow_a_limb_give_no_movement(tmp_path):
    description = described(write_film(tmp_path / "a.mp4", acted(perform(moves.squat(style(1), 3)), 85)[::5], 3))
    assert not movements(description) and "8 frames a second" in description.source.notes[-1]


def test_an_install_without_the_networks_says_so(squats, tmp_path, monkeypatch):
    monkeypatch.setattr(blazepose, "LANDMARKS", tmp_path / "absent.tflite")
    description = described(squats)
    assert description.people and "install it again" in description.source.notes[-1]


def test_the_command_says_it_and_the_library_finds_it(squats, tmp_path):
    result = run("describe", squats)
    assert "squats three times." in result.stdout and "stands" not in result.stdout
    kinescribe.index(squats.parent, tmp_path / "library.db")
    for query, count in (("squats", 1), ("squat 3 times", 1), ("knee bends", 1), ("squats twice", 0), ("jumps", 0)):
        assert len(kinescribe.find(query, tmp_path / "library.db")) == count, query
