"""What corrections do to a movement in a film, and to its repetitions."""

import pytest
from drafts import after, drafted, with_squats
from msgspec import UNSET
from msgspec.structs import replace

from kinescribe.review.edits.kinds import ChangeCue, NamePerson
from kinescribe.review.playback.trimming import trimmed


@pytest.fixture
def film():
    return with_squats(drafted("[p1 The person in red] squats twice."))


def test_a_name_keeps_the_times_of_the_other_words_and_the_repetitions(film):
    (before,), (cue,) = film.cues, after(film, NamePerson("p1", "Ann", "she")).cues
    assert (cue.text, cue.words[1:], cue.repetitions) == ("Ann squats twice.", before.words[-2:], before.repetitions)


@pytest.mark.parametrize(
    ("predicate", "action", "facts", "repetitions"),
    [
        ("squats twice, deeply", "squat", {"count": 2}, 2),
        ("squats three times", "squat", {}, 0),
        ("jumps twice", "jump", {}, 0),
    ],
)
def test_measurements_go_when_the_words_no_longer_say_them(film, predicate, action, facts, repetitions):
    (cue,) = after(film, ChangeCue("c1", text=f"The person in red {predicate}.")).cues
    assert (cue.action, cue.facts, len(cue.repetitions or ())) == (action, facts, repetitions)


def test_a_shorter_cue_keeps_the_repetitions_within_it(film):
    assert after(film, ChangeCue("c1", end=1.6)).cues[0].repetitions == film.cues[0].repetitions[:1]


def test_a_shared_stretch_holds_no_pose_from_outside_it(film):
    part = trimmed(replace(film, source=replace(film.source, stretch=(2, 4))))
    times = [time for time, _ in part.tracks[0].poses]
    assert (min(times), max(times), part.cues[0].repetitions) == (2, 3.9, UNSET)
