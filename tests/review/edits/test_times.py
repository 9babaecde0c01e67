"""What a correction does to a cue's times, its words' times and its measurements."""

import pytest
from drafts import after, drafted
from takes import perform, style

from kinescribe import InputError
from kinescribe.performer import gaits, to_bvh
from kinescribe.progress import silent
from kinescribe.review.edits.kinds import AddCue, ChangeCue
from kinescribe.review.opening.opened import open_file


@pytest.fixture(scope="module")
def curve(tmp_path_factory):
    """A walk that turns left by 150 degrees."""
    path = tmp_path_factory.mktemp("curve") / "take.bvh"
    path.write_text(to_bvh(perform(gaits.walk(style(2), 6, speed=1.3, turn=150))))
    opened = open_file(path, None, None, silent)
    return opened, next(cue for cue in opened.description.cues if cue.action == "walk")


def changed(opened, cue, with_take=True, **change):
    draft = opened.draft()
    draft.apply(ChangeCue(cue.id, **change))
    description = draft.description if with_take else after(opened.description, ChangeCue(cue.id, **change))
    return next(one for one in description.cues if one.id == cue.id)


def test_a_retimed_cue_is_measured_again(curve):
    opened, walk = curve
    nudged, half = (changed(opened, walk, end=end) for end in (walk.end - 0.05, walk.start + 2.5))
    for fact in ("turn", "speed"):
        assert nudged.facts[fact] == pytest.approx(walk.facts[fact], rel=0.05) and not nudged.doubt
    rest = changed(opened, walk, start=half.end)
    assert half.facts["turn"] + rest.facts["turn"] == pytest.approx(150, abs=30)  # smoothing costs a little at a cut
    assert half.facts["speed"] == pytest.approx(walk.facts["speed"], rel=0.1)
    assert half.doubt == f"Between these times, the turn is {half.facts['turn']} degrees to the left."


@pytest.mark.parametrize("text", ["A person walks while turning right.", "A person walks."])
def test_a_measurement_never_comes_back_against_the_corrected_words(curve, text):
    opened, walk = curve
    facts = changed(opened, walk, text=text, end=walk.end - 0.2).facts
    assert "turn" not in facts and "speed" in facts


def test_without_the_take_only_a_small_change_keeps_the_measurements(curve):
    opened, walk = curve
    assert changed(opened, walk, False, end=walk.end - 0.05).facts == walk.facts
    assert changed(opened, walk, False, end=walk.start + 1).facts.keys() == {"direction"}


@pytest.mark.parametrize(("old", "new"), [("A person", "A very tall person"), ("walks", "now calmly walks")])
def test_inserted_words_get_time_to_be_seen(curve, old, new):
    opened, walk = curve
    words = changed(opened, walk, text=walk.text.replace(old, new)).words
    inserted = [word.end - word.start for word in words if word.text in set(new.split()) - set(old.split())]
    assert len(inserted) == 2 and min(inserted) > 0.39
    assert [walk.start, *(word.end for word in words)] == [*(word.start for word in words), walk.end]
    assert words[-1] == walk.words[-1]


def test_in_a_new_sentence_every_word_gets_time(curve):
    words = changed(*curve, text="He follows a person to the door.").words
    assert min(word.end - word.start for word in words) > 0.39


def test_an_end_past_the_source_is_refused():
    before = drafted("Rain falls.")
    for edit in (ChangeCue("c1", end=5.1), AddCue("Snow falls.", 4, 60)):
        with pytest.raises(InputError, match=r"film ends at 5\.00 s"):
            after(before, edit)
    assert after(before, ChangeCue("c1", end=5.004)).cues[0].end == 5


def test_a_chosen_time_to_speak_can_be_given_up_for_the_nearest_gap():
    late = after(drafted("Rain falls.", dialogue=[(0.0, 1.0)]), ChangeCue("c1", spoken_from=3.5))
    assert late.cues[0].spoken[0] == 3.5
    assert 1 < after(late, ChangeCue("c1", spoken_from="nearest")).cues[0].spoken[0] < 1.5
