import numpy as np
import pytest
from films import head_track, panning

from kinescribe.film.identity.classifier import FACINGS
from kinescribe.film.narrate.wording import predicate_of
from kinescribe.film.perceive.tracks.movement import find_movements
from kinescribe.film.perceive.tracks.turning import Facings, find_turns
from kinescribe.film.tracking.optical_flow import background_shift, normalised_grey
from kinescribe.film.tracking.scan import Sample

STILL = (1.0, 0.0, 0.0)


def said(event):
    return " ".join(predicate_of(event)).strip()


def movements(*tracks, shift=STILL):
    samples = [Sample(step / 6, [], shift, False) for step in range(60)]
    return [said(event) for event in find_movements(0, dict(enumerate(tracks)), (0, 10), samples, 16 / 9)]


@pytest.mark.parametrize(
    ("track", "wanted"),
    [
        (head_track(0, 9, (0.5, 0.4), (0.55, 0.4)), []),
        (head_track(2, 4, (0.05, 0.4), (0.5, 0.4)), ["enter from our left"]),
        (head_track(0, 2, (0.05, 0.4), (0.5, 0.4)), []),
        (head_track(0, 2, (0.5, 0.4), (0.95, 0.4)), ["leave to our right"]),
        (head_track(0, 2, (0.5, 0.4), last_size=0.35), []),
        (head_track(0, 2, (0.5, 0.6), (0.5, 0.25)), []),
    ],
)
def test_movement_is_measured_from_the_track(track, wanted):
    assert movements(track) == wanted


def test_going_up_to_somebody_mentions_them():
    assert movements(head_track(0, 2, (0.2, 0.4), (0.6, 0.4)), head_track(0, 9, (0.8, 0.4))) == ["approach"]


def test_a_pan_moves_nobody():
    assert movements(head_track(0, 2, (0.35, 0.4), (0.95, 0.4)), shift=(1, 0.05, 0)) == []
    assert movements(head_track(0, 2, (0.35, 0.4), (0.95, 0.4)), shift=None) == []


def test_a_camera_that_glides_past_a_near_head_moves_nobody():
    near = head_track(0, 2, (0.5, 0.4), (0.9, 0.4), size=0.4)
    assert movements(near) == ["leave to our right"]
    assert movements(near, shift=(1, -0.008, 0)) == []


def test_a_pan_is_measured():
    before, after = map(normalised_grey, panning(1, 2, speed=8))
    assert background_shift(before, after, np.zeros((0, 5))) == pytest.approx((1, -8 / 320, 0), abs=0.002)


def facings(names, sureness=1.0):
    chances = np.array([[name == known for known in FACINGS] for name in names.split()]) * sureness
    return Facings(np.arange(len(chances)) / 3, chances)


def turns(names, *others, theirs="front", sureness=1.0):
    tracks = dict(enumerate([head_track(0, 5, (0.5, 0.4)), *others]))
    found = find_turns(0, {0: facings(names, sureness), 1: facings(theirs)}, tracks)
    return [(said(event), event.other) for event in found]


def test_a_turn_names_the_person_turned_to_only_when_it_can_be_nobody_else():
    beside, behind = head_track(0, 5, (0.2, 0.4)), head_track(0, 5, (0.2, 0.4), size=0.08)
    assert turns("front front left left", beside) == [("turn to", 1)]
    assert turns("front front left left", behind) == []
    assert turns("front front left left", beside, theirs="left") == []
    assert turns("front front right right", beside) == []


def test_one_odd_frame_or_a_half_turned_head_is_no_turn():
    beside = head_track(0, 5, (0.2, 0.4))
    assert turns("front front left front front", beside) == []
    assert turns("front front left left", beside, sureness=0.8) == []
