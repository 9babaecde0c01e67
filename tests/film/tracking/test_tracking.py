import numpy as np
from films import head_track

from kinescribe.film.identity.people import find_people
from kinescribe.film.tracking.tracks import tracks_among


def tracked(*tracks, hidden=lambda number, time: False):
    rows = [
        (time, *box, score)
        for number, track in enumerate(tracks)
        for time, box, score in zip(track.times, track.boxes, track.scores, strict=True)
        if not hidden(number, time)
    ]
    return tracks_among(np.array(sorted(rows)), 0, 16 / 9)


def test_people_who_cross_keep_their_tracks():
    rightward, leftward = head_track(0, 4, (0.1, 0.5), (0.9, 0.5)), head_track(0, 4, (0.9, 0.5), (0.1, 0.5))
    first, second = tracked(rightward, leftward, hidden=lambda number, time: number == 1 and 1.7 < time < 2.3)
    assert np.array_equal(first.boxes, rightward.boxes)
    assert np.array_equal(second.boxes[[0, -1]], leftward.boxes[[0, -1]])


def test_a_runner_who_moves_a_head_between_samples_is_one_track():
    assert len(tracked(head_track(0, 2, (0.05, 0.5), (0.95, 0.5), size=0.12))) == 1


def test_one_glimpse_or_faint_detections_alone_make_no_track():
    faint = head_track(0, 3, (0.2, 0.5))
    faint.scores[:] = 0.4
    assert tracked(faint, head_track(1, 1, (0.8, 0.5))) == []


def test_a_shot_too_long_to_solve_at_once_loses_no_detection():
    tracks = tracked(head_track(0, 400, (0.2, 0.5)), head_track(0, 400, (0.8, 0.5)))
    assert sum(len(track.times) for track in tracks) == 2 * 2401
    assert all(np.ptp(track.boxes[:, 0]) == 0 for track in tracks)


class ByNumber:
    """A classifier for looks that are plain numbers: near ones are alike."""

    def odds_same(self, first, second):
        return 4.0 - 8 * abs(first[:, None] - second).clip(max=1)


def test_heads_seen_together_are_never_one_person():
    twins = [head_track(0, 2, (0.2, 0.5)), head_track(0, 2, (0.8, 0.5)), head_track(3, 5, (0.5, 0.5), shot=1)]
    assert find_people(twins, np.array([0.0, 0.3, 0.3]), ByNumber()) == [[0], [1, 2]]
    assert find_people(twins, np.array([0.0, 0.02, 0.02]), ByNumber()) == [[0], [1], [2]], "too close to call"


def test_a_person_is_recognised_across_a_whole_film():
    tracks = [head_track(10 * shot, 10 * shot + 2, (0.5, 0.5), shot=shot) for shot in range(450)]
    looks = np.arange(450.0) // 10 + 1
    looks[[0, 449]] = 0
    people = find_people(tracks, looks, ByNumber())
    assert people[0] == [0, 449]
    assert len(people) == 46
