"""Which head tracks a body joins into one person."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from films import head_track

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.carrying import carry, with_heads_of
from kinescribe.film.identity.cast import Cast, Character
from kinescribe.film.identity.naming import as_the_cast_divides, pointed_at
from kinescribe.film.identity.numbering import numbered_by_looks
from kinescribe.film.pose.poses import POSE, BodyTrack

BELOW_THE_HEAD = np.array([[side, down] for down in (0.07, 0.17, 0.27, 0.27, 0.45, 0.6) for side in (0.03, -0.03)])


def body(start, end, first, last=None, presence=0.999, shot=0):
    poses = np.zeros(round((end - start) * 15), POSE)
    poses["time"], poses["presence"] = start + np.arange(len(poses)) / 15, presence
    poses["head"] = np.linspace(first, last or first, len(poses))
    poses["joints"][..., :2] = poses["head"][:, None] + np.vstack([BELOW_THE_HEAD, [0, 0]])
    poses["joints"][..., 2] = 1
    return BodyTrack(shot, poses)


def head(start, end, x, **options):
    return head_track(start, end, (x, 0.2), size=0.1, **options)


def carried(tracks, *bodies):
    people = [[number] for number in range(len(tracks))]
    found = carry(tracks, people, bodies, 1)
    return SimpleNamespace(**found._asdict(), parts=numbered_by_looks(found.people, people, found.tracks))


def test_a_body_joins_the_heads_that_it_passes_through_and_numbers_stay():
    tracks = [head(0, 1, 0.3), head(0, 5, 0.8), head(4, 5, 0.3), head(6, 7, 0.55)]
    assert carried(tracks, body(0, 5, (0.3, 0.2))).parts == [{1: [0], 3: [2]}, {2: [1]}, {4: [3]}]


@pytest.mark.parametrize(("found_again", "x", "people"), [(2, 0.35, 1), (4, 0.35, 2), (2, 0.8, 2)])
def test_a_body_that_is_lost_goes_on_only_if_one_is_soon_found_there(found_again, x, people):
    tracks = [head(0, 1, 0.3), head(found_again, 6, x)]
    assert len(carried(tracks, body(0, 1.5, (0.3, 0.2)), body(found_again, 6, (x, 0.2))).parts) == people


def test_a_pose_that_slips_to_somebody_else_joins_nobody():
    slipping = body(0, 4, (0.3, 0.2))
    slipping.poses["head"][30:, 0] = 0.42
    together = carried([head(0, 4, 0.3), head(0, 4, 0.42)], slipping)
    assert len(together.parts) == 2 and together.poses[0]["time"].max() < 2.1 < together.poses[1]["time"].max()
    past_a_third = carried([head(0, 1.7, 0.3), head(2.1, 4, 0.42), head(1, 3, 0.2)], slipping)
    assert len(past_a_third.parts) == 3


@pytest.mark.parametrize(("x", "people"), [(0.3, 1), (0.5, 2)])
def test_a_body_that_goes_on_across_a_cut_is_one_person(x, people):
    tracks = [head(0, 1.8, 0.3), head(2, 4, x, shot=1)]
    assert len(carried(tracks, body(0, 2, (0.3, 0.2)), body(2, 4, (x, 0.2), shot=1)).parts) == people


@pytest.mark.parametrize(("presence", "x", "parts"), [(0.999, 0.7, [{2: [1]}]), (0.95, 0.7, []), (0.999, 0.42, [])])
def test_a_body_with_no_head_is_a_new_person_only_if_it_is_sure_and_apart(presence, x, parts):
    found = carried([head(0, 3, 0.3)], body(0, 3, (0.3, 0.2)), body(0, 2, (x, 0.2), presence=presence))
    assert found.parts[1:] == parts and len(found.tracks) == len(found.parts)


def test_the_body_gives_a_box_where_the_head_was_lost():
    track = with_heads_of(head(0, 1, 0.3), body(0, 3, (0.3, 0.2), (0.6, 0.2)).poses)
    assert track.end > 2.9 and np.diff(track.times).max() < 0.3
    assert track.boxes[-1] == pytest.approx([0.575, 0.15, 0.625, 0.25])


@pytest.mark.parametrize(
    ("ids", "names"),
    [
        ({"Ann": "p2"}, {"p1": "Ann"}),
        ({"Ann": "t1"}, {"p1": "Ann"}),
        ({"Ann": "p1", "Bo": "p2"}, {"p1": "Ann", "p2": "Bo"}),
    ],
)
def test_a_table_written_before_bodies_were_followed_names_the_same_people(ids, names):
    found = carried([head(0, 1, 0.3), head(4, 5, 0.3)], body(0, 5, (0.3, 0.2)))
    analysis = Analysis(
        SimpleNamespace(), "", None, 5, [], [(0, 5)], [], found.tracks, None, found.parts, found.poses, None
    )
    cast = Cast(Path("cast.csv"), [Character(name, people=[one]) for name, one in ids.items()])
    analysis = as_the_cast_divides(analysis, cast)
    assert {analysis.id_of(person): one.name for person, one in pointed_at(analysis, cast, []).items()} == names
    assert len(analysis.people) == (1 if ids == {"Ann": "p2"} else 2)
